"""The completion menu and ghost text."""

from lsprotocol import types

from lm_lsp.server.buffer import Json
from lm_lsp.server.session import Session


def register(session: Session) -> None:
    # No trigger characters: a menu that opens on space turns Enter into "insert a word".
    @session.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions())
    async def complete(params: types.CompletionParams) -> Json:
        assistant, buffer = await session.at_position(params.text_document)
        offset = buffer.offset(params.position)
        wanted = session.settings.completion and not buffer.refusal
        suggestions = assistant.complete(buffer.draft, offset) if wanted else []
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
        assistant, buffer = await session.at_position(params.text_document)
        offset = buffer.offset(params.position)
        wanted = session.settings.ghost_text and not buffer.refusal
        if not (ghost := wanted and assistant.ghost_text(buffer.draft, offset)):
            return {"items": []}
        (where,) = buffer.ranges([(ghost.start, offset)])
        return {"items": [{"insertText": ghost.text, "range": where}]}
