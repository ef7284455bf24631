"""Keeps documents checked, and reports their findings by push or by pull."""

import asyncio
import time

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lm_lsp.assist.assistant import batches
from lm_lsp.assist.draft import Draft
from lm_lsp.assist.findings.checker import check_sentences
from lm_lsp.assist.findings.finding import Finding
from lm_lsp.assist.report import report
from lm_lsp.assist.surprise import Fits
from lm_lsp.prose.document import Sentence
from lm_lsp.server.appeals import start_appeals
from lm_lsp.server.buffer import Buffer, Json
from lm_lsp.server.progress import SlowWork
from lm_lsp.server.session import Session
from lm_lsp.settings import SECTION

BATCH_CHARACTERS = 3000  # a batch takes about 3 kB of memory for each
PAUSE = 1.2  # seconds without a keystroke, after which the writer has paused
TYPING_DELAY = 0.03  # seconds; a keystroke's completion goes before its check
COURTESY = 0.01  # seconds that a long check stands back after a completion
PROGRESS_EVERY = 0.5  # seconds between the pushes of a long check
_SEVERITIES = {severity.name.lower(): severity.value for severity in types.DiagnosticSeverity}


def as_diagnostics(buffer: Buffer, findings: list[Finding]) -> list[Json]:
    ranges = buffer.ranges([(finding.start, finding.end) for finding in findings])
    return [
        {
            "range": where,
            "severity": _SEVERITIES[finding.severity],
            "code": finding.code,
            "source": SECTION,
            "message": finding.message,
        }
        for finding, where in zip(findings, ranges, strict=True)
    ]


