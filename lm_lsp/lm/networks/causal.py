"""The classic networks that predict a token from those before it."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F

_CELLS = {"rnn": nn.RNN, "gru": nn.GRU, "lstm": nn.LSTM}


@dataclass(frozen=True)
class Shape:
    arch: str
    words: int
    width: int
    layers: int = 1
    window: int = 4  # the tokens that a feed-forward network sees
    dropout: float = 0.0


class Causal(nn.Module):
    """Tensors are (time, row, ...). A state is (part, row, width), and starts as zeros."""

    state_size: tuple[int, int]  # parts and width

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.outputs = nn.Parameter(torch.randn(shape.words, shape.width) * 0.05)
        self.bias = nn.Parameter(torch.zeros(shape.words))

    @staticmethod
    def of(shape: Shape) -> "Causal":
        return (FeedForward if shape.arch == "feedforward" else Recurrent)(shape)

    def fresh_state(self, rows: int) -> Tensor:
        return self.bias.new_zeros(self.state_size[0], rows, self.state_size[1])

    def read(self, ids: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        """A guess after each token, whose product with a row of `outputs` is that word's logit."""
        raise NotImplementedError

    def log_probs(self, guesses: Tensor) -> Tensor:
        return F.linear(guesses, self.outputs, self.bias).log_softmax(-1)


class FeedForward(Causal):
    """Bengio et al. (2003). Its state is the embeddings that are still in its window."""

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        self.state_size = shape.window, max(shape.width // 2, 1)
        self.inputs = nn.Parameter(torch.randn(shape.words, self.state_size[1]) * 0.1)
        self.hidden = nn.Linear(shape.window * self.state_size[1], shape.width)

    def read(self, ids: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        window, drop = self.shape.window, (self.shape.dropout, self.training)
        seen = torch.cat([state, F.dropout(F.embedding(ids, self.inputs), *drop)])
        windows = torch.cat([seen[1 + n : (1 + n - window) or None] for n in range(window)], -1)
        return F.dropout(self.hidden(windows).tanh(), *drop), seen[-window:]


class Recurrent(Causal):
    """Its input and output embeddings are tied."""

    def __init__(self, shape: Shape) -> None:
        super().__init__(shape)
        between = shape.dropout * (shape.layers > 1)
        self.cell = _CELLS[shape.arch](shape.width, shape.width, shape.layers, dropout=between)
        with torch.no_grad():  # start with a memory that lasts
            for name, weights in self.cell.named_parameters():
                if name == "weight_ih_l0":  # embeddings start small, for the output's sake
                    weights.mul_(4)
                elif "weight_hh" in name and shape.arch == "rnn":
                    nn.init.orthogonal_(weights, 0.9)
                elif "bias_hh" in name and shape.arch != "rnn":  # the gate that keeps the state
                    weights[shape.width : 2 * shape.width] += 1
        self.state_size = shape.layers * (2 if shape.arch == "lstm" else 1), shape.width

    def read(self, ids: Tensor, state: Tensor) -> tuple[Tensor, Tensor]:
        inputs = self._dropped(F.embedding(ids, self.outputs))
        if self.shape.arch == "lstm":
            guesses, parts = self.cell(inputs, state.split(self.shape.layers))
            state = torch.cat(parts)
        else:
            guesses, state = self.cell(inputs, state)
        return self._dropped(guesses), state

    def _dropped(self, vectors: Tensor) -> Tensor:
        """One mask for all the steps, so that what a unit remembers is not broken up."""
        if not self.training:
            return vectors
        return vectors * F.dropout(torch.ones_like(vectors[0]), self.shape.dropout)
