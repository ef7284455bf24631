"""Reads the pairs that a sequence-to-sequence model learns from."""

import re
from collections.abc import Iterator
from pathlib import Path

from lm_lsp.errors import LmLspError
from lm_lsp.lm.texts import lines_of, pieces
from lm_lsp.lm.vocabulary import END

LONGEST_SIDE = 1000  # tokens; attention takes time and memory by the product of the two sides
_QUOTED = re.compile(r'"(?:[^"]|"")*+"')


def pair_tokens(path: Path, unit: str) -> Iterator[list[str]]:
    """Each line's source and target, with the end mark after each."""
    rows = [line.rstrip("\n\t ").split("\t") for line in lines_of(path)]
    # A spreadsheet leaves no quotation mark outside a quoted field.
    quoted = all(_QUOTED.fullmatch(field) for row in rows for field in row if '"' in field)
    for number, row in enumerate(rows, 1):
        if row == [""]:
            continue
        fields = (f[1:-1].replace('""', '"') if quoted and '"' in f else f for f in row)
        sides = [pieces(field, unit) for field in fields]
        if len(sides) != 2 or not all(sides):
            found = f"{len(sides) - 1} tabs" if len(sides) != 2 else "an empty side"
            raise LmLspError(
                f"{path}, line {number}: expected SOURCE<tab>TARGET, but found {found}"
            )
        if max(map(len, sides)) > LONGEST_SIDE:
            raise LmLspError(f"{path}, line {number}: a side is over {LONGEST_SIDE:,} tokens")
        if any(END in side for side in sides):
            raise LmLspError(f"{path}, line {number}: take {END} out; each side gets its own")
        yield [token for side in sides for token in (*side, END)]
