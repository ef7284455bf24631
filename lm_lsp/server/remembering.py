"""Commands that store a writer's decision: a new word, a dismissal, or a kind switched off."""

import asyncio
from collections.abc import Iterator
from pathlib import Path

from pygls.exceptions import JsonRpcInvalidParams

from lm_lsp.assist.draft import Draft
from lm_lsp.assist.findings.finding import Finding
from lm_lsp.assist.silences import fingerprint
from lm_lsp.errors import LmLspError
from lm_lsp.kinds import CODES
from lm_lsp.project.lists import add_line
from lm_lsp.project.places import project_dictionary, user_files
from lm_lsp.server.buffer import Buffer, Json
from lm_lsp.server.session import Session

ADD_TO_USER = "lm-lsp.addToUserDictionary"
ADD_TO_PROJECT = "lm-lsp.addToProjectDictionary"
DISMISS = "lm-lsp.dismiss"
SWITCH_OFF = "lm-lsp.switchOff"


def commands_for(
    session: Session, buffer: Buffer, draft: Draft, finding: Finding
) -> Iterator[Json]:
    offers: list[tuple[str, str, list[str]]] = []
    if word := finding.word:
        first = any(
            p.start == finding.start for p in draft.document.sentences_between(*finding[:2])
        )
        word = word.lower() if first and word.istitle() else word
        offers.append((f"Add '{word}' to your dictionary", ADD_TO_USER, [word]))
        if session.root_of(buffer):
            offers.append(
                (f"Add '{word}' to the project's dictionary", ADD_TO_PROJECT, [word, buffer.uri])
            )
    offers.append(
        ("Dismiss this finding", DISMISS, [fingerprint(draft.document, draft.name, finding)])
    )
    if finding.code not in buffer.settings.kinds:  # a setting would overrule the list
        offers.append((f"Switch off all '{finding.code}' findings", SWITCH_OFF, [finding.code]))
    return ({"title": title, "command": name, "arguments": given} for title, name, given in offers)


def register(session: Session) -> None:
    async def remember(path: Path, line: str, within: Path | None = None) -> None:
        if len(line.split()) != 1 or not line.isprintable() or not line[0].isalnum():
            raise JsonRpcInvalidParams("The argument must be one word.")
        try:
            await asyncio.to_thread(add_line, path, line.strip(), within)
        except LmLspError as error:
            session.warn(str(error))
        session.refresh()

    @session.command(ADD_TO_USER)
    async def add_to_user(word: str) -> None:
        await remember(user_files().dictionary, word)

    @session.command(ADD_TO_PROJECT)
    async def add_to_project(word: str, uri: str) -> None:
        if not (root := uri in session.buffers and session.root_of(session.buffers[uri])):
            raise JsonRpcInvalidParams(f"{uri} is not an open document of a project.")
        await remember(project_dictionary(root), word, root)

    @session.command(DISMISS)
    async def dismiss(name: str) -> None:
        await remember(user_files().dismissed, name)

    @session.command(SWITCH_OFF)
    async def switch_off(code: str) -> None:
        if code not in CODES:
            raise JsonRpcInvalidParams(f"{code!r} is not a kind of finding.")
        await remember(user_files().kinds_off, code)
