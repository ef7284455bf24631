"""An open document, with all that has been worked out about it."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from lm_lsp.assist.findings.finding import Finding
from lm_lsp.assist.history import History
from lm_lsp.assist.models import Models
from lm_lsp.assist.preferences import Preferences
from lm_lsp.assist.usage import Usage
from lm_lsp.assist.verdicts import Verdicts
from lm_lsp.prose.document import Document, Section, Sentence
from lm_lsp.prose.style import match_case


class Draft:
    """Its caches hold what the models said, so they outlive a change of preferences."""

    def __init__(
        self, document: Document, models: Models, preferences: Preferences, name: str = ""
    ) -> None:
        self.document, self.models, self.preferences = document, models, preferences
        self.name = name  # tells its dismissed findings from another file's
        self.usage = Usage(document, models.lexicon)
        self.history: History | None = None
        self.hints: WeakKeyDictionary[Section, dict[str, list[Finding]]] = WeakKeyDictionary()
        self.verdicts = Verdicts(document, bool(models.reranker and models.judge))

    def as_the_writer_would(self, word: str) -> str | None:
        """A suggestion in the document's dialect; None if the writer has forbidden it."""
        lexicon, lower = self.models.lexicon, word.lower()
        if lexicon and lexicon.entry(lower).dialects:
            spelling = self.usage.spelling(self.preferences.settings.dialect)
            word = match_case(lexicon.respelled(lower, spelling), word)
        return None if word.lower() in self.preferences.words.forbidden else word

    def unchecked(self, near: int = 0) -> Iterator[Sentence]:
        """The sentences with no verdict yet, those nearest an offset first."""
        given: set[Sentence] = set()
        for section in self.verdicts.unsettled(near):
            self.usage.add(section)  # now, so that a long check's report has little left to do
            for _, sentence in section.sentences:
                if sentence not in self.verdicts and sentence not in given:
                    given.add(sentence)
                    yield sentence
