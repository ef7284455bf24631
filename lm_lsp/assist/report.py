"""Decides which findings the writer sees, and spells their fixes as the writer would."""

from collections.abc import Iterator

from lm_lsp.assist.draft import Draft
from lm_lsp.assist.findings.carelessness import boldness, emboldened
from lm_lsp.assist.findings.finding import THRESHOLDS, Finding
from lm_lsp.assist.findings.style import HINTS
from lm_lsp.assist.silences import Directives, fingerprint
from lm_lsp.kinds import Kind
from lm_lsp.prose.style import match_apostrophes
from lm_lsp.settings import Severity

JARGON_USES = 2  # an unknown word that is used this often is taken to be meant
_SEVERITIES: dict[str, Severity] = {
    **dict.fromkeys((Kind.UNUSUAL.code, *HINTS), "hint"),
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
        sections = self.draft.verdicts.by_section()
        factor = boldness(sum(s.errors for s in sections), sum(s.characters for s in sections))
        judged = [
            self._restyled(bolder.moved(base))
            for base, section in zip(self.document.starts, sections, strict=True)
            for finding in section.findings
            if finding.confidence * factor >= threshold
            and (bolder := emboldened(finding, factor)).confidence >= threshold
            and not self._is_the_writers_word(finding)
        ]
        chosen = [
            f.moved(base) for base, found in self.usage.findings(self.preferences) for f in found
        ]
        directives, shown = Directives(self.document), list[Finding]()
        # Of two that overlap, the writer's own rule comes first.
        for finding in sorted(chosen + judged, key=lambda finding: finding.start):
            clear = not shown or shown[-1].end <= finding.start
            if clear and self._is_wanted(finding) and not directives.silence(finding):
                shown.append(finding)
        if hints := [f for f in self._hints() if self._is_wanted(f) and not directives.silence(f)]:
            shown = sorted(shown + hints, key=lambda finding: finding.start)
        severities = {**_SEVERITIES, **self.settings.severity}
        return [
            f._replace(severity=severities[f.code]) if f.code in severities else f for f in shown
        ]

    def _hints(self) -> Iterator[Finding]:
        """They may overlap other findings."""
        known = self.draft.hints
        for code in (code for code in HINTS if self.settings.kinds.get(code)):
            for base, section in zip(self.document.starts, self.document.sections, strict=True):
                if code not in (found := known.setdefault(section, {})):
                    found[code] = [
                        hint.moved(at)
                        for at, sentence in section.sentences
                        for hint in HINTS[code](sentence.prose)
                        if not hint.fixes or section.shows(at, sentence, hint.start, hint.end)
                    ]
                yield from (hint.moved(base) for hint in found[code])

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
        if (restyled := tuple(dict.fromkeys(fixes))) == finding.fixes:
            return finding
        return finding._replace(fixes=restyled, message=message)
