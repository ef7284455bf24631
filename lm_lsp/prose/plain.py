"""Plain text: paragraphs, whether hard-wrapped or one to a line, with lists and titles."""

import re
from collections.abc import Iterator

from lm_lsp.prose.blocks import Block, Format
from lm_lsp.prose.fences import FENCE, SectionScanner
from lm_lsp.prose.tokens import MARKUP

NARROWEST_WRAP, WIDEST_WRAP = 40, 120  # a line outside these did not end for want of room

_FENCE = re.compile(FENCE, re.DOTALL)
_LINE = re.compile(
    r"(?P<margin>[ \t>\ufeff]*+)(?P<marker>(?:[-*+•‣◦]|\#{1,6}|\(?(?:\d{1,3}|[a-z])[.)])[ \t]++)?"
    r"(?P<words>[^\r\n\f\u2029]*+)(?:\r\n|[\r\n\f\u2029]|\Z)"
)
_RULE = re.compile(r"[-=_*~#+|\s]*+")
_UNFINISHED = re.compile(r"(?:[,(]|\b(?:an?|the|of|to|in|on|at|by|for|and|or|with|from))\s*\Z")


def _blocks(text: str) -> Iterator[Block]:
    text = _FENCE.sub(lambda fence: "\n" * len(fence[0]), text)
    lines: list[re.Match[str]] = []
    for line in _LINE.finditer(text):
        blank = _RULE.fullmatch(line["words"])
        if lines and (blank or line["marker"] or not _runs_on(lines[-1], line)):
            yield _block(text, lines)
            lines = []
        if not blank:
            lines.append(line)
    if lines:
        yield _block(text, lines)


def _runs_on(line: re.Match[str], following: re.Match[str]) -> bool:
    words = line["words"].rstrip()
    if (line["marker"] or "").startswith("#") or (words.endswith(",") and len(words) < 25):
        return False  # a heading, or a letter's greeting or close
    if _UNFINISHED.search(words[-8:]):
        return True
    if following["words"][0].islower():
        return len(words) > 15 or words[0].isupper()
    return NARROWEST_WRAP <= len(words) <= WIDEST_WRAP


def _block(text: str, lines: list[re.Match[str]]) -> Block:
    first, *rest = lines
    prose = text[first.start("words") : first.end()] + "".join(
        MARKUP * len(line["margin"]) + text[line.start("words") : line.end()] for line in rest
    )
    return Block(first.start("words"), prose, fragment=bool(first["marker"]))


PLAIN = Format("text", SectionScanner(FENCE), _blocks)
