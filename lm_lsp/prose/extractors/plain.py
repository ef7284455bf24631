"""Plain text: paragraphs, whether hard-wrapped or one to a line, with lists and titles."""

import re
from collections.abc import Iterator

from lm_lsp.prose.blocks import Block, Extracted, Format, Register
from lm_lsp.prose.containers import FENCE, SectionScanner
from lm_lsp.prose.painting import BREAK, COMMENT, DIRECTIVE, Rule, painted_directives, primed
from lm_lsp.prose.tokens import MARKUP

NARROWEST_WRAP, WIDEST_WRAP = 40, 120  # a line outside these did not end for want of room

FENCED_CODE = Rule(FENCE.pattern, BREAK)
DIRECTIVE_LINE = Rule(rf"^[^\w\n]*+(?i:{DIRECTIVE.pattern})[^\w\n]*+$", COMMENT)
_LINE = re.compile(
    r"(?P<margin>[ \t>\x00]*+)"
    r"(?P<marker>\x02++[ \t]*+|(?:[-*+•‣◦]|\#{1,6}|\(?(?:\d{1,3}|[a-z])[.)])[ \t]++)?"
    r"(?P<words>[^\n\f\u2029\x01-\x03]*+)(?:[\n\f\u2029]|(?P<cut>[\x01\x03]++|(?=\x02))|\Z)"
)
_RULE = re.compile(r"[-=_*~#+|\s\x00]*+")
_UNFINISHED = re.compile(r"(?:[,(]|\b(?:an?|the|of|to|in|on|at|by|for|and|or|with|from))\s*\Z")


def line_blocks(paint: str, register: Register = Register.PROSE) -> Iterator[Block]:
    """Paragraphs, where only the look of the lines shows whether a sentence runs on."""
    lines: list[re.Match[str]] = []
    for line in _LINE.finditer(paint + BREAK):
        blank = _RULE.fullmatch(line["words"])
        if lines and (blank or line["marker"] or not _runs_on(lines[-1], line)):
            yield _block(paint, lines, register)
            lines = []
        if not blank:
            lines.append(line)


def _runs_on(line: re.Match[str], following: re.Match[str]) -> bool:
    words = line["words"].rstrip()
    if line["cut"] is not None or (line["marker"] or "").startswith("#"):
        return False
    if words.endswith(",") and len(words) < 25:
        return False  # a letter's greeting or close
    if _UNFINISHED.search(words[-8:]):
        return True
    if not following["words"][0].isupper():
        return len(words) > 15 or words[0].isupper()
    return NARROWEST_WRAP <= len(words) <= WIDEST_WRAP


def _block(paint: str, lines: list[re.Match[str]], register: Register) -> Block:
    pieces, at = [], lines[0].start("words")
    for line in lines[1:]:
        pieces += [paint[at : line.start()], MARKUP * len(line["margin"])]
        at = line.start("words")
    prose = "".join(pieces) + paint[at : lines[-1].end("words")]
    register = max(register, Register.FRAGMENT) if lines[0]["marker"] else register
    return Block(lines[0].start("words"), prose, register)


def extract_lines(source: str, paint: str, register: Register = Register.PROSE) -> Extracted:
    return [*painted_directives(source, paint), *line_blocks(paint, register)]


def _extract(text: str) -> Extracted:
    return extract_lines(text, DIRECTIVE_LINE(FENCED_CODE(primed(text))))


FORMAT = Format("text", _extract, SectionScanner(FENCE))
