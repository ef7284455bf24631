"""Writes a network's graphs as ONNX files, which run without torch."""

import io
import json
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from numpy.typing import NDArray
from onnx.helper import make_node
from onnx.numpy_helper import from_array
from safetensors.torch import save
from torch import Tensor, nn

from lm_lsp.lm.networks.graph import Graph
from lm_lsp.lm.networks.stored import SCALES, WEIGHTS

OPSET = 17
# An example input, and the names of the axes that may have any length.
Example = tuple[Tensor, Mapping[int, str]]
STEPS_AND_ROWS = {0: "steps", 1: "rows"}


def write_network(
    network: nn.Module,
    weights: Mapping[str, Tensor],
    graphs: Mapping[str, Sequence[Example]],
    folder: Path,
) -> None:
    """The graphs read their weights from the file that torch reads, so those are stored once."""
    (folder / WEIGHTS).write_bytes(data := save(dict(weights)))
    body = 8 + int.from_bytes(data[:8], "little")
    header = json.loads(data[8:body])
    for name, examples in graphs.items():
        model = _traced(Graph(network, name).eval(), examples)
        keys = [tensor.name.removeprefix("network.") for tensor in model.graph.initializer]
        del model.graph.initializer[:]
        for key in keys:
            if key + SCALES in weights:
                _multiply_in_8_bits(model.graph, key)
            else:
                cast = make_node("Cast", [key], [f"network.{key}"], to=onnx.TensorProto.FLOAT)
                model.graph.node.insert(0, cast)
            for part in (part for part in (key, key + SCALES) if part in weights):
                offset = body + header[part]["data_offsets"][0]
                model.graph.initializer.append(
                    stored_tensor(part, weights[part].numpy(), WEIGHTS, offset)
                )
        (folder / f"{name}.onnx").write_bytes(model.SerializeToString())


def in_8_bits(matrices: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """With a scale for each row. Only for a matrix whose input lies between -1 and 1."""
    stored = {}
    for name, matrix in matrices.items():
        stored[name + SCALES] = scales = matrix.abs().amax(1).clamp(1e-8) / 127
        stored[name] = (matrix / scales[:, None]).round().to(torch.int8)
    return stored


def _multiply_in_8_bits(graph: onnx.GraphProto, key: str) -> None:
    """The input gets 7 bits, because with 8 the products can overflow without VNNI."""
    place, node = next(
        (n, node) for n, node in enumerate(graph.node) if f"network.{key}" in node.input
    )
    (source, _, bias), (result,) = node.input, node.output
    graph.initializer.extend(
        [
            from_array(np.array(1 / 63, np.float32), "step"),
            from_array(np.array(64, np.uint8), "zero"),
        ]
    )
    steps = [
        make_node("QuantizeLinear", [source, "step", "zero"], ["levels"]),
        make_node("Transpose", [key], ["columns"]),
        make_node("MatMulInteger", ["levels", "columns", "zero"], ["products"]),
        make_node("Cast", ["products"], ["reals"], to=onnx.TensorProto.FLOAT),
        make_node("Mul", ["step", key + SCALES], ["scales"]),
        make_node("Mul", ["reals", "scales"], ["scaled"]),
        make_node("Add", ["scaled", bias], [result]),
    ]
    del graph.node[place]
    for step in reversed(steps):
        graph.node.insert(place, step)


def _traced(graph: Graph, examples: Sequence[Example]) -> onnx.ModelProto:
    axes = {f"input{number}": free for number, (_, free) in enumerate(examples)}
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            graph,
            tuple(tensor for tensor, _ in examples),
            file := io.BytesIO(),  # type: ignore[arg-type]
            input_names=list(axes),
            dynamic_axes=axes,
            opset_version=OPSET,
            do_constant_folding=False,  # ONNX Runtime does it, and the weights keep their names
            dynamo=False,
        )
    return onnx.load_from_string(file.getvalue())


def stored_tensor(name: str, array: NDArray[Any], file: str, offset: int) -> onnx.TensorProto:
    tensor = onnx.TensorProto(
        name=name,
        dims=array.shape,
        data_type=onnx.helper.np_dtype_to_tensor_dtype(array.dtype),
        data_location=onnx.TensorProto.EXTERNAL,
    )
    for key, value in {"location": file, "offset": offset, "length": array.nbytes}.items():
        tensor.external_data.add(key=key, value=str(value))
    return tensor
