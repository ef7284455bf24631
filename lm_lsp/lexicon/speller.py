"""Lists what a doubtful word may have been meant as, before any context is read."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from rapidfuzz.distance import OSA

from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import COMMON_WORDS, Lexicon, Standing
from lm_lsp.lexicon.neighbours import NeighbourIndex
from lm_lsp.lexicon.typing_cost import typing_cost

CORRECTIONS = 8
LOOKALIKES, LOOKALIKE_ROWS = 24, 20_000
SHORT_PART = 3  # letters
NEAR_MISS_COST = 4.6
HABIT_COST = 3.0
NEAR_MISS_ROWS = 10_000
_REGULAR_ENDINGS = {"s": "NNS VBZ", "es": "NNS VBZ", "ed": "VBD VBN", "d": "VBD VBN",
                    "er": "JJR", "est": "JJS", "ing": "VBG"}  # fmt: skip
_PREFIX = re.compile(
    "anti|auto|bio|co|counter|cyber|de|dis|eco|geo|hyper|inter|intra|macro|mega|meta|micro|mid|"
    "mini|mis|mono|multi|nano|neo|neuro|non|out|over|poly|post|pre|pro|pseudo|re|semi|sub|super|"
    "trans|ultra|under|un"
)
_SUFFIX = re.compile(
    r"(?:s|es|ed|ing|ers?|ors?|ly|y|ish|ness|less|ful|able|ability|ity|ic|al|ists?|ism|ian|like|"
    r"wise|esque|ify|i[sz](?:e[sdr]?|ing|ation)|ations?|ments?)\Z"
)


class Correction(NamedTuple):
    odds: float  # the log-frequency of the words, less the cost
    words: tuple[str, ...]
    cost: float
    kind: Kind


class Speller:
    """All words here are lower-case."""

    def __init__(self, lexicon: Lexicon, terms: Iterable[str] = ()) -> None:
        self.lexicon = lexicon
        words = [term.lower() for term in terms if len(term) > 3]
        self._terms = NeighbourIndex.of(words) if words else None
        self.corrections = lru_cache(5_000)(self._corrections)
        self.splits = lru_cache(5_000)(self._splits)
        self.lookalikes = lru_cache(2_000)(self._lookalikes)

    def _corrections(self, word: str) -> list[Correction]:
        """The likeliest first."""
        lexicon = self.lexicon
        standard = lexicon.entry(word).standing <= Standing.JARGON
        owner = word.removesuffix("'s")
        if owner != word and not standard and len(owner) > 3:
            owned = (c for c in self.corrections(owner) if not c.words[-1].endswith("s"))
            return [c._replace(words=(*c.words[:-1], c.words[-1] + "'s")) for c in owned]
        costs = self._costs(word, standard)
        found = [
            Correction(lexicon.entry(w).log_frequency - cost, (w,), cost, _kind(word, w, standard))
            for w, cost in costs.items()
        ]
        if not standard:
            regular = self._irregular_forms(word)
            found = [c for c in found if c.words[0] not in regular] + self.splits(word)
            found += [
                Correction(lexicon.entry(w).log_frequency - 2, (w,), 2.0, Kind.IRREGULAR)
                for w in regular
            ]
        found.sort(key=lambda c: 0.5 * c.cost - c.odds)
        return found[:CORRECTIONS]

    def _costs(self, word: str, standard: bool) -> dict[str, float]:
        lexicon = self.lexicon
        rows = lexicon.neighbours.spelled_like(word, 1 if standard or len(word) < 4 else 2)
        if len(rows) < 2 and len(word) > 7 and not standard:
            rows = lexicon.neighbours.spelled_like(word, 3, COMMON_WORDS)
        costs = {w: typing_cost(word, w) for w in map(lexicon.words.__getitem__, sorted(rows)[:30])}
        if self._terms and not standard:
            for row in self._terms.spelled_like(word, 1 if len(word) < 7 else 2):
                if (term := self._terms.words[row]) + "s" != word:
                    costs[term] = typing_cost(word, term)
        if not standard:
            for other in map(
                lexicon.words.__getitem__, lexicon.neighbours.sounding_like(word)[:30]
            ):
                if OSA.distance(word, other) <= max(2, len(other) * 0.6):
                    costs[other] = 0.75 * typing_cost(word, other)
            owner = lexicon.entry(word[:-1])
            if word.endswith("s") and owner.standing <= Standing.JARGON and len(word) > 2:
                costs.setdefault(word[:-1] + "'s", 0.5)
        return costs

    def _irregular_forms(self, word: str) -> set[str]:
        """What "goed", "childs" and "runned" stand for."""
        forms: set[str] = set()
        for ending, tags in _REGULAR_ENDINGS.items():
            if (stem := word.removesuffix(ending)) != word and len(stem) > 1:
                for lemma in {stem, stem[:-1] if stem[-1] == stem[-2] else stem}:
                    forms.update(
                        f for tag in tags.split() for f in self.lexicon.inflect(lemma, tag)
                    )
        return forms - {word}

    def _splits(self, word: str) -> list[Correction]:
        # The shorter half is tried first, since it must be the commoner.
        halves = ((word[:at], word[at:]) for at in range(1, len(word)))
        return [
            Correction(
                sum(self.lexicon.entry(p).log_frequency for p in parts), parts, 3.0, Kind.SPLIT
            )
            for parts in halves
            if all(map(self.is_part, sorted(parts, key=len)))
        ]

    def is_part(self, word: str) -> bool:
        """Whether it is common enough, for its length, to be half of two words run together."""
        if len(word) <= SHORT_PART:
            return word in self._short_parts
        entry = self.lexicon.entry(word)
        return 0 <= entry.row < COMMON_WORDS and entry.standing == Standing.STANDARD

    @cached_property
    def _short_parts(self) -> set[str]:
        common = enumerate(self.lexicon.words[: 40 * 5**SHORT_PART])
        short = (
            word for row, word in common if len(word) <= SHORT_PART and row < 40 * 5 ** len(word)
        )
        return {word for word in short if self.lexicon.entry(word).standing == Standing.STANDARD}

    def _lookalikes(self, word: str) -> list[str]:
        """Common words that are spelled or sound somewhat like a real one."""
        neighbours = self.lexicon.neighbours
        rows = {*neighbours.spelled_like(word, 2, LOOKALIKE_ROWS), *neighbours.sounding_like(word)}
        words = (
            self.lexicon.words[row] for row in sorted(rows)[:LOOKALIKES] if row < LOOKALIKE_ROWS
        )
        return [other for other in words if other in self.lexicon.entry(other).casings]

    def is_near_miss(self, word: str) -> bool:
        """Whether it is one slip from a common word, however often it is used."""
        if self.lexicon.entry(word).standing <= Standing.JARGON or not word.isascii():
            return False
        return any(
            (c.cost <= NEAR_MISS_COST or c.words == (word.removesuffix("s"),))
            and c.odds + c.cost > self.lexicon.log_frequencies[:NEAR_MISS_ROWS][-1]
            for c in self.corrections(word)
        )

    def is_habit(self, word: str) -> bool:
        """Whether it is a mistake that a writer could keep making: "recieve", "informations"."""
        best = self.corrections(word)[:1] if len(word) > 3 and self.is_near_miss(word) else []
        return any(c.cost <= HABIT_COST or c.words == (word[:-1],) for c in best)

    def is_derived(self, word: str) -> bool:
        """Whether it is a known word with a productive affix, as new terms often are."""
        stems = [word[prefix.end() :]] if (prefix := _PREFIX.match(word)) else []
        if suffix := _SUFFIX.search(word):
            stems += [word[: suffix.start()], word[: suffix.start()] + "e"]
        return any(len(s) > 3 and self.lexicon.entry(s).standing <= Standing.JARGON for s in stems)


def _kind(written: str, meant: str, standard: bool) -> Kind:
    if written.replace("'", "") == meant.replace("'", ""):
        return Kind.APOSTROPHE
    return Kind.SLIP if standard else Kind.SPELLING
