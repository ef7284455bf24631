"""The server's state: its open documents, their projects, and the models that they call for."""

import asyncio
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lsprotocol import types
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer

from lm_lsp import __version__
from lm_lsp.assist.assistant import Assistant
from lm_lsp.assist.draft import Draft
from lm_lsp.assist.models import Models
from lm_lsp.assist.preferences import Preferences
from lm_lsp.project.project import Project, Values
from lm_lsp.server.buffer import Buffer
from lm_lsp.server.progress import SlowWork
from lm_lsp.server.protocol import Protocol
from lm_lsp.server.workspace import Workspace, path_of
from lm_lsp.settings import SECTION

T = TypeVar("T")
STATUS = "lm-lsp/status"


class Ready(NamedTuple):
    assistant: Assistant
    buffer: Buffer
    draft: Draft


class Session(LanguageServer):
    protocol: Protocol

    def __init__(self, command: Values) -> None:
        super().__init__(SECTION, __version__, protocol_cls=Protocol)
        self.projects = Workspace(command)
        self.buffers: dict[str, Buffer] = {}
        self.worker = ThreadPoolExecutor(1)  # loads models and checks sentences
        self.second_worker = ThreadPoolExecutor(1)  # runs the reranker
        self.on_new_preferences: Callable[[list[Buffer]], None] = lambda buffers: None
        self.last_request = 0.0  # when the writer last waited for an answer
        self._assistants: dict[object, asyncio.Task[Assistant]] = {}
        self._told: set[str] = set()

    def buffer(self, document: types.TextDocumentIdentifier) -> Buffer:
        if document.uri not in self.buffers:
            raise JsonRpcInvalidParams(f"The document {document.uri} is not open.")
        return self.buffers[document.uri]

    def is_open(self, buffer: Buffer) -> bool:
        return self.buffers.get(buffer.uri) is buffer

    def root_of(self, buffer: Buffer) -> Path | None:
        """Outside any project, the editor's folder stands for one."""
        folders = filter(
            None, map(path_of, [*self.workspace.folders, self.workspace.root_uri or ""])
        )
        around = (
            folder for folder in folders if buffer.path and buffer.path.is_relative_to(folder)
        )
        return buffer.project.root or max(
            around, key=lambda folder: len(folder.parts), default=None
        )

    def refresh(self, buffers: Iterable[Buffer] | None = None) -> None:
        """Take up whatever has changed in settings and lists, for some documents or for all."""
        everything, changed = buffers is None, []
        for buffer in list(self.buffers.values() if buffers is None else buffers):
            project = self.projects.project(buffer.path)
            if project is not buffer.project:
                buffer.follow(project)
                changed.append(buffer)
        if everything:
            projects = [b.project for b in self.buffers.values()] or [self.projects.project(None)]
            for project in projects:
                self.announce(project)
            wanted = {project.preferences.models_key for project in projects}
            self._assistants = {key: self._assistants[key] for key in wanted}
        if changed:
            self.on_new_preferences(changed)

    def announce(self, project: Project) -> None:
        self.load(project.preferences)
        for problem in project.problems:
            self.tell(problem)

    def load(self, preferences: Preferences) -> asyncio.Task[Assistant]:
        key = preferences.models_key
        if key not in self._assistants:
            loading = asyncio.wrap_future(self.worker.submit(Assistant, preferences.models))
            self._assistants[key] = asyncio.create_task(self._report(loading))
        return self._assistants[key]

    async def _report(self, loading: "asyncio.Future[Assistant]") -> Assistant:
        """Tell the editor what has been loaded, and what could not be."""
        with SlowWork(self, "Loading language models"):
            assistant = await loading
        if assistant.problem:
            self.tell(assistant.problem)
        if self.client_can("experimental.lmLspStatus"):
            status = {"model": assistant.models.description, "device": assistant.models.device}
            self.protocol.notify_plainly(STATUS, {**status, "problem": assistant.problem})
        return assistant

    async def ready(self, buffer: Buffer) -> Ready:
        """Waits while the models load."""
        while not (loading := self.load(buffer.project.preferences)).done():
            await asyncio.shield(loading)
        draft = buffer.draft(loading.result())
        if buffer.refusal:
            self.tell(f"{buffer.uri} is not checked: {buffer.refusal}.")
        return Ready(loading.result(), buffer, draft)

    async def at_position(self, document: types.TextDocumentIdentifier) -> Ready:
        """For a request that the writer is waiting on, and whose position an edit would outdate."""
        self.last_request = time.monotonic()
        buffer = self.buffer(document)
        version = buffer.version
        ready = await self.ready(buffer)
        self.check_unchanged(buffer, version)
        return ready

    def check_unchanged(self, buffer: Buffer, version: int) -> None:
        if buffer.version != version:
            raise JsonRpcException("The text has changed.", types.LSPErrorCodes.ContentModified)

    async def second_opinion(self, job: Callable[..., T], models: Models, *arguments: object) -> T:
        """Runs what needs the reranker on its own thread, so that nothing else waits for it."""
        result = await asyncio.wrap_future(self.second_worker.submit(job, models, *arguments))
        if models.reranker and models.reranker.fault:
            self.tell(models.reranker.fault)
        return result

    def tell(self, message: str) -> None:
        """Show a message, once."""
        if message not in self._told:
            self._told.add(message)
            self.warn(message)

    def warn(self, message: str) -> None:
        # An editor may turn "[text](command:...)" into a link, and a file's text may be in here.
        text = f"lm-lsp: {message}".replace("](", "] (")
        self.window_show_message(types.ShowMessageParams(types.MessageType.Warning, text))

    def client_can(self, path: str) -> Any:
        """One of the client's capabilities, by its dotted name."""
        value: Any = self.client_capabilities
        for name in path.split("."):
            value = value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)
        return value

    def report_server_error(self, error: Exception, source: Any) -> None:
        """To the editor's log, never a pop-up. An error's own message may quote the user's text."""
        if isinstance(error, JsonRpcException) and error.code != types.ErrorCodes.InternalError:
            return  # the request's reply has said so
        cause = sys.exception() or error
        frames = traceback.extract_tb(cause.__traceback__)[-1:]
        places = (f" in {Path(frame.filename).name}, line {frame.lineno}" for frame in frames)
        message = type(cause).__name__ + "".join(places)
        self.window_log_message(types.LogMessageParams(types.MessageType.Error, message))
