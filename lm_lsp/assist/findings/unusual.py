"""Hints for wording that is very improbable from both sides, though no edit repairs it."""

from collections.abc import Iterator

import numpy as np

from lm_lsp.arrays import Flags, largest
from lm_lsp.assist.findings.finding import THRESHOLDS, Finding
from lm_lsp.assist.findings.reasons import listed
from lm_lsp.assist.reading import LOWER, Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.prose.tokens import is_word

WINDOW = 4  # tokens
THRESHOLD = 13.0  # nats by which a window's words are less probable here than anywhere
PER_WORD = 5.5  # one odd word alone is a matter of word choice
COMMON_ROWS = 8000
EXPECTED = 3


def oddness(reading: Reading, english: Flags) -> np.ndarray:
    """For each token, how far the context counts against it; a rare word or name counts as fine."""
    plain = (reading.shape == LOWER) | reading.opening | reading.among({"i"})
    common = plain & (reading.row >= 0) & (reading.row < COMMON_ROWS)
    common &= reading.standing == Standing.STANDARD
    # The models know too little of what stands beside a rare word, a name or a placeholder.
    readable = common | ~reading.inside | reading.among({",", ".", "?", "!"})
    counted = english & readable & np.roll(readable, 1) & np.roll(readable, -1)
    counted &= reading.finished | (reading.to_end > 2)
    return np.where(counted, (reading.log_frequency - reading.fit).clip(-3, PER_WORD), -2)


def unusual_findings(reading: Reading, english: Flags) -> Iterator[tuple[int, int, Finding]]:
    """Each with the span of its tokens."""
    odd = oddness(reading, english)
    odd[~reading.inside] = -PER_WORD
    scores = np.convolve(odd, np.ones(WINDOW))[WINDOW - 1 :]
    for first in np.flatnonzero((scores > THRESHOLD - 2) & reading.inside).tolist():
        window = np.arange(first, min(first + WINDOW, first + reading.to_end[first]))
        words = window[reading.word[window] & (odd[window] > 0)]
        if len(words) > 1:
            start, end = int(words[0]), int(words[-1]) + 1
            # Just past the normal threshold, so that any finding with a fix comes first.
            excess = scores[first] - THRESHOLD
            confidence = THRESHOLDS["normal"] + (0.1 * excess if excess < 0 else 1e-4 * excess)
            span = reading.spans[start][0], reading.spans[end - 1][1]
            yield start, end, Finding(*span, Kind.UNUSUAL.code, "", (), confidence)


def expectation(reading: Reading, start: int, end: int) -> str:
    lstm = reading.models.lstm
    assert lstm
    tokens = np.arange(start, end)
    worst = int(tokens[np.argmin((reading.fit - reading.log_frequency)[tokens])])
    guesses = largest(lstm.fit_all(reading.at_token.guesses[worst : worst + 1])[0], 20)
    words = [lstm.encoder.words[guess] for guess in guesses]
    words = [word for word in words if is_word(word) and reading.entry_of(word).row >= 0]
    expected = listed(words[:EXPECTED]) if words else "a name or a number"
    return (
        "This wording is unusual: a word may be missing or out of order. "
        f"Where '{reading.written(worst)}' stands, {expected} would be expected."
    )
