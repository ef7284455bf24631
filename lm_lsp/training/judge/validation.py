"""Scores the judge on examples that it was not fitted on."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from lm_lsp.arrays import Floats
from lm_lsp.assist.findings.checker import verdicts
from lm_lsp.assist.findings.judge import panel_logits
from lm_lsp.training.judge.examples import Example, Proposals
from lm_lsp.training.judge.fitting import Rows, fit

FOLDS = 3
RUN = 25  # neighbouring examples are often of one document, so they share a fold


def out_of_fold(suites: Mapping[str, Rows], planted: Rows) -> dict[str, Floats]:
    logits = {name: np.zeros(len(rows.right)) for name, rows in suites.items()}
    for fold in range(FOLDS):
        held = {name: rows.examples // RUN % FOLDS == fold for name, rows in suites.items()}
        seen = [replace(rows, weights=rows.weights * ~held[name]) for name, rows in suites.items()]
        layers = fit(Rows.joined([*seen, planted]))
        for name, rows in suites.items():
            logits[name][held[name]] = panel_logits(layers, rows.values[held[name]])
    return dict(logits)


def tally(
    examples: Sequence[Example], batches: Sequence[Proposals], logits: Floats, threshold: float
) -> dict[str, float]:
    """Correction F0.5, and findings per 1,000 words. No word is excused for being repeated."""
    counts: Counter[str] = Counter()
    parts = np.split(logits, np.cumsum([len(batch.edits) for batch in batches]))
    for batch, part in zip(batches, parts, strict=False):
        found = verdicts(batch.reading, batch.english, batch.edits, part)
        for (number, offset), verdict in zip(batch.places, found, strict=True):
            example = examples[number]
            for finding in (f for f in verdict if f.confidence >= threshold):
                span = offset + finding.start, offset + finding.end
                texts = {example.changed(*span, fix) for fix in finding.fixes[:1]}
                right = bool(texts & example.right_texts())
                if right or not example.ignores(*span):
                    counts.update(findings=1, proposed=len(texts), right=right)
    gold = sum(bool(c.fixes) for example in examples for c in example.corrections)
    words = sum(len(example.text.split()) for example in examples)
    return {
        "precision": round(counts["right"] / max(counts["proposed"], 1), 3),
        "recall": round(counts["right"] / max(gold, 1), 3),
        "f05": round(1.25 * counts["right"] / max(0.25 * gold + counts["proposed"], 1), 3),
        "findings_per_1000_words": round(1000 * counts["findings"] / words, 2),
    }
