"""Rows of text fields in a compressed trie, looked up by their first fields."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path

from marisa_trie import Trie


class Table:
    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def _trie(self) -> Trie:
        return Trie().frombytes(self._path.read_bytes())

    @staticmethod
    def write(path: Path, rows: Iterable[Sequence[object]]) -> None:
        path.write_bytes(Trie("\t".join(map(str, row)) for row in rows).tobytes())

    def select(self, *key: str) -> list[list[str]]:
        """The remaining fields of the rows that start with `key`, in no set order."""
        prefix = "\t".join(key) + "\t"
        return [row[len(prefix) :].split("\t") for row in self._trie.keys(prefix)]

    def starting_with(self, prefix: str) -> list[list[str]]:
        return [row.split("\t") for row in self._trie.keys(prefix)]
