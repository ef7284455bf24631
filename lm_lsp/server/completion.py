"""The completion menu and ghost text."""

from lsprotocol import types

from lm_lsp.assist.draft import Draft
from lm_lsp.server.buffer import Buffer, Json
from lm_lsp.server.session import Session


def _completes(buffer: Buffer, draft: Draft) -> bool:
    return buffer.is_read and (
        buffer.settings.complete_in_code or not draft.document.format.is_code
    )


def register(session: Session) -> None:
    # No trigger characters: a menu that opens on space turns Enter into "insert a word".
    @session.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions())
    async def complete(params: types.CompletionParams) -> Json:
        assistant, buffer, draft = await session.at_position(params.text_document)
        offset = buffer.offset(params.position)
        wanted = buffer.settings.completion and _completes(buffer, draft)
        suggestions = assistant.complete(draft, offset) if wanted else []
        ranges = buffer.ranges([(suggestion.start, offset) for suggestion in suggestions])
        items = [
            {
                "label": suggestion.text,
                "kind": types.CompletionItemKind.Text.value,
                "sortText": f"{place:02}",
                "textEdit": {"range": where, "newText": suggestion.text},
            }
            for place, (suggestion, where) in enumerate(zip(suggestions, ranges, strict=True))
        ]
        # Incomplete, so that the editor asks again at each letter.
        return {"isIncomplete": bool(items), "items": items}

    @session.feature(types.TEXT_DOCUMENT_INLINE_COMPLETION, types.InlineCompletionOptions())
    async def ghost_text(params: types.InlineCompletionParams) -> Json:
        assistant, buffer, draft = await session.at_position(params.text_document)
        offset = buffer.offset(params.position)
        wanted = buffer.settings.ghost_text and _completes(buffer, draft)
        if not (ghost := wanted and assistant.ghost_text(draft, offset)):
            return {"items": []}
        (where,) = buffer.ranges([(ghost.start, offset)])
        return {"items": [{"insertText": ghost.text, "range": where}]}
