"""Decides which findings the writer sees, and spells their fixes as the writer would."""

from lm_lsp.assist.draft import Draft
from lm_lsp.assist.findings.finding import THRESHOLDS, Finding
from lm_lsp.assist.silences import Directives, fingerprint
from lm_lsp.kinds import Kind
from lm_lsp.prose.style import match_apostrophes
from lm_lsp.settings import Severity

JARGON_USES = 2  # an unknown word that is used this often is taken to be meant
_SEVERITIES: dict[str, Severity] = {
    Kind.UNUSUAL.code: "hint",
    **dict.fromkeys(
        ("spelling", "apostrophe", "a-an", "repeated-word", "forbidden-word"), "warning"
    ),
}


def report(draft: Draft) -> list[Finding]:
    """In the order of the text. Sentences that are still unchecked add none."""
    return _Report(draft).findings()


class _Report:
    def __init__(self, draft: Draft) -> None:
        self.draft, self.document, self.usage = draft, draft.document, draft.usage.update()
        self.preferences, self.settings = draft.preferences, draft.preferences.settings

    def findings(self) -> list[Finding]:
        threshold = THRESHOLDS[self.settings.sensitivity]
        judged = [
            self._restyled(finding.moved(base))
            for base, findings in self.draft.checked()
            for finding in findings
            if finding.confidence >= threshold and not self._is_the_writers_word(finding)
        ]
        chosen = [
            f.moved(base) for base, found in self.usage.findings(self.preferences) for f in found
        ]
        directives, shown = Directives(self.document), list[Finding]()
        # Of two that overlap, the writer's own rule comes first.
        for finding in sorted(chosen + judged, key=lambda finding: finding.start):
            clear = not shown or shown[-1].end <= finding.start
            if clear and self._is_wanted(finding) and not directives.silence(finding):
                default = _SEVERITIES.get(finding.code, "information")
                shown.append(
                    finding._replace(severity=self.settings.severity.get(finding.code, default))
                )
        return shown

    def _is_the_writers_word(self, finding: Finding) -> bool:
        if not (word := finding.word.lower()):
            return False
        counts = self.usage.counts
        return (
            self.preferences.words.accepts(word)
            or self.usage.in_code[word] > 0
            or (finding.may_be_jargon and counts[word] + counts[f"{word}'s"] >= JARGON_USES)
        )

    def _is_wanted(self, finding: Finding) -> bool:
        dismissed = self.preferences.dismissed
        if finding.code == Kind.SENTENCE_CASE.code and self.document.resumes_at(finding.start):
            return False
        return self.settings.kinds.get(finding.code, True) and not (
            dismissed and fingerprint(self.document, self.draft.name, finding) in dismissed
        )

    def _restyled(self, finding: Finding) -> Finding:
        fixes, message = [], finding.message
        for fix in finding.fixes:
            if (own := self.draft.as_the_writer_would(fix)) is not None:
                message = message.replace(f"'{fix}'", f"'{own}'")
                fixes.append(match_apostrophes(own, self.document.text, finding.start))
        return finding._replace(fixes=tuple(dict.fromkeys(fixes)), message=message)
