"""Words that the neighbours call for: collocations, and the LSTM's own best guesses."""

from collections.abc import Iterator

import numpy as np

from lm_lsp.arrays import Flags, Ints, shifted
from lm_lsp.assist.findings.edits import Edit, replacing, usual_case
from lm_lsp.assist.findings.proposers.real_words import ordinary_words
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.lexicon.small_words import NEGATIONS, SMALL_WORDS
from lm_lsp.lm.encoding import RESERVED, Flaw
from lm_lsp.lm.lstm import Slots

LEAST_COLLOCATION_GAIN = 3.5
GUESSES = 3
LEAST_DOUBT, LEAST_GAIN, LEAST_FIT = 1.0, 4.0, -2.0


def collocations(reading: Reading, settled: Flags) -> Iterator[Edit]:
    others = reading.models.collocates
    doubted = ordinary_words(reading, settled) & reading.among(others)
    doubted &= reading.fit < reading.slack - LEAST_COLLOCATION_GAIN
    pairs = [
        (at, word)
        for at in np.flatnonzero(doubted).tolist()
        for word in others[reading.forms[at].lower()]
    ]
    tokens = np.array([at for at, _ in pairs], np.int64)
    gains = reading.fit_forms(reading.at_token[tokens], [word for _, word in pairs])
    gains += reading.slack - reading.fit[tokens]
    for n in np.flatnonzero(gains > LEAST_COLLOCATION_GAIN).tolist():
        yield replacing(reading, pairs[n][0], pairs[n][1:], Kind.COLLOCATION)


def guesses(reading: Reading, settled: Flags) -> Iterator[Edit]:
    clear = settled & ~reading.placeholder & ~shifted(reading.placeholder, 1) & ~reading.clipped
    known = ordinary_words(reading, clear) & (reading.standing == Standing.STANDARD)
    known &= ~reading.among(NEGATIONS) & ~shifted(reading.placeholder, -1)
    tokens = np.flatnonzero(known & (reading.doubt(Flaw.WORD) > LEAST_DOUBT))
    for token, word in _best(
        reading, tokens, reading.at_token[tokens], reading.fit[tokens] + LEAST_GAIN
    ):
        if word != (old := reading.forms[token].lower()):
            small = word in SMALL_WORDS and old in SMALL_WORDS
            yield replacing(reading, token, (word,), Kind.SMALL_WORD if small else Kind.GUESS, 8)

    gaps = np.flatnonzero(clear & shifted(settled, 1) & (reading.doubt(Flaw.GAP) > LEAST_DOUBT))
    slots = reading.slots(gaps, gaps)
    for gap, word in _best(reading, gaps, slots, slots.nothing + 1):
        if word not in SMALL_WORDS:
            yield Edit(gap, gap, (usual_case(reading, word),), Kind.MISSING_WORD)


def _best(
    reading: Reading, places: Ints, slots: Slots, bars: np.ndarray
) -> Iterator[tuple[int, str]]:
    lstm = reading.models.lstm
    assert lstm
    if not len(places):
        return
    fits = lstm.fit_common(slots)
    fits[:, : len(RESERVED)] = -np.inf
    best = np.argpartition(-fits, GUESSES, 1)[:, :GUESSES]
    good = np.take_along_axis(fits, best, 1) + reading.slack > np.maximum(bars, LEAST_FIT)[:, None]
    for row, rank in np.argwhere(good).tolist():
        word = lstm.encoder.words[best[row, rank]]
        # The models cannot know what the writer means to deny, and "a" or "an" goes by sound.
        if (
            reading.entry_of(word).row >= 0
            and word not in (*NEGATIONS, "a", "an")
            and "n't" not in word
        ):
            yield int(places[row]), word
