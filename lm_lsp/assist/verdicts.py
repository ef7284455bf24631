"""What the models have said of a document's sentences, gathered by section."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from lm_lsp.assist.findings.carelessness import expected_errors
from lm_lsp.assist.findings.finding import SURE, Finding
from lm_lsp.assist.findings.second_opinion import Verdict, contenders
from lm_lsp.assist.surprise import Fits
from lm_lsp.prose.document import Document, Section, Sentence

SPARE = 50  # verdicts kept for sentences that an undo may bring back
NEARBY = 12  # characters before a suspect, by which it is known again after an edit


class Gathered(NamedTuple):
    findings: list[Finding]  # down to the weakest suspect
    errors: float  # of grammar, as expected
    characters: int  # that have been checked


class Verdicts:
    """With a reranker, a doubtful finding is hidden until its second opinion. It keeps that
    opinion while its sentence is edited, so no underline comes and goes."""

    def __init__(self, document: Document, reranked: bool) -> None:
        self.document, self._reranked = document, reranked
        self.fits: dict[Sentence, Fits] = {}  # for the surprise map
        self._shown: dict[Sentence, Verdict] = {}
        self._appealed: dict[Sentence, Verdict] = {}  # first verdicts that await a second opinion
        self._opinions: dict[tuple[str, ...], Finding] = {}
        self._gathered: dict[Section, Gathered] = {}
        self._prune_at = SPARE

    def __contains__(self, sentence: Sentence) -> bool:
        return sentence in self._shown

    def unsettled(self, near: int) -> list[Section]:
        """The sections that may have work left in them, those nearest an offset first."""
        centre, sections = self.document.index_at(near), self.document.sections
        waiting = [index for index, section in enumerate(sections) if section not in self._gathered]
        return [sections[index] for index in sorted(waiting, key=lambda at: abs(at - centre))]

    def record(self, sentences: Sequence[Sentence], verdicts: Iterable[Verdict]) -> None:
        for sentence, verdict in zip(sentences, verdicts, strict=True):
            if sentence in self._shown:
                continue
            if self._reranked and any(map(contenders, verdict)):
                self._appealed[sentence] = verdict
                verdict = [self._meanwhile(sentence, finding) for finding in verdict]
            self._shown[sentence] = verdict

    def _meanwhile(self, sentence: Sentence, finding: Finding) -> Finding:
        if not contenders(finding):
            return finding
        if known := self._opinions.get(_key(sentence, finding)):
            confidence = max(known.confidence, SURE * (finding.confidence >= SURE))
            return finding._replace(confidence=confidence, fixes=known.fixes, message=known.message)
        return finding if finding.confidence >= SURE else finding._replace(confidence=0.0)

    def appeals(self, near: int = 0) -> Iterator[tuple[Sentence, Verdict]]:
        """The first verdicts that await a second opinion."""
        for section in self.unsettled(near) if self._appealed else ():
            for _, sentence in section.sentences:
                if verdict := self._appealed.get(sentence):
                    yield sentence, verdict

    def revise(self, sentences: Sequence[Sentence], verdicts: Iterable[Verdict]) -> None:
        for sentence, verdict in zip(sentences, verdicts, strict=True):
            if self._appealed.pop(sentence, None):
                self._shown[sentence] = verdict
                self._opinions.update((_key(sentence, finding), finding) for finding in verdict)

    def by_section(self) -> list[Gathered]:
        self.prune()
        known = self._gathered.get
        return [known(section) or self._gather(section) for section in self.document.sections]

    def _gather(self, section: Section) -> Gathered:
        checked = [placed for placed in section.sentences if placed.sentence in self._shown]
        found = [
            finding.moved(at)
            for at, sentence in checked
            for finding in self._shown[sentence]
            if section.shows(at, sentence, finding.start, finding.end) or not finding.fixes
        ]
        size = sum(len(sentence.prose) for _, sentence in checked)
        gathered = Gathered(found, expected_errors(found), size)
        if len(checked) == len(section.sentences) and not any(
            sentence in self._appealed for _, sentence in checked
        ):
            self._gathered[section] = gathered
        return gathered

    def prune(self) -> None:
        if max(len(self._shown), len(self._gathered), len(self.fits)) <= self._prune_at:
            return
        sections = self.document.sections
        live = {sentence for section in sections for _, sentence in section.sentences}
        self._shown = {s: verdict for s, verdict in self._shown.items() if s in live}
        self.fits = {s: fits for s, fits in self.fits.items() if s in live}
        self._appealed = {s: verdict for s, verdict in self._appealed.items() if s in live}
        self._gathered = {s: self._gathered[s] for s in sections if s in self._gathered}
        self._prune_at = max(len(live), len(sections)) * 5 // 4 + SPARE
        self._opinions = dict([*self._opinions.items()][-self._prune_at :])


def _key(sentence: Sentence, finding: Finding) -> tuple[str, ...]:
    return sentence.prose[max(finding.start - NEARBY, 0) : finding.end], finding.code
