"""A batch of sentences as the models see it: flat arrays with one row for each token."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from lm_lsp.arrays import Flags, Floats, Ints, expand, largest, numbered, offsets, shifted, totals
from lm_lsp.assist.models import Models
from lm_lsp.lexicon.articles import article_for
from lm_lsp.lexicon.lexicon import Entry
from lm_lsp.lexicon.word_classes import WordClass
from lm_lsp.lm.encoding import RESERVED, UPPER, Flaw
from lm_lsp.lm.interface import LanguageModel
from lm_lsp.lm.lstm import LEFTWARD, RIGHTWARD, Embedded, Slots, Sweep
from lm_lsp.lm.vocabulary import END
from lm_lsp.prose.blocks import Register
from lm_lsp.prose.document import Sentence
from lm_lsp.prose.tokens import PLACEHOLDER, tokenise

CLASS_LOG_FREQUENCY = -6.5  # roughly, of any one class of rare words
UNKNOWN_LOG_FREQUENCY = -4.0  # of all the words that the n-gram lacks
REACH = 5  # tokens on each side of an edit that another model rereads
LEAST_LOG_PROBABILITY = -40
FLAWLESS, USUAL_FLAW, DOUBT_WEIGHT = -9.0, -2.5, 0.8
_OPENERS = frozenset([END, "“", "‘", "(", "[", ":", ".", "?", "!", "—", "…"])
_CLOSERS = frozenset("”’)]")
_STOPS = frozenset(".?!:;…")


class Windows(NamedTuple):
    """Runs of a reading's tokens, joined, each with a span of them replaced."""

    picks: Ints  # each token's place in the reading; a new one's is past its end
    edges: Ints
    firsts: Ints  # where each replacement starts
    lasts: Ints  # and where it ends
    forms: list[str]
    log_frequencies: Floats
    ngram_ids: Ints


