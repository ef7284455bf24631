"""A model's words, sorted without regard to case so that a prefix is a slice."""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, repeat

import numpy as np

from lm_lsp.arrays import Ints, offsets

END = "</s>"  # ends a sentence, and is the context of the next one's first word
UNKNOWN = "<unk>"
START = "<s>"  # other tools' name for END as a context


class Vocabulary:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.end, self.unknown = (self.variants(mark)[mark] for mark in (END, UNKNOWN))

    @cached_property
    def index(self) -> dict[str, int]:
        """Checking does without it, which saves a good deal of memory."""
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @classmethod
    def of(cls, words: Iterable[str]) -> "Vocabulary":
        return cls(sorted(sorted({END, UNKNOWN, *words}), key=str.lower))

    def __len__(self) -> int:
        return len(self.words)

    def ids(self, forms: Iterable[str]) -> Ints:
        return np.fromiter(map(self.index.get, forms, repeat(self.unknown)), np.int64)

    def marked(self, sentences: Sequence[Sequence[str]]) -> tuple[Ints, Ints]:
        """The ids of sentences, each between two marks, and where each sentence starts."""
        ids = self.ids(chain.from_iterable(sentences))
        edges = offsets(list(map(len, sentences)))
        return np.insert(ids, np.repeat(edges, 2)[1:-1], self.end), edges + 2 * np.arange(
            len(edges)
        )

    def starting_with(self, prefix: str) -> slice:
        return self._between(prefix.lower(), prefix.lower() + "\U0010ffff")

    def variants(self, word: str) -> dict[str, int]:
        """The forms that differ from a word only in case, with their ids."""
        found, lower = {}, word.lower()
        for number in range(bisect_left(self.words, lower, key=str.lower), len(self.words)):
            if (form := self.words[number]).lower() != lower:
                break
            found[form] = number
        return found

    def _between(self, low: str, high: str) -> slice:
        start = bisect_left(self.words, low, key=str.lower)
        return slice(start, bisect_left(self.words, high, start, key=str.lower))
