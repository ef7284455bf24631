"""Describes each edit to the judge, in numbers and kinds and never in words."""

import numpy as np
from jellyfish import metaphone
from rapidfuzz.distance import OSA

from lm_lsp.arrays import Floats, Ints
from lm_lsp.assist.findings.edits import Edit
from lm_lsp.assist.findings.judge import OWN_GAIN, Columns
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import JUDGED
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.lexicon.neighbours import letter_set
from lm_lsp.lexicon.small_words import SMALL_WORDS
from lm_lsp.lm.encoding import LOWER, MIXED, TITLE, UPPER, Flaw

_KIND_NAMES, _KINDS = [f"kind {kind.name}" for kind in JUDGED], np.array(JUDGED)[:, None]


def describe(reading: Reading, edits: list[Edit]) -> Columns:
    """Columns by name. A name's prefix tells which model it needs, if any."""
    starts, ends, kinds = np.array([(e.start, e.end, e.kind) for e in edits]).T
    columns: Columns = dict(zip(_KIND_NAMES, kinds == _KINDS, strict=True))
    columns |= _words(reading, edits, starts, ends) | _surroundings(reading, starts, ends)
    if own := reading.models.own:
        return columns | {
            OWN_GAIN: reading.rescored(own, starts, ends, [e.new for e in edits]).clip(-15, 25)
        }
    if reading.models.lstm:
        columns |= {f"lstm {k}": v for k, v in _lstm(reading, edits, starts, ends).items()}
    if reading.models.ngram:
        columns |= {f"ngram {k}": v for k, v in _ngram(reading, edits, starts, ends).items()}
    return columns


def _words(reading: Reading, edits: list[Edit], starts: Ints, ends: Ints) -> Columns:
    speller = reading.models.speller
    assert speller
    replaced = ends > starts
    new = [[reading.entry_of(form) for form in edit.new] for edit in edits]
    costs = np.array([edit.cost for edit in edits])
    columns: Columns = {
        "cost": costs,
        "by rule": np.array([bool(edit.rule) for edit in edits]),
        "old tokens": ends - starts,
        "new tokens": np.array([len(edit.new) for edit in edits]),
        "old frequency": reading.log_frequency[starts] * replaced,
        "new frequency": np.array([min((e.log_frequency for e in n), default=0) for n in new]),
        "new is jargon": np.array([any(e.standing for e in entries) for entries in new]),
        "new has a capital": np.array([not "".join(e.new).islower() for e in edits]),
        "new is a contraction": np.array(["'" in "".join(e.new) for e in edits]),
        "old is small": reading.among(SMALL_WORDS)[starts] & replaced,
        "old length": np.array([min(len(reading.forms[at]), 14) for at in starts]) * replaced,
        "old case is listed": np.array(
            [reading.forms[at] in reading.entry_of(reading.forms[at]).casings for at in starts]
        ),
        "opening": reading.opening[starts],
    }
    for standing in list(Standing)[1:]:
        columns[f"old is {standing.name}"] = (reading.standing[starts] == standing) & replaced
    for name, shape in (("title", TITLE), ("upper", UPPER), ("mixed", MIXED)):
        columns[f"old is {name}"] = (reading.shape[starts] == shape) & replaced

    doubtful = np.flatnonzero((reading.standing[starts] > Standing.JARGON) & replaced)
    old = [reading.forms[at].lower() for at in starts[doubtful]]
    meant = ["".join(edits[n].new) for n in doubtful]
    old_letters, new_letters = np.split(reading.models.spelling_log_probs(old + meant), 2)
    spelling = {
        "letters": old_letters / [len(word) + 1 for word in old],
        "letters gain": (new_letters - old_letters).clip(-10, 20),
        "derived": [speller.is_derived(word) for word in old],
        "compound": [any(min(map(len, s.words)) > 2 for s in speller.splits(w)) for w in old],
        "edits": [OSA.distance(a, b.lower()) for a, b in zip(old, meant, strict=True)],
        "longer": [len(b) - len(a) for a, b in zip(old, meant, strict=True)],
        "sound edits": [
            OSA.distance(metaphone(a), metaphone(b)) for a, b in zip(old, meant, strict=True)
        ],
        "letters changed": [
            (letter_set(a) ^ letter_set(b.lower())).bit_count()
            for a, b in zip(old, meant, strict=True)
        ],
        "same ending": [a[-2:] == b[-2:] for a, b in zip(old, meant, strict=True)],
        "same start": [a[:2] == b[:2].lower() for a, b in zip(old, meant, strict=True)],
    }
    for name, values in spelling.items():
        columns[name] = np.zeros(len(edits))
        columns[name][doubtful] = values
    return columns


