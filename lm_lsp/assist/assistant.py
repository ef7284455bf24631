"""The one entry point that the server, the command line and the library share."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from lm_lsp.arrays import batched
from lm_lsp.assist.alternatives import Alternative, alternatives
from lm_lsp.assist.completion import Completer, Suggestion
from lm_lsp.assist.draft import Draft
from lm_lsp.assist.evaluation import line_scores
from lm_lsp.assist.findings.checker import check_sentences
from lm_lsp.assist.findings.finding import Finding
from lm_lsp.assist.findings.second_opinion import Verdict, second_opinions
from lm_lsp.assist.generation import generate
from lm_lsp.assist.models import Models
from lm_lsp.assist.preferences import Preferences
from lm_lsp.assist.ranking import Ranked, rank
from lm_lsp.assist.reading import Reading
from lm_lsp.assist.report import report
from lm_lsp.assist.reranking import paragraph_versions, reranked
from lm_lsp.assist.surprise import Surprise, fits_of, surprises
from lm_lsp.errors import LmLspError, ModelError
from lm_lsp.lm.adapters import Pieced, Retokenised, Spelled
from lm_lsp.lm.interface import LanguageModel
from lm_lsp.prose.document import Document, Sentence
from lm_lsp.prose.formats import format_named
from lm_lsp.settings import Settings

BATCH_CHARACTERS = 16_000
APPEALS_AT_ONCE = 8  # sentences
MENU_WORDS = 8
SCORED_AT_ONCE = 50_000  # sentences


class Assistant:
    """Loads the models once. A method takes a string, or a draft that keeps its caches.

    `problem` is None, or a message about a model or device that could not be used.
    """

    def __init__(self, settings: Settings | Preferences | None = None) -> None:
        if not isinstance(settings, Preferences):
            settings = Preferences.of(settings or Settings())
        self._preferences, self.settings = settings, settings.settings
        self.models = Models(
            self.settings.model,
            self.settings.device,
            settings.learned[0] if settings.learned else None,
            self.settings.reranker,
        )

    @property
    def problem(self) -> str | None:
        later = self.models.reranker.fault if self.models.reranker else None
        return " ".join(filter(None, (self.models.problem, later))) or None

    def draft(
        self,
        text: str | Draft,
        format: str = "text",
        preferences: Preferences | None = None,
        name: str = "",
    ) -> Draft:
        if isinstance(text, Draft):
            return text
        preferences = preferences or self._preferences
        document = Document(text, format_named(format, preferences.settings.latex))
        return Draft(document, self.models, preferences, name)

    def _place(self, text: str | Draft, offset: int | None, format: str) -> tuple[Draft, int]:
        draft = self.draft(text, format)
        length = len(draft.document.text)
        if offset is not None and not 0 <= offset <= length:
            raise LmLspError(f"offset {offset} is outside the text, which has {length} characters")
        return draft, length if offset is None else offset

    def check(self, text: str | Draft, format: str = "text") -> list[Finding]:
        draft = self.draft(text, format)
        for batch in batches(draft.unchecked()):
            draft.verdicts.record(batch, check_sentences(self.models, batch))
        for sentences, verdicts in appeals(draft):
            draft.verdicts.revise(sentences, second_opinions(self.models, sentences, verdicts))
        return report(draft)

    def complete(
        self,
        text: str | Draft,
        offset: int | None = None,
        format: str = "text",
        count: int = MENU_WORDS,
    ) -> list[Suggestion]:
        """Ways to finish the word at `offset` (by default the end), or the next word there."""
        return Completer(*self._place(text, offset, format)).words(count)

    def ghost_text(
        self, text: str | Draft, offset: int | None = None, format: str = "text"
    ) -> Suggestion | None:
        """One or more words at `offset`, only if the models are confident."""
        return Completer(*self._place(text, offset, format)).ghost_text()

    def predict(self, text: str, count: int = MENU_WORDS) -> list[Suggestion]:
        """The likeliest words to follow a text."""
        self._language_model()
        return self.complete(text.rstrip() + " ", count=count)

    def alternatives(
        self, text: str | Draft, offset: int, format: str = "text"
    ) -> list[Alternative]:
        """Replacements for the word at `offset`, the best fit first."""
        draft, offset = self._place(text, offset, format)
        found = alternatives(draft, offset)
        return reranked(self.models, found, paragraph_versions(draft.document, found))

    def surprises(
        self, text: str | Draft, start: int = 0, end: int | None = None, format: str = "text"
    ) -> list[Surprise]:
        """How improbable each word that overlaps a span is."""
        draft = self.draft(text, format)
        end = len(draft.document.text) if end is None else end
        placed = list(draft.document.sentences_between(start, end))
        if not self.models.language_model:
            return []
        fits = draft.verdicts.fits
        for batch in batches(dict.fromkeys(s for _, s in placed if s not in fits)):
            fits.update(zip(batch, fits_of(Reading(self.models, batch)), strict=True))
        found = surprises([(base, fits[sentence]) for base, sentence in placed], start, end)
        draft.verdicts.prune()
        return found

    def rank(self, sentences: Sequence[str]) -> list[Ranked]:
        """The most probable first."""
        if isinstance(sentences, str):
            raise TypeError("rank takes a list of sentences, not one string")
        reranker = self.models.reranker and self.models.reranker.model
        return rank(self.models, reranker or self._reading_model(), sentences)

    def log_probabilities(self, lines: Sequence[str]) -> list[float]:
        """Natural ones, of sentences that are already split at spaces into the model's tokens."""
        model = self._native_model()
        unit = model.facts.get("unit", "word")
        return [
            total
            for at in range(0, len(lines), SCORED_AT_ONCE)
            for total in line_scores(model, lines[at : at + SCORED_AT_ONCE], unit)
        ]

    def generate(
        self,
        prompt: str = "",
        seed: int | None = None,
        temperature: float = 1.0,
        top_k: int | None = None,
        max_tokens: int = 200,
    ) -> Iterator[str]:
        """Endless sentences that start with the prompt."""
        native = self._native_model()
        model = native if native.facts.get("unit") == "char" else self._reading_model()
        return generate(model, prompt, seed, temperature, top_k, max_tokens)

    def _language_model(self) -> LanguageModel:
        if self.models.language_model is None:
            raise ModelError(self.problem)
        return self.models.language_model

    def _reading_model(self) -> LanguageModel:
        """One with a tokeniser of its own reads the text itself, and not our tokens."""
        model = self._language_model()
        return model.model if isinstance(model, Pieced) else model

    def _native_model(self) -> LanguageModel:
        model = self._language_model()
        return model.model if isinstance(model, Pieced | Retokenised | Spelled) else model


def appeals(draft: Draft, near: int = 0) -> Iterator[tuple[Sequence[Sentence], Sequence[Verdict]]]:
    """In batches, the sentences that await a second opinion, with their first verdicts."""
    waiting = draft.verdicts.appeals(near)
    while batch := dict(islice(waiting, APPEALS_AT_ONCE)):
        yield list(batch), list(batch.values())


def batches(
    sentences: Iterable[Sentence], characters: int = BATCH_CHARACTERS
) -> Iterator[list[Sentence]]:
    return batched(sentences, lambda sentence: len(sentence.prose), characters)
