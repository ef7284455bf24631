"""Code actions: what can be done about a finding, and alternatives for any word."""

from collections.abc import Iterator
from typing import Any

from lsprotocol import types

from lm_lsp.assist.alternatives import Alternative, alternatives
from lm_lsp.assist.draft import Draft
from lm_lsp.assist.findings.finding import Finding
from lm_lsp.assist.reranking import paragraph_versions, reranked
from lm_lsp.kinds import Kind
from lm_lsp.prose.style import match_case
from lm_lsp.server.buffer import Buffer, Json
from lm_lsp.server.diagnostics import Diagnostics, as_diagnostics
from lm_lsp.server.remembering import commands_for
from lm_lsp.server.session import Session

QUICK_FIX = types.CodeActionKind.QuickFix.value
REWRITE = types.CodeActionKind.RefactorRewrite.value
APPLY = "lm-lsp.applyEdit"
MOST_FINDINGS = 20  # a selection of the whole text is no request for every fix
_WRONG_ANYWHERE = (Kind.DIALECT.code, Kind.INCONSISTENT.code, Kind.FORBIDDEN.code)


def register(session: Session, diagnostics: Diagnostics) -> None:
    options = types.CodeActionOptions(code_action_kinds=[QUICK_FIX, REWRITE])

    @session.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)
    async def code_actions(params: types.CodeActionParams) -> list[Json]:
        _, buffer, draft = await session.at_position(params.text_document)
        start, end = buffer.offset(params.range.start), buffer.offset(params.range.end)
        only = params.context.only

        def wanted(kind: str) -> bool:
            return not only or any(f"{kind}.".startswith(f"{_value(asked)}.") for asked in only)

        actions: list[Json] = []
        findings = diagnostics.between(buffer, draft, start, end) if wanted(QUICK_FIX) else []
        for finding in findings[:MOST_FINDINGS]:
            about = {"kind": QUICK_FIX, "diagnostics": as_diagnostics(buffer, [finding])}
            commands = commands_for(session, buffer, draft, finding)
            actions += ({**about, **fix} for fix in _fixes(buffer, finding))
            actions += ({**about, "title": c["title"], "command": c} for c in commands)
        # Editors ask at every cursor move, only to decide whether to show a light bulb.
        automatic = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
        one_word = len(buffer.lines.text[start : min(end, start + 100)].split()) <= 1
        if wanted(REWRITE) and (only or not automatic) and one_word and buffer.is_read:
            actions += (_rewrite(buffer, found) for found in await ranked(buffer, draft, start))
        bare = session.client_can("text_document.code_action") and not session.client_can(
            "text_document.code_action.code_action_literal_support"
        )
        return [_as_command(action) for action in actions] if bare else actions

    @session.command(APPLY)
    def apply(edit: types.WorkspaceEdit) -> None:
        session.workspace_apply_edit(types.ApplyWorkspaceEditParams(edit))

    async def ranked(buffer: Buffer, draft: Draft, offset: int) -> list[Alternative]:
        found, version = alternatives(draft, offset), buffer.version
        if found and draft.models.reranker:
            texts = paragraph_versions(draft.document, found)
            found = await session.second_opinion(reranked, draft.models, found, texts)
            session.check_unchanged(buffer, version)
        return found


def _as_command(action: Json) -> Any:
    """For a client that takes only commands."""
    edit = {"title": action["title"], "command": APPLY, "arguments": [action.get("edit")]}
    return action.get("command", edit)


def _value(kind: types.CodeActionKind | str) -> str:
    return kind.value if isinstance(kind, types.CodeActionKind) else kind


def _edit(buffer: Buffer, changes: list[tuple[int, int, str]]) -> Json:
    ranges = buffer.ranges([change[:2] for change in changes])
    edits = [{"range": at, "newText": text} for at, (*_, text) in zip(ranges, changes, strict=True)]
    return {"changes": {buffer.uri: edits}}


def _fixes(buffer: Buffer, finding: Finding) -> Iterator[Json]:
    text = buffer.lines.text
    written = text[finding.start : finding.end]
    for place, fix in enumerate(finding.fixes):
        if finding.code == Kind.SPACING.code:
            title = "Fix the spacing"
        else:
            title = f"Change to '{fix}'" if fix.strip() else f"Remove '{written.strip()}'"
        edit = _edit(buffer, [(finding.start, finding.end, fix)])
        yield {"title": title, "isPreferred": place == 0, "edit": edit}
    if finding.fixes and (finding.word or finding.code in _WRONG_ANYWHERE):
        same = [
            f for f in buffer.reported or () if text[f.start : f.end].lower() == written.lower()
        ]
        if len(same) > 1:
            fix = finding.fixes[0]
            # Each keeps its own case, which its own fixes already have.
            changes = [
                (
                    f.start,
                    f.end,
                    next((own for own in f.fixes if own.lower() == fix.lower()), None)
                    or match_case(fix, text[f.start : f.end]),
                )
                for f in same
            ]
            title = f"Change all {len(same)} '{written}' to '{fix}'"
            yield {"title": title, "edit": _edit(buffer, changes)}


def _rewrite(buffer: Buffer, alternative: Alternative) -> Json:
    notes = {"confusable": "often confused with it", "guess": "also used here"}
    note = alternative.definition or notes[alternative.origin]
    fit = f"{alternative.fit:.0%}" if alternative.fit >= 0.005 else "<1%"
    return {
        "title": f"{alternative.word} ({fit}): {note}",
        "kind": REWRITE,
        "data": {"word": alternative.word, "fit": alternative.fit, "note": note},
        "edit": _edit(buffer, [alternative[:3]]),
    }
