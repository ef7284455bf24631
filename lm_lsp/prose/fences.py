"""Cuts text into sections at blank lines, except inside the constructs that may hold them."""

import re

from lm_lsp.prose.blocks import LINE_BREAK

LINE_START = r"(?<![^\r\n\ufeff])"
FENCE = (
    rf"{LINE_START}[ \t]*+(?:(?:[-+*]|\d++[.)])[ \t]++)?"
    r"(?P<fence>`{3,}+(?![^\r\n`]*+`)|~{3,}+)"
    rf"(?:.*?{LINE_BREAK}[ \t]*+(?P=fence)[`~]*+[ \t]*+(?![^\r\n])|.*+)"
)
# A blank line, before a line that is not indented.
_BOUNDARY = rf"(?P<boundary>{LINE_BREAK}[ \t]*+{LINE_BREAK}(?=\S))"


class SectionScanner:
    def __init__(self, *containers: str) -> None:
        """Each container's pattern runs to the end of the text if it is never closed."""
        self._pattern = re.compile("|".join((*containers, _BOUNDARY)), re.DOTALL)

    def __call__(self, text: str, start: int) -> int:
        for match in self._pattern.finditer(text, start):
            if match.lastgroup == "boundary":
                return match.end()
        return len(text)
