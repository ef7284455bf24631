"""Shows progress in the editor, but only for work that turns out to be slow."""

import asyncio
import itertools
from types import TracebackType

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

SLOW = 0.7  # seconds
_tokens = (f"lm-lsp-{number}" for number in itertools.count())


class SlowWork:
    def __init__(self, server: LanguageServer, title: str) -> None:
        self._server, self._title = server, title
        self._token, self._shown, self._percentage = next(_tokens), False, 0
        self._showing: asyncio.Task[None] | None = None

    def __enter__(self) -> "SlowWork":
        window = self._server.client_capabilities.window
        if window and window.work_done_progress:
            self._showing = asyncio.create_task(self._show())
        return self

    async def _show(self) -> None:
        await asyncio.sleep(SLOW)
        params = types.WorkDoneProgressCreateParams(self._token)
        try:
            await self._server.window_work_done_progress_create_async(params)
        except JsonRpcException:
            return
        self._shown = True
        self._send(types.WorkDoneProgressBegin(self._title, percentage=self._percentage))

    def advance(self, share: float) -> None:
        if self._percentage != (percentage := min(int(100 * share), 100)):
            self._percentage = percentage
            self._send(types.WorkDoneProgressReport(percentage=percentage))

    def _send(self, value: object) -> None:
        if self._shown:
            self._server.progress(types.ProgressParams(self._token, value))

    def __exit__(
        self, kind: object, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        if self._showing:
            self._showing.cancel()
        self._send(types.WorkDoneProgressEnd())
