"""How the network reads a token: its lower-case word, its last letters and its shape."""

import zlib
from collections.abc import Sequence
from enum import IntEnum

from lm_lsp.lm.vocabulary import END

ENDINGS = 4096
SHAPES = 5
LOWER, UPPER, TITLE, MIXED, CASELESS = range(SHAPES)
_CLASS_ENDINGS = ("'s", "s", "ed", "ing", "ly")
# A word outside the vocabulary stands as its class, which still shows number and tense.
WORD_CLASSES = ("<rare>", "<name>", "<name>'s", *(f"<rare>{end}" for end in _CLASS_ENDINGS))
RESERVED = (END, *WORD_CLASSES)


class Flaw(IntEnum):
    """What the network may find wrong with a token."""

    WORD = 0
    EXTRA = 1
    GAP = 2  # something is missing before it
    CASE = 3
    ORDER = 4


def word_class(form: str) -> str:
    if form[:1].isupper():
        return "<name>'s" if form.endswith("'s") else "<name>"
    return "<rare>" + next((end for end in _CLASS_ENDINGS if form.endswith(end)), "")


def ending(word: str) -> int:
    return zlib.crc32(word[-3:].encode("utf-8", "replace")) % ENDINGS


def shape(form: str) -> int:
    if form.islower():
        return LOWER
    if form.isupper():
        return UPPER
    if form[:1].isupper() and not any(map(str.isupper, form[1:])):
        return TITLE
    return MIXED if form.lower() != form else CASELESS


class Encoder:
    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.index = dict(zip(words, range(len(words)), strict=True))

    def word(self, form: str) -> int:
        number = self.index.get(form.lower())
        return self.index[word_class(form)] if number is None else number

    def token(self, form: str) -> tuple[int, int, int]:
        return self.word(form), ending(form.lower()), shape(form)
