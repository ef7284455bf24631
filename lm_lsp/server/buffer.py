"""A document that the editor has open. Positions are converted here and nowhere else."""

import asyncio
import re
from collections.abc import Callable, Sequence
from urllib.parse import unquote

from lsprotocol import types
from rapidfuzz.distance import Postfix, Prefix

from lm_lsp.assist.assistant import Assistant
from lm_lsp.assist.draft import Draft
from lm_lsp.assist.findings.finding import Finding
from lm_lsp.assist.typing_hold import still_being_typed
from lm_lsp.errors import LmLspError
from lm_lsp.project.places import document_name
from lm_lsp.project.project import Project
from lm_lsp.prose.document import Document
from lm_lsp.prose.formats import format_named, language_of
from lm_lsp.prose.lines import Lines
from lm_lsp.server.workspace import Workspace, path_of
from lm_lsp.settings import Settings

Json = dict[str, object]


class Buffer:
    def __init__(self, item: types.TextDocumentItem, encoding: str, projects: Workspace) -> None:
        self.uri, self.version, self.path = item.uri, item.version, path_of(item.uri)
        self.first_version = item.version
        self.name = document_name(self.path) if self.path else item.uri
        self.language = (
            language_of(unquote(re.split("[?#]", item.uri)[0]), item.language_id) or "text"
        )
        self.lines = Lines(item.text, encoding)
        self.refusal: str | None = None  # why the text is not being read
        self.last_edit = 0
        self.typing_at: int | None = None  # the cursor, while single characters are being typed
        self.checking: asyncio.Task[None] | None = None
        self.appealing: asyncio.Task[None] | None = None  # asks the reranker
        self.pulled = False
        self.check_due: asyncio.TimerHandle | None = None
        self.pause: asyncio.TimerHandle | None = None
        self.withheld = False  # whether the last report left a finding out
        self.reported: list[Finding] | None = None  # the findings of the current text
        self._draft: Draft | None = None
        self._excluded = False
        self.follow(projects.project(self.path))

    @property
    def settings(self) -> Settings:
        return self.project.preferences.settings

    def follow(self, project: Project) -> None:
        excluded = bool(self.path and project.excludes(self.path))
        if excluded != self._excluded:
            self._draft = None
        self.project, self._excluded, self.reported = project, excluded, None

    def draft(self, assistant: Assistant) -> Draft:
        """An excluded or refused document reads as empty."""
        text_format, draft = format_named(self.language, self.settings.latex), self._draft
        if (
            not draft
            or draft.models is not assistant.models
            or draft.document.format is not text_format
        ):
            try:
                document, self.refusal = (
                    Document("" if self._excluded else self.lines.text, text_format),
                    None,
                )
            except LmLspError as error:
                document, self.refusal = Document("", text_format), str(error)
            draft = self._draft = Draft(
                document, assistant.models, self.project.preferences, self.name
            )
        draft.preferences = self.project.preferences
        return draft

    @property
    def is_read(self) -> bool:
        return not (self._excluded or self.refusal)

    def being_typed(self, cursor: int) -> Callable[[Finding], bool]:
        assert self._draft
        return still_being_typed(self._draft.document, cursor)

    def apply(self, change: types.TextDocumentContentChangeEvent) -> None:
        old = self.lines.text
        if isinstance(change, types.TextDocumentContentChangePartial):
            start, end = sorted((self.offset(change.range.start), self.offset(change.range.end)))
        else:
            start, end = 0, len(old)
        # Some editors send a whole line, or the whole text, for one keystroke.
        start, end, new = _narrowed(old, start, end, change.text)
        try:
            if self._draft and self.is_read:
                self._draft.document.replace(start, end, new)
            else:
                self._draft = None
        except LmLspError:
            self._draft = None
        text = self._draft.document.text if self._draft else old[:start] + new + old[end:]
        self.lines.edited(text, start, end)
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
