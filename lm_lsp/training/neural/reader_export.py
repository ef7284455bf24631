"""Writes the shipped kind of LSTM as a model folder, with its embeddings in 8 bits."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import onnx.parser
import torch

from lm_lsp.lm.networks.reader import Network, Size
from lm_lsp.storage import write_model
from lm_lsp.training.neural.export import Example, in_8_bits, stored_tensor, write_network

# These multiply a hidden state, which lies between -1 and 1, and so needs no scale of its own.
_READ_HIDDEN = (
    "reader.rightward.weight_hh_l0",
    "reader.leftward.weight_hh_l0",
    "reader.left_side.weight",
    "reader.right_side.weight",
)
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
def export_reader(
    network: Network,
    words: Sequence[str],
    path: Path,
    facts: Mapping[str, Any],
    extras: Mapping[str, bytes],
) -> None:
    ending_scale = float(network.endings.abs().max()) / 127
    table = network.table.numpy()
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
        draft.files(extras)
        weights = network.reader.state_dict(prefix="reader.")
        small = {name: weights.pop(name) for name in _READ_HIDDEN}
        weights = {name: w.half() for name, w in weights.items()} | in_8_bits(small)
        write_network(network, weights, _graphs(network.size), draft.path)
        logits = onnx.parser.parse_model(_LOGITS)
        for name in ("table", "scales", "bias"):
            header = (draft.path / f"{name}.npy").stat().st_size - arrays[name].nbytes
            logits.graph.initializer.append(
                stored_tensor(name, arrays[name], f"{name}.npy", header)
            )
        draft.files({"logits.onnx": logits.SerializeToString()})


def _graphs(size: Size) -> dict[str, list[Example]]:
    def rows(*widths: int) -> list[Example]:
        return [(torch.zeros(4, width), {0: "rows"}) for width in widths]

    state = 2 * size.hidden
    parts = {"gates": rows(size.width), "step": rows(2 * state, state), "side": rows(state)}
    return {
        **{f"{way}_{part}": parts[part] for way in ("rightward", "leftward") for part in parts},
        "slots": rows(*[size.joint] * 2),
        "flaws": rows(*[size.joint] * 4),
        "next_word": rows(state),
    }
