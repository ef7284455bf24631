"""Lets a model that was trained on other tokens read ours."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np

from lm_lsp.arrays import Floats, log_softmax
from lm_lsp.lm.interface import LanguageModel, PieceModel
from lm_lsp.lm.texts import SPACE, letters
from lm_lsp.lm.vocabulary import END, UNKNOWN, Vocabulary
from lm_lsp.prose.tokens import NUMBER, ORDINAL, PLACEHOLDER, YEAR, detokenise, is_word

SPELLED_WORDS = 3000  # that a character model chooses among
SPELLED_CONTEXT = 12  # letters
# What other tokenisers write for our forms, in order of preference.
_SPELLINGS = {
    "-": "@-@ -",
    "“": '`` " &quot;',
    "”": "'' \" &quot;",
    "‘": "` ' &apos;",
    "’": "' &apos;",
    "(": "-LRB- -lrb-",
    ")": "-RRB- -rrb-",
    "—": "-- – -",
    "…": "...",
    "&": "&amp;",
    NUMBER: "N 10 ten",
    YEAR: "N 2000",
    ORDINAL: "10th tenth",
}
_SAMPLES = {NUMBER: "12", YEAR: "2012", ORDINAL: "12th", PLACEHOLDER: "X"}


class Retokenised:
    """What the vocabulary holds shows how its text was tokenised, and whether it kept its case."""

    def __init__(self, model: LanguageModel) -> None:
        self.model, self.vocabulary, self.facts = model, model.vocabulary, model.facts
        self._pieces = lru_cache(30_000)(self._split)

    @property
    def unigram(self) -> Floats:
        return self.model.unigram

    def knows(self, form: str) -> bool:
        return all(piece in self.vocabulary.index for piece in self._pieces(form))

    def _split(self, form: str) -> tuple[str, ...]:
        options: list[tuple[str, ...]] = [
            (spelling,) for spelling in (form, *_SPELLINGS.get(form, "").split())
        ]
        options.append((form.replace("'", "’"),))
        if clitic := re.fullmatch(r"(.+)'(\w+)", form):
            head, tail = clitic.groups()
            options += [(head[:-1], "n't")] * (tail == "t")
            options += [
                (head, f"'{tail}"),
                (head, f"&apos;{tail}"),
                (head, "'", tail),
                (head + tail,),
            ]
        elif len(form) > 1 and form.endswith("."):
            options += [(form[:-1], "."), (form[:-1],)]
        elif form.isdigit():
            options.append(("N",))
        for recase in (str, str.lower, str.upper):
            for option in options:
                if all(recase(piece) in self.vocabulary.index for piece in option):
                    return tuple(map(recase, option))
        # A model without full stops was trained without punctuation.
        return (form,) if form[0].isalnum() or "." in self.vocabulary.index else ()

    def _tokens(self, forms: Sequence[str]) -> list[str]:
        return [piece for form in forms for piece in self._pieces(form)]

    def log_probs(self, sentences: Sequence[Sequence[str]]) -> Floats:
        sizes = [len(self._pieces(form)) for forms in sentences for form in (*forms, END)]
        return _summed(self.model.log_probs([self._tokens(forms) for forms in sentences]), sizes)

    def next_word(self, context: Sequence[str]) -> Floats:
        return self.model.next_word(self._tokens(context))


class Spelled:
    """A character model as a model of words. It completes with the words of its training text."""

    def __init__(self, model: LanguageModel, words: Sequence[str]) -> None:
        self.model, self.vocabulary = model, Vocabulary.of(words[:SPELLED_WORDS])
        self.facts: dict[str, Any] = {**model.facts, "normalised": False, "remembers": False}

    def knows(self, form: str) -> bool:
        return True

    @cached_property
    def unigram(self) -> Floats:
        return self.next_word(())

    def log_probs(self, sentences: Sequence[Sequence[str]]) -> Floats:
        parts = [detokenise(forms) for forms in sentences]
        sizes = [size for pieces in parts for size in (*map(len, pieces), 1)]
        return _summed(self.model.log_probs([letters("".join(pieces)) for pieces in parts]), sizes)

    def next_word(self, context: Sequence[str]) -> Floats:
        before = letters("".join(detokenise(context)))[-SPELLED_CONTEXT:] + [SPACE] * bool(context)
        words = [word for word in self.vocabulary.words if is_word(word)]
        texts = [[*before, *word, SPACE] for word in words]
        sizes = [size for word in words for size in (len(before), len(word) + 1, 1)]
        log_probs = np.full(len(self.vocabulary), -30, np.float32)
        log_probs[self.vocabulary.ids(words)] = _summed(self.model.log_probs(texts), sizes)[
            1::3
        ].clip(-60)
        return np.exp(log_softmax(log_probs))


class Pieced:
    """A model of word pieces as a model of words. It completes with the words of one piece."""

    def __init__(self, model: PieceModel) -> None:
        self.model = model
        self.facts: dict[str, Any] = {**model.facts, "unit": "word", "normalised": False}
        texts = [model.join([token]) for token in model.vocabulary.words]
        words = [text.strip() if text.strip().isalpha() else UNKNOWN for text in texts]
        self.vocabulary = Vocabulary.of(words)
        self._places = self.vocabulary.ids(words)
        self._spaced = np.array([text.startswith(" ") for text in texts])

    def knows(self, form: str) -> bool:
        return True

    @cached_property
    def unigram(self) -> Floats:
        return self.next_word(()) + 1e-6

    def _pieces(self, forms: Sequence[str]) -> list[list[str]]:
        return [self.model.split(text) for text in detokenise([_SAMPLES.get(f, f) for f in forms])]

    def log_probs(self, sentences: Sequence[Sequence[str]]) -> Floats:
        parts = [self._pieces(forms) for forms in sentences]
        sizes = [size for words in parts for size in (*map(len, words), 1)]
        return _summed(self.model.log_probs([[*chain(*words)] for words in parts]), sizes)

    def next_word(self, context: Sequence[str]) -> Floats:
        probs = self.model.next_word([*chain(*self._pieces(context))])
        starting = self._spaced | (not context) | (not self._spaced.any())
        places = np.where(starting, self._places, self.vocabulary.unknown)
        return np.bincount(places, probs, len(self.vocabulary)).astype(np.float32)


def _summed(log_probs: Floats, sizes: list[int]) -> Floats:
    return np.bincount(np.repeat(np.arange(len(sizes)), sizes), log_probs, len(sizes)).astype(float)
