"""Has the LSTM read the words round each edit again, as they would stand after it."""

from collections.abc import Sequence

import numpy as np

from lm_lsp.arrays import Floats, expand, totals
from lm_lsp.assist.findings.edits import Edit
from lm_lsp.assist.findings.judge import Columns
from lm_lsp.assist.reading import Reading
from lm_lsp.lm.lstm import LEFTWARD, RIGHTWARD

REACH = 2  # tokens on each side
AT_ONCE = 32  # edits, which bounds the memory


def reread(reading: Reading, edits: Sequence[Edit]) -> Columns:
    """How much better the neighbours fit, and how flawed they look before and after."""
    parts = [_reread(reading, edits[at : at + AT_ONCE]) for at in range(0, len(edits), AT_ONCE)]
    return {f"reread {name}": np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _reread(reading: Reading, edits: Sequence[Edit]) -> Columns:
    starts, ends = np.array([edit[:2] for edit in edits]).T
    lstm = reading.models.lstm
    assert lstm
    # A window has one more token at each end, which only lends its state.
    windows = reading.windows(starts, ends, [edit.new for edit in edits], REACH + 1)
    picks, edges, firsts, lasts = windows.picks, windows.edges, windows.firsts, windows.lasts
    text = lstm.embed(windows.forms)
    sides = []
    for way, origins, begins, lengths in (
        (RIGHTWARD, starts - 1, firsts, edges[1:] - 1 - firsts),
        (LEFTWARD, ends, lasts - 1, lasts - 1 - edges[:-1]),
    ):
        sweep = reading.sweeps[way]
        states = lstm.states(way, text, begins, lengths, sweep.states[origins])
        owners, steps = expand(np.zeros_like(lengths), lengths)
        changed = begins[owners] + way * steps
        sides.append(sweep.sides.take(picks, 0, mode="clip"))
        sides[-1][changed] = lstm.sides(way, states, changed)

    _, inner = expand(edges[:-1] + 1, edges[1:] - 1)
    lift, slots = np.zeros(len(picks)), lstm.slots(sides, inner, inner + 1)
    frequencies = windows.log_frequencies[inner]
    lift[inner] = reading.fit_words(slots, text.words[inner], frequencies) - frequencies
    old_lift = np.where(reading.inside, reading.fit - reading.log_frequency, 0)
    lefts, rights = picks[edges[:-1]] + 1, picks[edges[1:] - 1]
    flawed = totals(_chance(reading.flaws), lefts, rights)
    still_flawed = totals(_chance(lstm.flaws(sides)), edges[:-1] + 1, edges[1:] - 1)
    lift, old_lift = lift.clip(-10, 10), old_lift.clip(-10, 10)
    return {
        "left gain": totals(lift, edges[:-1] + 1, firsts) - totals(old_lift, lefts, starts),
        "right gain": totals(lift, lasts, edges[1:] - 1) - totals(old_lift, ends, rights),
        "own gain": totals(lift, firsts, lasts) - totals(old_lift, starts, ends),
        "left after": lift[firsts - 1],
        "right after": lift[lasts],
        "flawed": np.log(flawed + 2e-3),
        "still flawed": np.log(still_flawed + 2e-3),
    }


def _chance(flaws: Floats) -> Floats:
    return (1 / (1 + np.exp(-flaws.clip(-30, 30)))).sum(1)
