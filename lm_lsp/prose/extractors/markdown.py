"""Markdown, with GitHub's extensions, front matter, math and inline HTML."""

import html
import re
from collections.abc import Iterator
from typing import Any

import pyromark
from pyromark import Options

from lm_lsp.prose.blocks import Block, Directive, Extracted, Format, Register
from lm_lsp.prose.containers import (
    FENCE,
    HTML_COMMENT,
    LINE_END,
    LINE_START,
    PROSE_AGAIN,
    Container,
    SectionScanner,
)
from lm_lsp.prose.extractors import html as html_format
from lm_lsp.prose.painting import Canvas, Rule, directives, primed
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
_FRONT_MATTER = Container(
    rf"\A[\ufeff\n]?(?P<rule>---|\+\+\+){LINE_END}(?=\r?[\r\n][^\r\n]*?[:=#])",
    rf"[\r\n](?:(?P=rule)|\.\.\.){LINE_END}",
)
_DISPLAY_MATH = Container(rf"{LINE_START}\$\$", r"\$\$")
_COMMENT, _VERBATIM = (
    Container(rf"{LINE_START}[ ]{{0,3}}{opener}", closer)
    for opener, closer in (HTML_COMMENT, html_format.VERBATIM)
)
# What the parser would take for prose is blanked first. So is a construct that is never closed,
# which it would let run to the end.
_BEFORE_PARSING = Rule(
    rf"(?P<keep>{'|'.join(each.opener + each.closed for each in (FENCE, _COMMENT, _VERBATIM))})"
    rf"|{_FRONT_MATTER.opener}{_FRONT_MATTER.closed}|{_DISPLAY_MATH.pattern}"
    rf"|^(?:[ ]{{0,3}}(?:```|~~~)(?![^\n`]*+`)|<!--|<pre>)(?s:.*?)(?={PROSE_AGAIN}|\Z)"
    r"|^(?:import (?:[{*\"']|\w++(?:,| from ))|export (?:const|default|function|let|\{)).*+(?:\n.*\S.*+)*+"
    r"|^[ \t]*+:::.*+|^\([\w.:-]++\)=[ \t\r]*+$",
    "\n",
)
# Text to the parser, but not to a reader: footnote marks, emoji names, attributes, MDX comments.
_UNREAD = Rule(
    r"\[\^[^\]\s]{1,64}\]|(?<!\S):[a-z_+-]{2,40}:(?!\w)|\{/[*\x00][^{}]{0,500}\}"
    r"|\[(?P<keep>[^\[\]]{1,300})\]\{[#.][^{}\n]{1,200}\}|\{(?::|[#.]|\w++=)[^{}\n]{1,200}\}",
    MARKUP,
)
_OPAQUE = re.compile(
    rf"{html_format.TEMPLATE}|\\\(.{{1,400}}?\\\)|\[-?@[^\]]{{1,200}}\]|\{{(?!/\*|[#.:])[^{{}}\n]{{1,200}}\}}"
)
_ADMONITION = re.compile(r"^(?:!!!|\?\?\?\+?) [^\r\n]*", re.MULTILINE)
_MDX_COMMENT = re.compile(r"\{/\*.{0,500}?\*/\}")
_CODE_TAG = re.compile(rf"<(/?)(?:{'|'.join(html_format.CODE_TAGS)})\b", re.IGNORECASE)
_SPACE_TAG = re.compile(r"<br\b", re.IGNORECASE)
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link", "Image"}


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

    def finish(self) -> Iterator[Block | Directive]:
        if self.pieces:
            canvas = Canvas(_UNREAD("".join(self.pieces)))
            end = self.start + sum(map(len, self.pieces))
            for match in _OPAQUE.finditer(self.text, self.start, end):
                canvas.fill(match.start() - self.start, match.end() - self.start, PLACEHOLDER)
            for match in _MDX_COMMENT.finditer(self.text, self.start, end):
                yield from directives(self.text, *match.span())
            whole = self.containers == ["Paragraph"]
            yield Block(self.start, str(canvas), Register.PROSE if whole else Register.FRAGMENT)
        self.pieces, self.in_code = [], False

    def blocks(self) -> Iterator[Block | Directive]:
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
                if (kind, name) == ("Start", "HtmlBlock"):
                    yield from self.html(self.take(span))
            elif span["end"] > self.byte and self.containers[-1:] != ["CodeBlock"]:
                source = self.take(span)
                self.pieces.append(self.read(kind, value, source))
                if kind == "InlineHtml" and source.startswith("<!--"):
                    yield from directives(self.text, self.offset - len(source), self.offset)

    def html(self, source: str) -> Iterator[Block | Directive]:
        for found in html_format.extract(source):
            if isinstance(found, Directive):
                yield found._replace(start=self.start + found.start, end=self.start + found.end)
            else:
                yield found._replace(start=self.start + found.start)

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
            return entity.rjust(len(source), MARKUP)[: len(source)]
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


def _extract(text: str) -> Extracted:
    # An admonition's indented body would be code. As a list item with an empty title, it is not.
    text = _ADMONITION.sub(lambda line: "- #".ljust(len(line[0])), _BEFORE_PARSING(primed(text)))
    return _Extraction(text).blocks()


FORMAT = Format(
    "markdown", _extract, SectionScanner(_FRONT_MATTER, FENCE, _DISPLAY_MATH, _COMMENT, _VERBATIM)
)
