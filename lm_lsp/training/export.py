"""Writes a trained network as a model folder, which runs without torch."""

import warnings
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnx.parser
import torch

from lm_lsp.lm.network import Graph, Network
from lm_lsp.storage import write_model

OPSET = 17
# Each guess is scaled by itself, so a result never depends on the rest of its batch. It gets
# 7 bits, because with 8 the products can overflow on processors without VNNI.
_LOGITS = """
<ir_version: 8, opset_import: ["" : 17]>
logits (float[rows, width] input0) => (float[rows, words] logits)
<uint8 zero = {64}, float levels = {63.0}, float middle = {64.0}, float tiny = {0.000001}>
{
    sizes = Abs(input0)
    peak = ReduceMax<axes = [1]>(sizes)
    safe_peak = Max(peak, tiny)
    step = Div(safe_peak, levels)
    steps = Div(input0, step)
    shifted = Add(steps, middle)
    rounded = Round(shifted)
    guesses = Cast<to = 2>(rounded)
    columns = Transpose(table)
    products = MatMulInteger(guesses, columns, zero)
    reals = Cast<to = 1>(products)
    by_word = Mul(reals, scales)
    by_guess = Mul(by_word, step)
    logits = Add(by_guess, bias)
}
"""


@torch.no_grad()
def export(network: Network, words: list[str], path: Path, facts: Mapping[str, Any]) -> None:
    network = network.cpu().eval()
    ending_scale = float(network.endings.abs().max()) / 127
    table = (network.words + network.endings[network.word_endings]).numpy()
    scales = np.abs(table).max(1) / 127
    arrays = {
        "table": np.rint(table / scales[:, None]).astype(np.int8),
        "scales": scales,
        "bias": network.bias.numpy(),
        "endings": np.rint(network.endings.numpy() / ending_scale).astype(np.int8),
        "shapes": network.shapes.numpy(),
        "word_endings": network.word_endings.numpy().astype(np.int16),
    }
    facts = {"size": asdict(network.size), "ending_scale": ending_scale, **facts}
    with write_model(path, "lstm", facts) as draft:
        draft.lines("words", words)
        draft.arrays(arrays)
        weights = {name: w.half().numpy() for name, w in network.reader.state_dict().items()}
        np.savez(draft.path / "reader.npz", **weights)
        _export_graphs(network, draft.path)
        logits = onnx.parser.parse_model(_LOGITS)
        for name in ("table", "scales", "bias"):
            logits.graph.initializer.append(_stored_in(draft.path / f"{name}.npy", arrays[name]))
        (draft.path / "logits.onnx").write_bytes(logits.SerializeToString())


def _export_graphs(network: Network, folder: Path) -> None:
    size = network.size
    sweep = [(3, 2, size.width), (1, 2, size.hidden), (1, 2, size.hidden)]
    graphs: dict[str, list[Any]] = {
        "rightward": sweep,
        "leftward": sweep,
        "slots": [(2, size.joint)] * 2,
        "next_word": [(2, size.hidden)],
    }
    free_axes = {2: "rows", 3: "steps"}  # by their length in the examples above
    for name, shapes in graphs.items():
        axes = {
            f"input{number}": {a: free_axes[n] for a, n in enumerate(shape[:-1]) if n in free_axes}
            for number, shape in enumerate(shapes)
        }
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                Graph(network.reader, name),
                tuple(torch.zeros(shape) for shape in shapes),
                folder / f"{name}.onnx",
                input_names=list(axes),
                dynamic_axes=axes,
                opset_version=OPSET,
                dynamo=False,
            )


def _stored_in(path: Path, array: Any) -> onnx.TensorProto:
    """A tensor that ONNX reads from the body of a .npy file, so that it is shipped once."""
    tensor = onnx.TensorProto(
        name=path.stem,
        dims=array.shape,
        data_type=onnx.helper.np_dtype_to_tensor_dtype(array.dtype),
        data_location=onnx.TensorProto.EXTERNAL,
    )
    place = {
        "location": path.name,
        "offset": path.stat().st_size - array.nbytes,
        "length": array.nbytes,
    }
    for key, value in place.items():
        tensor.external_data.add(key=key, value=str(value))
    return tensor
