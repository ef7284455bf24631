"""Commands that learn from a document's project, and forget it again."""

import asyncio
from pathlib import Path

from pygls.exceptions import JsonRpcInvalidParams

from lm_lsp.errors import LmLspError
from lm_lsp.files import cause
from lm_lsp.project.learned import forget
from lm_lsp.server.progress import SlowWork
from lm_lsp.server.session import Session
from lm_lsp.server.workspace import path_of


def register(session: Session) -> None:
    one_at_a_time = asyncio.Lock()

    def place(uri: str) -> Path:
        """An open document stands for its project."""
        buffer, path = session.buffers.get(uri), path_of(uri)
        if not path:
            raise JsonRpcInvalidParams("Save the document in a folder first.")
        return session.root_of(buffer) or path.parent if buffer else path

    @session.command("lm-lsp.learn")
    async def learn(uri: str) -> str:
        from lm_lsp.training.learn_project import learn_project

        loop, folder, skipped = asyncio.get_running_loop(), place(uri), list[str]()
        async with one_at_a_time:
            with SlowWork(session, "Learning from your writing") as progress:

                def advance(share: float) -> None:
                    loop.call_soon_threadsafe(progress.advance, share)

                try:
                    _, learned = await asyncio.to_thread(
                        learn_project, [folder], skipped.append, advance
                    )
                except (LmLspError, OSError) as error:
                    return f"Nothing was learned: {cause(error)}."
        session.refresh()
        return " Skipped ".join([str(learned), *skipped[:1]])

    @session.command("lm-lsp.forget")
    def forget_project(uri: str) -> str:
        message = forget(path_of(uri) or place(uri))
        session.refresh()
        return message
