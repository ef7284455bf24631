"""Reads the pairs that a sequence-to-sequence model learns from."""

from collections.abc import Iterator
from pathlib import Path

from lm_lsp.errors import LmLspError
from lm_lsp.lm.texts import lines_of, pieces
from lm_lsp.lm.vocabulary import END

LONGEST_SIDE = 1000  # tokens; attention takes time and memory by the product of the two sides


def pair_tokens(path: Path, unit: str) -> Iterator[list[str]]:
    """Each line's source and target, with the end mark after each."""
    for number, line in enumerate(lines_of(path), 1):
        if line.isspace():
            continue
        sides = [pieces(side, unit) for side in line.rstrip("\r\n\t ").split("\t")]
        if len(sides) != 2 or not all(sides):
            raise LmLspError(f"{path}, line {number}: expected SOURCE<tab>TARGET")
        if max(map(len, sides)) > LONGEST_SIDE:
            raise LmLspError(f"{path}, line {number}: a side is over {LONGEST_SIDE:,} tokens")
        if any(END in side for side in sides):
            raise LmLspError(f"{path}, line {number}: take {END} out; each side gets its own")
        yield [token for side in sides for token in (*side, END)]
