"""Adapts a next-word distribution to the document being written.

The constants were fitted for likelihood on text held back from the corpus.
"""

import math

import numpy as np

from lm_lsp.arrays import Floats, Ints

REACH, FAINTEST = 45.0, 0.05  # a word twice as many tokens away counts about half as much
BOOST, BOOST_PRIOR = 0.19, 0.0025
NEW_WORDS = 0.5  # of the unknown word's probability, for the document's own terms
# The log odds of each order's share: a constant, a weight for the log of how often its context
# was seen (for unigrams, the document's length), and one for how rare the last word is.
_SHARES = ((-6.0, 0.56, 0.0), (-5.4, 0.64, 0.345), (-1.9, 0.05, -0.06))
LARGEST_SHARE, RAREST = 0.6, 13.0


def adapt(probs: Floats, unigram: Floats, unknown: int, text: Ints, cursor: int) -> Floats:
    """Mix in the unigrams to trigrams of `text`, in which the next word would be at `cursor`.

    Ids past the end of `probs` are the document's own words; the result covers them too.
    """
    size, last = len(probs), text[cursor - 1]
    nearness = np.abs(np.arange(-cursor, len(text) - cursor, dtype=np.float32))
    nearness = REACH / (nearness + REACH) + FAINTEST
    mixed = np.zeros(max(size, text.max() + 1), np.float32)
    np.add.at(mixed, text, nearness)
    used = np.flatnonzero(mixed > 0)
    counts, known, total = mixed[used], used.searchsorted(size), float(nearness.sum())
    mixed[:size] = probs

    # A word used more often than chance is likelier wherever the models allow it at all.
    expected = total * unigram[used[:known]] + BOOST_PRIOR
    mixed[used[:known]] *= (1 + counts[:known] / expected) ** BOOST
    if own := counts[known:].sum():
        shared = NEW_WORDS * own / (own + 1) * mixed[unknown]
        mixed[size:] *= shared / own
        mixed[unknown] -= shared
    scale = 1 / float(mixed.sum())

    follows = np.flatnonzero(text[:-1] == last) + 1
    follows = follows[follows != cursor]
    both = follows[text[follows - 2] == text[cursor - 2]]
    rarity = min(-math.log(unigram[last] + 1e-12), RAREST) if last < size else RAREST
    orders = (used, counts), (text[follows], nearness[follows]), (text[both], nearness[both])
    for (words, weights), (base, by_evidence, by_rarity) in zip(orders, _SHARES, strict=True):
        if evidence := float(weights.sum()):
            odds = math.exp(base + by_rarity * rarity) * evidence**by_evidence
            share = min(odds / (1 + odds), LARGEST_SHARE)
            scale *= 1 - share
            np.add.at(mixed, words, weights * np.float32(share / evidence / scale))
    mixed *= scale
    return mixed
