"""Constructs that may hold blank lines, such as code fences, and the sections between them."""

import re
from typing import NamedTuple

LINE_START = r"(?<![^\r\n\ufeff])"
LINE_END = r"[ \t]*+(?![^\r\n])"
_LINE_BREAK = r"(?:\r\n?+|\n)"
BLANK_LINE = rf"{_LINE_BREAK}[ \t]*+{_LINE_BREAK}"
# Where reading resumes after a construct that was never closed: at the next likely sentence.
PROSE_AGAIN = rf"{BLANK_LINE}(?:\#++[ ]|<p>)?[A-Z][a-z']*+,?(?:[ ][A-Za-z']++,?){{3}}"
LONGEST_CONTAINER = 100_000  # characters; the bound keeps many unclosed ones linear


class Container(NamedTuple):
    opener: str
    closer: str

    @property
    def closed(self) -> str:
        return rf"(?s:.{{0,{LONGEST_CONTAINER}}}?){self.closer}"

    @property
    def pattern(self) -> str:
        """All of it; or, if it is never closed, as much as does not look like prose."""
        return rf"{self.opener}(?:{self.closed}|(?s:.*?)(?={PROSE_AGAIN}|\Z))"


FENCE = Container(
    rf"{LINE_START}[ \t]*+(?:(?:[-+*]|\d++[.)])[ \t]++)?(?P<fence>`{{3,}}+(?![^\r\n`]*+`)|~{{3,}}+)",
    rf"{_LINE_BREAK}[ \t]*+(?P=fence)[`~]*+{LINE_END}",
)
HTML_COMMENT = Container("<!--", "-->")


class SectionScanner:
    """Ends a section outside the containers, by default at a blank line before a flush one."""

    def __init__(
        self, *containers: Container, next_line: str = r"\S", skip: str = "", boundary: str = ""
    ) -> None:
        """`skip` matches what, within one line, may hide an opener."""
        # Text yet to come may close an open container, so its section runs to the end.
        patterns = [rf"{each.opener}(?:{each.closed}|(?s:.*+))" for each in containers]
        boundary = boundary or rf"{BLANK_LINE}(?={next_line})"
        self._source = "|".join(filter(None, [*patterns, skip, f"(?P<boundary>{boundary})"]))

    def __call__(self, text: str, start: int) -> int:
        for match in re.compile(self._source).finditer(text, start):
            if match.lastgroup == "boundary":
                return match.end()
        return len(text)
