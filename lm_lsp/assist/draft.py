"""An open document, with all that has been worked out about it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lm_lsp.assist.findings.finding import THRESHOLDS, Finding, Verdict
from lm_lsp.assist.history import History
from lm_lsp.assist.surprise import Surprise
from lm_lsp.prose.document import Document, Section, Sentence
from lm_lsp.prose.style import match_apostrophes
from lm_lsp.settings import Sensitivity

JARGON_USES = 2  # an unknown word that is used this often is taken to be meant
SPARE_VERDICTS = 500  # kept for sentences that an undo may bring back


class _Summary(NamedTuple):
    """A checked section's findings, each with the word whose repeated use would excuse it."""

    findings: list[tuple[Finding, str | None]]
    strangers: list[str]


class Draft:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.forget()

    def forget(self) -> None:
        """Drop what the models said, when they are replaced."""
        self.history: History | None = None
        self.surprises: dict[Sentence, list[Surprise]] = {}  # of the sentences last asked about
        self._verdicts: dict[Sentence, Verdict] = {}
        self._summaries: dict[Section, _Summary] = {}
        self._prune_at = SPARE_VERDICTS

    def unchecked(self, near: int = 0) -> Iterator[Sentence]:
        """The sentences with no verdict yet, those nearest an offset first."""
        centre = self.document.index_at(near)
        waiting = [
            (abs(index - centre), section)
            for index, section in enumerate(self.document.sections)
            if section not in self._summaries
        ]
        given: set[Sentence] = set()
        for _, section in sorted(waiting, key=lambda pair: pair[0]):
            for _, sentence in section.sentences:
                if sentence not in self._verdicts and sentence not in given:
                    given.add(sentence)
                    yield sentence

    def record(self, sentences: Sequence[Sentence], verdicts: Iterable[Verdict]) -> None:
        self._verdicts.update(zip(sentences, verdicts, strict=True))

    def findings(self, sensitivity: Sensitivity) -> list[Finding]:
        """In the order of the text. Sentences that are still unchecked add none."""
        document, threshold = self.document, THRESHOLDS[sensitivity]
        known = self._summaries
        summaries = [
            known.get(section) or self._summarise(section) for section in document.sections
        ]
        uses = Counter(word for summary in summaries for word in summary.strangers)
        findings = [
            finding._replace(
                start=base + finding.start,
                end=base + finding.end,
                fixes=tuple(
                    match_apostrophes(fix, document.text, base + finding.start)
                    for fix in finding.fixes
                ),
            )
            for base, summary in zip(document.starts, summaries, strict=True)
            for finding, excuse in summary.findings
            if finding.confidence >= threshold and not (excuse and uses[excuse] >= JARGON_USES)
        ]
        if max(len(self._verdicts), len(self._summaries)) > self._prune_at:
            self._prune()
        return findings

    def _summarise(self, section: Section) -> _Summary:
        summary, complete = _Summary([], []), True
        for at, sentence in section.sentences:
            if (verdict := self._verdicts.get(sentence)) is None:
                complete = False
                continue
            summary.strangers.extend(verdict.strangers)
            for finding in verdict.findings:
                moved = finding._replace(start=at + finding.start, end=at + finding.end)
                summary.findings.append((moved, dict(verdict.excuses).get(finding.start)))
        if complete:
            self._summaries[section] = summary
        return summary

    def _prune(self) -> None:
        sections = self.document.sections
        live = {sentence for section in sections for _, sentence in section.sentences}
        self._verdicts = {s: verdict for s, verdict in self._verdicts.items() if s in live}
        self._summaries = {s: self._summaries[s] for s in sections if s in self._summaries}
        self._prune_at = max(len(live), len(sections)) * 5 // 4 + SPARE_VERDICTS