class Diagnostics:
    def __init__(self, session: Session) -> None:
        self.session = session
        self.pulls = False
        self.can_release = True  # a finding is held back only if it can be sent later
        session.on_new_preferences = self._renew

    def choose_delivery(self) -> None:
        """Call this during `initialize`. A client that got both would show everything twice."""
        session = self.session
        self.pulls = session.client_can("text_document.diagnostic") is not None
        if self.pulls:
            self.can_release = bool(session.client_can("workspace.diagnostics.refresh_support"))
            options = types.DiagnosticOptions(False, False, identifier=SECTION)

            @session.feature(types.TEXT_DOCUMENT_DIAGNOSTIC, options)
            async def pull(params: types.DocumentDiagnosticParams) -> Json:
                buffer = session.buffer(params.text_document)
                session.refresh([buffer])
                # Later opinions arrive by a refresh, if the client takes one.
                patient = not (buffer.pulled and self.can_release)
                while work := self._awaited(buffer, patient):
                    await asyncio.shield(work)
                    if not self.session.is_open(buffer):
                        raise JsonRpcException(
                            "The document was closed.", types.LSPErrorCodes.ContentModified
                        )
                buffer.pulled = True
                return {"kind": "full", "items": self._report(buffer)}

    def _awaited(self, buffer: Buffer, patient: bool) -> asyncio.Task[None] | None:
        if buffer.reported is None:
            return self._start(buffer)
        appealing = buffer.appealing and not buffer.appealing.done()
        return buffer.appealing if patient and appealing else None

    def changed(self, buffer: Buffer) -> None:
        """A client that pulls sets its own pace, but its first pull is begun at once."""
        if buffer.pause:
            buffer.pause.cancel()
        loop = asyncio.get_running_loop()
        if buffer.typing_at is None:
            if not self.pulls or buffer.version == buffer.first_version:
                self._start(buffer)
        else:
            buffer.pause = loop.call_later(PAUSE, self._release, buffer)
            if not self.pulls and not buffer.check_due:
                buffer.check_due = loop.call_later(TYPING_DELAY, self._start, buffer)

    def closed(self, buffer: Buffer) -> None:
        if buffer.pause:
            buffer.pause.cancel()
        self._push(buffer, [])

    def between(self, buffer: Buffer, draft: Draft, start: int, end: int) -> list[Finding]:
        """The findings that touch a span, without waiting for the rest of the text."""
        findings = buffer.reported
        if findings is None and buffer.settings.diagnostics:
            near = draft.document.sentences_between(start, min(end, start + BATCH_CHARACTERS))
            batch = [sentence for _, sentence in near if sentence not in draft.verdicts]
            draft.verdicts.record(batch, check_sentences(draft.models, batch))
            findings = report(draft)
        return [f for f in findings or () if f.start <= end and start <= f.end]

    def _start(self, buffer: Buffer) -> asyncio.Task[None]:
        buffer.check_due = None
        if buffer.checking is None or buffer.checking.done():
            buffer.checking = asyncio.create_task(self._check(buffer))
        return buffer.checking

    async def _check(self, buffer: Buffer) -> None:
        await self.session.ready(buffer)
        with SlowWork(self.session, "Checking prose") as progress:
            while self.session.is_open(buffer) and buffer.reported is None:
                try:
                    buffer.reported = await self._findings(buffer, progress)
                except Exception as error:
                    self.session.tell(
                        f"{buffer.uri} could not be checked ({type(error).__name__})."
                    )
                    buffer.reported = []
        if self.session.is_open(buffer) and not self.pulls:
            self._push(buffer, self._report(buffer))
        start_appeals(self.session, buffer, self._show_opinions)

    def _show_opinions(self, buffer: Buffer, draft: Draft) -> None:
        if buffer.reported is None or buffer.reported == (findings := report(draft)):
            return  # a check is under way, and will report them; or nothing has changed
        buffer.reported = findings
        if not self.pulls:
            self._push(buffer, self._report(buffer))
        elif buffer.pulled and self.can_release:
            self.session.workspace_diagnostic_refresh(None)

    async def _findings(self, buffer: Buffer, progress: SlowWork) -> list[Finding] | None:
        """None if it was overtaken. A verdict belongs to a sentence's text, so none is wasted."""
        session, loop = self.session, asyncio.get_running_loop()
        draft = (await session.ready(buffer)).draft
        if not buffer.settings.diagnostics:
            return []
        project, text, pushed = buffer.project, buffer.lines.text, time.monotonic()
        for number, batch in enumerate(
            batches(draft.unchecked(buffer.last_edit), BATCH_CHARACTERS)
        ):
            if number and time.monotonic() - session.last_request < 5 * COURTESY:
                await asyncio.sleep(COURTESY)
            fits: dict[Sentence, Fits] = {}
            found = await loop.run_in_executor(
                session.worker, check_sentences, draft.models, batch, fits
            )
            draft.verdicts.record(batch, found)
            draft.verdicts.fits.update(fits)
            if (
                buffer.project is not project
                or buffer.lines.text is not text
                or not self.session.is_open(buffer)
            ):
                return None
            progress.advance((number + 1) * BATCH_CHARACTERS / len(text))
            if not self.pulls and time.monotonic() - pushed > PROGRESS_EVERY + len(text) / 1e6:
                self._push(buffer, as_diagnostics(buffer, report(draft)))
                pushed = time.monotonic()
        return report(draft)

    def _report(self, buffer: Buffer) -> list[Json]:
        findings = shown = buffer.reported or []
        if findings and buffer.typing_at is not None and self.can_release:
            held = buffer.being_typed(buffer.typing_at)
            shown = [finding for finding in findings if not held(finding)]
        buffer.withheld = len(shown) < len(findings)
        return as_diagnostics(buffer, shown)

    def _push(self, buffer: Buffer, diagnostics: list[Json]) -> None:
        if not self.pulls:
            params = {"uri": buffer.uri, "version": buffer.version, "diagnostics": diagnostics}
            self.session.protocol.notify_plainly(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS, params)

    def _release(self, buffer: Buffer) -> None:
        buffer.typing_at = None
        if buffer.withheld and self.pulls:
            self.session.workspace_diagnostic_refresh(None)
        elif buffer.withheld:
            self._start(buffer)

    def _renew(self, buffers: list[Buffer]) -> None:
        for buffer in buffers:
            self._start(buffer)
        if self.pulls and self.can_release:
            self.session.workspace_diagnostic_refresh(None)
