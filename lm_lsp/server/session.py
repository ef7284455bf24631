"""The server's state: its settings, models and open documents."""

import asyncio
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from lm_lsp import __version__
from lm_lsp.assist.assistant import Assistant
from lm_lsp.server.buffer import Buffer
from lm_lsp.server.progress import SlowWork
from lm_lsp.server.protocol import Protocol
from lm_lsp.settings import SECTION, Settings

STATUS = "lm-lsp/status"


class Session(LanguageServer):
    protocol: Protocol

    def __init__(self, settings: Settings) -> None:
        super().__init__(SECTION, __version__, protocol_cls=Protocol)
        self.base_settings = self.settings = settings  # from the command line and `initialize`
        self.buffers: dict[str, Buffer] = {}
        self.worker = ThreadPoolExecutor(1)  # loads models and checks sentences
        self.on_new_settings: list[Callable[[], None]] = []
        self.last_request = 0.0  # when the writer last waited for an answer
        self._loading: Future[Assistant] | None = None
        self._announcing: asyncio.Task[None] | None = None
        self._told: set[str] = set()

    def buffer(self, document: types.TextDocumentIdentifier) -> Buffer:
        if document.uri not in self.buffers:
            raise JsonRpcInvalidParams(f"The document {document.uri} is not open.")
        return self.buffers[document.uri]

    async def assistant(self) -> Assistant:
        """Waits while the models load."""
        while not (loading := self._load()).done():
            await asyncio.shield(asyncio.wrap_future(loading))
        return loading.result()

    async def announce_models(self) -> None:
        """Tell the editor what has been loaded, and what could not be."""
        with SlowWork(self, "Loading language models"):
            assistant = await self.assistant()
        if assistant.problem:
            self.tell(assistant.problem)
        if self.client_can("experimental.lmLspStatus"):
            models = assistant.models
            status = {"model": models.description, "device": models.device}
            self.protocol.notify_plainly(STATUS, {**status, "problem": assistant.problem})

    async def at_position(self, document: types.TextDocumentIdentifier) -> tuple[Assistant, Buffer]:
        """For a request that the writer is waiting on, and whose position an edit would outdate."""
        self.last_request = time.monotonic()
        buffer = self.buffer(document)
        version = buffer.version
        assistant = await self.assistant()
        if buffer.version != version:
            raise JsonRpcException("The text has changed.", types.LSPErrorCodes.ContentModified)
        return assistant, buffer

    def _load(self) -> Future[Assistant]:
        if self._loading is None:
            self._loading = self.worker.submit(Assistant, self.settings)
        return self._loading

    def configure(self, values: object, initial: bool = False) -> None:
        """Values replace those of the last change. They may be wrapped in the section's name."""
        if isinstance(values, Mapping) and SECTION in values:
            values = values[SECTION]
        if not isinstance(values, Mapping):
            values = {}
        old, (self.settings, faults) = self.settings, self.base_settings.updated(values)
        if faults:
            self.tell(f"Some settings were ignored: {'; '.join(faults)}.")
        if initial:
            self.base_settings = self.settings
        if (old.model, old.device) != (self.settings.model, self.settings.device):
            self._loading = None
            if not initial:
                self._announcing = asyncio.create_task(self.announce_models())
            for buffer in self.buffers.values():
                buffer.draft.forget()
        self._load()
        if old != self.settings and not initial:
            for listener in self.on_new_settings:
                listener()

    def tell(self, message: str) -> None:
        """Show a message, once."""
        if message not in self._told:
            self._told.add(message)
            self.window_show_message(
                types.ShowMessageParams(types.MessageType.Warning, f"lm-lsp: {message}")
            )

    def client_can(self, path: str) -> Any:
        """One of the client's capabilities, by its dotted name."""
        value: Any = self.client_capabilities
        for name in path.split("."):
            value = value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)
        return value

    def report_server_error(self, error: Exception, source: Any) -> None:
        """To the editor's log, never a pop-up."""
        message = f"{type(error).__name__}: {error}"
        self.window_log_message(types.LogMessageParams(types.MessageType.Error, message))
