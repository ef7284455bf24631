"""The ways to turn counts into probabilities. Each result is in back-off form."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from lm_lsp.arrays import Floats, Ints
from lm_lsp.training.ngram.counting import Counts

FALLBACK_DISCOUNTS = (0.0, 0.5, 1.0, 1.5)  # for text too small to estimate them from
KATZ_RELIABLE = 5  # larger counts are not discounted
STUPID_BACKOFF = 0.4
# For each order: the probabilities, and the weights that its contexts leave to the order below.
Estimates = Iterator[tuple[Floats, Floats]]


@dataclass(frozen=True)
class Parameters:
    end: int  # the sentence mark
    alpha: float = 1.0
    lambdas: tuple[float, ...] = ()


def _sums(table: Counts, values: np.ndarray, contexts: int) -> Floats:
    """By context. They are sorted, so this needs no table of random places."""
    sums = np.zeros(contexts)
    if len(values):
        starts = np.flatnonzero(np.diff(table.contexts, prepend=np.int32(-1)) != 0)
        sums[table.contexts[starts]] = np.add.reduceat(values, starts, dtype=np.float64)
    return sums


def _shares(table: Counts, weights: Floats, totals: Floats) -> Floats:
    """`weights` is used up."""
    weights /= totals.astype(np.float32)[table.contexts]
    if table.kept is not None:
        weights *= table.kept
    return weights


def _interpolate(tables: list[Counts], own_share: Callable[[int, int], Floats]) -> Estimates:
    """Whatever an order does not give to its own n-grams, it spreads as the order below does."""
    lower: Floats = np.array([1 / len(tables[0].words)], np.float32)
    for n, table in enumerate(tables):
        probs = own_share(n, len(lower))
        left = 1 - _sums(table, probs, len(lower))
        backoffs = np.where(left > 1e-6, left, 0).astype(np.float32)
        spread = lower[table.suffixes]
        spread *= backoffs[table.contexts]
        probs += spread
        yield (lower := probs), backoffs


def _relative(table: Counts, contexts: int, added: float = 0) -> Floats:
    totals = _sums(table, table.seen, contexts) + added
    return _shares(table, table.seen.astype(np.float32), totals)


def mle(tables: list[Counts], parameters: Parameters) -> Estimates:
    """A context that was never seen falls back to a shorter one; an unseen word there gets 0."""
    return _interpolate(tables, lambda n, contexts: _relative(tables[n], contexts))


def additive(tables: list[Counts], parameters: Parameters) -> Estimates:
    """The lower orders stay uniform, but where the start of a sentence cuts the context short."""
    opening = [np.zeros(len(tables[0].words), bool)]
    for n, table in enumerate(tables[1:]):
        opening.append(opening[-1][table.contexts] if n else table.contexts == parameters.end)

    def own_share(n: int, contexts: int) -> Floats:
        shares = _relative(tables[n], contexts, parameters.alpha * len(tables[0].words))
        return shares if n == len(tables) - 1 else shares * opening[n]

    return _interpolate(tables, own_share)


def interpolated(tables: list[Counts], parameters: Parameters) -> Estimates:
    weights = np.array(parameters.lambdas, np.float32)
    return _interpolate(tables, lambda n, contexts: weights[n] * _relative(tables[n], contexts))


def kneser_ney(tables: list[Counts], parameters: Parameters) -> Estimates:
    pruned = any(table.kept is not None for table in tables)
    adjusted = _continuation_counts(tables, pruned)
    discounts = [
        _discounts(c) for c in (_continuation_counts(tables, False) if pruned else adjusted)
    ]

    def own_share(n: int, contexts: int) -> Floats:
        weights = -discounts[n].take(adjusted[n], mode="clip")
        weights += adjusted[n]
        return _shares(tables[n], weights, _sums(tables[n], adjusted[n], contexts))

    return _interpolate(tables, own_share)


def _continuation_counts(tables: list[Counts], pruned: bool) -> list[Ints]:
    """Below the top order, an n-gram counts the distinct words that precede it.

    A pruned n-gram hands its whole count down (Siivola's revised Kneser pruning): otherwise
    the lower order would stand in for it with a distribution made for unseen contexts.
    """
    adjusted = [tables[-1].seen]
    for above, table in pairwise(reversed(tables)):
        counts = np.zeros(len(table.seen), np.int32)
        handed = (
            np.where(above.kept, 1, adjusted[0])
            if pruned and above.kept is not None
            else np.int32(1)
        )
        np.add.at(counts, above.suffixes, handed)
        adjusted.insert(0, np.where(counts > 0, counts, table.seen))  # 0: starts a sentence
    return adjusted


def _discounts(counts: Ints) -> Floats:
    """Chen and Goodman's discounts for the counts 0, 1, 2, and 3 or more."""
    n = [np.count_nonzero(counts == k) for k in range(5)]
    if all(n[1:4]):
        y = n[1] / (n[1] + 2 * n[2])
        discounts = np.array(
            [0, *(k - (k + 1) * y * n[k + 1] / n[k] for k in (1, 2, 3))], np.float32
        )
        if (discounts[1:] > 0).all():
            return discounts
    return np.array(FALLBACK_DISCOUNTS, np.float32)


def katz(tables: list[Counts], parameters: Parameters) -> Estimates:
    lower: Floats = np.array([1 / len(tables[0].words)])
    for n, table in enumerate(tables):
        weights = table.seen * _good_turing(table.seen).take(table.seen, mode="clip")
        totals = _sums(table, table.seen, len(lower))
        # A context with only large counts would leave nothing for unseen words.
        totals += _sums(table, weights, len(lower)) > totals - 1e-6
        probs = _shares(table, weights, totals)
        left = 1 - _sums(table, probs, len(lower))
        own = (probs > 0) & (n > 0)  # unigrams share what is left with every word
        unseen = 1 - _sums(table, lower[table.suffixes] * own, len(lower))
        # Where every word has been seen, what is left goes back to them.
        full = unseen < 1e-9
        probs /= np.where(full, 1 - left, 1)[table.contexts]
        backoffs = np.where(full, 0, left / np.maximum(unseen, 1e-9))
        lower = probs + ~own * backoffs[table.contexts] * lower[table.suffixes]
        yield lower, backoffs


def _good_turing(counts: Ints) -> Floats:
    """The share of each small count that is kept."""
    n = np.array([np.count_nonzero(counts == k) for k in range(KATZ_RELIABLE + 2)], float)
    r = np.arange(1, KATZ_RELIABLE + 1)
    with np.errstate(all="ignore"):
        reliable = (KATZ_RELIABLE + 1) * n[-1] / n[1]
        kept = ((r + 1) * n[r + 1] / (r * n[r]) - reliable) / (1 - reliable)
    return np.array([1, *np.where((kept > 0) & (kept < 1), kept, 1), 1])


def stupid(tables: list[Counts], parameters: Parameters) -> Estimates:
    """Scores that do not sum to one. An unseen word counts as if it had been seen once."""
    contexts = 1
    for table in tables:
        totals = np.maximum(_sums(table, table.seen, contexts), 1)
        yield np.maximum(table.seen, 1) / totals[table.contexts], np.full(contexts, STUPID_BACKOFF)
        contexts = len(table.seen)


SMOOTHINGS: dict[str, Callable[[list[Counts], Parameters], Estimates]] = {
    "mle": mle,
    "additive": additive,
    "katz": katz,
    "stupid": stupid,
    "interpolated": interpolated,
    "kneser-ney": kneser_ney,
}
