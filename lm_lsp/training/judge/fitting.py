"""Fits the judge's perceptrons to labelled edits."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch

from lm_lsp.arrays import Flags, Floats, Ints, expand
from lm_lsp.assist.findings.checker import span_groups
from lm_lsp.assist.findings.judge import OPTIONAL_MODELS, OWN_GAIN, Layers, panel_name
from lm_lsp.storage import write_model
from lm_lsp.training.judge.examples import Proposals

WIDTHS = (64, 32, 1)
MEMBERS = 4
APPEAL_WIDTHS, APPEAL_EPOCHS = (16, 8, 1), 80
EPOCHS = 9
BATCH_SPANS = 512
LEARNING_RATE = 0.006
WEIGHT_DECAY = 0.1


@dataclass
class Rows:
    """One row an edit. The edits of one span are together, and share a group."""

    names: list[str]
    values: Floats
    groups: Ints
    right: Flags
    weights: Floats
    examples: Ints

    @classmethod
    def of(cls, batches: Iterable[Proposals], weight: float) -> "Rows":
        return cls.joined(
            [
                cls(
                    list(batch.columns),
                    np.array(list(batch.columns.values()), np.float32).T,
                    span_groups(batch.edits),
                    batch.right,
                    weight * batch.weights,
                    np.array([batch.places[batch.reading.owner[e.start]][0] for e in batch.edits]),
                )
                for batch in batches
            ]
        )

    @classmethod
    def joined(cls, parts: Sequence["Rows"]) -> "Rows":
        firsts = np.cumsum([0, *(part.groups[-1] + 1 for part in parts)])
        return cls(
            parts[0].names,
            np.concatenate([part.values for part in parts]),
            np.concatenate([p.groups + first for p, first in zip(parts, firsts, strict=False)]),
            np.concatenate([part.right for part in parts]),
            np.concatenate([part.weights for part in parts]),
            np.concatenate([part.examples for part in parts]),
        )

    def without(self, models: Collection[str]) -> "Rows":
        kept = [n for n, name in enumerate(self.names) if name.split()[0] not in models]
        names = [self.names[n] for n in kept]
        return Rows(
            names, self.values[:, kept], self.groups, self.right, self.weights, self.examples
        )


def fit(
    rows: Rows, members: int = MEMBERS, epochs: int = EPOCHS, widths: Sequence[int] = WIDTHS
) -> Layers:
    torch.manual_seed(0)
    mean, spread = rows.values.mean(0), np.maximum(rows.values.std(0), 0.4)
    values, right = torch.tensor((rows.values - mean) / spread), torch.tensor(rows.right)
    edges = np.flatnonzero(np.diff(rows.groups, prepend=-1, append=-1))
    # A span counts if one of its edits is right, or if all of them are known to be wrong.
    weights = np.maximum(
        np.maximum.reduceat(rows.weights * rows.right, edges[:-1]),
        np.minimum.reduceat(rows.weights, edges[:-1]),
    ).astype(np.float32)
    layers = [
        (
            (torch.randn(members, inputs, outputs) / inputs**0.5).requires_grad_(),
            torch.full((members, 1, outputs), -3.0 * (outputs == 1), requires_grad=True),
        )
        for inputs, outputs in pairwise((len(rows.names), *widths))
    ]
    matrices, biases = zip(*layers, strict=True)
    optimiser = torch.optim.AdamW(
        [{"params": matrices, "weight_decay": WEIGHT_DECAY}, {"params": biases, "weight_decay": 0}],
        fused=True,
    )
    random, spans = np.random.default_rng(0), np.flatnonzero(weights)
    order = np.concatenate([random.permutation(spans) for _ in range(epochs)])
    batches = np.array_split(order, max(len(order) // BATCH_SPANS, epochs))
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, len(batches), pct_start=0.1
    )
    for batch in batches:
        owners, chosen = map(torch.tensor, expand(edges[batch], edges[batch + 1]))
        logits = values[chosen]
        for number, (matrix, bias) in enumerate(layers):
            logits = (torch.relu(logits) if number else logits) @ matrix + bias
        loss = _span_losses(logits[..., 0], owners, right[chosen], len(batch))
        (loss @ torch.tensor(weights[batch])).sum().div(len(batch)).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    (first, shift), *rest = ((m.detach().numpy(), b.detach().numpy()) for m, b in layers)
    return [(first / spread[:, None], shift - (mean / spread)[None] @ first), *rest]


def fit_appeals(rows: Rows) -> Layers:
    """There are few suspects, and few columns."""
    return fit(rows, MEMBERS, APPEAL_EPOCHS, APPEAL_WIDTHS)


def _span_losses(
    logits: torch.Tensor, owners: torch.Tensor, right: torch.Tensor, spans: int
) -> torch.Tensor:
    """Minus the log-probability of the right edits, or of no edit where none is right."""
    odds = logits.clamp(-30, 30).exp()
    zeros = odds.new_zeros(len(odds), spans)
    wanted = zeros.index_add(1, owners, odds * right)
    return zeros.index_add(1, owners, odds).log1p() - torch.where(wanted > 0, wanted, 1).log()


def write_judge(rows: Rows, appeals: Rows, path: Path, facts: Mapping[str, Any]) -> None:
    absences = [(), *({model, "reread"} for model in OPTIONAL_MODELS), OPTIONAL_MODELS]
    panels = {panel_name(appeals.names): (appeals.names, fit_appeals(appeals))}
    # The n-gram stands in for whatever model a user may bring.
    renamed = replace(
        rows, names=[OWN_GAIN if name == "ngram gain" else name for name in rows.names]
    )
    for seen in [*map(rows.without, absences), renamed.without(OPTIONAL_MODELS)]:
        panels[panel_name(seen.names)] = (
            seen.names,
            fit(seen, MEMBERS if seen.names == rows.names else 1),
        )
    columns = {panel: names for panel, (names, _) in panels.items()}
    with write_model(path, "judge", {**facts, "columns": columns}) as draft:
        for panel, (_, layers) in panels.items():
            for n, (weights, bias) in enumerate(layers):
                draft.arrays({f"{panel}-weights{n}": weights, f"{panel}-bias{n}": bias})
