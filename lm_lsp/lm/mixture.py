"""The LSTM and the n-gram as one model of cased words."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from lm_lsp.arrays import Floats, Ints, expand
from lm_lsp.lm.encoding import RESERVED
from lm_lsp.lm.interface import readable
from lm_lsp.lm.lstm import Lstm
from lm_lsp.lm.ngram import NgramModel
from lm_lsp.lm.vocabulary import END, Vocabulary

LSTM_WEIGHT = 0.73


class Mixture:
    """The LSTM predicts a lower-case word or a class of rare ones; the n-gram divides that
    probability among the cased forms, and is then mixed in itself."""

    def __init__(self, ngram: NgramModel, lstm: Lstm, lstm_weight: float = LSTM_WEIGHT) -> None:
        self.ngram, self.lstm, self.lstm_weight = ngram, lstm, lstm_weight
        self.vocabulary, self.unigram = ngram.vocabulary, ngram.unigram
        self.facts: dict[str, Any] = {"remembers": True}

    def knows(self, form: str) -> bool:
        return form in self.vocabulary.index

    @cached_property
    def _groups(self) -> Ints:
        """The LSTM's word for each form."""
        return np.fromiter(map(self.lstm.encoder.word, self.vocabulary.words), np.int64)

    def next_word(self, context: Sequence[str]) -> Floats:
        cased, lower = (
            self.ngram.next_word(readable(self.ngram, [context])[-1]),
            self.lstm.next_word(context),
        )
        totals = np.bincount(self._groups, cased, len(lower)).astype(np.float32)
        # What the LSTM gives to words that have no cased form goes to the unknown word.
        absent = totals == 0
        factors = self.lstm_weight * lower / (totals + absent) + (1 - self.lstm_weight)
        cased *= factors[self._groups]
        cased[self.vocabulary.unknown] += self.lstm_weight * (lower @ absent)
        return cased

    def log_probs(self, sentences: Sequence[Sequence[str]]) -> Floats:
        ids, starts = self.vocabulary.marked(sentences)
        _, at = expand(starts[:-1] + 1, starts[1:])
        cased = self.ngram.score(ids, starts[:-1])[0][at]
        lower = self.lstm.log_probs(sentences, starts)
        shares = self._log_shares(ids, starts, at, cased)
        weights = np.log([self.lstm_weight, 1 - self.lstm_weight])
        return np.logaddexp(lower + shares + weights[0], cased + weights[1])

    def _log_shares(self, ids: Ints, starts: Ints, at: Ints, cased: Floats) -> Floats:
        """Each form's share of its group. A class is too large to score in context, so there
        the share goes by frequency alone."""
        groups, unigram = self._groups[ids[at]], self.ngram.unigram
        shares = np.log(unigram[ids[at]] / np.bincount(self._groups, unigram)[groups])
        shares[ids[at] == self.vocabulary.unknown] = 0
        words = np.flatnonzero(groups >= len(RESERVED))
        order = np.argsort(self._groups, kind="stable")
        edges = np.searchsorted(self._groups[order], [groups[words], groups[words] + 1])
        owners, members = expand(*edges)
        ends = at[words][owners]
        openings = starts[np.searchsorted(starts, ends, "right") - 1]
        log_probs = self.ngram.score_after(ids, openings, ends, order[members])
        shares[words] = cased[words] - np.log(np.bincount(owners, np.exp(log_probs), len(words)))
        return shares


class LstmAlone:
    """The LSTM as a language model of lower-case words."""

    def __init__(self, lstm: Lstm) -> None:
        self.lstm = lstm
        self.facts: dict[str, Any] = {"remembers": True}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary.of(self.lstm.encoder.words[len(RESERVED) :])

    @cached_property
    def _order(self) -> Ints:
        return self.vocabulary.ids([END, *self.lstm.encoder.words[1:]])

    @cached_property
    def unigram(self) -> Floats:
        return np.bincount(self._order, self.lstm.unigram).astype(np.float32)

    def knows(self, form: str) -> bool:
        return form.lower() in self.vocabulary.index

    def next_word(self, context: Sequence[str]) -> Floats:
        return np.bincount(self._order, self.lstm.next_word(context)).astype(np.float32)

    def log_probs(self, sentences: Sequence[Sequence[str]]) -> Floats:
        return self.lstm.log_probs(sentences, self.vocabulary.marked(sentences)[1])
