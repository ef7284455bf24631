"""The surprise map, and hover."""

import re
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcInvalidParams

from lm_lsp.assist.assistant import Assistant
from lm_lsp.assist.draft import Draft
from lm_lsp.assist.findings.finding import Finding
from lm_lsp.assist.surprise import expected_at
from lm_lsp.server.buffer import Json
from lm_lsp.server.diagnostics import Diagnostics
from lm_lsp.server.session import Session

SURPRISE = "lm-lsp/surprise"
LONGEST_SPAN = 20_000  # characters of one request: more than a screen shows
EXPECTED = 5


def register(session: Session, diagnostics: Diagnostics) -> None:
    @session.feature(SURPRISE)
    async def surprise(params: Any) -> list[Json]:
        try:
            document = types.TextDocumentIdentifier(str(params.textDocument.uri))
            span = [
                types.Position(p.line, p.character) for p in (params.range.start, params.range.end)
            ]
        except (AttributeError, TypeError, ValueError):
            raise JsonRpcInvalidParams(f"{SURPRISE} takes a textDocument and a range.") from None
        assistant, buffer, draft = await session.at_position(document)
        start, end = map(buffer.offset, span)
        found = assistant.surprises(draft, start, min(end, start + LONGEST_SPAN))
        # Half a word is always surprising.
        found = [word for word in found if word.level and word.end != buffer.typing_at]
        ranges = buffer.ranges([(word.start, word.end) for word in found])
        return [{"range": at, "level": word.level} for word, at in zip(found, ranges, strict=True)]

    @session.feature(types.TEXT_DOCUMENT_HOVER)
    async def hover(params: types.HoverParams) -> Json | None:
        assistant, buffer, draft = await session.at_position(params.text_document)
        offset = buffer.offset(params.position)
        findings = [f for f in diagnostics.between(buffer, draft, offset, offset) if offset < f.end]
        with_message = not session.client_can("experimental.lmLspHoverShowsDiagnostics")
        parts = [
            ((f.start, f.end), text) for f in findings if (text := _explained(f, with_message))
        ]
        if buffer.settings.surprise_map:
            parts += _word_report(assistant, draft, offset)
        if not parts:
            return None
        paragraphs = [text for _, text in parts]
        formats = session.client_can("text_document.hover.content_format") or ()
        kind = types.MarkupKind.PlainText
        if types.MarkupKind.Markdown in formats[:1]:
            kind, paragraphs = types.MarkupKind.Markdown, [_escaped(text) for text in paragraphs]
        contents = {"kind": kind.value, "value": "\n\n".join(paragraphs)}
        return {"contents": contents, "range": buffer.ranges([parts[0][0]])[0]}


def _explained(finding: Finding, with_message: bool) -> str:
    fixes = ", ".join(f"'{fix}'" if fix else "remove it" for fix in finding.fixes)
    advice = f"Fix: {fixes} ({min(finding.confidence, 0.99):.0%} sure)." if fixes else ""
    return f"{finding.message * with_message} {advice}".strip()


def _word_report(
    assistant: Assistant, draft: Draft, offset: int
) -> list[tuple[tuple[int, int], str]]:
    reports = []
    for start, end, probability, _ in assistant.surprises(draft, offset, offset + 1):
        word = draft.document.text[start:end]
        expected = expected_at(assistant.models, draft.document, start, EXPECTED)
        probability = dict(expected).get(word.lower(), probability)
        report = f"'{word}' has a probability of {_chance(probability)} here."
        if expected:
            report += f" Expected: {', '.join(f'{w} ({_chance(p)})' for w, p in expected)}."
        reports.append(((start, end), report))
    return reports


def _chance(probability: float) -> str:
    if probability >= 0.01:
        return f"{probability:.0%}"
    return f"1 in {float(f'{1 / max(probability, 1e-12):.2g}'):,.0f}"


def _escaped(text: str) -> str:
    """Users' text must not become a link, an image or HTML."""
    return re.sub(r"[\\`*_\[\]<>&~|#!$@]|:(?=/)|(?<=www)\.", r"\\\g<0>", " ".join(text.split()))
