"""A weighted mixture of any normalised word models, over all their words."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lm_lsp.arrays import Floats
from lm_lsp.lm.interface import LanguageModel, readable
from lm_lsp.lm.vocabulary import END, Vocabulary

EM_ROUNDS = 30


class Blend:
    """A model gives nothing to a word that only the others know."""

    def __init__(self, models: Sequence[LanguageModel], weights: Sequence[float]) -> None:
        self.models, self.weights = models, np.array(weights, np.float32) / sum(weights)
        self.facts: dict[str, Any] = {"remembers": any(m.facts.get("remembers") for m in models)}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(word for model in self.models for word in model.vocabulary.words)

    @cached_property
    def _places(self) -> list[Any]:
        return [self.vocabulary.ids(model.vocabulary.words) for model in self.models]

    def _mixed(self, distributions: Sequence[Floats]) -> Floats:
        probs = np.zeros(len(self.vocabulary), np.float32)
        for places, weight, own in zip(self._places, self.weights, distributions, strict=True):
            np.add.at(probs, places, (weight * own).astype(np.float32, copy=False))
        return probs

    @cached_property
    def unigram(self) -> Floats:
        return self._mixed([model.unigram for model in self.models])

    def knows(self, form: str) -> bool:
        return any(model.knows(form) for model in self.models)

    def next_word(self, context: Sequence[str]) -> Floats:
        return self._mixed([m.next_word(readable(m, [context])[-1]) for m in self.models])

    def _each(self, sentences: Sequence[Sequence[str]]) -> Floats:
        forms = [form for sentence in sentences for form in (*sentence, END)]
        known = np.array([[model.knows(form) for form in forms] for model in self.models], bool)
        probs = np.exp([m.log_probs(readable(m, sentences)) for m in self.models], dtype=np.float64)
        return probs * (known | ~known.any(0))

    def log_probs(self, sentences: Sequence[Sequence[str]]) -> Floats:
        with np.errstate(divide="ignore"):
            return np.log(self.weights @ self._each(sentences))

    def fit(self, sentences: Sequence[Sequence[str]]) -> None:
        """Set the weights by EM, for the likelihood of some sentences."""
        probs = self._each(sentences) + 1e-30
        for _ in range(EM_ROUNDS):
            shares = self.weights[:, None] * probs
            self.weights = (shares / shares.sum(0)).mean(1).astype(np.float32)
