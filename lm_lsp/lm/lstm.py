"""The LSTM as it is served: lower-case words after a context, or between two."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from lm_lsp.arrays import Floats, Ints, expand, log_softmax
from lm_lsp.lm.backends import Backend, OnnxBackend, TorchBackend
from lm_lsp.lm.encoding import Encoder
from lm_lsp.lm.vocabulary import END
from lm_lsp.storage import ModelFolder

COMMON_WORDS = 192
SOFTMAX_ROWS = 64  # whole-vocabulary rows held at once
PADDING_ALLOWED = 48  # tokens of padding that cost less than another call


@dataclass
class Slots:
    """What belongs in each of some slots. Log-probabilities are estimates, within about a nat."""

    guesses: Floats
    offsets: Floats  # added to a logit, gives a log-probability
    nothing: Floats  # the log-probability that the slot is empty

    def __getitem__(self, rows: Ints) -> "Slots":
        return Slots(self.guesses[rows], self.offsets[rows], self.nothing[rows])


class Lstm:
    def __init__(self, path: Path, device: str = "cpu") -> None:
        folder = ModelFolder(path, "lstm")
        self.encoder = Encoder(folder.lines("words"))
        self.backend: Backend = (
            OnnxBackend(folder) if device == "cpu" else TorchBackend(folder, device)
        )
        self._size = folder.facts["size"]
        self._table, self._scales, self._bias = map(folder.array, ("table", "scales", "bias"))
        self._endings, self._shapes = map(folder.array, ("endings", "shapes"))
        self._ending_scale = np.float32(folder.facts["ending_scale"])
        self._word_endings = folder.array("word_endings")
        self._common = self._rows(np.arange(len(self._table))[:COMMON_WORDS])
        self._token = lru_cache(30_000)(self.encoder.token)
        self._recent: dict[tuple[str, ...], list[Floats]] = {}

    @property
    def unigram(self) -> Floats:
        """Roughly: the output biases start as the words' log-frequencies, and stay near them."""
        return np.exp(log_softmax(self._bias))

    def _rows(self, words: Ints) -> Floats:
        return self._table[words] * self._scales[words, None]

    def embed(self, forms: Sequence[str]) -> tuple[Ints, Floats]:
        """Each token's word, and its input vector."""
        words, endings, shapes = np.array([self._token(form) for form in forms]).T
        vectors = self._rows(words) + self._shapes[shapes]
        # The table holds each word with its own ending; a rare word has another than its class.
        rare = np.flatnonzero(endings != self._word_endings[words])
        vectors[rare] += self._ending_scale * (
            self._endings[endings[rare]].astype(np.float32)
            - self._endings[self._word_endings[words[rare]]]
        )
        return words, vectors

    def _fresh_state(self, sentences: int) -> list[Floats]:
        return [np.zeros((1, sentences, self._size["hidden"]), np.float32)] * 2

    def _sweep(self, graph: str, output: int, vectors: Floats, starts: Ints) -> Floats:
        """Run over each sentence, from its one mark up to but not including the other."""
        lengths = np.diff(starts) - 1
        width = self._size["hidden" if output else "joint"]
        result = np.zeros((len(vectors), width), np.float32)
        for group in _similar_lengths(lengths):
            steps = np.arange(lengths[group].max())[:, None]
            live = steps < lengths[group]
            at = starts[group] + steps if graph == "rightward" else starts[group + 1] - 1 - steps
            inputs = vectors.take(at, axis=0, mode="clip")
            outputs = self.backend.run(graph, inputs, *self._fresh_state(len(group)))
            result[at[live]] = outputs[output][live]
        return result

    def sides(self, vectors: Floats, starts: Ints) -> tuple[Floats, Floats]:
        """For each token of marked sentences: the text up to it, and the text from it on."""
        return self._sweep("rightward", 0, vectors, starts), self._sweep(
            "leftward", 0, vectors, starts
        )

    def slots(self, left: Floats, right: Floats) -> Slots:
        guesses, facts = self.backend.run("slots", left, right)
        emptiness, estimate = facts.T
        # The estimate falls short where one word is nearly certain, mostly a common one.
        common = guesses @ self._common.T + self._bias[:COMMON_WORDS]
        normaliser = np.maximum(estimate, np.log(np.exp(common.clip(-30, 60)).sum(1)))
        return Slots(
            guesses, -normaliser - np.logaddexp(0, emptiness), -np.logaddexp(0, -emptiness)
        )

    def fit(self, slots: Slots, words: Ints) -> Floats:
        """The log-probability of one word in each slot."""
        products = np.einsum("ij,ij->i", slots.guesses, self._table[words].astype(np.float32))
        return products * self._scales[words] + self._bias[words] + slots.offsets

    def fit_each(self, slots: Slots, words: Ints) -> Floats:
        """The log-probability of every one of a few words in every slot."""
        logits = slots.guesses @ self._rows(words).T
        return logits + self._bias[words] + slots.offsets[:, None]

    def fit_all(self, guesses: Floats) -> Floats:
        """The exact log-probability of the whole vocabulary, for each guess."""
        return log_softmax(self.backend.run("logits", guesses)[0])

    def log_probs(self, sentences: Sequence[Sequence[str]], starts: Ints) -> Floats:
        """As a language model's, of lower-case words. `starts` counts the marks."""
        words, vectors = self.embed([form for forms in sentences for form in (END, *forms, END)])
        _, at = expand(starts[:-1], starts[1:] - 1)
        states = self._sweep("rightward", 1, vectors, starts)[at]
        guesses, targets = self.backend.run("next_word", states)[0], words[at + 1]
        parts = [slice(row, row + SOFTMAX_ROWS) for row in range(0, len(at), SOFTMAX_ROWS)]
        return np.concatenate(
            [np.take_along_axis(self.fit_all(guesses[p]), targets[p, None], 1)[:, 0] for p in parts]
        )

    def next_word(self, context: Sequence[str]) -> Floats:
        """Probabilities of the lower-case words. Typing on costs one step a word."""
        forms = (END, *context)
        known = next((n for n in range(len(forms), 0, -1) if forms[:n] in self._recent), 0)
        state = self._recent[forms[:known]] if known else self._fresh_state(1)
        if known < len(forms):
            vectors = self.embed(forms[known:])[1][:, None]
            state = self.backend.run("rightward", vectors, *state)[2:]
            self._recent = dict([*self._recent.items(), (forms, state)][-32:])
        logits = self.backend.run("logits", *self.backend.run("next_word", state[0][0]))[0][0]
        probs = np.exp(logits - logits.max())
        return probs / probs.sum()


def _similar_lengths(lengths: Ints) -> list[Ints]:
    """Groups of sentences that are run together, padded to their longest."""
    order = np.argsort(-lengths, kind="stable")
    cuts = []
    longest = padding = 0
    for place, length in enumerate(lengths[order].tolist()):
        padding += longest - length
        if not place or padding > max(PADDING_ALLOWED, 2 * longest):
            cuts.append(place)
            longest, padding = length, 0
    return np.split(order, cuts[1:])
