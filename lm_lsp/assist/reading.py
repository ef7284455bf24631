"""A batch of sentences as the models see it: flat arrays with one row for each token."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from lm_lsp.arrays import Flags, Floats, Ints, expand, largest, offsets
from lm_lsp.assist.models import Models
from lm_lsp.lexicon.articles import article_for
from lm_lsp.lexicon.lexicon import Entry
from lm_lsp.lm.encoding import RESERVED, shape
from lm_lsp.lm.interface import LanguageModel
from lm_lsp.lm.lstm import Slots
from lm_lsp.lm.vocabulary import END
from lm_lsp.prose.blocks import Register
from lm_lsp.prose.document import Sentence
from lm_lsp.prose.tokens import PLACEHOLDER, is_word, tokenise

LOWER, UPPER, TITLE, MIXED, CASELESS = range(5)  # as `shape` gives them
CLASS_LOG_FREQUENCY = -6.5  # roughly, of any one class of rare words
UNKNOWN_LOG_FREQUENCY = -4.0  # of all the words that the n-gram lacks
REACH = 5  # tokens on each side of an edit that another model rereads
LEAST_LOG_PROBABILITY = -40
_OPENERS = frozenset([END, "“", "‘", "(", "[", ":", ".", "?", "!", "—", "…"])
_CLOSERS = frozenset("”’)]")
_STOPS = frozenset(".?!:;…")
_NOT_A_WORD = Entry(0, -3.2)


class Reading:
    """Each sentence stands between two END marks. Token `i` has the gap `i` before it."""

    def __init__(self, models: Models, sentences: Sequence[Sentence]) -> None:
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

        index: dict[str, int] = {}
        self._types = np.array([index.setdefault(form, len(index)) for form in self.forms])
        self._distinct = list(index)
        entries = [self.entry_of(form) for form in index]
        self.standing, self.row = self._spread([(e.standing, e.row) for e in entries]).T
        self.log_frequency = self._spread([entry.log_frequency for entry in entries])
        self.shape = self._spread([shape(form) if is_word(form) else CASELESS for form in index])
        self.word: Flags = self._spread([is_word(form) for form in index])
        # Words whose usual form has a capital.
        self.proper: Flags = self._spread([not (e.casings or ("a",))[0].islower() for e in entries])
        self.placeholder = self.among({PLACEHOLDER})
        self.opening = np.roll(self.among(_OPENERS), 1)  # where a capital may be due to position

    def _spread(self, by_form: Sequence[object]) -> np.ndarray:
        return np.array(by_form)[self._types]

    def among(self, forms: frozenset[str] | set[str]) -> Flags:
        """Which tokens are one of some lower-case forms."""
        return self._spread([form.lower() in forms for form in self._distinct])

    def entry_of(self, form: str) -> Entry:
        lexicon = self.models.lexicon
        return lexicon.entry(form.lower()) if lexicon and is_word(form) else _NOT_A_WORD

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
        totals = np.bincount(self.owner, values * counted)
        return (totals / np.maximum(np.bincount(self.owner, counted), 1))[self.owner]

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
        totals = np.add.reduceat(log_probs, offsets([len(window) + 1 for window in distinct])[:-1])
        old, new = totals[[distinct[window] for window in windows]].reshape(-1, 2).T
        return new - old

    # ---- The LSTM's view. Without that model, these must not be used. ----

    @cached_property
    def _sides(self) -> tuple[Ints, Floats, Floats]:
        assert self.models.lstm
        words, vectors = self.models.lstm.embed(self._distinct)
        return words[self._types], *self.models.lstm.sides(vectors[self._types], self.starts)

    def slots(self, starts: Ints, ends: Ints) -> Slots:
        """What belongs in place of the tokens from each start up to its end."""
        assert self.models.lstm
        _, left, right = self._sides
        return self.models.lstm.slots(left[starts - 1], right.take(ends, 0, mode="clip"))

    @cached_property
    def at_token(self) -> Slots:
        return self.slots(self.positions, self.positions + 1)

    @cached_property
    def fit(self) -> Floats:
        """The log-probability of each token, given the rest of its sentence."""
        fit = self.fit_words(self.at_token, self._sides[0], self.log_frequency)
        return np.where(self.inside, fit, 0)

    def fit_words(self, slots: Slots, words: Ints, log_frequencies: Floats) -> Floats:
        """A word that the LSTM knows only by class takes its own share of that class."""
        assert self.models.lstm
        shares = np.minimum(log_frequencies - CLASS_LOG_FREQUENCY, 0) * (words < len(RESERVED))
        return self.models.lstm.fit(slots, words) + shares

    def fit_forms(self, slots: Slots, forms: Sequence[str]) -> Floats:
        assert self.models.lstm
        words = np.array([self.models.lstm.encoder.word(form) for form in forms], np.int64)
        return self.fit_words(
            slots, words, np.array([self.entry_of(f).log_frequency for f in forms])
        )

    def expected(self, token: int, count: int) -> list[tuple[str, float]]:
        """The likeliest words in a token's place, with their probabilities."""
        lstm = self.models.lstm
        assert lstm
        log_probs = lstm.fit_all(self.at_token.guesses[token : token + 1])[0]
        found = ((lstm.encoder.words[n], log_probs[n]) for n in largest(log_probs, count + 20))
        usable = [(w, float(np.exp(p))) for w, p in found if self.entry_of(w).row >= 0]
        return usable[:count]

    # ---- The n-gram's view. ----

    @cached_property
    def ngram_ids(self) -> Ints:
        return self._spread([self.models.ngram_id(form) for form in self._distinct])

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
        reach = self.models.ngram.order - 1
        lefts = np.maximum(starts - reach, self.starts[self.owner[starts]])
        rights = np.minimum(ends + reach, self.starts[self.owner[starts] + 1])
        forms = [form for replacement in replacements for form in replacement]
        new = len(self.forms) + offsets([len(replacement) for replacement in replacements])
        ids = np.append(self.ngram_ids, np.array([self.models.ngram_id(f) for f in forms], int))
        frequencies = np.append(self.log_frequency, [self.entry_of(f).log_frequency for f in forms])
        _, picks = expand(
            np.column_stack([lefts, new[:-1], ends]).ravel(),
            np.column_stack([starts, new[1:], rights]).ravel(),
        )
        edges = offsets(starts - lefts + np.diff(new) + rights - ends)
        changed = self._score_ngrams(ids[picks], edges[:-1], frequencies[picks])
        firsts = edges[:-1] + starts - lefts
        return (
            _summary(*self.ngram_scores, starts, ends, rights),
            _summary(*changed, firsts, firsts + np.diff(new), edges[1:]),
        )


def _summary(log_probs: Floats, orders: Ints, starts: Ints, ends: Ints, limits: Ints) -> Floats:
    totals = np.concatenate([[0], np.cumsum(log_probs, dtype=np.float64)])
    probes = (starts, ends, np.minimum(ends + 1, limits - 1))
    return np.column_stack([totals[limits] - totals[starts], *(orders[at] for at in probes)])
