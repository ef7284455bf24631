"""Scores the judge on examples that it was not fitted on."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np

from lm_lsp.arrays import Floats
from lm_lsp.assist.findings.carelessness import boldness, emboldened, expected_errors
from lm_lsp.assist.findings.checker import verdicts
from lm_lsp.assist.findings.finding import Finding
from lm_lsp.assist.findings.judge import Layers, panel_logits
from lm_lsp.assist.findings.second_opinion import Verdict
from lm_lsp.assist.report import JARGON_USES
from lm_lsp.prose.document import Sentence
from lm_lsp.prose.tokens import tokenise
from lm_lsp.training.judge.examples import Example, Proposals
from lm_lsp.training.judge.fitting import Rows

FOLDS = 3
RUN = 25  # neighbouring examples count as one document, and share a fold


class Judged(NamedTuple):
    example: int
    offset: int
    sentence: Sentence
    verdict: Verdict


class Outcome(NamedTuple):
    finding: Finding
    right: bool  # its first fix gives a known correction
    unsure: bool  # the suite cannot tell
    mends_a_stranger: bool  # it marks an unknown word that is a known error


def out_of_fold(
    suites: Mapping[str, Rows], fit: Callable[[Rows], Layers], *always: Rows
) -> dict[str, Floats]:
    logits = {name: np.zeros(len(rows.right)) for name, rows in suites.items()}
    for fold in range(FOLDS):
        held = {name: rows.examples // RUN % FOLDS == fold for name, rows in suites.items()}
        seen = [replace(rows, weights=rows.weights * ~held[name]) for name, rows in suites.items()]
        layers = fit(Rows.joined([*seen, *always]))
        for name, rows in suites.items():
            logits[name][held[name]] = panel_logits(layers, rows.values[held[name]])
    return dict(logits)


def judged(batches: Sequence[Proposals], logits: Floats) -> Iterator[Judged]:
    parts = np.split(logits, np.cumsum([len(batch.edits) for batch in batches]))
    for batch, part in zip(batches, parts, strict=False):
        found = verdicts(batch.reading, batch.english, batch.edits, part)
        for place, sentence, verdict in zip(
            batch.places, batch.reading.sentences, found, strict=True
        ):
            yield Judged(*place, sentence, verdict)


def outcomes(examples: Sequence[Example], sentences: Sequence[Judged]) -> Iterator[Outcome]:
    """Of the findings that a report would show, at some sensitivity."""
    for _, run in groupby(sentences, lambda item: item.example // RUN):
        document = list(run)
        proses = [item.sentence.prose for item in document]
        uses = Counter(form.lower() for prose in proses for form in tokenise(prose).forms)
        errors = sum(expected_errors(item.verdict) for item in document)
        factor = boldness(errors, sum(map(len, proses)))
        for number, offset, _, verdict in document:
            example = examples[number]
            for finding in (emboldened(found, factor).moved(offset) for found in verdict):
                span, fix = finding[:2], "".join(finding.fixes[:1])
                right = bool(finding.fixes) and example.is_right(*span, fix)
                excused = finding.may_be_jargon and uses[finding.word.lower()] >= JARGON_USES
                if not excused and (right or not example.ignores(*span)):
                    unsure = not right and example.is_unsure(*span, fix, finding.code)
                    stranger = finding.code == "spelling" and example.errs(*span)
                    yield Outcome(finding, right, unsure, stranger)


def tally(
    examples: Sequence[Example], found: Sequence[Outcome], threshold: float
) -> dict[str, float]:
    """Correction F0.5, and findings per 1,000 words."""
    shown = [outcome for outcome in found if outcome.finding.confidence >= threshold]
    right, proposed = sum(o.right for o in shown), sum(bool(o.finding.fixes) for o in shown)
    gold = sum(bool(c.fixes) for example in examples for c in example.corrections)
    words = sum(len(example.text.split()) for example in examples)
    spellings = [outcome.right for outcome in shown if outcome.mends_a_stranger]
    return {
        "precision": round(right / max(proposed, 1), 3),
        "recall": round(right / max(gold, 1), 3),
        "f05": round(1.25 * right / max(0.25 * gold + proposed, 1), 3),
        "findings_per_1000_words": round(1000 * len(shown) / words, 2),
        "spelling_first": round(sum(spellings) / max(len(spellings), 1), 3),
    }


def calibration(found: Sequence[Outcome]) -> dict[str, tuple[int, float]]:
    """For each tenth of confidence: how many findings have it, and the share that are right."""
    tenths: dict[int, list[bool]] = {}
    for finding, right, unsure, _ in found:
        if finding.fixes and not unsure:
            tenths.setdefault(round(10 * finding.confidence), []).append(right)
    return {
        f"{tenth}0%": (len(rights), round(sum(rights) / len(rights), 2))
        for tenth, rights in sorted(tenths.items())
    }
