"""Converts between offsets and lines with columns. Only CR, LF and CRLF end a line."""

import re
from collections.abc import Iterable

import numpy as np

from lm_lsp.arrays import Ints

_BREAK = re.compile(r"\r\n?|\n")
# What a column may count: the codec, and the bytes in one of its units.
_UNITS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Lines:
    def __init__(self, text: str, units: str = "utf-32") -> None:
        self.text = text
        self._codec, self._unit = _UNITS[units]
        self._starts = np.append(0, self._breaks(0, len(text)))

    def _breaks(self, start: int, end: int) -> Ints:
        return np.array([found.end() for found in _BREAK.finditer(self.text, start, end)], np.int64)

    def edited(self, text: str, start: int, end: int) -> None:
        """Follow an edit that replaced a span, and gave `text`."""
        shift = len(text) - len(self.text)
        self.text = text
        # One character more on each side, since an edit may join or part a CR and an LF.
        before = self._starts[: max(int(self._starts.searchsorted(start)), 1)]
        after = self._starts[self._starts.searchsorted(end + 1, "right") :] + shift
        within = self._breaks(max(start - 1, 0), end + shift + 2)
        self._starts = np.concatenate([before, within[within <= end + shift + 1], after])

    def offset(self, line: int, column: int) -> int:
        """A position past the end of its line, or of the text, means that end."""
        if line >= len(self._starts):
            return len(self.text)
        start = int(self._starts[line])
        end = int(self._starts[line + 1]) if line + 1 < len(self._starts) else len(self.text)
        head = self.text[start : min(start + column, end)].rstrip("\r\n")
        if head.isascii():
            return start + len(head)
        codes = np.frombuffer(head.encode("utf-32-le", "surrogatepass"), np.uint32)
        steps = {1: [0, 0x80, 0x800, 0x10000], 2: [0, 0x10000], 4: [0]}[self._unit]
        return start + int(
            np.searchsorted(steps, codes, "right").cumsum().searchsorted(column, "right")
        )

    def positions(self, offsets: Iterable[int]) -> list[tuple[int, int]]:
        """The line and column of each offset. A long line is measured only once."""
        wanted = list(offsets)
        ordered = sorted(set(wanted))
        lines = self._starts.searchsorted(ordered, "right") - 1
        found, done, column = {}, 0, 0
        for offset, line, start in zip(
            ordered, lines.tolist(), self._starts[lines].tolist(), strict=True
        ):
            if done <= start:
                done, column = start, 0
            column += len(self.text[done:offset].encode(self._codec, "surrogatepass")) // self._unit
            found[offset], done = (line, column), offset
        return [found[offset] for offset in wanted]
