"""An LSTM encoder and decoder, with or without Luong's dot attention."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional as F


@dataclass(frozen=True)
class Shape:
    attention: str
    words: int
    width: int
    dropout: float = 0.0


class Seq2seq(nn.Module):
    """Tensors are (time, row, ...). A state is the decoder's hidden and cell vectors."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        half, views = -(-shape.width // 2), 1 + (shape.attention == "dot")
        self.embedding = nn.Embedding(shape.words, half)
        self.encoder = nn.LSTM(half, half, bidirectional=True)
        self.decoder = nn.LSTM(half, 2 * half)
        self.combine = nn.Linear(views * 2 * half, 2 * half)
        self.output = nn.Linear(2 * half, shape.words)

    def encode(self, source: Tensor) -> tuple[Tensor, Tensor]:
        """A vector for each token; and the first state, which is all that `none` is told."""
        memory, last = self.encoder(self._dropped(self.embedding(source)))
        return memory, torch.stack([torch.cat([part[0], part[1]], -1) for part in last])

    def decode(self, written: Tensor, state: Tensor, memory: Tensor) -> tuple[Tensor, Tensor]:
        """The log-probabilities after each written token, and the last state."""
        steps, last = self.decoder(self._dropped(self.embedding(written)), state.split(1))
        if self.shape.attention == "dot":
            keys = memory.transpose(0, 1)
            weights = (steps.transpose(0, 1) @ keys.transpose(1, 2)).softmax(-1)
            steps = torch.cat([steps, (weights @ keys).transpose(0, 1)], -1)
        logits = self.output(self._dropped(self.combine(steps).tanh()))
        return logits.float().log_softmax(-1), torch.cat(last)

    def _dropped(self, vectors: Tensor) -> Tensor:
        return F.dropout(vectors, self.shape.dropout, self.training)
