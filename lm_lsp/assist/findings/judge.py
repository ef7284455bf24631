"""Turns the description of each edit into the probability that the edit is right."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np

from lm_lsp.arrays import Floats, Ints
from lm_lsp.errors import ModelError
from lm_lsp.storage import ModelFolder, reading_model

OPTIONAL_MODELS = ("lstm", "ngram", "reread")  # the last is the LSTM's second look
OWN_GAIN = "own gain"  # all that the judge is told by a model of the user's own
HOPELESS = -4.0  # a logit that no further evidence would lift into view
LAYERS = 3
# It also learns from planted errors, which are commoner and plainer than real ones, and so it
# claims too much. These are its claims, and how often they were right in cross-validation.
_CLAIMED = (0, 0.12, 0.3, 0.5, 0.7, 0.8, 0.9, 0.97, 1)
_BORNE_OUT = (0, 0.07, 0.2, 0.37, 0.54, 0.65, 0.8, 0.95, 1)
Columns = dict[str, np.ndarray]  # a row for each edit
Layers = list[tuple[Floats, Floats]]  # weights and biases, with one slice for each member


def panel_name(columns: Mapping[str, object] | list[str]) -> str:
    """There is a panel for each set of models that may have loaded."""
    present = {name.split()[0] for name in columns}
    if "reranker" in present:
        return "reranker"
    return "-".join(
        ["lexicon", *(model for model in (*OPTIONAL_MODELS, "own") if model in present)]
    )


class Judge:
    """A panel is several small perceptrons whose logits are averaged."""

    def __init__(self, path: Path) -> None:
        self._folder = ModelFolder(path, "judge")
        self._columns = dict(self._folder.facts["columns"])
        self._panel = cache(self._read_panel)

    def _read_panel(self, panel: str) -> Layers:
        with reading_model(self._folder.path):
            array = self._folder.array
            return [
                (array(f"{panel}-weights{n}"), array(f"{panel}-bias{n}")) for n in range(LAYERS)
            ]

    def logits(self, columns: Mapping[str, np.ndarray]) -> Floats:
        panel = panel_name(columns)
        names = self._columns[panel]
        if not columns.keys() >= set(names):
            raise ModelError(f"{self._folder.path} was made by another version of lm-lsp")
        values = np.array([columns[name] for name in names], np.float32).T
        return panel_logits(self._panel(panel), values)


def panel_logits(layers: Layers, values: Floats) -> Floats:
    for layer, (weights, bias) in enumerate(layers):
        values = (np.maximum(values, 0) if layer else values) @ weights + bias
    return values.mean(0)[:, 0]


def calibrated(confidence: float) -> float:
    return float(np.interp(confidence, _CLAIMED, _BORNE_OUT))


def probabilities(logits: Floats, groups: Ints) -> Floats:
    """The edits of one span compete with each other, and with leaving the span alone."""
    odds = np.exp(logits.clip(-30, 30), dtype=np.float64)
    return odds / (1 + np.bincount(groups, odds))[groups]
