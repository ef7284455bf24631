"""Runs a network's graphs: on the CPU with ONNX Runtime, or on a GPU with torch."""

from functools import cache
from importlib.util import find_spec
from typing import Any, Protocol

from lm_lsp.arrays import Floats, Ints
from lm_lsp.errors import ModelError
from lm_lsp.extras import installed, require
from lm_lsp.storage import ModelFolder


class Backend(Protocol):
    device: str

    def run(self, graph: str, *inputs: Floats | Ints) -> list[Floats]: ...


class OnnxBackend:
    device = "cpu"

    def __init__(self, folder: ModelFolder) -> None:
        self._folder = folder
        self._session = cache(self._open)

    def _open(self, graph: str) -> tuple[Any, list[tuple[str, int]]]:
        path = str(self._folder.path / f"{graph}.onnx")
        try:
            session = _session(path)
        except Exception:  # their errors have no other class in common
            raise ModelError(f"{path} cannot be used (it is not a graph that runs)") from None
        # The export drops an input that its graph does not use.
        names = [wanted.name for wanted in session.get_inputs()]
        return session, [(name, int(name.removeprefix("input"))) for name in names]

    def run(self, graph: str, *inputs: Floats | Ints) -> list[Floats]:
        session, wanted = self._session(graph)
        return session.run(None, {name: inputs[number] for name, number in wanted})


def _session(path: str) -> Any:
    if not find_spec("onnxruntime"):
        from lm_lsp.lm.reference_session import ReferenceSession

        return ReferenceSession(path)
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more threads would spin while the server is idle
    options.enable_cpu_mem_arena = False  # an arena never gives memory back
    options.enable_mem_pattern = False  # it would keep a plan for every size of input
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])


class TorchBackend:
    def __init__(self, folder: ModelFolder, device: str) -> None:
        from lm_lsp.lm.networks.stored import stored_network

        self.device, self._network = device, stored_network(folder).to(device).eval()

    def run(self, graph: str, *inputs: Floats | Ints) -> list[Floats]:
        import torch

        from lm_lsp.lm.networks.graph import Graph

        with torch.inference_mode():
            tensors = [torch.tensor(array, device=self.device) for array in inputs]
            return [output.cpu().numpy() for output in Graph(self._network, graph)(*tensors)]


def open_backend(folder: ModelFolder, device: str) -> Backend:
    return OnnxBackend(folder) if device == "cpu" else TorchBackend(folder, device)


def find_device(wanted: str) -> str:
    """The device to use, given the `device` setting."""
    if wanted == "cpu" or (wanted == "auto" and not installed("torch")):
        return "cpu"
    require("torch", f"The device '{wanted}'")
    import torch

    present = ["cuda"] * torch.cuda.is_available() + ["mps"] * torch.backends.mps.is_available()
    if wanted == "auto":
        return present[0] if present else "cpu"
    if wanted not in present:
        cure = "Check its driver and torch's build, or set device to 'cpu'"
        raise ModelError(f"The device '{wanted}' is not available. {cure}")
    return wanted
