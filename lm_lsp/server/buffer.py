"""A document that the editor has open. Positions are converted here and nowhere else."""

import asyncio
from collections.abc import Sequence

from lsprotocol import types
from rapidfuzz.distance import Postfix, Prefix

from lm_lsp.assist.draft import Draft
from lm_lsp.assist.findings.finding import Finding
from lm_lsp.errors import LmLspError
from lm_lsp.prose.document import Document
from lm_lsp.prose.formats import format_of
from lm_lsp.prose.lines import Lines

Json = dict[str, object]


class Buffer:
    def __init__(self, item: types.TextDocumentItem, encoding: str) -> None:
        self.uri, self.version = item.uri, item.version
        self.format = format_of(item.uri, item.language_id)
        self.lines = Lines(item.text, encoding)
        self.refusal: str | None = None  # why the text is not being read
        self.last_edit = 0
        self.typing_at: int | None = None  # the cursor, while single characters are being typed
        self.checking: asyncio.Task[None] | None = None
        self.check_due: asyncio.TimerHandle | None = None
        self.pause: asyncio.TimerHandle | None = None
        self.withheld = False  # whether the last report left a finding out
        self.reported: list[Finding] | None = None  # the findings of the current text
        self._read_afresh()

    def _read_afresh(self) -> None:
        try:
            self.draft, self.refusal = Draft(Document(self.lines.text, self.format)), None
        except LmLspError as error:
            self.draft, self.refusal = Draft(Document("", self.format)), str(error)

    def apply(self, change: types.TextDocumentContentChangeEvent) -> None:
        old = self.lines.text
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = sorted((self.offset(change.range.start), self.offset(change.range.end)))
        else:
            start, end = 0, len(old)
        # Some editors send a whole line, or the whole text, for one keystroke.
        start, end, new = _narrowed(old, start, end, change.text)
        try:
            if self.refusal:
                raise LmLspError(self.refusal)
            self.draft.document.replace(start, end, new)
            self.lines.edited(self.draft.document.text, start, end)
        except LmLspError:
            self.lines.edited(old[:start] + new + old[end:], start, end)
            self._read_afresh()
        self.last_edit, self.reported = start, None
        keystroke = len(new) + end - start == 1
        self.typing_at = start + len(new) if keystroke else None

    def offset(self, position: types.Position) -> int:
        return self.lines.offset(position.line, position.character)

    def ranges(self, spans: Sequence[tuple[int, int]]) -> list[Json]:
        """As JSON, which is many times quicker to send than lsprotocol's classes."""
        places = self.lines.positions(offset for span in spans for offset in span)
        positions = [{"line": line, "character": column} for line, column in places]
        return [
            {"start": a, "end": b} for a, b in zip(positions[::2], positions[1::2], strict=True)
        ]


def _narrowed(text: str, start: int, end: int, new: str) -> tuple[int, int, str]:
    """The same change, without what it leaves as it was at either end."""
    old = text[start:end]
    head = Prefix.similarity(old, new)
    tail = Postfix.similarity(old[head:], new[head:])
    return start + head, end - tail, new[head : len(new) - tail]
