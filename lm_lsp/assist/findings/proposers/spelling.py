"""Corrections for words that are unknown, doubtful, or too rare to have listed confusions."""

import re
from collections.abc import Iterator

import numpy as np

from lm_lsp.arrays import Flags, shifted
from lm_lsp.assist.findings.edits import Edit, replacing
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.lm.encoding import LOWER, MIXED, UPPER

LONGEST_ACRONYM = 5
ACRONYMS_ODDS = -12.5
WEAKEST_ODDS = -25.0
WEAKEST_ODDS_FOR_A_NAME = -19.0
_STOPS = {"eg": "e.g.", "ie": "i.e.", "etc": "etc."}


def abbreviations(reading: Reading, english: Flags) -> Iterator[Edit]:
    """Without their full stops."""
    if not reading.has(_STOPS):
        return
    bare = english & reading.among(_STOPS) & (reading.shape == LOWER)
    for token in np.flatnonzero(bare & ~shifted(reading.among(".…"), -1)).tolist():
        yield Edit(token, token + 1, (_STOPS[reading.forms[token]],), Kind.MISSING_MARK)


def misspellings(reading: Reading, english: Flags) -> Iterator[Edit]:
    speller = reading.models.speller
    assert speller
    doubtful = (reading.standing > Standing.JARGON) & (reading.shape < MIXED)
    for token in np.flatnonzero(english & reading.word & doubtful).tolist():
        form = reading.forms[token]
        # One digit deep inside a word is a slip of the finger; any other marks an identifier.
        letters = re.sub(r"'|(?<=[a-z]{2})\d(?=[a-z]{3})", "", form)
        if not (letters.isascii() and letters.isalpha()) or reading.entry_of(form).dialects:
            continue
        acronym = (
            reading.shape[token] == UPPER
            and len(form) <= LONGEST_ACRONYM
            and not reading.shouting[token]
        )
        name = reading.shape[token] != LOWER and not reading.opening[token]
        for odds, words, cost, kind in speller.corrections(form.lower()):
            if odds > (WEAKEST_ODDS_FOR_A_NAME if name else WEAKEST_ODDS) and (
                not acronym or kind == Kind.APOSTROPHE or odds > ACRONYMS_ODDS
            ):
                yield replacing(reading, token, words, kind, cost)
