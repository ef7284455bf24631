"""How unlikely one spelling is as a slip for another, in nats."""

import re

from rapidfuzz.distance import Levenshtein

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEYS = {key: (row, column) for row, keys in enumerate(_ROWS) for column, key in enumerate(keys)}
NEIGHBOURS = {
    key: "".join(
        other
        for other, (r, c) in _KEYS.items()
        if (r - row, c - column) in ((0, -1), (0, 1), (-1, 0), (-1, 1), (1, 0), (1, -1))
    )
    for key, (row, column) in _KEYS.items()
}
VOWELS = "aeiouy"
_SOUND_ALIKES = ("ck", "cs", "sz", "gj", "td", "fv", "mn", "bp", "qk", "xs")
_SILENT = re.compile(
    "b(?=t)|(?<=m)[bn]|k(?=n)|w(?=r)|g(?=[hn])|(?<=[sx])c(?=[ei])|c(?=[kq])|d(?=[gj])"
)


def typing_cost(typed: str, meant: str) -> float:
    """Both are lower-case."""
    cost = 0.0
    steps = list(Levenshtein.editops(meant, typed))
    swapped_until = 0
    for number, edit in enumerate(steps):
        step, source, target = edit.tag, edit.src_pos, edit.dest_pos
        if number < swapped_until:
            continue
        pair = meant[source : source + 2]
        if number + 1 < len(steps) and len(pair) == 2 and typed[target : target + 2] == pair[::-1]:
            cost += 2.5
            swapped_until = number + 2
        elif step == "replace":
            cost += _replacement(meant[source], typed[target])
        elif step == "delete":
            cost += _omission(meant, source)
        else:
            cost += _addition(typed, target)
    return cost + 1.5 * (typed[:1] != meant[:1])


def _replacement(meant: str, typed: str) -> float:
    if meant in VOWELS and typed in VOWELS:
        return 3.0
    if meant + typed in _SOUND_ALIKES or typed + meant in _SOUND_ALIKES:
        return 3.5
    return 4.5 if typed in NEIGHBOURS.get(meant, "") else 6.5


def _beside(word: str, at: int) -> str:
    return word[max(at - 1, 0) : at] + word[at + 1 : at + 2]


def _omission(meant: str, at: int) -> float:
    if meant[at] == "'":
        return 0.5
    if meant[at] in _beside(meant, at):
        return 1.5
    silent = meant[at] in VOWELS + "h" or any(m.start() == at for m in _SILENT.finditer(meant))
    return 2.5 if silent else 3.0


def _addition(typed: str, at: int) -> float:
    letter, beside = typed[at], _beside(typed, at)
    if letter == "'" or letter in beside:
        return 2.0
    if letter in VOWELS:
        return 3.5
    return 4.5 if any(key in beside for key in NEIGHBOURS.get(letter, "")) else 5.5
