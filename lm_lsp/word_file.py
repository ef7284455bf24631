"""A long list of words that is kept as its file's bytes, at a fifth of the memory of strings."""

from collections.abc import Iterable, Iterator, Sequence
from typing import overload

import numpy as np


class WordFile(Sequence[str]):
    def __init__(self, data: bytes) -> None:
        self._data = data + b"\n"
        ends = np.flatnonzero(np.frombuffer(self._data, np.uint8) == ord("\n"))
        self._starts = np.append(0, ends + 1).astype(np.uint32).data  # its items are plain ints

    def __len__(self) -> int:
        return len(self._starts) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...

    @overload
    def __getitem__(self, index: slice) -> list[str]: ...

    def __getitem__(self, index: int | slice) -> str | list[str]:
        starts = self._starts
        if isinstance(index, slice):
            first, last, step = index.indices(len(self))
            return self._data[starts[first] : starts[last]].decode().split("\n")[:-1:step]
        return self._data[starts[index] : starts[index + 1] - 1].decode()

    def __iter__(self) -> Iterator[str]:
        return iter(self[:])


def taken(words: Sequence[str], rows: Iterable[int]) -> list[str]:
    """Several at once, without a call for each."""
    if not isinstance(words, WordFile):
        return [words[row] for row in rows]
    data, starts = words._data, words._starts
    return b"".join([data[starts[row] : starts[row + 1]] for row in rows]).decode().split("\n")[:-1]
