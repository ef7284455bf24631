"""What every language model offers."""

from collections.abc import Sequence
from typing import Any, Protocol

from lm_lsp.arrays import Floats
from lm_lsp.lm.vocabulary import Vocabulary


class LanguageModel(Protocol):
    facts: dict[str, Any]  # such as "unit" and "normalised", where they are not "word" and true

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
