"""Adapts a next-word distribution to the document being written."""

from dataclasses import dataclass

import numpy as np

from lm_lsp.arrays import Floats, Ints


@dataclass(frozen=True)
class CacheWeights:
    """Fitted for likelihood on text held back from the corpus."""

    reach: float = 45.0  # tokens; a word twice as far away counts about half as much
    faintest: float = 0.05
    boost: float = 0.19
    boost_prior: float = 0.0025
    new_words: float = 0.5  # of the unknown word's probability, for the document's own terms
    unigram: float = 0.04
    bigram: float = 0.1
    trigram: float = 0.125
    evidence: float = 0.5  # the weight of matches at which an order gets half of its share


def adapt(
    probs: Floats,
    unigram: Floats,
    unknown: int,
    text: Ints,
    cursor: int,
    weights: CacheWeights = CacheWeights(),
) -> Floats:
    """Mix in the unigrams to trigrams of `text`, in which the next word would be at `cursor`.

    Ids past the end of `probs` are the document's own words; the result covers them too.
    """
    size = len(probs)
    nearness = np.abs(np.arange(-cursor, len(text) - cursor, dtype=np.float32))
    nearness = weights.reach / (nearness + weights.reach) + weights.faintest
    counts = np.bincount(text, nearness, size)
    total = float(nearness.sum())
    mixed = np.zeros(len(counts), np.float32)
    mixed[:size] = probs

    # A word used more often than chance is likelier wherever the models allow it at all.
    used = np.flatnonzero(counts[:size] > 0)
    expected = total * unigram[used] + weights.boost_prior
    mixed[used] *= (1 + counts[used] / expected) ** weights.boost
    if own := counts[size:].sum():
        shared = weights.new_words * own / (own + 1) * mixed[unknown]
        mixed[size:] = counts[size:] * (shared / own)
        mixed[unknown] -= shared
    scale = 1 / float(mixed.sum())

    follows = np.flatnonzero(text[:-1] == text[cursor - 1]) + 1
    follows = follows[follows != cursor]
    follows_both = follows[text[follows - 2] == text[cursor - 2]]
    seen = np.arange(len(text))
    for places, weight in (
        (seen, weights.unigram),
        (follows, weights.bigram),
        (follows_both, weights.trigram),
    ):
        if evidence := float(nearness[places].sum()):
            share = weight * evidence / (evidence + weights.evidence)
            scale *= 1 - share
            np.add.at(mixed, text[places], nearness[places] * np.float32(share / evidence / scale))
    mixed *= scale
    return mixed