class Reading:
    """Each sentence stands between two END marks. Token `i` has the gap `i` before it."""

    def __init__(self, models: Models, sentences: Sequence[Sentence]) -> None:
        self.slack = 0.0  # nats by which proposers lower their bars, to measure their reach
        self.only: Ints | None = None  # a token of each sentence, if no other's slot is wanted
        self.models = models
        self.sentences = sentences
        self.forms: list[str] = []
        self.spans: list[tuple[int, int]] = []
        lengths, finished = [], []
        for sentence in sentences:
            forms, spans = tokenise(sentence.prose)
            self.forms += [END, *forms, END]
            self.spans += [(0, 0), *spans, (len(sentence.prose),) * 2]
            lengths.append(len(forms) + 2)
            last = next((form for form in reversed(forms) if form not in _CLOSERS), " ")
            finished.append(last[-1] in _STOPS)
        self.starts = offsets(lengths)
        self.owner, self.positions = expand(self.starts[:-1], self.starts[1:])
        self.finished = np.array(finished)[self.owner]
        self.register = np.array([sentence.register for sentence in sentences])[self.owner]
        self.to_end = self.starts[self.owner + 1] - 1 - self.positions
        self.inside = (self.to_end > 0) & (self.positions > self.starts[self.owner])

        self._distinct, self._types = numbered(self.forms)
        facts = np.array([models.form_facts(form) for form in self._distinct])[self._types].T
        self.log_frequency = facts[0]
        self.standing, self.row, self.shape, self.ngram_ids, self.classes = facts[1:6].astype(int)
        self.word, self.proper = facts[6:].astype(bool)
        lowered, types = numbered([form.lower() for form in self._distinct])
        self._lowered, self._lower_types = {f: n for n, f in enumerate(lowered)}, types[self._types]
        self.placeholder = self.among({PLACEHOLDER})
        self.opening = shifted(self.among(_OPENERS), 1)  # where a capital may be due to position

    def among(self, forms: Iterable[str]) -> Flags:
        """Which tokens are one of some lower-case forms."""
        if not (present := self._lowered.keys() & forms):
            return np.zeros(len(self.forms), bool)
        flags = np.zeros(len(self._lowered), bool)
        flags[[self._lowered[form] for form in present]] = True
        return flags[self._lower_types]

    def has(self, forms: Iterable[str]) -> bool:
        return not self._lowered.keys().isdisjoint(forms)

    def of_class(self, classes: WordClass) -> Flags:
        return self.classes & int(classes) > 0

    def entry_of(self, form: str) -> Entry:
        return self.models.entry_of(form)

    def prose(self, token: int) -> str:
        return self.sentences[self.owner[token]].prose

    def written(self, token: int) -> str:
        return self.prose(token)[slice(*self.spans[token])]

    def gap(self, token: int) -> str:
        """The text between a token and the one before it."""
        return self.prose(token)[self.spans[token - 1][1] : self.spans[token][0]]

    @cached_property
    def shouting(self) -> Flags:
        """Where whole sentences are in capitals, so that capitals mark no abbreviation."""
        capitals = self.sentence_mean(self.shape == UPPER, self.word)
        return (capitals > 0.7) & (np.diff(self.starts)[self.owner] > 6)

    @cached_property
    def clipped(self) -> Flags:
        """Where small words may be left out on purpose, as in a heading or a comment."""
        fragment = (self.register == Register.FRAGMENT) & ~self.finished
        return fragment | (self.register == Register.TERSE)

    def article_before(self, token: int) -> str | None:
        """Whether "a" or "an" goes before a token, if that is certain."""
        assert self.models.lexicon
        token += self.forms[token] in ("“", "‘")
        return article_for(self.written(token), self.models.lexicon)

    def sentence_mean(self, values: np.ndarray, counted: Flags) -> Floats:
        sums = np.bincount(self.owner, values * counted)
        return (sums / np.maximum(np.bincount(self.owner, counted), 1))[self.owner]

    def windows(
        self, starts: Ints, ends: Ints, replacements: Sequence[Sequence[str]], reach: int
    ) -> Windows:
        """Each reaches so many tokens to either side, or else to its sentence's marks."""
        lefts = np.maximum(starts - reach, self.starts[self.owner[starts]])
        rights = np.minimum(ends + reach, self.starts[self.owner[starts] + 1])
        added = [form for replacement in replacements for form in replacement]
        new = len(self.forms) + offsets([len(replacement) for replacement in replacements])
        _, picks = expand(
            np.column_stack([lefts, new[:-1], ends]).ravel(),
            np.column_stack([starts, new[1:], rights]).ravel(),
        )
        edges = offsets(starts - lefts + np.diff(new) + rights - ends)
        firsts, forms = edges[:-1] + starts - lefts, self.forms + added
        facts = [self.models.form_facts(form) for form in added]
        return Windows(
            picks,
            edges,
            firsts,
            firsts + np.diff(new),
            [forms[pick] for pick in picks.tolist()],
            np.append(self.log_frequency, [fact.log_frequency for fact in facts])[picks],
            np.append(self.ngram_ids, np.array([fact.ngram_id for fact in facts], int))[picks],
        )

    def rescored(
        self, model: LanguageModel, starts: Ints, ends: Ints, replacements: Sequence[Sequence[str]]
    ) -> Floats:
        """How much more probable any model finds the words round each span once it is replaced."""
        lefts = np.maximum(starts - REACH, self.starts[self.owner[starts]] + 1).tolist()
        rights = np.minimum(ends + REACH, self.starts[self.owner[starts] + 1] - 1).tolist()
        windows = [
            (*self.forms[left:start], *middle, *self.forms[end:right])
            for left, start, end, right, new in zip(
                lefts, starts.tolist(), ends.tolist(), rights, replacements, strict=True
            )
            for middle in (self.forms[start:end], new)
        ]
        distinct = {window: n for n, window in enumerate(dict.fromkeys(windows))}
        log_probs = self.models.priced(model, list(distinct)).clip(LEAST_LOG_PROBABILITY)
        sums = np.add.reduceat(log_probs, offsets([len(window) + 1 for window in distinct])[:-1])
        old, new = sums[[distinct[window] for window in windows]].reshape(-1, 2).T
        return new - old

    # ---- The LSTM's view. Without that model, these must not be used. ----

    @cached_property
    def embedded(self) -> Embedded:
        assert self.models.lstm
        return self.models.lstm.embed(self.forms)

    @cached_property
    def sweeps(self) -> dict[int, Sweep]:
        lstm = self.models.lstm
        assert lstm
        ways = RIGHTWARD, LEFTWARD
        return {way: lstm.sweep(way, self.embedded, self.starts, self.only) for way in ways}

    @cached_property
    def flaws(self) -> Floats:
        """For each token, the logit of each Flaw."""
        assert self.models.lstm
        logits = self.models.lstm.flaws([sweep.sides for sweep in self.sweeps.values()])
        return np.where(self.inside[:, None], logits, FLAWLESS)

    def forget_states(self) -> None:
        """They are most of a reading's memory."""
        vars(self).pop("sweeps", None)

    def doubt(self, flaw: Flaw) -> Floats:
        """What a token's likely flaw adds to an edit's gain, when a proposer prunes."""
        return self._doubts[flaw]

    @cached_property
    def _doubts(self) -> Floats:
        return (DOUBT_WEIGHT * (self.flaws.T - USUAL_FLAW)).clip(-4, 3) + self.slack

    def slots(self, starts: Ints, ends: Ints) -> Slots:
        """What belongs in place of the tokens from each start up to its end."""
        assert self.models.lstm
        return self.models.lstm.slots([sweep.sides for sweep in self.sweeps.values()], starts, ends)

    @cached_property
    def at_token(self) -> Slots:
        return self.slots(self.positions, self.positions + 1)

    @cached_property
    def fit(self) -> Floats:
        """The log-probability of each token, given the rest of its sentence."""
        fit = self.fit_words(self.at_token, self.embedded.words, self.log_frequency)
        return np.where(self.inside, fit, 0)

    def fit_words(self, slots: Slots, words: Ints, log_frequencies: Floats) -> Floats:
        """A word that the LSTM knows only by class takes its own share of that class."""
        assert self.models.lstm
        shares = np.minimum(log_frequencies - CLASS_LOG_FREQUENCY, 0) * (words < len(RESERVED))
        return self.models.lstm.fit(slots, words) + shares

    def fit_forms(self, slots: Slots, forms: Sequence[str]) -> Floats:
        assert self.models.lstm
        if not forms:
            return np.zeros(0)
        words = np.array([self.models.lstm.encoder.word(form) for form in forms], np.int64)
        return self.fit_words(
            slots, words, np.array([self.entry_of(f).log_frequency for f in forms])
        )

    def expected(self, token: int, count: int, common: bool = False) -> list[tuple[str, float]]:
        """The likeliest words in a token's place, with their probabilities."""
        lstm = self.models.lstm
        assert lstm
        slot = self.at_token[np.array([token])]
        (log_probs,) = lstm.fit_common(slot) if common else lstm.fit_all(slot.guesses)
        found = ((lstm.encoder.words[n], log_probs[n]) for n in largest(log_probs, count + 20))
        usable = [(w, float(np.exp(p))) for w, p in found if self.entry_of(w).row >= 0]
        return usable[:count]

    # ---- The n-gram's view. ----

    @cached_property
    def ngram_scores(self) -> tuple[Floats, Ints]:
        return self._score_ngrams(self.ngram_ids, self.starts[:-1], self.log_frequency)

    def _score_ngrams(self, ids: Ints, starts: Ints, frequencies: Floats) -> tuple[Floats, Ints]:
        assert self.models.ngram
        log_probs, orders = self.models.ngram.score(ids, starts)
        unknown = ids == self.models.ngram.vocabulary.unknown
        return log_probs + unknown * (frequencies - UNKNOWN_LOG_FREQUENCY), orders * ~unknown

    def ngram_change(
        self, starts: Ints, ends: Ints, replacements: Sequence[Sequence[str]]
    ) -> tuple[Floats, Floats]:
        """The n-gram's opinion of some spans, before and after each is replaced.

        Both are rows of: the log-probability of all that the change touches, and the order of the
        n-gram that ends at the span's first token, at the token after it, and at the next.
        """
        assert self.models.ngram
        new = self.windows(starts, ends, replacements, self.models.ngram.order - 1)
        changed = self._score_ngrams(new.ngram_ids, new.edges[:-1], new.log_frequencies)
        return (
            _summary(*self.ngram_scores, starts, ends, ends + new.edges[1:] - new.lasts),
            _summary(*changed, new.firsts, new.lasts, new.edges[1:]),
        )


def _summary(log_probs: Floats, orders: Ints, starts: Ints, ends: Ints, limits: Ints) -> Floats:
    probes = (starts, ends, np.minimum(ends + 1, limits - 1))
    return np.column_stack([totals(log_probs, starts, limits), *(orders[at] for at in probes)])
