"""Where a text has many errors of grammar, a weak suspect is likelier to be one more."""

import math
from collections.abc import Iterable

from lm_lsp.assist.findings.finding import Finding

_GRAMMAR = frozenset(
    "agreement inflection wrong-word missing-word extra-word "
    "word-order word-choice punctuation".split()
)
LEAST_COUNTED = 0.2
# Rates are expected errors in 1,000 characters. A short text is taken to go on as most texts do.
USUAL_RATE, USUAL_CHARACTERS = 0.7, 1200
CARELESS_RATE = 1.65
SLOPE, LARGEST_SHIFT = 6.0, 2.6
SUREST = 0.65  # in such a text there are many ways to mend an error, and ours is one


def expected_errors(findings: Iterable[Finding]) -> float:
    """By the first judge alone, so that a second opinion of one finding moves no other."""
    totals = (sum(finding.chances) for finding in findings if finding.code in _GRAMMAR)
    return sum(total for total in totals if total >= LEAST_COUNTED)


def boldness(errors: float, characters: int) -> float:
    """What to multiply the odds of a grammar finding by."""
    rate = (1000 * errors + USUAL_RATE * USUAL_CHARACTERS) / (characters + USUAL_CHARACTERS)
    return math.exp(min(SLOPE * math.log(max(rate / CARELESS_RATE, 1)), LARGEST_SHIFT))


def emboldened(finding: Finding, factor: float) -> Finding:
    if factor == 1 or finding.code not in _GRAMMAR or not finding.chances:
        return finding
    raised = finding.confidence * factor
    raised = min(raised / (raised + 1 - finding.confidence), SUREST)
    return finding._replace(confidence=max(raised, finding.confidence))
