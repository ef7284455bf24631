"""Hints for wording that is very improbable from both sides, though no edit repairs it."""

from collections.abc import Iterator

import numpy as np

from lm_lsp.arrays import Flags, Floats, shifted
from lm_lsp.assist.findings.finding import THRESHOLDS, Finding
from lm_lsp.assist.findings.reasons import listed
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.lm.encoding import LOWER

WINDOWS = range(3, 7)  # tokens
THRESHOLD = 9.5  # nats by which a window's words are less probable here than anywhere
PER_WORD = 4.5  # one odd word alone is a matter of word choice
EXPECTED_LIFT = 0.5  # context normally makes a word more probable, by this at the least
COMMON_ROWS = 12_000
EXPECTED = 3
# A finding with a fix comes first, until the wording is odder than one error could make it.
_EXCESSES = (-2, 0, 4, 8, 20)
_CONFIDENCES = (THRESHOLDS["high"], THRESHOLDS["normal"], THRESHOLDS["normal"] + 0.01, 0.97, 1)


def _oddness(reading: Reading, english: Flags) -> Floats:
    """For each token, how far the context counts against it. A rare word or name counts as fine."""
    plain = (reading.shape == LOWER) | reading.opening | reading.among({"i"})
    common = plain & (reading.row >= 0) & (reading.row < COMMON_ROWS)
    common &= reading.standing == Standing.STANDARD
    counted = english & (common | reading.among({",", ".", "?", "!"}))
    counted &= ~shifted(reading.placeholder, 1) & ~shifted(reading.placeholder, -1)
    counted &= ~reading.clipped
    counted &= reading.finished | (reading.to_end > 2)
    drop = 0.6 * (2 * reading.log_frequency - reading.fit - reading.ngram_scores[0])
    return np.where(counted, (drop + EXPECTED_LIFT).clip(-3, PER_WORD), -1.5)


def unusual_findings(reading: Reading, english: Flags) -> Iterator[tuple[int, int, Finding]]:
    """Each with the span of its tokens."""
    odd = np.where(reading.inside, _oddness(reading, english), -100)
    for width in WINDOWS:
        excesses = np.convolve(odd, np.ones(width))[width - 1 :] - THRESHOLD
        for first in np.flatnonzero(excesses > -2).tolist():
            window = np.arange(first, first + width)
            words = window[reading.word[window] & (odd[window] > 0)]
            if len(words) > 1:
                start, end = int(words[0]), int(words[-1]) + 1
                excess = float(excesses[first])
                confidence = float(np.interp(excess, _EXCESSES, _CONFIDENCES))
                span = reading.spans[start][0], reading.spans[end - 1][1]
                yield start, end, Finding(*span, Kind.UNUSUAL.code, "", (), confidence)


def expectation(reading: Reading, start: int, end: int) -> str:
    tokens = np.arange(start, end)
    worst = int(tokens[np.argmin((reading.fit - reading.log_frequency)[tokens])])
    words = [word for word, _ in reading.expected(worst, EXPECTED, common=True)]
    expected = listed(words) if words else "a name or a number"
    return (
        "This wording is unusual: a word may be missing or out of order. "
        f"Where '{reading.written(worst)}' stands, {expected} would be expected."
    )
