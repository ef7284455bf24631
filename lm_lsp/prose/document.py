"""A text as sections of sentences. An edit re-reads only the sections that it can affect."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple

from lm_lsp.errors import LmLspError
from lm_lsp.prose.blocks import Block, Directive, Format, Register
from lm_lsp.prose.sentences import LONGEST_SENTENCE, sentence_spans

LONGEST_DISPLAY = 3000  # characters
LONGEST_DOCUMENT = 20_000_000  # characters


class Sentence(NamedTuple):
    """Findings depend on these fields alone, so this is also the key of their cache."""

    prose: str
    register: Register = Register.PROSE


class Placed(NamedTuple):
    start: int
    sentence: Sentence

    @property
    def end(self) -> int:
        return self.start + len(self.sentence.prose)


class Section:
    """Offsets in a section count from its own start, so it is reused wherever it moves."""

    def __init__(self, text: str, text_format: Format) -> None:
        self.text = text
        self.format = text_format

    @cached_property
    def _extracted(self) -> tuple[list[Placed], list[Directive]]:
        sentences: list[Placed] = []
        directives = []
        for found in self.format.extract(self.text):
            if isinstance(found, Directive):
                directives.append(found)
            else:
                sentences += _sentences(found)
        return sorted(sentences), sorted(directives)

    @property
    def sentences(self) -> list[Placed]:
        """By their starts. A footnote's lie inside the sentence that holds it."""
        return self._extracted[0]

    @property
    def directives(self) -> list[Directive]:
        return self._extracted[1]

    def shows(self, at: int, sentence: Sentence, start: int, end: int) -> bool:
        """Whether a span of prose is its source. A fix must not rewrite, say, LaTeX's "~"."""
        return self.text.startswith(sentence.prose[start:end], at + start)

    def sentences_between(self, start: int, end: int) -> list[Placed]:
        """Those that overlap or touch a span."""
        first = bisect_left(self.sentences, start - LONGEST_SENTENCE, key=attrgetter("start"))
        last = bisect_right(self.sentences, end, key=attrgetter("start"))
        return [placed for placed in self.sentences[first:last] if placed.end >= start]


def _sentences(block: Block) -> Iterator[Placed]:
    register = block.register
    for start, end in sentence_spans(block.prose):
        yield Placed(block.start + start, Sentence(block.prose[start:end], register))
        register = Register.PROSE if register == Register.FRAGMENT else register


class Document:
    def __init__(self, text: str, text_format: Format) -> None:
        self.format = text_format
        self.text = ""
        self.sections: list[Section] = []
        self.starts: list[int] = []
        self.replace(0, 0, text)

    def replace(self, start: int, end: int, new: str) -> None:
        shift = len(new) - (end - start)
        if len(self.text) + shift > LONGEST_DOCUMENT:
            raise LmLspError(f"the text is over the limit of {LONGEST_DOCUMENT:,} characters")
        self.text = text = self.text[:start] + new + self.text[end:]
        # The edit may undo the boundary before its own section, so start one earlier.
        first = max(self.index_at(start) - 1, 0)
        at = self.starts[first] if self.starts else 0
        starts, last = [], len(self.starts)
        while at < len(text):
            if at > start + len(new):
                old = bisect_left(self.starts, at - shift)
                if self.starts[old : old + 1] == [at - shift] and old:
                    last = old
                    break
            starts.append(at)
            at = self.format.section_end(text, at)
        unchanged = {section.text: section for section in self.sections[first:last]}
        texts = (text[a:b] for a, b in zip(starts, [*starts[1:], at], strict=False))
        self.sections[first:last] = [
            unchanged.pop(t) if t in unchanged else Section(t, self.format) for t in texts
        ]
        self.starts[first:] = starts + [old + shift for old in self.starts[last:]]

    def resumes_at(self, offset: int) -> bool:
        """Whether the sentence that starts here goes on from before a listing or a display."""
        near = list(self.sentences_between(offset - LONGEST_DISPLAY, offset))
        whole = [placed for placed in near[:-1] if placed.sentence.register == Register.PROSE]
        if not whole or near[-1].start != offset:
            return False
        before = whole[-1]
        return (
            bool(self.text[before.end : offset].strip()) and before.sentence.prose[-1] not in ".?!"
        )

    def index_at(self, offset: int) -> int:
        return max(bisect_right(self.starts, offset) - 1, 0)

    def sentences_between(self, start: int, end: int) -> Iterator[Placed]:
        """As a section's, but at their offsets in the document."""
        for index in range(self.index_at(start), min(self.index_at(end) + 1, len(self.sections))):
            base, section = self.starts[index], self.sections[index]
            for at, sentence in section.sentences_between(start - base, end - base):
                yield Placed(base + at, sentence)
