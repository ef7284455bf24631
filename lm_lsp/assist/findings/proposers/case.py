"""Missing and stray capitals."""

import re
from collections.abc import Iterator

import numpy as np

from lm_lsp.arrays import Flags, shifted
from lm_lsp.assist.findings.edits import Edit
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.lm.encoding import LOWER, MIXED, TITLE, Flaw
from lm_lsp.prose.blocks import Register
from lm_lsp.prose.style import capitalised
from lm_lsp.prose.tokens import MARKUP

STRAY_CAPITAL_ROWS = 400  # a rarer word's capital may make it a name or a defined term
_HELD_SHIFT = re.compile(r"[A-Z]{2}(?:[a-z']{2,}|[a-rt-z])")


def capitals(reading: Reading, english: Flags) -> Iterator[Edit]:
    known = english & reading.word & (reading.standing == Standing.STANDARD)
    first = ~shifted(reading.inside, 1)
    lower = known & (reading.shape == LOWER)
    for token in np.flatnonzero(lower & first & reading.finished).tolist():
        if reading.register[token] == Register.PROSE:
            yield _recased(token, capitalised(reading.forms[token]), Kind.SENTENCE_CASE)
    for token in np.flatnonzero(lower & reading.proper).tolist():
        form = reading.forms[token]
        pronoun = form.split("'")[0] == "i"
        cased = capitalised(form) if pronoun else reading.entry_of(form).casings[0]
        yield _recased(token, cased, Kind.PRONOUN_I if pronoun else Kind.CAPITAL)

    common = known & (reading.row >= 0) & (reading.row < STRAY_CAPITAL_ROWS) & ~reading.proper
    among_lower = shifted(reading.shape == LOWER, 1) & shifted(reading.shape != TITLE, -1)
    common &= ~reading.clipped  # a title may have capitals anywhere
    for token in np.flatnonzero(common & (reading.shape == TITLE) & among_lower).tolist():
        yield from _lowered(reading, token)
    for token in np.flatnonzero(known & (reading.shape == MIXED)).tolist():
        form = reading.forms[token]
        if _HELD_SHIFT.fullmatch(form) and form not in reading.entry_of(form).casings:
            yield _recased(token, form.capitalize(), Kind.LOWER_CASE)


def doubted_capitals(reading: Reading, settled: Flags) -> Iterator[Edit]:
    """Ordinary words whose case the LSTM doubts: "the Yellow sea", "this Fall"."""
    tokens = settled & reading.word & (reading.standing == Standing.STANDARD) & ~reading.clipped
    tokens &= shifted(reading.inside, 1) & (reading.doubt(Flaw.CASE) > 1)
    for token in np.flatnonzero(tokens).tolist():
        form = reading.forms[token]
        if reading.shape[token] == LOWER:
            yield _recased(token, capitalised(form), Kind.TITLE_CASE)
        elif reading.shape[token] == TITLE and form.lower() in reading.entry_of(form).casings:
            yield from _lowered(reading, token)


def _lowered(reading: Reading, token: int) -> Iterator[Edit]:
    """A capital that opens a link or emphasis marks a name: "see *Your account*"."""
    if not reading.gap(token).endswith(MARKUP):
        yield _recased(token, reading.forms[token].lower(), Kind.LOWER_CASE)


def _recased(token: int, form: str, kind: Kind) -> Edit:
    return Edit(token, token + 1, (form,), kind)
