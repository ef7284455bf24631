"""What every language model offers."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeGuard

from lm_lsp.arrays import Floats
from lm_lsp.lm.vocabulary import END, Vocabulary


class LanguageModel(Protocol):
    # Such as "unit" and "normalised", where they are not "word" and true. If "remembers" is true,
    # a sentence or a context may be a passage: several sentences, with END between them.
    facts: dict[str, Any]

    @property
    def vocabulary(self) -> Vocabulary: ...

    def knows(self, form: str) -> bool:
        """Whether a token is read as anything but the unknown word."""

    @property
    def unigram(self) -> Floats:
        """The vocabulary's probabilities with no context."""

    def log_probs(self, sentences: Sequence[Sequence[str]]) -> Floats:
        """The natural log-probability of each token and of each sentence's end, joined."""

    def next_word(self, context: Sequence[str]) -> Floats:
        """A new array of the vocabulary's probabilities after the start of a sentence."""


class PieceModel(LanguageModel, Protocol):
    """Its unit is "piece": it has a tokeniser of its own."""

    def split(self, text: str) -> list[str]: ...

    def join(self, tokens: Sequence[str]) -> str: ...


def has_pieces(model: LanguageModel) -> TypeGuard[PieceModel]:
    return model.facts.get("unit") == "piece"


def as_passage(sentences: Sequence[Sequence[str]]) -> list[str]:
    return [form for forms in sentences for form in (END, *forms)][1:]


def readable(model: LanguageModel, passages: Sequence[Sequence[str]]) -> Sequence[Sequence[str]]:
    """Passages as a model can read them: whole, or else sentence by sentence."""
    if model.facts.get("remembers"):
        return passages
    sentences: list[list[str]] = []
    for form in (form for forms in passages for form in (END, *forms)):
        if form == END:
            sentences.append([])
        else:
            sentences[-1].append(form)
    return sentences
