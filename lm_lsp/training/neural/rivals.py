"""A sampled softmax, which is most of what makes training quick."""

import torch
from torch import Tensor, nn

from lm_lsp.arrays import Floats, Ints


class Rivals(nn.Module):
    """Picks the words that a batch's targets compete with: each other, and a few drawn ones."""

    frequency: Tensor
    draw: Tensor

    def __init__(self, counts: Ints | Floats, drawn: int) -> None:
        super().__init__()
        self.drawn = drawn
        smoothed = torch.tensor(counts + 1, dtype=torch.float32)
        flattened = smoothed.clamp(max=smoothed.quantile(0.95)).sqrt()
        self.register_buffer("frequency", smoothed / smoothed.sum(), persistent=False)
        self.register_buffer("draw", flattened / flattened.sum(), persistent=False)

    def forward(self, targets: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The rivals, each target's place among them, and the log chance of being one.

        Out of training, or in a small vocabulary, every word is a rival.
        """
        if not self.training or len(self.draw) <= 2 * self.drawn:
            everyone = torch.arange(len(self.draw), device=targets.device)
            return everyone, targets, torch.zeros_like(self.draw)
        drawn = torch.multinomial(self.draw, self.drawn, replacement=True)
        rivals, places = torch.cat([targets.flatten(), drawn]).unique(return_inverse=True)
        expected = targets.numel() * self.frequency[rivals] + self.drawn * self.draw[rivals]
        own = places[: targets.numel()].view_as(targets)
        return rivals, own, torch.log(-torch.expm1(-expected))


def rows_of(table: Tensor, *wanted: Tensor) -> list[Tensor]:
    """Several look-ups as one, since each would cost a gradient the size of the table."""
    rows = nn.functional.embedding(torch.cat([ids.flatten() for ids in wanted]), table)
    parts = rows.split([ids.numel() for ids in wanted])
    return [part.view(*ids.shape, -1) for part, ids in zip(parts, wanted, strict=True)]
