"""The LSTM as it is served: lower-case words after a context, or between two."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lm_lsp.arrays import Floats, Ints, expand, log_softmax, numbered, offsets
from lm_lsp.lm.backends import open_backend
from lm_lsp.lm.encoding import Encoder
from lm_lsp.lm.states import RecentStates, State
from lm_lsp.lm.vocabulary import END
from lm_lsp.storage import ModelFolder

COMMON_WORDS, GUESSED_WORDS = 192, 2000
SOFTMAX_ROWS = 64  # whole-vocabulary rows held at once
ROWS_AT_ONCE = 128  # so that what a graph works on stays in the processor's cache
RIGHTWARD, LEFTWARD = 1, -1
_WAYS = {RIGHTWARD: "rightward", LEFTWARD: "leftward"}


@dataclass
class Slots:
    """What belongs in each of some slots. Log-probabilities are estimates, within about a nat."""

    guesses: Floats
    offsets: Floats  # added to a logit, gives a log-probability
    nothing: Floats  # the log-probability that the slot is empty

    def __getitem__(self, rows: Ints) -> "Slots":
        return Slots(self.guesses[rows], self.offsets[rows], self.nothing[rows])


class Embedded(NamedTuple):
    """A run of tokens, each of which is one of some distinct forms."""

    types: Ints
    words: Ints  # for each token
    vectors: Floats  # for each form


class Sweep(NamedTuple):
    """For each token, the state after reading it, and what that tells a slot."""

    states: Floats
    sides: Floats


class Lstm:
    def __init__(self, folder: ModelFolder, device: str = "cpu") -> None:
        self.encoder = Encoder(folder.lines("words"))
        self.backend = open_backend(folder, device)
        self._table, self._scales, self._bias = map(folder.array, ("table", "scales", "bias"))
        self._endings, self._shapes = map(folder.array, ("endings", "shapes"))
        self._ending_scale = np.float32(folder.facts["ending_scale"])
        self._word_endings = folder.array("word_endings")
        self._state_size = 2 * folder.facts["size"]["hidden"]
        self._no_slots = Slots(self._rows(np.arange(0)), self._bias[:0], self._bias[:0])
        self._token = lru_cache(8_000)(self.encoder.token)
        self._recent = RecentStates([np.zeros((1, self._state_size), np.float32)], self._read_on)

    @property
    def unigram(self) -> Floats:
        """Roughly: the output biases start as the words' log-frequencies, and stay near them."""
        return np.exp(log_softmax(self._bias))

    @cached_property
    def _common(self) -> Floats:
        return self._rows(np.arange(len(self._table))[:GUESSED_WORDS])

    def _rows(self, words: Ints) -> Floats:
        return self._table[words] * self._scales[words, None]

    def embed(self, forms: Sequence[str]) -> Embedded:
        distinct, types = numbered(forms)
        words, endings, shapes = np.array([self._token(form) for form in distinct]).T
        vectors = self._rows(words) + self._shapes[shapes]
        # The table holds each word with its own ending; a rare word has another than its class.
        rare = np.flatnonzero(endings != self._word_endings[words])
        vectors[rare] += self._ending_scale * (
            self._endings[endings[rare]].astype(np.float32)
            - self._endings[self._word_endings[words[rare]]]
        )
        return Embedded(types, words[types], vectors)

    def states(
        self, way: int, text: Embedded, firsts: Ints, lengths: Ints, before: Floats | None = None
    ) -> Floats:
        """Reads runs of tokens, each from its first on. A token outside them gets zeros."""
        (gates,) = self.backend.run(f"{_WAYS[way]}_gates", text.vectors)
        states = np.zeros((len(text.types), self._state_size), np.float32)
        order = np.argsort(-lengths, kind="stable")
        state, graph = (
            states[: len(order)] if before is None else before[order],
            f"{_WAYS[way]}_step",
        )
        lives = len(order) - np.cumsum(np.bincount(lengths))[:-1]  # how many runs take each step
        steps, runs = expand(np.zeros_like(lives), lives)
        places = firsts[order][runs] + way * steps
        types = text.types[places]
        for start, end in pairwise(offsets(lives).tolist()):
            (state,) = self.backend.run(
                graph, gates.take(types[start:end], 0), state[: end - start]
            )
            states[places[start:end]] = state
        return states

    def _by_rows(self, graph: str, *inputs: tuple[Floats, Ints]) -> list[Floats]:
        """Each input is some rows of an array."""
        parts = [
            self.backend.run(
                graph, *(array.take(rows[part], 0, mode="clip") for array, rows in inputs)
            )
            for part in _parts(len(inputs[0][1]))
        ]
        return parts[0] if len(parts) == 1 else list(map(np.concatenate, zip(*parts, strict=True)))

    def sides(self, way: int, states: Floats, rows: Ints) -> Floats:
        return self._by_rows(f"{_WAYS[way]}_side", (states, rows))[0]

    def sweep(self, way: int, text: Embedded, starts: Ints, goals: Ints | None = None) -> Sweep:
        """Over each sentence, from its one mark up to but not including the other, or its goal."""
        firsts, lasts = (starts[:-1], starts[1:] - 1)[::way]
        states = self.states(
            way, text, firsts, way * ((lasts if goals is None else goals) - firsts)
        )
        return Sweep(states, self.sides(way, states, np.arange(len(states))))

    def slots(self, sides: Sequence[Floats], starts: Ints, ends: Ints) -> Slots:
        """In place of the tokens from each start up to its end. The rightward sides are first."""
        if not len(starts):  # as is usual for a proposer, in one sentence
            return self._no_slots
        guesses, facts = self._by_rows("slots", (sides[0], starts - 1), (sides[1], ends))
        emptiness, estimate = facts.T
        # The estimate falls short where one word is nearly certain, mostly a common one.
        common = guesses @ self._common[:COMMON_WORDS].T + self._bias[:COMMON_WORDS]
        normaliser = np.maximum(
            estimate, np.log(np.exp(common.clip(-30, 60, common), common).sum(1))
        )
        return Slots(
            guesses, -normaliser - np.logaddexp(0, emptiness), -np.logaddexp(0, -emptiness)
        )

    def flaws(self, sides: Sequence[Floats]) -> Floats:
        """For each token, the logit of each Flaw. Those of a sentence's marks mean nothing."""
        (left, right), at = sides, np.arange(len(sides[0]))
        return self._by_rows("flaws", (left, at - 1), (right, at + 1), (left, at), (right, at))[0]

    def fit(self, slots: Slots, words: Ints, rows: Ints | None = None) -> Floats:
        """The log-probability of each word in its slot: the one in `rows`, or else the next."""
        rows = np.arange(len(words)) if rows is None else rows
        products = [
            np.vecdot(slots.guesses[rows[part]], self._table[words[part]].astype(np.float32))
            for part in _parts(len(words))
        ]
        return (
            np.concatenate(products) * self._scales[words] + self._bias[words] + slots.offsets[rows]
        )

    def fit_each(self, slots: Slots, words: Ints) -> Floats:
        """The log-probability of every one of a few words in every slot."""
        logits = slots.guesses @ self._rows(words).T
        return logits + self._bias[words] + slots.offsets[:, None]

    def fit_common(self, slots: Slots) -> Floats:
        """The log-probability of each of the commonest words in every slot."""
        logits = slots.guesses @ self._common.T + self._bias[:GUESSED_WORDS]
        return logits + slots.offsets[:, None]

    def fit_all(self, guesses: Floats) -> Floats:
        """The exact log-probability of the whole vocabulary, for each guess."""
        return log_softmax(self.backend.run("logits", guesses)[0])

    def log_probs(self, sentences: Sequence[Sequence[str]], starts: Ints) -> Floats:
        """As a language model's, of lower-case words. `starts` counts the marks."""
        text = self.embed([form for forms in sentences for form in (END, *forms, END)])
        _, at = expand(starts[:-1], starts[1:] - 1)
        states = self.states(RIGHTWARD, text, starts[:-1], np.diff(starts) - 1)[at]
        guesses, targets = self.backend.run("next_word", states)[0], text.words[at + 1]
        parts = [slice(row, row + SOFTMAX_ROWS) for row in range(0, len(at), SOFTMAX_ROWS)]
        return np.concatenate(
            [np.take_along_axis(self.fit_all(guesses[p]), targets[p, None], 1)[:, 0] for p in parts]
        )

    def _read_on(self, forms: Sequence[str], state: State) -> State:
        run = np.array([0]), np.array([len(forms)])
        return [self.states(RIGHTWARD, self.embed(forms), *run, state[0])[-1:].copy()]

    def next_word(self, context: Sequence[str]) -> Floats:
        """Probabilities of the lower-case words."""
        state = self._recent.after((END, *context))
        logits = self.backend.run("logits", *self.backend.run("next_word", *state))[0][0]
        probs = np.exp(logits - logits.max())
        return probs / probs.sum()


def _parts(count: int) -> list[slice]:
    return [slice(first, first + ROWS_AT_ONCE) for first in range(0, max(count, 1), ROWS_AT_ONCE)]
