"""HTML, with the tags of the common template languages."""

import html
import re
from html.parser import HTMLParser

from lm_lsp.prose.blocks import Extracted, Format
from lm_lsp.prose.containers import HTML_COMMENT, Container, SectionScanner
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

VERBATIM = Container(r"(?i:<(?P<tag>pre|script|style|textarea|svg)(?=[\s>]))", r"(?i:</(?P=tag)>)")
CODE_TAGS = ("code", "kbd", "samp", "var", "tt", "math")
TEMPLATE = r"\{\{[^{}]{0,400}+\}\}|\{%[^{}]{0,400}\%\}"
_INLINE = frozenset(
    "a abbr b bdi big cite data del dfn em font i ins label mark q s small span strike strong sub "
    "sup time u wbr".split()
)
_RULES = (
    Rule(HTML_COMMENT.pattern, COMMENT),
    Rule(VERBATIM.pattern, BREAK),
    Rule(rf"{TEMPLATE}|<[?%](?s:.{{0,2000}}?)[?%]>", PLACEHOLDER),
    Rule(rf"(?i:<(?P<tag>{'|'.join(CODE_TAGS)})\b(?s:.{{0,2000}}?)</(?P=tag)>)", PLACEHOLDER),
    Rule(r"<![^<>]{0,500}+>", BREAK),
    # The parser would search the rest of the text for the end of each of these.
    Rule(r"<(?!/?[A-Za-z](?:[^<>\"]|\"[^\"]{0,100000}+\")*+>)", PLACEHOLDER),
)
_ENTITY = re.compile(r"&#?\w{1,32};")
_ALTERNATIVE_TEXT = re.compile(r"\salt=([\"'])(.*?)\1", re.DOTALL | re.IGNORECASE)


class _Painter(HTMLParser):
    CDATA_CONTENT_ELEMENTS = ()  # type: ignore[misc]  # the rules have painted them

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text, self.canvas = text, Canvas(text)
        self.asides: list[tuple[int, int]] = []
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        for entity in _ENTITY.finditer(text):
            self.canvas.stand_for(*entity.span(), html.unescape(entity[0]))
        self.feed(text)

    def _start(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column

    def handle_starttag(self, tag: str, attrs: object) -> None:
        source, start = self.get_starttag_text() or "", self._start()
        paint = {"p": BREAK, "img": PLACEHOLDER}.get(tag, MARKUP if tag in _INLINE else ITEM)
        if tag == "img" and (alt := _ALTERNATIVE_TEXT.search(source)):
            self.asides.append((start + alt.start(2), start + alt.end(2)))
            self.canvas.fill(start, start + alt.start(2), paint)
            self.canvas.fill(start + alt.end(2), start + len(source), MARKUP)
        else:
            self.canvas.fill(start, start + len(source), paint)

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        start = self._start()
        self.canvas.fill(
            start, self.text.index(">", start) + 1, MARKUP if tag in _INLINE else BREAK
        )


def extract(text: str) -> Extracted:
    painter = _Painter(painted(primed(text), _RULES))
    return blocks_of(text, EXTRA_SPACES(str(painter.canvas)), painter.asides)


_BLOCK_END = r"(?i:</(?:p|h[1-6]|li|dd|tr|div|section|blockquote)>)"
FORMAT = Format("html", extract, SectionScanner(HTML_COMMENT, VERBATIM, boundary=_BLOCK_END))
