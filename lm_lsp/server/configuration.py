"""Takes settings from the editor, and looks out for changes to config files and lists."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lm_lsp.project.places import CONFIG, PROJECT_FOLDER, PYPROJECT
from lm_lsp.server.session import Session
from lm_lsp.settings import SECTION, Settings, json_name

WATCH_EVERY = 2.0  # seconds
WATCH_FOR = 20.0  # seconds after the editor's last message; an idle server does nothing at all
_WATCHED = (f"**/{CONFIG}", f"**/{PYPROJECT}", f"**/{PROJECT_FOLDER}/*")
_KEYS = {SECTION, *(name for s in fields(Settings) for name in (s.name, json_name(s.name)))}


def register(session: Session) -> None:
    changes, heard, watching = 0, 0.0, False

    async def fetch() -> None:
        if session.client_can("workspace.configuration"):
            params = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
            asked_at = changes
            with suppress(JsonRpcException):
                values = await session.workspace_configuration_async(params)
                if values and changes == asked_at:
                    session.projects.configure(values[0])
                    session.refresh()

    def watch() -> None:
        """A few `stat` calls work in every editor, and for files outside its workspace too."""
        nonlocal watching
        if watching := time.monotonic() - heard < WATCH_FOR:
            asyncio.get_running_loop().call_later(WATCH_EVERY, watch)
        if session.buffers and not session.protocol.was_shut_down:
            session.refresh()

    def wake() -> None:
        nonlocal heard
        heard = time.monotonic()
        if not watching:
            watch()

    session.protocol.on_message = wake

    @session.feature(types.INITIALIZED)
    async def initialized(_: types.InitializedParams) -> None:
        watchers = [{"globPattern": pattern} for pattern in _WATCHED]
        wishes = [
            types.Registration(method, method, options)
            for name, method, options in (
                ("configuration", types.WORKSPACE_DID_CHANGE_CONFIGURATION, {"section": SECTION}),
                ("watched_files", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, {"watchers": watchers}),
            )
            if session.client_can(f"workspace.did_change_{name}.dynamic_registration")
        ]
        if wishes:
            session.client_register_capability(types.RegistrationParams(wishes))
        session.refresh()
        await fetch()

    @session.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def changed(params: types.DidChangeConfigurationParams) -> None:
        nonlocal changes
        changes += 1
        # Some editors send every server's settings, or none and wait to be asked.
        if isinstance(params.settings, Mapping) and _KEYS & params.settings.keys():
            session.projects.configure(params.settings)
            session.refresh()
        else:
            await fetch()
