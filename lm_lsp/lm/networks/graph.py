"""A graph is one method of a network, from tensors to tensors, that is served by its name."""

from torch import Tensor, nn


class Graph(nn.Module):
    def __init__(self, network: nn.Module, name: str) -> None:
        super().__init__()
        self.network, self.name = network, name

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        outputs = getattr(self.network, self.name)(*inputs)
        return outputs if isinstance(outputs, tuple) else (outputs,)
