"""Runs a graph with ONNX's own NumPy evaluator, on a Python that ONNX Runtime has no wheel for."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from onnx.numpy_helper import from_array
from onnx.reference import ReferenceEvaluator
from onnx.reference.op_run import OpRun


class MatMulInteger(OpRun):
    """NumPy multiplies floats a hundred times faster, and these sums are exact in them."""

    _columns = None  # they are always weights, and so the same

    def _run(self, rows: Any, columns: Any, zero: Any) -> Any:
        if self._columns is None:
            self._columns = columns.astype(np.float32)
        return ((rows.astype(np.float32) - zero) @ self._columns,)


class Gemm(OpRun):
    """As torch exports a linear layer."""

    def _run(self, rows: Any, weights: Any, bias: Any, **_: Any) -> Any:
        return (rows @ weights.T + bias,)


class Sigmoid(OpRun):
    def _run(self, values: Any) -> Any:
        return (0.5 * np.tanh(0.5 * values) + 0.5,)


class ReferenceSession:
    """As much of ONNX Runtime's session as we use."""

    def __init__(self, path: str) -> None:
        model = onnx.load(path)
        _fold_constants(model)
        self._inputs = list(model.graph.input)
        self._evaluator = ReferenceEvaluator(model, new_ops=[MatMulInteger, Gemm, Sigmoid])

    def get_inputs(self) -> list[Any]:
        return self._inputs

    def run(self, outputs: None, feed: Mapping[str, Any]) -> Any:
        return self._evaluator.run(outputs, dict(feed))


def _fold_constants(model: onnx.ModelProto) -> None:
    """The evaluator would convert the weights again at every call."""
    graph, fixed, live = model.graph, [], []
    known = {"", *(tensor.name for tensor in graph.initializer)}
    for node in graph.node:
        if known.issuperset(node.input):
            known.update(node.output)
            fixed.append(node)
        else:
            live.append(node)
    names = sorted(known.intersection(name for node in live for name in node.input) - {""})
    graph.ClearField("node")
    graph.node.extend(fixed)
    values: Any = ReferenceEvaluator(model).run(names, {})
    for part in ("node", "initializer"):
        graph.ClearField(part)
    graph.node.extend(live)
    graph.initializer.extend(map(from_array, values, names))
