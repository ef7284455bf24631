"""Pairs each regional spelling with its form in the other dialects, which SCOWL does not."""

import re

from rapidfuzz.distance import OSA

from lm_lsp.lexicon.lexicon import SPELLINGS, Entry, Standing
from lm_lsp.lexicon.neighbours import NeighbourIndex

_DIFFERENCES = [
    (re.compile(pattern), plain)
    for pattern, plain in (
        ("ou", "o"),
        ("(?<=[iy])s", "z"),
        ("(?<=[bchgtv])r(?:e(?=d)|e?)", "er"),
        ("[ao]e", "e"),
        ("nc(?=e)", "ns"),
        ("(?<=og)ue?|(?<=m)me", ""),
        ("qu?e?", "ck"),
        ("ough", "ow"),
        (r"([lmpt])\1", r"\1"),
        ("e(?=ment|able|ing|ry|y$|d$|s?$)", ""),
        ("(?<=gr)e?y|(?<=gr)ay", "y"),
    )
]


def _skeleton(word: str) -> str:
    for pattern, plain in _DIFFERENCES:
        word = pattern.sub(plain, word)
    return word


def dialect_forms(
    index: NeighbourIndex, entries: dict[str, Entry], sounds: dict[str, list[tuple[str, ...]]]
) -> dict[str, list[str]]:
    """For each regional word that has a counterpart, its form in each of SPELLINGS, or ""."""

    def ordinary(word: str) -> bool:
        return word in entries[word].casings and entries[word].standing == Standing.STANDARD

    forms = {}
    for word in (w for w in index.words if entries[w].dialects and ordinary(w) and len(w) > 3):
        near = []
        for row in index.spelled_like(word, 4 if word in sounds else 3):
            other, distance = index.words[row], OSA.distance(word, index.words[row])
            regional, alike = entries[other].dialects, _skeleton(other) == _skeleton(word)
            spoken = not set(sounds.get(word, ())).isdisjoint(sounds.get(other, ()))
            one_apart = regional and distance == 1 and len(word) > 5
            if ordinary(other) and (alike or spoken or one_apart):
                near.append((not regional, not alike, distance, row, other))
        own = [
            ""
            if entries[word].dialects >> bit & 1
            else next((n[-1] for n in sorted(near) if entries[n[-1]].is_right_in(1 << bit)), "")
            for bit in range(len(SPELLINGS))
        ]
        if any(own):
            forms[word] = own
    return forms
