"""A space or a hyphen that is missing, extra or out of place."""

import re
from collections.abc import Iterator

import numpy as np

from lm_lsp.arrays import Flags, shifted
from lm_lsp.assist.findings.edits import Edit, replacing, usual_case
from lm_lsp.assist.findings.proposers.real_words import ordinary_words
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import COMMON_WORDS, Standing
from lm_lsp.lexicon.small_words import SMALL_WORDS
from lm_lsp.lexicon.typing_cost import typing_cost
from lm_lsp.lexicon.word_classes import WordClass
from lm_lsp.lm.encoding import LOWER, MIXED
from lm_lsp.prose.style import match_case
from lm_lsp.word_file import taken

_CLOSED = WordClass.DETERMINER | WordClass.AUXILIARY | WordClass.PRONOUN
_CASE_CHANGE = re.compile(r"([A-Z]?[a-z]+)([A-Z][a-z]*)|([A-Z]{2,})([a-z]{2,})")


def _fragments(reading: Reading) -> Flags:
    """Tokens that may well be half a word."""
    short = np.array([len(form) < 3 for form in reading.forms]) & (reading.fit < -9)
    return (reading.standing > Standing.JARGON) | (short & ~reading.among(SMALL_WORDS))


def joins(reading: Reading, english: Flags) -> Iterator[Edit]:
    lexicon = reading.models.lexicon
    assert lexicon
    words, fragments = english & reading.word, _fragments(reading) & (reading.shape == LOWER)
    named = ~ordinary_words(reading, words)
    fits = reading.fit + shifted(reading.fit, -1) + 6 * (named | shifted(named, -1))
    for token in np.flatnonzero(words & shifted(words, -1) & (fits < reading.slack - 8)).tolist():
        first, second = reading.forms[token : token + 2]
        whole = (first + second).lower()
        if len(whole) < 3 and not fragments[token : token + 2].any():
            continue
        entry, options = reading.entry_of(whole), []
        # Jargon such as "filename" does not make the two words wrong.
        if entry.standing in (Standing.STANDARD, Standing.RARE) and whole in entry.casings:
            options = [(whole, 0.0)]
        elif fragments[token : token + 2].any() and whole.isascii():
            near = taken(lexicon.words, lexicon.neighbours.spelled_like(whole, 1, COMMON_WORDS))
            options = [(w, typing_cost(whole, w)) for w in near[:3] if w not in (first, second)]
        for word, cost in options if reading.gap(token + 1) == " " else ():
            yield Edit(
                token, token + 2, (match_case(usual_case(reading, word), first),), Kind.JOIN, cost
            )


def closed_hyphens(reading: Reading, english: Flags) -> Iterator[Edit]:
    """As in "un-ruly", and "you-ll"."""
    plain = english & (reading.shape == LOWER)
    hyphens = reading.among("-") & shifted(english & reading.word, 1) & shifted(plain, -1)
    for token in np.flatnonzero(hyphens & (shifted(reading.fit, -1) < reading.slack - 6)).tolist():
        first, _, second = reading.forms[token - 1 : token + 2]
        clitic = second in ("s", "t", "ll", "ve", "re", "d", "m")
        whole = first + "'" * clitic + second
        entry = reading.entry_of(whole)
        if entry.standing == Standing.STANDARD and not reading.gap(token) + reading.gap(token + 1):
            yield Edit(token - 1, token + 2, (whole,), Kind.APOSTROPHE if clitic else Kind.JOIN)


def splits(reading: Reading, english: Flags) -> Iterator[Edit]:
    speller = reading.models.speller
    assert speller
    known = ordinary_words(reading, english) & (reading.standing <= Standing.JARGON)
    known &= reading.fit < reading.log_frequency + 1 + reading.slack
    for token in np.flatnonzero(known & ~reading.of_class(_CLOSED)).tolist():
        for split in speller.splits(reading.forms[token].lower()):
            if split.odds > reading.log_frequency[token] - 8:
                yield replacing(reading, token, split.words, Kind.SPLIT, split.cost)
    # An identifier looks the same, but then its parts do not fit the sentence.
    strange = english & (reading.shape == MIXED) & (reading.standing > Standing.JARGON)
    for token in np.flatnonzero(strange).tolist():
        if match := _CASE_CHANGE.fullmatch(reading.forms[token]):
            parts = tuple(filter(None, match.groups()))
            if SMALL_WORDS & {part.lower() for part in parts}:
                yield Edit(token, token + 1, parts, Kind.SPLIT, 3.0)


def moved_spaces(reading: Reading, settled: Flags) -> Iterator[Edit]:
    """A space that came a letter early or late: "int he"."""
    speller = reading.models.speller
    assert speller
    plain = settled & (reading.shape == LOWER)
    odd = reading.fit - reading.log_frequency - 5 * (reading.standing > Standing.JARGON)
    firsts = plain & shifted(plain, -1) & (odd + shifted(odd, -1) < reading.slack - 2)
    for token in np.flatnonzero(firsts).tolist():
        first, second = reading.forms[token : token + 2]
        for parts in ((first[:-1], first[-1] + second), (first + second[0], second[1:])):
            if all(map(speller.is_part, parts)) and reading.gap(token + 1) == " ":
                words = tuple(usual_case(reading, word) for word in parts)
                yield Edit(token, token + 2, words, Kind.SPLIT, 3.0)
