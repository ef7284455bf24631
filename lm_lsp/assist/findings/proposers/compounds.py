"""Two words that should be one, and a real word that should be two."""

from collections.abc import Iterator

import numpy as np

from lm_lsp.arrays import Flags
from lm_lsp.assist.findings.edits import Edit, replacing, usual_case
from lm_lsp.assist.findings.proposers.real_words import ordinary_words
from lm_lsp.assist.reading import LOWER, Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.prose.style import match_case


def joins(reading: Reading, settled: Flags) -> Iterator[Edit]:
    firsts = ordinary_words(reading, settled) & np.roll(settled & (reading.shape == LOWER), -1)
    firsts &= reading.fit + np.roll(reading.fit, -1) < -7
    for token in np.flatnonzero(firsts).tolist():
        first, second = reading.forms[token : token + 2]
        word = (first + second).lower()
        entry = reading.entry_of(word)
        if (
            len(word) > 2
            and entry.row >= 0
            and entry.standing == Standing.STANDARD
            and reading.gap(token + 1) == " "
        ):
            yield Edit(token, token + 2, (match_case(usual_case(reading, word), first),), Kind.JOIN)


def splits(reading: Reading, settled: Flags) -> Iterator[Edit]:
    speller = reading.models.speller
    assert speller
    known = ordinary_words(reading, settled) & (reading.standing <= Standing.JARGON)
    for token in np.flatnonzero(known & (reading.fit < reading.log_frequency + 2)).tolist():
        for split in speller.splits(reading.forms[token].lower()):
            if split.odds > reading.log_frequency[token] - 8:
                yield replacing(reading, token, split.words, Kind.SPLIT, split.cost)
