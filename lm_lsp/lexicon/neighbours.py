"""Finds the words that are spelled or sound nearly like a given one."""

import zlib
from dataclasses import dataclass

import numpy as np
from jellyfish import metaphone
from rapidfuzz import process
from rapidfuzz.distance import OSA

from lm_lsp.arrays import Ints

LONGEST = 30


def letter_set(word: str) -> int:
    return sum(1 << bit for bit in {ord(letter) & 31 for letter in word if letter != "'"})


def sound_key(word: str) -> int:
    return zlib.crc32(metaphone(word).encode())


@dataclass
class NeighbourIndex:
    """Results are rows of `words`. The letter sets are in the order of `by_length`."""

    words: list[str]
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
            np.searchsorted(lengths[by_length], np.arange(LONGEST + 5)),
            np.array([letter_set(words[row]) for row in by_length], np.uint32),
            np.array([sound_key(word) for word in words], np.uint32),
        )

    def spelled_like(self, word: str, distance: int) -> list[int]:
        if len(word) > LONGEST:
            return []
        start, end = self.length_starts[[max(len(word) - distance, 0), len(word) + distance + 1]]
        # An edit adds at most one letter and drops at most one, which rules out most words.
        own, others = np.uint32(letter_set(word)), self.letter_sets[start:end]
        close = np.flatnonzero(np.bitwise_count(others & ~own) <= distance)
        close = close[np.bitwise_count(own & ~others[close]) <= distance]
        rows = self.by_length[start + close].tolist()
        choices = [self.words[row] for row in rows]
        matches = process.extract(
            word, choices, scorer=OSA.distance, score_cutoff=distance, limit=None
        )
        return [rows[place] for _, edits, place in matches if edits]

    def sounding_like(self, word: str) -> list[int]:
        rows: list[int] = np.flatnonzero(self.sound_keys == sound_key(word)).tolist()
        return [row for row in rows if self.words[row] != word]
