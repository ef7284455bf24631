"""What the writer's own documents say of an edit."""

import numpy as np

from lm_lsp.arrays import Floats
from lm_lsp.assist.findings.edits import Edit
from lm_lsp.assist.findings.judge import HOPELESS
from lm_lsp.assist.personal import Personal
from lm_lsp.assist.reading import Reading
from lm_lsp.lexicon.lexicon import Standing

# By the edit's gain under the writer's model: a real error's repair gains a good deal.
GAINS, SHIFTS = (-3.5, 2.5, 7, 10), (-3, 0, 0, 1)
FULL_WEIGHT = 0.3  # a model with less weight has seen too little to be trusted as far


def personal_evidence(
    reading: Reading, personal: Personal, edits: list[Edit], logits: Floats
) -> Floats:
    """To add to the judge's logits: a real error's repair makes the text more like the writer's."""
    shifts = np.zeros(len(edits))
    chosen = [
        n
        for n in np.flatnonzero(logits > HOPELESS)
        if reading.standing[edits[n].start] <= Standing.JARGON
    ]
    if chosen:
        starts, ends = np.array([edits[n][:2] for n in chosen]).T
        gains = reading.rescored(personal.ngram, starts, ends, [edits[n].new for n in chosen])
        shifts[chosen] = np.interp(gains, GAINS, SHIFTS)
    return shifts * min(personal.weight / FULL_WEIGHT, 1)
