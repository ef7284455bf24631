"""Estimates an interpolated, modified Kneser-Ney model, pruned to a number of n-grams."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lm_lsp.arrays import Flags, Floats, Ints, offsets
from lm_lsp.lm.ngram import Level, NgramModel
from lm_lsp.lm.vocabulary import Vocabulary

FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)  # for text too small to estimate them from


@dataclass
class Counts:
    """The distinct n-grams of one order. `contexts` and `suffixes` index the order below."""

    contexts: Ints
    words: Ints
    suffixes: Ints
    seen: Ints
    kept: Flags


def estimate(ids: Ints, vocabulary: Vocabulary, order: int, limit: int | None = None) -> NgramModel:
    """`ids` is sentences, each followed by the end mark."""
    tables = _count(np.concatenate([[vocabulary.end], ids], dtype=np.int32), vocabulary, order)
    adjusted = _adjust(tables)
    discounts = [_discounts(counts) for counts in adjusted]
    probs, backoffs = _interpolate(tables, adjusted, discounts)
    if limit is not None and sum(len(table.seen) for table in tables[1:]) > limit:
        _prune(tables, probs, limit)
        probs, backoffs = _interpolate(tables, _adjust(tables), discounts)
    levels = [
        _level(table, above, prob, backoff, len(vocabulary))
        for table, above, prob, backoff in zip(
            tables, [*tables[1:], None], probs, [*backoffs[1:], None], strict=True
        )
    ]
    return NgramModel(vocabulary, levels)


def _count(ids: Ints, vocabulary: Vocabulary, order: int) -> list[Counts]:
    size = len(vocabulary)
    root = np.zeros(size, np.int32)
    seen = np.bincount(ids[1:], minlength=size)
    tables = [Counts(root, np.arange(size), root, seen, np.ones(size, bool))]
    nodes = ids  # the n-gram that ends at each position, or -1
    for n in range(2, order + 1):
        continued = nodes[:-1] >= 0
        if n > 2:
            continued &= ids[:-1] != vocabulary.end
        keys = nodes[:-1][continued].astype(np.int64) * size + ids[1:][continued]
        keys, inverse, seen = np.unique(keys, return_inverse=True, return_counts=True)
        suffixes = np.empty(len(keys), np.int32)
        suffixes[inverse] = nodes[1:][continued]
        contexts, words = (part.astype(np.int32) for part in np.divmod(keys, size))
        tables.append(Counts(contexts, words, suffixes, seen, np.ones(len(keys), bool)))
        nodes = np.full(len(ids), -1, np.int32)
        nodes[1:][continued] = inverse
    return tables


def _adjust(tables: list[Counts]) -> list[Ints]:
    """Below the top order, an n-gram counts the distinct words that precede it.

    A pruned n-gram hands its whole count down (Siivola's revised Kneser pruning): otherwise
    the lower order would stand in for it with a distribution made for unseen contexts.
    """
    adjusted = [tables[-1].seen]
    for above, table in pairwise(reversed(tables)):
        handed = np.where(above.kept, 1, adjusted[0])
        counts = np.bincount(above.suffixes, handed, len(table.seen)).astype(np.int64)
        adjusted.insert(0, np.where(counts > 0, counts, table.seen))  # 0: starts a sentence
    return adjusted


def _discounts(counts: Ints) -> Floats:
    """Chen and Goodman's discounts for the counts 0, 1, 2, and 3 or more."""
    n = np.bincount(np.minimum(counts, 5), minlength=6)
    if n[1:4].all():
        y = n[1] / (n[1] + 2 * n[2])
        discounts = np.array([0, *(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))])
        if (discounts[1:] > 0).all():
            return discounts
    return np.array(FALLBACK_DISCOUNTS)


def _interpolate(
    tables: list[Counts], adjusted: list[Ints], discounts: list[Floats]
) -> tuple[list[Floats], list[Floats]]:
    """Each order's probabilities, and the weights that its contexts leave to the order below."""
    probs: list[Floats] = []
    backoffs: list[Floats] = []
    lower: Floats = np.array([1 / len(tables[0].words)])
    for table, counts, discount in zip(tables, adjusted, discounts, strict=True):
        own = (counts - discount[np.minimum(counts, 3)]) * table.kept
        totals = np.maximum(np.bincount(table.contexts, counts, len(lower)), 1)
        backoff = 1 - np.bincount(table.contexts, own, len(lower)) / totals
        lower = own / totals[table.contexts] + backoff[table.contexts] * lower[table.suffixes]
        probs.append(lower)
        backoffs.append(backoff)
    return probs, backoffs


def _prune(tables: list[Counts], probs: list[Floats], limit: int) -> None:
    """Keep the n-grams that save the most entropy, with their contexts and suffixes."""
    gains = [
        # An n-gram seen once mostly predicts itself, so one sighting is nearly discounted.
        (table.seen - 0.85) * np.abs(np.log(prob / lower[table.suffixes]))
        for table, (lower, prob) in zip(tables[1:], pairwise(probs), strict=True)
    ]
    for n in range(len(gains) - 1, 0, -1):
        np.maximum.at(gains[n - 1], tables[n + 1].contexts, gains[n])
        np.maximum.at(gains[n - 1], tables[n + 1].suffixes, gains[n])
    floor = np.partition(np.concatenate(gains), -limit - 1)[-limit - 1]
    for table, gain in zip(tables[1:], gains, strict=True):
        table.kept = gain > floor


def _level(
    table: Counts, above: Counts | None, probs: Floats, backoffs: Floats | None, words: int
) -> Level:
    log_probs = np.log(probs[table.kept])
    log_backoffs = np.zeros(0)
    children: Ints = np.zeros(0, np.int64)
    if above is not None and backoffs is not None:
        log_backoffs = np.log(backoffs[table.kept])
        sizes = np.bincount(above.contexts[above.kept], minlength=len(table.kept))
        children = offsets(sizes[table.kept])
    # Steps are finest near probability 1, where an error would move the most mass.
    deepest = -min(log_probs.min(initial=-1), log_backoffs.min(initial=-1))
    code = np.uint8 if len(log_probs) > words else np.uint16
    steps = np.iinfo(code).max

    def encode(values: Floats) -> Ints:
        return np.rint((np.maximum(-values, 0) / deepest) ** (2 / 3) * steps).astype(code)

    return Level(
        table.words[table.kept].astype(np.min_scalar_type(words - 1)),
        encode(log_probs),
        encode(log_backoffs),
        children.astype(np.uint32),
        (-deepest * np.linspace(0, 1, steps + 1) ** 1.5).astype(np.float32),
    )
