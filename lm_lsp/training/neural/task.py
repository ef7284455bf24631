"""What a network brings to the runner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from torch import Tensor, nn


@dataclass(frozen=True)
class Plan:
    epochs: float
    learning_rate: float
    weight_decay: float = 0.05
    minutes: float | None = None  # the schedule is squeezed to end by then
    patience: int | None = 3  # validations that may fail to improve; each halves the rate
    device: str = "cpu"
    bf16: bool | None = None  # None: where the hardware gains by it
    seed: int = 0


class Task(nn.Module):
    """A network with its data. A round is the stretch of training between two validations."""

    rounds_per_epoch = 1
    identity: str  # tells this network and data from those of another run

    def batches(self, round_number: int) -> Sequence[Tensor]:
        """The same ones whenever it is asked, so that a run can resume."""
        raise NotImplementedError

    def validation_batches(self) -> Sequence[Tensor]:
        raise NotImplementedError

    def begin(self) -> None:
        """The next batch does not follow on from the last."""

    def forward(self, batch: Tensor) -> tuple[Tensor, int]:
        """The loss and the count of tokens. Out of training, it is the exact nats a token."""
        raise NotImplementedError

    def export(self, path: Path, facts: Mapping[str, Any], extras: Mapping[str, bytes]) -> None:
        """Write a model folder, which runs without torch."""
        raise NotImplementedError
