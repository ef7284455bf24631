"""Findings that the writer has silenced: by a directive in the text, or by dismissing them."""

import re
from bisect import bisect_right

from lm_lsp.assist.findings.finding import Finding
from lm_lsp.kinds import CODES
from lm_lsp.prose.document import Document

_NEXT_LINE = re.compile(r"[^\r\n]*+\s*+([^\r\n]*+)")
_WORD = re.compile(r"\w+")
CONTEXT_WORDS = 2


class Directives:
    def __init__(self, document: Document) -> None:
        self._everywhere: set[str] = set()
        self._lines: list[tuple[int, int, frozenset[str]]] = []
        self._switches: list[tuple[int, frozenset[str]]] = [(0, frozenset())]
        for base, section in zip(document.starts, document.sections, strict=True):
            for _, end, action, named in section.directives:
                # Words that are not codes are the writer's reason.
                codes, off = frozenset(CODES.keys() & named or CODES), self._switches[-1][1]
                if action == "ignore-file":
                    self._everywhere |= codes
                elif line := action == "ignore-next-line" and _NEXT_LINE.match(
                    document.text, base + end
                ):
                    self._lines.append((*line.span(1), codes))
                else:
                    self._switches.append(
                        (base + end, off | codes if action == "off" else off - codes)
                    )

    def silence(self, finding: Finding) -> bool:
        if not (self._everywhere or self._lines or self._switches[1:]):
            return False
        switch = bisect_right(self._switches, finding.start, key=lambda entry: entry[0]) - 1
        line = bisect_right(self._lines, finding.start, key=lambda entry: entry[0])
        return (
            finding.code in self._everywhere
            or finding.code in self._switches[switch][1]
            or any(
                finding.start < end and finding.code in codes
                for _, end, codes in self._lines[line - 1 : line]
            )
        )


def fingerprint(document: Document, name: str, finding: Finding) -> str:
    """Names a finding by its file and the nearest words of its sentence, and reveals neither.

    Dismissals are stored as these, so the recipe cannot change without a migration.
    """
    import hashlib  # it loads OpenSSL, and most documents have no dismissals

    before, after = [], []
    for start, (prose, _) in document.sentences_between(finding.start, finding.start):
        before = _WORD.findall(prose[: finding.start - start])[-CONTEXT_WORDS:]
        after = _WORD.findall(prose[finding.end - start :])[:CONTEXT_WORDS]
    flagged = " ".join(document.text[finding.start : finding.end].split())
    parts = "\n".join([name, finding.code, *before, flagged, *after])
    return "1:" + hashlib.sha256(parts.encode("utf-8", "surrogatepass")).hexdigest()[:24]
