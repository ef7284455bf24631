"""The token ids that a network trains and validates on."""

import zlib
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lm_lsp.arrays import Ints
from lm_lsp.errors import LmLspError

HELD_BACK_SHARE, MOST_HELD_BACK = 0.05, 40_000  # tokens
HELD_BACK_PASSAGES = 20
FEWEST_SENTENCES = 10


class Texts(NamedTuple):
    """Indices into `forms`. Each sentence is followed by `end`."""

    forms: Sequence[str]
    end: int
    training: Ints
    validation: Ints

    @classmethod
    def held_back(cls, forms: Sequence[str], end: int, ids: Ints, together: int = 1) -> "Texts":
        """Validates on runs of sentences from all over the text. A pair's two stay together."""
        ends = np.flatnonzero(ids == end)[together - 1 :: together]
        if (sentences := len(ends)) < FEWEST_SENTENCES:
            raise LmLspError(f"it takes {FEWEST_SENTENCES} sentences or pairs, or else --valid")
        share = min(HELD_BACK_SHARE, MOST_HELD_BACK / len(ids))
        stride = min(max(sentences // HELD_BACK_PASSAGES, round(1 / share)), sentences)
        chosen = np.arange(sentences) % stride >= stride - max(round(stride * share), 1)
        held = np.repeat(chosen, np.diff(ends, prepend=-1))
        return cls(forms, end, ids[~held], ids[held])

    @property
    def checksum(self) -> int:
        words = zlib.crc32("\n".join(self.forms).encode())
        return zlib.crc32(self.training.data, zlib.crc32(self.validation.data, words))


def equal_lengths(lengths: Ints, tokens: int) -> Iterator[Ints]:
    """Groups of indices whose lengths are the same, and add up to about `tokens`."""
    for length in np.unique(lengths).tolist():
        alike = np.flatnonzero(lengths == length)
        yield from np.array_split(
            alike, np.clip(round(len(alike) * length / tokens), 1, len(alike))
        )
