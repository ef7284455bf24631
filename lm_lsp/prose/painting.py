"""Extracts prose by painting over all else, character for character, so that offsets hold."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from lm_lsp.prose.blocks import Block, Directive, Register
from lm_lsp.prose.tokens import MARKUP

# Beside MARKUP and PLACEHOLDER, these paints are used up before any sentence is read.
BREAK = "\x01"  # not prose, and no sentence runs through it
ITEM = "\x02"  # the same, and what follows may be a fragment
COMMENT = "\x03"  # markup that may hold a directive

_RESERVED = re.compile(r"[\x00-\x03\ud800-\udfff]")
_OTHER_LINE_BREAK = re.compile(r"\A\ufeff|\r(?!\n)")
_SEPARATOR = re.compile(r"[\x01\x02][\x00-\x02\s]*+|\n[ \t\r]*+\n[\x00-\x02\s]*+")
_OPEN_ITEM = re.compile(r"\x02[ \t\r\x00]*+\n?[ \t\x00]*+\Z")
_LETTER = re.compile(r"[^\W\d_]")
DIRECTIVE = re.compile(
    r"lm-lsp:[ \t]*+(off|on|ignore-next-line|ignore-file)\b((?:[ \t,]++[a-z]++(?:-[a-z]++)*+)*+)",
    re.IGNORECASE,
)


def primed(text: str) -> str:
    """The text with no character that could pass for paint, and with LF in every line break."""
    return _OTHER_LINE_BREAK.sub("\n", _RESERVED.sub("\ufffd", text))


class Rule:
    """Paints what a pattern matches, but for its groups whose names start with `keep`.

    `after` is another paint for what follows those. "^" also matches after a BREAK, so
    escape a literal one.
    """

    def __init__(self, pattern: str, paint: str, after: str = "") -> None:
        self._source, self._paint, self._after = pattern, paint, after or paint

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        pattern = re.sub(r"(?<![\[\\])\^", r"(?<![^\\n\\x01])(?!\\x01)", self._source)
        return re.compile(pattern, re.MULTILINE)

    @cached_property
    def _kept(self) -> list[str]:
        return [name for name in self._pattern.groupindex if name.startswith("keep")]

    def __call__(self, text: str) -> str:
        return self._pattern.sub(self._painted, text)

    def _painted(self, match: re.Match[str]) -> str:
        if COMMENT in match[0] and not self._kept:  # a later rule must not hide a directive
            return re.sub(f"[^{COMMENT}]", self._paint, match[0])
        pieces, at = [], match.start()
        for name in self._kept:
            if match[name] is not None:
                pieces += [self._paint * (match.start(name) - at), match[name]]
                at = match.end(name)
        return "".join(pieces) + self._after * (match.end() - at)


EXTRA_SPACES = Rule(r"(?P<keep> ) ++", MARKUP)  # for formats that show a run of spaces as one


def painted(text: str, rules: Iterable[Rule]) -> str:
    for rule in rules:
        text = rule(text)
    return text


class Canvas:
    """For an extractor that walks the text instead of using rules."""

    def __init__(self, text: str) -> None:
        self._characters = list(text)

    def fill(self, start: int, end: int, paint: str) -> None:
        self._characters[start:end] = paint * (end - start)

    def stand_for(self, start: int, end: int, meaning: str) -> None:
        """Show what an escape or entity means. Inside a word, it makes the word a placeholder."""
        self._characters[start:end] = meaning[: end - start].rjust(end - start, MARKUP)

    def __str__(self) -> str:
        return "".join(self._characters)


def directives(source: str, start: int, end: int) -> Iterator[Directive]:
    for match in DIRECTIVE.finditer(source, start, end):
        codes = tuple(match[2].lower().replace(",", " ").split())
        yield Directive(*match.span(), match[1].lower(), codes)


def painted_directives(source: str, paint: str) -> Iterator[Directive]:
    return (found for found in directives(source, 0, len(source)) if paint[found.start] == COMMENT)


def blocks_of(
    source: str, paint: str, asides: Sequence[tuple[int, int]] = ()
) -> Iterator[Block | Directive]:
    """`asides` are footnotes and the like, in order: a sentence runs on around them."""
    yield from painted_directives(source, paint)
    paint = paint.replace(COMMENT, MARKUP)
    pieces, at = [], 0
    for start, end in asides:
        if start >= at:
            yield from _split(paint[start:end], start, Register.FRAGMENT)
            pieces += [paint[at:start], MARKUP * (end - start)]
            at = end
    yield from _split("".join(pieces) + paint[at:], 0, Register.PROSE)


def _split(paint: str, base: int, register: Register) -> Iterator[Block]:
    at = 0
    for separator in _SEPARATOR.finditer(paint + BREAK):
        if _LETTER.search(paint, at, separator.start()):
            # A title's underline comes after it.
            own = Register.FRAGMENT if separator[0].startswith(ITEM) else register
            yield Block(base + at, paint[at : separator.start()], own)
        at = separator.end()
        register = Register.FRAGMENT if _OPEN_ITEM.search(separator[0][-200:]) else Register.PROSE
