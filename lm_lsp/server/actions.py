"""Code actions: the fixes of findings, and alternatives for any word."""

from collections.abc import Iterator

from lsprotocol import types

from lm_lsp.assist.alternatives import Alternative
from lm_lsp.assist.findings.finding import Finding
from lm_lsp.kinds import Kind
from lm_lsp.server.buffer import Buffer, Json
from lm_lsp.server.diagnostics import Diagnostics, as_diagnostics
from lm_lsp.server.session import Session

QUICK_FIX = types.CodeActionKind.QuickFix.value
REWRITE = types.CodeActionKind.RefactorRewrite.value
MOST_FINDINGS = 20  # a selection of the whole text is no request for every fix


def register(session: Session, diagnostics: Diagnostics) -> None:
    options = types.CodeActionOptions(code_action_kinds=[QUICK_FIX, REWRITE])

    @session.feature(types.TEXT_DOCUMENT_CODE_ACTION, options)
    async def code_actions(params: types.CodeActionParams) -> list[Json]:
        assistant, buffer = await session.at_position(params.text_document)
        start, end = buffer.offset(params.range.start), buffer.offset(params.range.end)
        only = params.context.only

        def wanted(kind: str) -> bool:
            return not only or any(f"{kind}.".startswith(f"{_value(asked)}.") for asked in only)

        actions: list[Json] = []
        if wanted(QUICK_FIX):
            findings = diagnostics.between(buffer, assistant, start, end)
            for finding in findings[:MOST_FINDINGS]:
                actions += _fixes(buffer, finding)
        # Editors ask at every cursor move, only to decide whether to show a light bulb.
        automatic = params.context.trigger_kind == types.CodeActionTriggerKind.Automatic
        one_word = len(buffer.lines.text[start : min(end, start + 100)].split()) <= 1
        if wanted(REWRITE) and (only or not automatic) and one_word and not buffer.refusal:
            found = assistant.alternatives(buffer.draft, start)
            actions += (_rewrite(buffer, alternative) for alternative in found)
        return actions


def _value(kind: types.CodeActionKind | str) -> str:
    return kind.value if isinstance(kind, types.CodeActionKind) else kind


def _edit(buffer: Buffer, start: int, end: int, text: str) -> Json:
    (where,) = buffer.ranges([(start, end)])
    return {"changes": {buffer.uri: [{"range": where, "newText": text}]}}


def _fixes(buffer: Buffer, finding: Finding) -> Iterator[Json]:
    written = buffer.lines.text[finding.start : finding.end].strip()
    for place, fix in enumerate(finding.fixes):
        if finding.code == Kind.SPACING.code:
            title = "Fix the spacing"
        else:
            title = f"Change to '{fix}'" if fix.strip() else f"Remove '{written}'"
        yield {
            "title": title,
            "kind": QUICK_FIX,
            "diagnostics": as_diagnostics(buffer, [finding]),
            "isPreferred": place == 0,
            "edit": _edit(buffer, finding.start, finding.end, fix),
        }


def _rewrite(buffer: Buffer, alternative: Alternative) -> Json:
    notes = {"confusable": "often confused with it", "guess": "also used here"}
    note = alternative.definition or notes[alternative.origin]
    fit = f"{alternative.fit:.0%}" if alternative.fit >= 0.005 else "<1%"
    return {
        "title": f"{alternative.word} ({fit}): {note}",
        "kind": REWRITE,
        "data": {"word": alternative.word, "fit": alternative.fit, "note": note},
        "edit": _edit(buffer, alternative.start, alternative.end, alternative.text),
    }
