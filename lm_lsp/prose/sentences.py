"""Splits a block of prose into sentences."""

import re
from collections.abc import Iterable, Iterator

from lm_lsp.prose.tokens import ABBREVIATIONS, tokenise

LONGEST_SENTENCE = 1000  # characters; longer runs are cut, so that work stays linear

_STOP = re.compile(
    r"""(?<![.!?…])(?<!\. )([.!?…]++(?: \.)*+)(["'”’)\]\x00]*+)\s[\s\x00]*+(?=(.))""", re.DOTALL
)
_ABBREVIATED = re.compile(rf"(?:\b(?:{ABBREVIATIONS})|\b[A-HJ-Z]|\.[A-Za-z])\Z")
_NUMBERED = re.compile(r"\b(?:No|no|Nos|p|c|v|Mar|Jun|Jul|Sec|Art|fig)\Z")
_TRIMMED = re.compile(r"[^\s\x00](?:.*[^\s\x00])?", re.DOTALL)


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for stop in _STOP.finditer(text):
        if _ends_sentence(text, stop):
            yield from _pieces(text, start, stop.end(2))
            start = stop.end()
    yield from _pieces(text, start, len(text))


def sentences_of(paragraphs: Iterable[str]) -> Iterator[list[str]]:
    """The forms of each sentence's tokens."""
    for paragraph in paragraphs:
        for start, end in sentence_spans(paragraph):
            if forms := tokenise(paragraph[start:end]).forms:
                yield forms


def _ends_sentence(text: str, stop: re.Match[str]) -> bool:
    marks, closers, following = stop.groups()
    if following.islower() and (closers.strip("\x00") or "…" in marks or marks.count(".") > 1):
        return False
    if marks != ".":
        return True
    before = text[max(0, stop.start() - 8) : stop.start()]
    if before.endswith("etc"):
        return following.isupper()
    return not (_ABBREVIATED.search(before) or (following.isdigit() and _NUMBERED.search(before)))


def _pieces(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    while start < end:
        cut = end
        if end - start > LONGEST_SENTENCE:
            limit = start + LONGEST_SENTENCE
            cut = max(text.rfind(" ", start, limit), text.rfind("\n", start, limit)) + 1 or limit
        if piece := _TRIMMED.search(text, start, cut):
            yield piece.span()
        start = cut
