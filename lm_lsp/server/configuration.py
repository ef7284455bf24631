"""Takes settings from the editor."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from lm_lsp.server.session import Session
from lm_lsp.settings import SECTION, Settings, json_name

_KEYS = {SECTION, *(name for s in fields(Settings) for name in (s.name, json_name(s.name)))}


def register(session: Session) -> None:
    changes = 0

    async def fetch() -> None:
        if session.client_can("workspace.configuration"):
            params = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
            asked_at = changes
            with suppress(JsonRpcException):
                values = await session.workspace_configuration_async(params)
                if values and changes == asked_at:
                    session.configure(values[0])

    @session.feature(types.INITIALIZED)
    async def initialized(_: types.InitializedParams) -> None:
        if session.client_can("workspace.did_change_configuration.dynamic_registration"):
            method = types.WORKSPACE_DID_CHANGE_CONFIGURATION
            wish = types.Registration(method, method, {"section": SECTION})
            session.client_register_capability(types.RegistrationParams([wish]))
        await asyncio.gather(session.announce_models(), fetch())

    @session.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)
    async def changed(params: types.DidChangeConfigurationParams) -> None:
        nonlocal changes
        changes += 1
        # Some editors send every server's settings, or none and wait to be asked.
        if isinstance(params.settings, Mapping) and _KEYS & params.settings.keys():
            session.configure(params.settings)
        else:
            await fetch()
