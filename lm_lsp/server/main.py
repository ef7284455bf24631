"""Puts the server together, and runs it."""

import asyncio
import gc
import logging
import os
import sys
import threading
from contextlib import suppress
from typing import NoReturn

from lsprotocol import types
from pygls.io_ import StdoutWriter

from lm_lsp.project.project import Values
from lm_lsp.server import actions, completion, configuration, learning, remembering, surprise
from lm_lsp.server.buffer import Buffer
from lm_lsp.server.diagnostics import Diagnostics
from lm_lsp.server.protocol import read_messages
from lm_lsp.server.session import Session

SWITCH_INTERVAL = 0.0005  # seconds that a completion can wait for the checker's thread


def create_session(command: Values) -> Session:
    session = Session(command)
    diagnostics = Diagnostics(session)
    configuration.register(session)
    completion.register(session)
    actions.register(session, diagnostics)
    remembering.register(session)
    learning.register(session)
    surprise.register(session, diagnostics)

    @session.feature(types.INITIALIZE)
    def initialize(params: types.InitializeParams) -> None:
        diagnostics.choose_delivery()
        _die_with(params.process_id)
        session.projects.configure(params.initialization_options, initial=True)

    @session.feature(types.SHUTDOWN)
    def shut_down(_: None) -> None:
        session.buffers.clear()  # which ends their checks

    @session.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        encoding = types.PositionEncodingKind(session.workspace.position_encoding).value
        buffer = Buffer(params.text_document, encoding, session.projects)
        session.buffers[buffer.uri] = buffer
        session.announce(buffer.project)
        diagnostics.changed(buffer)

    @session.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        if buffer := session.buffers.get(params.text_document.uri):
            for change in params.content_changes:
                buffer.apply(change)
            buffer.version = params.text_document.version
            diagnostics.changed(buffer)

    @session.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if buffer := session.buffers.pop(params.text_document.uri, None):
            diagnostics.closed(buffer)
            session.projects.keep_only(other.path for other in session.buffers.values())

    @session.feature(types.TEXT_DOCUMENT_DID_SAVE)
    @session.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def files_changed(_: object) -> None:
        session.refresh()

    return session


def _die_with(editor: int | None) -> None:
    """Its pipes may outlive it. A process that cannot be seen may be outside our container."""
    import psutil

    def wait(process: psutil.Process) -> None:
        process.wait()
        os._exit(1)

    if editor:
        with suppress(psutil.Error, ValueError):
            threading.Thread(target=wait, args=[psutil.Process(editor)], daemon=True).start()


def serve(command: Values) -> NoReturn:
    # These would log users' text and tracebacks; failures go to the editor's log instead.
    for name in ("pygls", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    sys.setswitchinterval(SWITCH_INTERVAL)
    session = create_session(command)
    session.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    gc.freeze()  # what has been imported stays
    sys.stdout = sys.stderr  # a library's stray print must not reach the protocol

    try:
        asyncio.run(read_messages(sys.stdin.buffer, session.protocol.receive))
        status = 0
    except (SystemExit, KeyboardInterrupt):
        status = 0 if session.protocol.was_shut_down else 1
    # Nothing is unsaved, and a normal exit would wait for the thread that reads the input.
    os._exit(status)
