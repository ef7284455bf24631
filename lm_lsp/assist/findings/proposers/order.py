"""A word that stands one, two or three places from where it belongs."""

from collections.abc import Iterator

import numpy as np

from lm_lsp.arrays import Flags, shifted
from lm_lsp.assist.findings.edits import Edit
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.lm.encoding import LOWER, Flaw

FURTHEST = 3
LEAST_GAIN = 5.0


def moves(reading: Reading, settled: Flags) -> Iterator[Edit]:
    lstm = reading.models.lstm
    assert lstm
    plain = settled & (reading.standing == Standing.STANDARD)
    plain &= (reading.shape == LOWER) | (reading.among({"i"}) & ~reading.opening)
    doubt = reading.doubt(Flaw.ORDER)
    misfit = reading.fit < reading.log_frequency - 1
    swapped = (misfit & shifted(misfit, -1)) | (doubt + shifted(doubt, -1) > 0)
    spans = {
        (at, at + 2, 1) for at in np.flatnonzero(plain & shifted(plain, -1) & swapped).tolist()
    }

    # Further moves: the word is better left out here, and better put in there.
    removal = reading.at_token.nothing - reading.fit + reading.slack
    tokens = np.repeat(
        np.flatnonzero(plain & (removal + reading.doubt(Flaw.EXTRA).clip(max=0) > 2)),
        2 * (FURTHEST - 1),
    )
    shifts = np.resize([*range(-FURTHEST, -1), *range(3, FURTHEST + 2)], len(tokens))
    gaps = (tokens + shifts).clip(1, len(plain) - 1)
    slots = reading.slots(gaps, gaps)
    placing = lstm.fit(slots, reading.embedded.words[tokens]) - slots.nothing + reading.slack
    for token, gap in np.column_stack([tokens, gaps])[
        (placing > 0) & (placing + removal[tokens] > LEAST_GAIN)
    ].tolist():
        spans.add((gap, token + 1, token - gap) if gap < token else (token, gap, 1))

    for start, end, cut in spans:
        spaced = all(reading.gap(at) == " " for at in range(start + 1, end))
        old = reading.forms[start:end]
        if spaced and plain[start:end].all() and (new := old[cut:] + old[:cut]) != old:
            yield Edit(start, end, tuple(new), Kind.WORD_ORDER)
