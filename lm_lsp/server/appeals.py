"""Has the reranker judge a document's suspects in the background, nearest the last edit first."""

import asyncio
import time
from collections.abc import Callable

from lm_lsp.assist.assistant import appeals
from lm_lsp.assist.draft import Draft
from lm_lsp.assist.findings.second_opinion import second_opinions
from lm_lsp.server.buffer import Buffer
from lm_lsp.server.progress import SlowWork
from lm_lsp.server.session import Session

SHOW_EVERY = 2.0  # seconds
Show = Callable[[Buffer, Draft], None]


def start_appeals(session: Session, buffer: Buffer, show: Show) -> None:
    if buffer.settings.reranker and (buffer.appealing is None or buffer.appealing.done()):
        buffer.appealing = asyncio.create_task(_appeal(session, buffer, show))


async def _appeal(session: Session, buffer: Buffer, show: Show) -> None:
    unshown, shown_at = False, time.monotonic()
    with SlowWork(session, "Judging again with the reranker"):
        while session.is_open(buffer) and buffer.settings.diagnostics:
            draft = (await session.ready(buffer)).draft
            batch = next(appeals(draft, buffer.last_edit), None)
            if unshown and (not batch or time.monotonic() - shown_at > SHOW_EVERY):
                show(buffer, draft)
                shown_at = time.monotonic()
            if not batch:
                return
            try:
                verdicts = await session.second_opinion(second_opinions, draft.models, *batch)
            except Exception as error:
                session.tell(f"The reranker failed ({type(error).__name__}).")
                verdicts = batch[1]
            draft.verdicts.revise(batch[0], verdicts)
            unshown = True
