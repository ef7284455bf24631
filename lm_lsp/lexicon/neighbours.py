"""Finds the words that are spelled or sound nearly like a given one."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from jellyfish import metaphone
from rapidfuzz import process
from rapidfuzz.distance import OSA

from lm_lsp.arrays import Ints
from lm_lsp.word_file import taken

LONGEST = 30


def letter_set(word: str) -> int:
    """A bit for each letter in the word, and another if it is there twice."""
    bits = 0
    for letter in word:
        bit = 1 << (ord(letter) & 31)
        bits |= bit | (bits & bit) << 32
    return bits


def sound_key(word: str) -> int:
    return zlib.crc32(metaphone(word).encode())


@dataclass
class NeighbourIndex:
    """Results are rows of `words`. The letter sets are in the order of `by_length`."""

    words: Sequence[str]
    by_length: Ints
    length_starts: Ints
    letter_sets: Ints
    sound_keys: Ints

    @classmethod
    def of(cls, words: list[str]) -> "NeighbourIndex":
        lengths = np.array([len(word) for word in words])
        by_length = np.argsort(lengths, kind="stable").astype(np.int32)
        return cls(
            words,
            by_length,
            np.searchsorted(lengths[by_length], np.arange(LONGEST + 6)),
            np.array([letter_set(words[row]) for row in by_length], np.uint64),
            np.array([sound_key(word) for word in words], np.uint32),
        )

    def spelled_like(self, word: str, distance: int, limit: int | None = None) -> list[int]:
        """Among the first `limit` rows, if that is given."""
        if len(word) > LONGEST:
            return []
        # An edit gains at most one letter and loses at most one, and some of the edits go on
        # the difference in length. That rules out nearly every word.
        own = np.uint64(letter_set(word))
        rows = []
        for longer in range(max(-distance, -len(word)), distance + 1):
            start, end = self.length_starts[len(word) + longer : len(word) + longer + 2].tolist()
            if limit:
                end = start + int(self.by_length[start:end].searchsorted(np.int32(limit)))
            others = self.letter_sets[start:end]
            close = np.flatnonzero(np.bitwise_count(own & ~others) <= distance - max(longer, 0))
            close = close[np.bitwise_count(others[close] & ~own) <= distance + min(longer, 0)]
            rows += self.by_length[start + close].tolist()
        choices = taken(self.words, rows)
        matches = process.extract(
            word, choices, scorer=OSA.distance, score_cutoff=distance, limit=None
        )
        return [rows[place] for _, edits, place in matches if edits]

    def sounding_like(self, word: str) -> list[int]:
        rows: list[int] = np.flatnonzero(self.sound_keys == sound_key(word)).tolist()
        return [
            row for row, other in zip(rows, taken(self.words, rows), strict=True) if other != word
        ]
