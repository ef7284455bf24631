"""Markdown, with GitHub's extensions, front matter, math and inline HTML."""

import html
import re
from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from lm_lsp.prose.blocks import LINE_BREAK, Block, Format
from lm_lsp.prose.fences import FENCE, LINE_START, SectionScanner
from lm_lsp.prose.tokens import MARKUP, PLACEHOLDER

_OPTIONS = (
    Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_HEADING_ATTRIBUTES
    | Options.ENABLE_MATH
    | Options.ENABLE_GFM
    | Options.ENABLE_WIKILINKS
)
_FRONT_MATTER = (
    rf"\A\ufeff?(?P<rule>---|\+\+\+)[ \t]*+{LINE_BREAK}(?=[^\r\n]*?[:=#])"
    rf"(?:.*?{LINE_BREAK}(?:(?P=rule)|\.\.\.)[ \t]*+(?![^\r\n])|(?P<unclosed>.*+))"
)
_DISPLAY_MATH = rf"{LINE_START}\$\$(?:.*?\$\$|(?P<unended>.*+))"
_RAW_HTML = (
    rf"{LINE_START}[ ]{{0,3}}<(?:!--(?:.*?-->|.*+)"
    r"|(?P<tag>pre|script|style|textarea)\b(?:.*?</(?P=tag)>|.*+))"
)
_HEADER = re.compile(_FRONT_MATTER, re.DOTALL)
_MATH_OR_FENCE = re.compile(f"{FENCE}|(?P<math>{_DISPLAY_MATH})", re.DOTALL)
# Text to the parser, but not to a reader: footnote marks, templates, citations, emoji names.
_UNREAD = re.compile(r"\[\^[^\]\s]{1,64}\]|(?<!\S):[a-z_+-]{2,40}:(?!\w)|\{:?[#.][^{}\n]{1,200}\}")
_OPAQUE = re.compile(r"\{[{%][^{}]{0,400}[%}]\}|\\\(.{1,400}?\\\)|\[@[^\]]{1,200}\]")
_CODE_TAG = re.compile(r"<(/?)(?:code|kbd|samp|var|tt|math)\b", re.IGNORECASE)
_SPACE_TAG = re.compile(r"<br\b", re.IGNORECASE)
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}
_NOT_PROSE = {"CodeBlock", "HtmlBlock"}


class _Extraction:
    """Builds blocks from the parser's events, whose offsets count UTF-8 bytes."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.data = text.encode()
        self.byte = self.offset = 0  # how far the text has been read
        self.pieces: list[str] = []
        self.start = 0
        self.containers: list[str] = []
        self.in_code = False

    def advance(self, byte: int) -> str:
        source = self.data[self.byte : byte].decode()
        self.byte, self.offset = max(self.byte, byte), self.offset + len(source)
        return source

    def take(self, span: Any) -> str:
        """Pass over the markup before an event, and return the event's own source."""
        skipped = self.advance(span["start"])
        if self.pieces:
            self.pieces.append(MARKUP * len(skipped))
        else:
            self.start = self.offset
        return self.advance(span["end"])

    def finish(self) -> Iterator[Block]:
        if self.pieces:
            prose = _UNREAD.sub(lambda m: MARKUP * len(m[0]), "".join(self.pieces))
            for match in _OPAQUE.finditer(self.text, self.start, self.start + len(prose)):
                start, end = match.start() - self.start, match.end() - self.start
                prose = (prose[:start] + PLACEHOLDER * (end - start) + prose[end:])[: len(prose)]
            yield Block(self.start, prose, fragment=self.containers != ["Paragraph"])
        self.pieces, self.in_code = [], False

    def blocks(self) -> Iterator[Block]:
        # A reference's definition may be in another section, so take every one as defined.
        events = pyromark.events_with_range(
            self.text, options=_OPTIONS, broken_link_callback=_resolve
        )
        for event, span in events:
            kind, value = _unpack(event)
            if kind in ("Start", "End"):
                name, details = _unpack(value)
                if name == "Link" and details and details["link_type"] in ("Autolink", "Email"):
                    self.pieces.append(PLACEHOLDER * len(self.take(span)))
                elif name == "Image" or name not in _INLINE:
                    yield from self.finish()
                    self.nest(kind, name)
            elif span["end"] > self.byte and not _NOT_PROSE.intersection(self.containers[-1:]):
                source = self.take(span)
                self.pieces.append(self.read(kind, value, source))

    def nest(self, kind: str, name: str) -> None:
        if kind == "End" and name != "BlockQuote":
            self.containers.pop()
        elif name != "BlockQuote":
            self.containers.append(name)

    def read(self, kind: str, value: Any, source: str) -> str:
        if kind == "Text" and not self.in_code:
            if value == source:
                return source
            entity = html.unescape(source)
            return entity.ljust(len(source), MARKUP)[: len(source)]
        if kind in ("SoftBreak", "HardBreak"):
            return "\n".ljust(len(source), MARKUP)
        if kind == "InlineHtml" and (tag := _CODE_TAG.match(source)):
            self.in_code = not tag[1]
        elif kind == "InlineHtml" and _SPACE_TAG.match(source):
            return "\n".ljust(len(source), MARKUP)
        elif kind in ("InlineHtml", "FootnoteReference", "TaskListMarker", "Rule"):
            return MARKUP * len(source)
        return PLACEHOLDER * len(source)


def _resolve(link: Any) -> tuple[str, str] | None:
    """Brackets with no second pair may be the writer's own, as in "[sic]"."""
    return None if link["link_type"] == "Shortcut" else ("", "")


def _unpack(item: Any) -> tuple[str, Any]:
    return (item, None) if isinstance(item, str) else next(iter(item.items()))


def _blank(text: str) -> str:
    return "\n" * len(text)


def _blocks(text: str) -> Iterator[Block]:
    if (header := _HEADER.match(text)) and header["unclosed"] is None:
        text = _blank(header[0]) + text[header.end() :]
    if "$$" in text:
        text = _MATH_OR_FENCE.sub(
            lambda m: _blank(m[0]) if m["math"] and m["unended"] is None else m[0], text
        )
    # The parser takes a byte order mark for text, and cannot take a lone surrogate or NUL.
    text = re.sub(r"[\ud800-\udfff\x00]", "\ufffd", re.sub(r"\A\ufeff|\r(?!\n)", "\n", text))
    return _Extraction(text).blocks()


MARKDOWN = Format(
    "markdown", SectionScanner(_FRONT_MATTER, FENCE, _DISPLAY_MATH, _RAW_HTML), _blocks
)
