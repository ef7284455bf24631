"""From sentences to a model: counting, smoothing, pruning and storing."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from lm_lsp.arrays import Floats, Ints
from lm_lsp.lm.ngram import Level, NgramModel
from lm_lsp.lm.vocabulary import Vocabulary
from lm_lsp.training.ngram.counting import Counts, count
from lm_lsp.training.ngram.smoothing import SMOOTHINGS, Parameters, kneser_ney, mle

HELD_OUT_EVERY = 10  # sentences, where the lambdas have no text of their own
EM_ROUNDS = 40


def estimate(
    ids: Ints,
    vocabulary: Vocabulary,
    order: int,
    limit: int | None = None,
    smoothing: str = "kneser-ney",
    alpha: float = 1.0,
    held_out: Ints | None = None,
    tell: Callable[[str], None] = lambda step: None,
) -> NgramModel:
    """`ids` is sentences, each followed by the end mark. `limit` counts n-grams above unigrams."""
    lambdas: tuple[float, ...] = ()
    if smoothing == "interpolated":
        lambdas = fit_lambdas(ids, held_out, vocabulary, order)
        tell(f"Lambdas, from unigrams up: {' '.join(f'{weight:.3f}' for weight in lambdas)}")
    tell(f"Counting {len(ids):,} tokens")
    tables, parameters = count(ids, vocabulary, order), Parameters(vocabulary.end, alpha, lambdas)
    total = sum(len(table.seen) for table in tables[1:])
    if limit is not None and total > limit:
        tell(f"Pruning {total:,} n-grams to {limit:,}")
        _prune(tables, [probs for probs, _ in kneser_ney(tables, parameters)], limit)
    tell("Smoothing")
    model = _model(vocabulary, tables, list(SMOOTHINGS[smoothing](tables, parameters)))
    model.facts |= {"smoothing": smoothing, "normalised": smoothing != "stupid", "tokens": len(ids)}
    return model


def fit_lambdas(
    ids: Ints, held_out: Ints | None, vocabulary: Vocabulary, order: int
) -> tuple[float, ...]:
    """By EM. Where its context is known, an order takes its lambda of what higher ones leave."""
    if held_out is None:
        sentence = np.cumsum(ids == vocabulary.end) - (ids == vocabulary.end)
        held = sentence % HELD_OUT_EVERY == min(HELD_OUT_EVERY - 1, max(sentence[-1], 1))
        ids, held_out = ids[~held], ids[held]
    tables = count(ids, vocabulary, order)
    model = _model(vocabulary, tables, list(mle(tables, Parameters(vocabulary.end))))
    # Each sentence's end mark is repeated, as the next one's start.
    marked = np.repeat(
        np.append(vocabulary.end, held_out), np.append(1, 1 + (held_out == vocabulary.end))
    )
    starts = np.flatnonzero(marked == vocabulary.end)[::2]
    relative, known = [], []
    for n in range(1, order + 1):
        log_probs, orders = NgramModel(vocabulary, model.levels[:n]).score(marked, starts)
        relative.append(np.delete(np.exp(log_probs) * (orders == n), starts))
        known.append(np.delete(np.roll(orders >= n - 1, 1), starts))
    lambdas = np.full(order, 0.5)
    for _ in range(EM_ROUNDS if len(held_out) else 0):
        mixed = [np.full(len(held_out), 1 / len(vocabulary))]
        for weight, probs, has in zip(lambdas, relative, known, strict=True):
            mixed.append(np.where(has, weight * probs + (1 - weight) * mixed[-1], mixed[-1]))
        reached = np.ones(len(held_out))  # the chance that the higher orders passed the word on
        for n in reversed(range(order)):
            taken = reached * known[n] * lambdas[n] * relative[n] / mixed[n + 1]
            lambdas[n] = (taken.sum() + 0.5) / ((reached * known[n]).sum() + 1)
            reached -= taken
    return tuple(lambdas.tolist())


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


def _model(
    vocabulary: Vocabulary, tables: list[Counts], estimates: list[tuple[Floats, Floats]]
) -> NgramModel:
    def kept(table: Counts, values: np.ndarray) -> np.ndarray:
        return values if table.kept is None else values[table.kept]

    def logs(table: Counts, values: Floats) -> Floats:
        values = kept(table, values).astype(np.float32, copy=False)
        with np.errstate(divide="ignore"):
            return np.log(values, out=values)

    levels = []
    for n, table in enumerate(tables):
        words = (
            kept(table, table.words)
            .view(np.uint32)
            .astype(np.min_scalar_type(len(vocabulary) - 1), copy=False)
        )
        level = Level(words, logs(table, estimates[n][0]))
        if n + 1 < len(tables):
            sizes = np.zeros(len(table.seen), np.uint32)
            np.add.at(sizes, kept(tables[n + 1], tables[n + 1].contexts), np.uint32(1))
            level.backoffs = logs(table, estimates[n + 1][1])
            level.children = np.concatenate(
                [np.zeros(1, np.uint32), kept(table, sizes).cumsum(dtype=np.uint32)]
            )
        levels.append(level)
    return NgramModel(vocabulary, levels)


def shrink_children(model: NgramModel) -> None:
    """To a byte each. They only ever grow, so the rest is told by where they pass a multiple."""
    for level in model.levels[1:-1]:
        steps = np.diff(level.children >> 8, prepend=0).astype(np.int64)
        level.carries = np.repeat(np.arange(len(steps)), steps)
        level.children = level.children.astype(np.uint8)


def quantise(model: NgramModel) -> None:
    """To 8 bits a value, or 16 for unigrams. Every log value must be finite and at most 0."""
    for n, level in enumerate(model.levels):
        deepest = -float(np.concatenate([level.probs, level.backoffs, [-1]]).min())
        code = np.uint8 if n else np.uint16
        steps = np.iinfo(code).max
        # Steps are finest near probability 1, where an error would move the most mass.
        level.values = (-deepest * np.linspace(0, 1, steps + 1) ** 1.5).astype(np.float32)
        level.probs, level.backoffs = (
            np.rint((np.maximum(-values.astype(float), 0) / deepest) ** (2 / 3) * steps).astype(
                code
            )
            for values in (level.probs, level.backoffs)
        )
