"""What is being typed at a position."""

import re
from typing import NamedTuple

from lm_lsp.prose.blocks import Block
from lm_lsp.prose.document import Document
from lm_lsp.prose.sentences import LONGEST_SENTENCE, sentence_spans
from lm_lsp.prose.tokens import MARKUP, is_word, tokenise

EARLIER_SENTENCES = 2
# Code, math, a link's target or a tag that has been opened and not yet closed.
_UNCLOSED = re.compile(r"`[^`]*\Z|(?<!\w)\$[^\s\d$][^$]*\Z|\]\([^)\s]*\Z|</?[A-Za-z][^<>]*\Z")
_CLOSED = re.compile(r"`[^`]*`|\$[^\s\d$][^$]*\$")
_BEFORE_A_WORD = frozenset("“‘([-/—*_" + MARKUP)


class Cursor(NamedTuple):
    start: int  # of the word being typed
    prefix: str  # as its form: straight apostrophes, composed accents
    context: tuple[str, ...]  # the sentence's earlier tokens
    earlier: tuple[tuple[str, ...], ...] = ()  # the paragraph's last sentences before it


def cursor_at(document: Document, offset: int) -> Cursor | None:
    """None where prose cannot be typed. The test is to type a letter and see what it becomes."""
    text, base = "", 0
    if document.sections:
        index = document.index_at(offset)
        text, base = document.sections[index].text, document.starts[index]
    at = offset - base
    probe = "x" if text[at - 1 : at].isalpha() else "X"
    for block in document.format.extract(text[:at] + probe + text[at:]):
        end = at - block.start + 1
        if (
            isinstance(block, Block)
            and 0 < end <= len(block.prose)
            and block.prose[end - 1] == probe
        ):
            return _cursor(block.prose[max(end - LONGEST_SENTENCE, 0) : end], offset)
    return None


def _cursor(prose: str, offset: int) -> Cursor | None:
    *before, (opening, _) = sentence_spans(prose)
    sentence = prose[opening:]
    forms, spans = tokenise(sentence)
    if not is_word(forms[-1]) or _UNCLOSED.search(_CLOSED.sub("", prose)):
        return None
    start = spans[-1][0]
    if len(forms) > 1 and spans[-2][1] == start and forms[-2] not in _BEFORE_A_WORD:
        return None
    earlier = tuple(tuple(tokenise(prose[a:b]).forms) for a, b in before[-EARLIER_SENTENCES:])
    return Cursor(offset - (len(sentence) - 1 - start), forms[-1][:-1], tuple(forms[:-1]), earlier)
