"""Runs the LSTM's graphs: on the CPU with ONNX Runtime, or on a GPU with torch."""

from functools import cache
from importlib.util import find_spec
from typing import Any, Protocol

import numpy as np

from lm_lsp.arrays import Floats
from lm_lsp.errors import ModelError
from lm_lsp.storage import ModelFolder


class Backend(Protocol):
    device: str

    def run(self, graph: str, *inputs: Floats) -> list[Floats]: ...


class OnnxBackend:
    device = "cpu"

    def __init__(self, folder: ModelFolder) -> None:
        self._folder = folder
        self._session = cache(self._open)

    def _open(self, graph: str) -> Any:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # more threads would spin while the server is idle
        options.enable_cpu_mem_arena = False  # an arena never gives memory back
        options.log_severity_level = 3
        path = str(self._folder.path / f"{graph}.onnx")
        return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def run(self, graph: str, *inputs: Floats) -> list[Floats]:
        feed = {f"input{number}": array for number, array in enumerate(inputs)}
        outputs: list[Floats] = self._session(graph).run(None, feed)
        return outputs


class TorchBackend:
    def __init__(self, folder: ModelFolder, device: str) -> None:
        import torch

        from lm_lsp.lm.network import Reader, Size

        def load(array: Floats) -> torch.Tensor:
            return torch.tensor(np.array(array, np.float32), device=device)

        self.device = device
        self._reader = Reader(Size(**folder.facts["size"])).to(device).eval()
        with np.load(folder.path / "reader.npz", allow_pickle=False) as weights:
            self._reader.load_state_dict({name: load(weights[name]) for name in weights})
        self._table = load(folder.array("table") * folder.array("scales")[:, None])
        self._bias = load(folder.array("bias"))

    def run(self, graph: str, *inputs: Floats) -> list[Floats]:
        import torch

        from lm_lsp.lm.network import Graph

        with torch.inference_mode():
            tensors = [torch.tensor(array, device=self.device) for array in inputs]
            if graph == "logits":
                outputs = [torch.addmm(self._bias, tensors[0], self._table.T)]
            else:
                outputs = Graph(self._reader, graph)(*tensors)
            return [output.cpu().numpy() for output in outputs]


def find_device(wanted: str) -> str:
    """The device to use, given the `device` setting."""
    if wanted == "cpu":
        return wanted
    if find_spec("torch") is None:
        present = []
        cure = "Install lm-lsp with its 'torch' extra, or set device to 'cpu'"
    else:
        import torch

        present = ["cuda"] * torch.cuda.is_available() + ["mps"] * torch.backends.mps.is_available()
        cure = "torch finds no such GPU: check its driver and torch's build, or set device to 'cpu'"
    if wanted == "auto":
        return present[0] if present else "cpu"
    if wanted not in present:
        raise ModelError(f"The device '{wanted}' is not available, so the CPU is used. {cure}.")
    return wanted
