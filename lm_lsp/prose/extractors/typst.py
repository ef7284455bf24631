"""Typst. Prose is its markup mode, which includes the content blocks inside code."""

import re

from lm_lsp.prose.blocks import Extracted, Format
from lm_lsp.prose.containers import FENCE, PROSE_AGAIN, Container, SectionScanner
from lm_lsp.prose.extractors.plain import FENCED_CODE
from lm_lsp.prose.painting import (
    BREAK,
    COMMENT,
    EXTRA_SPACES,
    ITEM,
    Canvas,
    Rule,
    blocks_of,
    painted,
    primed,
)
from lm_lsp.prose.tokens import MARKUP, PLACEHOLDER

_BLOCK_COMMENT = Container(r"(?<![\w\"*/])/\*", r"\*/")
_FIRST_RULES = (
    FENCED_CODE,
    Rule(r"\bhttps?://[^\s\"\])]*[\w/]", PLACEHOLDER),
    Rule(r"`[^`\n]{0,500}+`", PLACEHOLDER),
    Rule(rf"(?<![:\\\w\"])//.*|{_BLOCK_COMMENT.pattern}", COMMENT),
    Rule(r"(?<!\\)\$(?:[^$\n]|\n(?![ \t\r]*+\n)){1,3000}+\$", PLACEHOLDER),
)
_LAST_RULES = (
    Rule(r"^[ \t]*+=++ (?P<keep>.*+)\n?", ITEM, BREAK),
    Rule(r"^[ \t]*+(?:[-+]|\d++\.) |^[ \t]*+/ (?P<keep>[^:\n]{1,200}+):|\\(?=\s)", ITEM),
    Rule(r"<[\w:.-]{1,100}+>|\*|(?<![^\W_])_|_(?![^\W_])|\\(?=\W)", MARKUP),
    Rule("~", " "),
    EXTRA_SPACES,
)
_MARKUP_TOKEN = re.compile(r"\\.|\#(?:[A-Za-z_][\w-]*+(?:\.[A-Za-z_][\w-]*+)*+|(?=[({\[]))|[\[\]]")
_CODE_TOKEN = re.compile(rf"\"(?:\\.|[^\"\\\n])*+\"|[(){{}}\[]|(?P<lost>{PROSE_AGAIN})|\n|\Z")
_STATEMENTS = frozenset("#let #set #show #import #include #if #for #while #context".split())


class _Painter:
    def __init__(self, text: str) -> None:
        self.text, self.canvas = text, Canvas(text)
        self.asides: list[tuple[int, int]] = []
        # For each open "[": where its content starts, the call that it is in, and that call's depth.
        self.open: list[tuple[int, str | None, int]] = []
        at = 0
        while token := _MARKUP_TOKEN.search(text, at):
            at = token.end()
            if token[0].startswith("#"):
                at = self.code(token.start(), at, token[0], 0)
            elif token[0] == "[":
                self.open.append((at, None, 0))
            elif token[0] == "]" and self.open:
                start, call, depth = self.open.pop()
                if call == "#footnote" and not depth:
                    self.asides.append((start, token.start()))
                if call is not None:
                    at = self.code(token.start(), at, call, depth)

    def code(self, start: int, at: int, call: str, depth: int) -> int:
        """Paint code up to its end or its next content block, and return that place."""
        statement, text = call in _STATEMENTS, self.text
        paint = MARKUP if text[start] == "]" else PLACEHOLDER
        while depth or statement or text.startswith(("(", "[", "{")[: 2 + (call == "#")], at):
            token = _CODE_TOKEN.search(text, at)
            assert token
            if token["lost"] or not token[0] or (token[0] == "\n" and not depth):
                at = token.start()
                break
            at = token.end()
            if token[0] == "[":
                self.open.append((at, call, depth))
                paint = ITEM if depth or statement else MARKUP
                break
            depth = max(depth + (token[0] in "({") - (token[0] in ")}"), 0)
            paint = BREAK if text[start] == "]" else paint
        self.canvas.fill(start, at, BREAK if statement and paint != ITEM else paint)
        return at


def _extract(text: str) -> Extracted:
    painter = _Painter(painted(primed(text), _FIRST_RULES))
    return blocks_of(text, painted(str(painter.canvas), _LAST_RULES), sorted(painter.asides))


FORMAT = Format("typst", _extract, SectionScanner(FENCE, _BLOCK_COMMENT, next_line="[A-Z=]"))
