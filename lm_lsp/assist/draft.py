"""An open document, with all that has been worked out about it."""

from collections.abc import Iterable, Iterator, Sequence

from lm_lsp.assist.findings.finding import Finding
from lm_lsp.assist.history import History
from lm_lsp.assist.models import Models
from lm_lsp.assist.preferences import Preferences
from lm_lsp.assist.surprise import Surprise
from lm_lsp.assist.usage import Usage
from lm_lsp.prose.document import Document, Section, Sentence
from lm_lsp.prose.style import match_case

SPARE_VERDICTS = 500  # kept for sentences that an undo may bring back


class Draft:
    """Its caches hold what the models said, so they outlive a change of preferences."""

    def __init__(
        self, document: Document, models: Models, preferences: Preferences, name: str = ""
    ) -> None:
        self.document, self.models, self.preferences = document, models, preferences
        self.name = name  # tells its dismissed findings from another file's
        self.usage = Usage(document, models.lexicon)
        self.history: History | None = None
        self.surprises: dict[Sentence, list[Surprise]] = {}  # of the sentences last asked about
        self._verdicts: dict[Sentence, Sequence[Finding]] = {}
        self._checked: dict[Section, list[Finding]] = {}
        self._prune_at = SPARE_VERDICTS

    def as_the_writer_would(self, word: str) -> str | None:
        """A suggestion in the document's dialect; None if the writer has forbidden it."""
        lexicon, lower = self.models.lexicon, word.lower()
        if lexicon and lexicon.entry(lower).dialects:
            spelling = self.usage.spelling(self.preferences.settings.dialect)
            word = match_case(lexicon.respelled(lower, spelling), word)
        return None if word.lower() in self.preferences.words.forbidden else word

    def unchecked(self, near: int = 0) -> Iterator[Sentence]:
        """The sentences with no verdict yet, those nearest an offset first."""
        centre = self.document.index_at(near)
        waiting = [
            (abs(index - centre), section)
            for index, section in enumerate(self.document.sections)
            if section not in self._checked
        ]
        given: set[Sentence] = set()
        for _, section in sorted(waiting, key=lambda pair: pair[0]):
            self.usage.add(section)  # now, so that a long check's report has little left to do
            for _, sentence in section.sentences:
                if sentence not in self._verdicts and sentence not in given:
                    given.add(sentence)
                    yield sentence

    def record(self, sentences: Sequence[Sentence], verdicts: Iterable[Sequence[Finding]]) -> None:
        self._verdicts.update(zip(sentences, verdicts, strict=True))

    def checked(self) -> Iterator[tuple[int, list[Finding]]]:
        """Each section's start, and what has been found in it at the highest sensitivity."""
        if max(len(self._verdicts), len(self._checked)) > self._prune_at:
            self._prune()
        for base, section in zip(self.document.starts, self.document.sections, strict=True):
            found = self._checked.get(section)
            yield base, self._gather(section) if found is None else found

    def _gather(self, section: Section) -> list[Finding]:
        found = [
            finding.moved(at)
            for at, sentence in section.sentences
            for finding in self._verdicts.get(sentence, ())
            # A fix would rewrite whatever the prose shows in another form, such as LaTeX's "~".
            if not finding.fixes
            or section.text.startswith(
                sentence.prose[finding.start : finding.end], at + finding.start
            )
        ]
        if all(sentence in self._verdicts for _, sentence in section.sentences):
            self._checked[section] = found
        return found

    def _prune(self) -> None:
        sections = self.document.sections
        live = {sentence for section in sections for _, sentence in section.sentences}
        self._verdicts = {s: verdict for s, verdict in self._verdicts.items() if s in live}
        self._checked = {s: self._checked[s] for s in sections if s in self._checked}
        self._prune_at = max(len(live), len(sections)) * 5 // 4 + SPARE_VERDICTS