def _surroundings(reading: Reading, starts: Ints, ends: Ints) -> Columns:
    doubtful = reading.word & (reading.standing > Standing.JARGON)
    lower = reading.shape == LOWER
    name = reading.word & ~lower & ~reading.opening
    firsts = reading.starts[reading.owner[starts]] + 1
    slips = np.bincount(reading.owner, doubtful & lower)[reading.owner]
    columns: Columns = {
        "to end": np.minimum(reading.to_end[ends], 4),
        "from start": np.minimum(starts - firsts, 4),
        "length": np.log(np.diff(reading.starts)[reading.owner[starts]]),
        "finished": reading.finished[starts],
        "starts lower": lower[firsts],
        "names": reading.sentence_mean(name, reading.word)[starts],
        "other slips": np.minimum(slips[starts] - (doubtful & lower)[starts], 3),
        "technical": reading.sentence_mean(
            reading.placeholder | (reading.standing == Standing.JARGON), reading.inside
        )[starts],
    }
    hyphen, quote = reading.among({"-", "/"}), reading.among({"“", "”", "‘", "’"})
    for side, at in (("before", starts - 1), ("after", ends)):
        columns |= {
            f"{side} is a word": reading.word[at],
            f"{side} is doubtful": doubtful[at],
            f"{side} is a name": name[at],
            f"{side} is a placeholder": reading.placeholder[at],
            f"{side} is a hyphen": hyphen[at],
            f"{side} is a quote": quote[at],
            f"{side} frequency": reading.log_frequency[at],
        }
    return columns


def _lstm(reading: Reading, edits: list[Edit], starts: Ints, ends: Ints) -> Columns:
    slots = reading.slots(starts, ends)
    sizes = np.array([len(edit.new) for edit in edits])
    new = reading.fit_forms(slots, [edit.new[0] if edit.new else "" for edit in edits])
    new = np.where(sizes == 0, slots.nothing, new)
    old = np.where(ends == starts, slots.nothing, reading.fit[starts])
    # Two words against one: drop the first of them, then replace the second.
    pairs = np.flatnonzero(ends - starts == 2)
    seconds = reading.fit_forms(slots[pairs], [reading.forms[at + 1] for at in starts[pairs]])
    old[pairs] += seconds - reading.at_token.nothing[starts[pairs]]
    gain = np.where(sizes < 2, new - old, 0)
    lift = np.where(reading.inside, reading.fit - reading.log_frequency, 0).clip(-8, 8)
    return {
        "old": old.clip(-25, 0),
        "new": new.clip(-25, 0),
        "gain": gain.clip(-10, 20),
        "nothing": slots.nothing.clip(-12, 0),
        "sentence": reading.sentence_mean(lift, reading.inside)[starts],
        **{f"lift {n}": lift[starts - n] for n in (1, 2)},
        **{f"lift after {n}": lift.take(ends + n, mode="clip") for n in (0, 1)},
        **_rivalry(reading, edits, starts, ends, gain),
        **_flaws(reading, starts, ends),
    }


def _flaws(reading: Reading, starts: Ints, ends: Ints) -> Columns:
    flaws = reading.flaws.clip(-9, 6)
    chances, worst = 1 / (1 + np.exp(-flaws)), flaws.max(1)
    return {
        **{f"flaw {flaw.name}": flaws[starts, flaw] for flaw in Flaw},
        "flaw before": worst[starts - 1],
        "flaw after": worst.take(starts + 1, mode="clip"),
        "flaws": np.log(reading.sentence_mean(chances.sum(1), reading.inside)[starts] + 1e-3),
    }


def _ngram(reading: Reading, edits: list[Edit], starts: Ints, ends: Ints) -> Columns:
    old, new = reading.ngram_change(starts, ends, [edit.new for edit in edits])
    gain = new[:, 0] - old[:, 0]
    return {
        "gain": gain.clip(-15, 25),
        "new": new[:, 0].clip(-50, 0),
        **{f"old order {n}": old[:, n] for n in (1, 2, 3)},
        **{f"new order {n}": new[:, n] for n in (1, 2, 3)},
        **_rivalry(reading, edits, starts, ends, gain),
    }


def _rivalry(
    reading: Reading, edits: list[Edit], starts: Ints, ends: Ints, gain: Floats
) -> Columns:
    """An error makes its neighbours look wrong too, but its own repair gains the most."""
    net = gain - 0.5 * np.array([edit.cost for edit in edits])
    places = 2 * starts + (ends > starts)  # gaps and tokens, in turn
    best = np.zeros(2 * len(reading.forms) + 6)
    np.maximum.at(best, places, net)
    # Marks part the sentences by three places, so one sentence never reaches the next.
    nearby = np.max([best[places + step] for step in (-4, -3, -2, -1, 1, 2, 3, 4)], axis=0)
    return {"behind best": (best[places] - net).clip(0, 12), "lead": (net - nearby).clip(-12, 12)}
