"""The shipped LSTM, which reads a sentence from both sides."""

from dataclasses import dataclass
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from lm_lsp.lm.encoding import ENDINGS, SHAPES, Flaw

CRITIC_WIDTH = 96


@dataclass(frozen=True)
class Size:
    words: int = 32_000
    width: int = 192
    hidden: int = 256
    joint: int = 320


class Reader(nn.Module):
    """Reads embedded sentences in both directions, and guesses what belongs in a slot.

    A guess is a vector whose dot product with a word's embedding is that word's logit.
    """

    def __init__(self, size: Size) -> None:
        super().__init__()
        self.rightward = nn.LSTM(size.width, size.hidden)
        self.leftward = nn.LSTM(size.width, size.hidden)
        self.next_word = nn.Linear(size.hidden, size.width)
        self.left_side = nn.Linear(size.hidden, size.joint)
        self.right_side = nn.Linear(size.hidden, size.joint)
        self.slot_word = nn.Linear(size.joint, size.width)
        # The logit that the slot is empty, and an estimate of its softmax's normaliser,
        # which spares the checker a product with the whole vocabulary.
        self.slot_facts = nn.Linear(size.joint, 2)
        self.critic = nn.Linear(2 * size.joint, CRITIC_WIDTH)
        self.verdict = nn.Linear(CRITIC_WIDTH, len(Flaw))
        nn.init.constant_(self.verdict.bias, -5)  # flaws are rare

    def flaws(self, around: Tensor, through: Tensor) -> Tensor:
        """Logits, from the two sides joined without a token and joined with it."""
        return self.verdict(torch.relu(self.critic(torch.cat([around, through], -1))))

    @staticmethod
    def join(left: Tensor, right: Tensor) -> Tensor:
        # The product lets one side gate the other, as agreement needs.
        return torch.relu(left + right) + left * right


class Network(nn.Module):
    """A reader with its embeddings, which the input and the output share.

    Its methods are the graphs that are served.
    """

    word_endings: Tensor

    def __init__(self, size: Size, word_endings: Tensor) -> None:
        super().__init__()
        self.size = size
        self.register_buffer("word_endings", word_endings)
        self.words = nn.Parameter(torch.randn(size.words, size.width) * 0.05)
        self.endings = nn.Parameter(torch.randn(ENDINGS, size.width) * 0.05)
        self.shapes = nn.Parameter(torch.zeros(SHAPES, size.width))
        self.bias = nn.Parameter(torch.zeros(size.words))
        self.reader = Reader(size)

    # A sweep is served step by step, and not by ONNX's LSTM. That way each distinct token is
    # projected once, nothing is padded, and a sweep can start again from any token's state.

    def rightward_gates(self, vectors: Tensor) -> Tensor:
        return _gates(self.reader.rightward, vectors)

    def leftward_gates(self, vectors: Tensor) -> Tensor:
        return _gates(self.reader.leftward, vectors)

    def rightward_step(self, gates: Tensor, states: Tensor) -> Tensor:
        return _step(self.reader.rightward, gates, states)

    def leftward_step(self, gates: Tensor, states: Tensor) -> Tensor:
        return _step(self.reader.leftward, gates, states)

    def rightward_side(self, states: Tensor) -> Tensor:
        return self.reader.left_side(states[:, : self.size.hidden])

    def leftward_side(self, states: Tensor) -> Tensor:
        return self.reader.right_side(states[:, : self.size.hidden])

    def slots(self, left: Tensor, right: Tensor) -> tuple[Tensor, Tensor]:
        joint = self.reader.join(left, right)
        return self.reader.slot_word(joint), self.reader.slot_facts(joint)

    def flaws(self, before: Tensor, after: Tensor, left: Tensor, right: Tensor) -> Tensor:
        """From the sides that stop short of a token, and those that take it in."""
        return self.reader.flaws(self.reader.join(before, after), self.reader.join(left, right))

    def next_word(self, states: Tensor) -> Tensor:
        return self.reader.next_word(states[:, : self.size.hidden])

    def logits(self, guesses: Tensor) -> Tensor:
        return torch.addmm(self.bias, guesses, self.table.T)

    @cached_property
    def table(self) -> Tensor:
        """Each word's output vector, once training is over."""
        return (self.words + self.endings[self.word_endings]).detach()


def _gates(lstm: nn.LSTM, vectors: Tensor) -> Tensor:
    weights, _, bias, _ = lstm.parameters()
    return F.linear(vectors, weights, bias)


def _step(lstm: nn.LSTM, gates: Tensor, states: Tensor) -> Tensor:
    """A state is the hidden vector and then the cell."""
    (_, weights, _, bias), size = lstm.parameters(), lstm.hidden_size
    hidden, cell = states.split([size, size], 1)
    let_in, keep, new, let_out = (gates + F.linear(hidden, weights, bias)).split([size] * 4, 1)
    cell = keep.sigmoid() * cell + let_in.sigmoid() * new.tanh()
    return torch.cat([let_out.sigmoid() * cell.tanh(), cell], 1)
