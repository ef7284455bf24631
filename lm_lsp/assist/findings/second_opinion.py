"""Judges the suspects again, with a transformer's opinion of each fix."""

from collections.abc import Sequence

import numpy as np

from lm_lsp.arrays import Floats, expand, offsets
from lm_lsp.assist.excerpts import versions
from lm_lsp.assist.findings.finding import SURE, Finding
from lm_lsp.assist.findings.judge import Columns, probabilities
from lm_lsp.assist.models import Models
from lm_lsp.kinds import CODES, JUDGED
from lm_lsp.prose.document import Sentence

WORDS_BEFORE, WORDS_AFTER = 10, 4
MOST_FIXES, LEAST_CHANCE = 3, 0.03
_CODES = [code for code, kinds in CODES.items() if kinds[0] in JUDGED]
_CLAIMED, _BORNE_OUT = (0, 0.55, 0.7, 0.8, 0.9, 1), (0, 0.55, 0.66, 0.74, 0.85, 1)  # as the judge's
Verdict = Sequence[Finding]


def contenders(finding: Finding) -> tuple[str, ...]:
    """The fixes to ask about; none if no answer could change what is shown."""
    count = sum(chance >= LEAST_CHANCE for chance in finding.chances[:MOST_FIXES])
    return finding.fixes[:count] if count > (finding.confidence >= SURE) else ()


def questions(sentences: Sequence[Sentence], verdicts: Sequence[Verdict]) -> list[tuple[str, ...]]:
    return [
        versions(prose, ((f.start, f.end, fix) for fix in fixes), WORDS_BEFORE, WORDS_AFTER)
        for (prose, _), verdict in zip(sentences, verdicts, strict=True)
        for f in verdict
        if (fixes := contenders(f))
    ]


def describe(suspects: Sequence[Finding], answers: Sequence[Floats]) -> Columns:
    """A row for each contender."""
    rows = []
    for finding, (old, *new) in zip(suspects, answers, strict=True):
        doubt = max(1 - sum(finding.chances), 1e-3)
        for fix, chance, own in zip(finding.fixes, finding.chances, new, strict=False):
            rows.append(
                {
                    "reranker odds": np.log(chance / doubt),
                    "reranker share": chance / sum(finding.chances),
                    "reranker gain": np.clip(own - old, -10, 20),
                    "reranker near gain": np.tanh((own - old) / 4),
                    "reranker behind best": min(max(new) - own, 10),
                    "reranker new": max(own, -60),
                    "reranker longer": np.clip(len(fix) - finding.end + finding.start, -4, 4),
                    "reranker unknown word": bool(finding.word),
                    **{f"reranker code {code}": finding.code == code for code in _CODES},
                }
            )
    return {name: np.array([row[name] for row in rows]) for name in rows[0]}


def revised(verdicts: Sequence[Verdict], logits: Floats) -> list[Verdict]:
    counts = [len(fixes) for verdict in verdicts for f in verdict if (fixes := contenders(f))]
    edges = offsets(counts)
    chances = iter(np.split(probabilities(logits, expand(edges[:-1], edges[1:])[0]), edges[1:]))
    return [[_revised(f, next(chances)) if contenders(f) else f for f in v] for v in verdicts]


def _revised(finding: Finding, chances: Floats) -> Finding:
    order = np.argsort(-chances, kind="stable").tolist()
    fixes = (*(finding.fixes[n] for n in order), *finding.fixes[len(order) :])
    confidence = float(np.interp((chances.max() + chances.sum()) / 2, _CLAIMED, _BORNE_OUT))
    if finding.confidence >= SURE:  # it is already on show, so only its fixes may change places
        confidence = max(confidence, SURE)
    message = finding.message
    if order[0]:
        swapped = message.replace(f"'{finding.fixes[0]}'", f"'{fixes[0]}'")
        message = (
            swapped if finding.code == "spelling" else f"'{fixes[0].strip()}' fits better here."
        )
    return finding._replace(fixes=fixes, confidence=confidence, message=message)


def second_opinions(
    models: Models, sentences: Sequence[Sentence], verdicts: Sequence[Verdict]
) -> Sequence[Verdict]:
    """The verdicts stand as they are if the reranker cannot be loaded."""
    assert models.reranker and models.judge
    answers = models.reranker.compare(questions(sentences, verdicts))
    if not answers:
        return verdicts
    suspects = [finding for verdict in verdicts for finding in verdict if contenders(finding)]
    return revised(verdicts, models.judge.logits(describe(suspects, answers)))
