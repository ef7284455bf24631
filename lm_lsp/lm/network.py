"""The LSTM, defined once. Importing this needs torch; the CPU runs its ONNX export instead."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from lm_lsp.lm.encoding import ENDINGS, SHAPES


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

    @staticmethod
    def join(left: Tensor, right: Tensor) -> Tensor:
        # The product lets one side gate the other, as agreement needs.
        return torch.relu(left + right) + left * right


class Network(nn.Module):
    """A reader with its embeddings, which the input and the output share."""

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


class Graph(nn.Module):
    """One of the reader's steps as a module of its own, for export or for serving on a GPU."""

    def __init__(self, reader: Reader, name: str) -> None:
        super().__init__()
        self.reader = reader
        self.name = name

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        reader = self.reader
        match self.name:
            case "rightward":
                states, (hidden, cell) = reader.rightward(inputs[0], inputs[1:])
                return reader.left_side(states), states, hidden, cell
            case "leftward":
                return (reader.right_side(reader.leftward(inputs[0], inputs[1:])[0]),)
            case "slots":
                joint = reader.join(*inputs)
                return reader.slot_word(joint), reader.slot_facts(joint)
            case "next_word":
                return (reader.next_word(inputs[0]),)
        raise ValueError(self.name)
