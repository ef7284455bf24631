"""A run's state in one safetensors file, which is replaced whole or not at all."""

import json
import math
from dataclasses import asdict, dataclass, field
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import Tensor

from lm_lsp.errors import LmLspError
from lm_lsp.files import cause, replace_file
from lm_lsp.training.neural.task import Task

Weights = dict[str, Tensor]


@dataclass
class Position:
    identity: str
    round: int = 0
    done: float = 0.0  # the share of that round
    steps: int = 0
    tokens: int = 0
    seconds: float = 0.0
    setbacks: int = 0
    # After each round: the epoch, the training loss and the validation loss.
    curve: list[tuple[float, float, float]] = field(default_factory=list)

    @property
    def best_loss(self) -> float:
        return min((loss for _, _, loss in self.curve), default=math.inf)


def save_checkpoint(
    path: Path, task: Task, optimiser: torch.optim.Optimizer, best: Weights, position: Position
) -> None:
    groups = {"now": task.state_dict(), "best": best, **optimiser.state_dict()["state"]}
    tensors = {
        f"{group}/{name}": tensor.cpu().contiguous()
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    try:
        replace_file(path, save(tensors, {"position": json.dumps(asdict(position))}))
    except OSError as error:
        raise LmLspError(f"{path} cannot be written ({cause(error)})") from None


def load_checkpoint(
    path: Path, task: Task, optimiser: torch.optim.Optimizer, identity: str
) -> tuple[Weights, Position]:
    groups: dict[str, Weights] = {}
    try:
        with safe_open(path, "pt") as file:
            position = Position(**json.loads(file.metadata()["position"]))
            if position.identity != identity:
                raise LmLspError(
                    f"{path.parent} holds an unfinished run with other text or options. "
                    "Repeat that command to resume it, or delete the folder"
                )
            for key in file.keys():  # noqa: SIM118
                group, name = key.split("/")
                groups.setdefault(group, {})[name] = file.get_tensor(key)
        task.load_state_dict(groups.pop("now"))
        best = groups.pop("best", {})
        moments = {int(number): state for number, state in groups.items()}
        optimiser.load_state_dict({**optimiser.state_dict(), "state": moments})
    except (SafetensorError, KeyError, TypeError, ValueError, RuntimeError):
        raise LmLspError(f"{path} is damaged. Delete it to start again") from None
    return best, position
