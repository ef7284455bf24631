"""Plants errors in token ids, fast enough to give the reader new ones in every batch."""

from collections.abc import Sequence
from enum import IntEnum

import numpy as np

from lm_lsp.arrays import Floats, Ints, expand, offsets
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import Lexicon
from lm_lsp.lexicon.small_words import ARTICLES, SMALL_WORDS
from lm_lsp.lm.encoding import ENDINGS, LOWER, TITLE, UPPER, Encoder, Flaw, ending, word_class

NO_FLAW = -1
# Each chance is for a token that allows the error, in a text of ordinary carelessness.
_CONFUSED = {
    Kind.NOUN_NUMBER: 0.05,
    Kind.AGREEMENT: 0.08,
    Kind.VERB_FORM: 0.05,
    Kind.TENSE: 0.005,
    Kind.DERIVED: 0.015,
    Kind.APOSTROPHE: 0.03,
    Kind.HOMOPHONE: 0.015,
    Kind.SLIP: 0.008,
    Kind.PREPOSITION: 0.04,
    Kind.SMALL_WORD: 0.015,
    Kind.ARTICLE: 0.015,
    Kind.SYNONYM: 0.008,
}
_DROPPED = {**dict.fromkeys(SMALL_WORDS, 0.015), **dict.fromkeys(ARTICLES, 0.06)}
_DROPPED |= {",": 0.1, "-": 0.15}
_ADDED = {**dict.fromkeys(SMALL_WORDS, 4e-5), "the": 0.004, "a": 0.0012, ",": 0.004}
_ADDED |= dict.fromkeys(("to", "of", "in", "is", "are", "be", "it", "that", "more", "for"), 3e-4)
MISSPELLED, LOWERED, CAPITALISED, SWAPPED = 0.015, 0.04, 0.004, 0.002
# A sampled softmax seldom sets these side by side, though the checker must tell them apart.
_TWINS = (
    *(Kind.NOUN_NUMBER, Kind.AGREEMENT, Kind.VERB_FORM, Kind.TENSE),
    *(Kind.DERIVED, Kind.APOSTROPHE, Kind.HOMOPHONE),
)


class Column(IntEnum):
    WORD = 0  # the first three are the token as it is read
    ENDING = 1
    SHAPE = 2
    MEANT = 3
    TWIN = 4  # of the meant word; itself if it has none
    FLAW = 5


class Noise:
    def __init__(self, encoder: Encoder, lexicon: Lexicon) -> None:
        words = encoder.words
        self._endings = np.array([ending(word) for word in words])
        self._classes = np.array([encoder.index[word_class(word)] for word in words])
        self._long = np.array([word.isalpha() and len(word) > 3 for word in words])
        self._letters = np.array([word[0].isalpha() for word in words])
        self._dropped = np.array([_DROPPED.get(word, 0) for word in words])
        self._added = np.cumsum([_ADDED.get(word, 0) for word in words])

        written, meant, kinds, weights = _confusions(words, lexicon)
        _, group = np.unique(meant * len(Kind) + kinds, return_inverse=True)
        rates = np.array([_CONFUSED.get(kind, 0) for kind in Kind])[kinds]
        chances = rates * weights / np.bincount(group, weights)[group]
        self._written, self._reached = written, np.cumsum(chances)
        self._confused = np.bincount(meant, chances, len(words))
        self._bases = np.cumsum(self._confused) - self._confused

        pairs = np.column_stack([written, meant])[np.isin(kinds, _TWINS)]
        pairs = np.unique(np.concatenate([pairs, pairs[:, ::-1]]), axis=0)
        self.twin_counts = np.bincount(pairs[:, 0], minlength=len(words))
        self._twins, self._twin_starts = np.append(pairs[:, 1], 0), offsets(self.twin_counts)

    def plant(
        self, tokens: Ints, carelessness: Floats, random: np.random.Generator
    ) -> tuple[Ints, Ints]:
        """The rows of Columns, and the clean token that each comes from or stands before."""
        meant, count = tokens[:, 0], len(tokens)
        nth = (random.random(count) * self.twin_counts[meant]).astype(int)
        twins = np.where(
            self.twin_counts[meant], self._twins[self._twin_starts[meant] + nth], meant
        )
        rows = np.column_stack([tokens, meant, twins, np.full(count, NO_FLAW)]).astype(np.int32)
        words, endings, shapes, _, _, flaws = rows.T

        def draws() -> Floats:
            """An error befalls a token whose draw is below that error's chance."""
            fair = random.random(count) / np.maximum(carelessness, 1e-12)
            return np.where((flaws == NO_FLAW) & (meant > 0) & (carelessness > 0), fair, np.inf)

        at = np.flatnonzero((drawn := draws()) < self._confused[meant])
        pairs = self._reached.searchsorted(self._bases[meant[at]] + drawn[at], "right")
        words[at], flaws[at] = self._written.take(pairs, mode="clip"), Flaw.WORD
        endings[at] = self._endings[words[at]]

        at = np.flatnonzero(draws() < MISSPELLED * self._long[meant])
        words[at] = np.where(shapes[at] == LOWER, self._classes[meant[at]], words[at])
        endings[at[::3]] = random.integers(ENDINGS, size=len(at[::3]))

        recased = np.select(
            [shapes == LOWER, np.isin(shapes, (TITLE, UPPER))], [CAPITALISED, LOWERED]
        )
        at = np.flatnonzero(draws() < recased * self._letters[words])
        shapes[at], flaws[at] = np.where(shapes[at] == LOWER, TITLE, LOWER), Flaw.CASE

        plain = self._letters[meant] & (shapes == LOWER) & (flaws == NO_FLAW)
        at = np.flatnonzero(draws() < SWAPPED * (plain & np.roll(plain, -1)))
        flaws[at] = flaws[at + 1] = Flaw.ORDER
        rows[at], rows[at + 1] = rows[at + 1], rows[at]

        followed = np.roll((flaws == NO_FLAW) & (meant > 0), -1) & np.roll(meant > 0, 1)
        dropped = draws() < self._dropped[meant] * followed
        flaws[np.flatnonzero(dropped) + 1] = Flaw.GAP

        drawn = draws()
        added = (drawn < self._added[-1]) & (shapes == LOWER) & ~dropped
        sources = np.repeat(np.arange(count), 1 + added - dropped)
        rows = rows[sources]
        at, extra = (
            sources.searchsorted(np.flatnonzero(added)),
            self._added.searchsorted(drawn[added], "right"),
        )
        rows[at, Column.WORD], rows[at, Column.ENDING] = extra, self._endings[extra]
        rows[at, Column.FLAW] = Flaw.EXTRA
        return rows, sources


def _confusions(words: Sequence[str], lexicon: Lexicon) -> tuple[Ints, Ints, Ints, Floats]:
    """Written words, meant words, kinds and weights, in the order of the meant words."""
    index = {word: number for number, word in enumerate(words)}
    ids = np.array([index.get(word, -1) for word in lexicon.words])
    table = lexicon.confusions
    rows, pairs = expand(table.starts[:-1], table.starts[1:])
    written, meant = ids[rows], ids[table.rows[pairs]]
    kept = np.flatnonzero((written >= 0) & (meant >= 0))
    kept = kept[np.argsort(meant[kept], kind="stable")]
    familiarity = np.exp(0.5 * lexicon.log_frequencies[rows[kept]].astype(float))
    return written[kept], meant[kept], table.kinds[pairs[kept]].astype(int), familiarity
