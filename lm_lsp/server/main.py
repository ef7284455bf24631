"""Puts the server together, and runs it."""

import asyncio
import logging
import os
import sys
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
        session.projects.configure(params.initialization_options, initial=True)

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


def serve(command: Values) -> NoReturn:
    # These would log users' text and tracebacks; failures go to the editor's log instead.
    for name in ("pygls", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    sys.setswitchinterval(SWITCH_INTERVAL)
    session = create_session(command)
    session.protocol.set_writer(StdoutWriter(sys.stdout.buffer))
    sys.stdout = sys.stderr  # a library's stray print must not reach the protocol

    async def run() -> None:
        ended = asyncio.Event()
        read_messages(sys.stdin.buffer, session.protocol.receive, ended.set)
        await ended.wait()

    try:
        asyncio.run(run())
        status = 0
    except (SystemExit, KeyboardInterrupt):
        status = 0 if session.protocol.was_shut_down else 1
    # Nothing is unsaved, and a normal exit would wait for the thread that reads the input.
    os._exit(status)
