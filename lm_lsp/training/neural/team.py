"""The processes of one run. Under `torchrun` there are several; otherwise a team of one."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

import torch
from torch import Tensor, distributed, nn


class Team(NamedTuple):
    device: torch.device
    rank: int = 0
    size: int = 1

    def share(self, batches: Sequence[Tensor]) -> range:
        """Neighbouring batches, since a recurrent network carries its state between them."""
        count = -(-len(batches) // self.size)
        first = min(self.rank * count, len(batches) - count)
        return range(first, first + count)

    def largest(self, *values: float) -> list[float]:
        """Lets all the processes take the same decision."""
        if self.size == 1:
            return list(values)
        tensor = torch.tensor(values, dtype=torch.float64, device=self.device)
        distributed.all_reduce(tensor, distributed.ReduceOp.MAX)
        return tensor.tolist()

    def together(self, module: nn.Module) -> nn.Module:
        if self.size == 1:
            return module
        return nn.parallel.DistributedDataParallel(module, broadcast_buffers=False)

    @property
    def gains_by_bf16(self) -> bool:
        """Elsewhere it is emulated, and several times slower than fp32."""
        if self.device.type == "cuda":
            return torch.cuda.is_bf16_supported(including_emulation=False)
        abilities = torch.cpu.get_capabilities()
        return self.device.type == "cpu" and any(map(abilities.get, ("avx512_bf16", "amx_bf16")))


@contextmanager
def joined(device: str) -> Iterator[Team]:
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        yield Team(torch.device(device))
        return
    if device == "cuda":
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    distributed.init_process_group("nccl" if device == "cuda" else "gloo")
    try:
        yield Team(torch.device(device), distributed.get_rank(), distributed.get_world_size())
    finally:
        distributed.destroy_process_group()
