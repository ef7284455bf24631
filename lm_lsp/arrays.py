"""Array types, and the idioms for ragged data that NumPy lacks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]


def expand(starts: Ints, ends: Ints) -> tuple[Ints, Ints]:
    """For all the ranges, joined: which range each member is of, and the members."""
    lengths = ends.astype(np.int64) - starts
    owners = np.repeat(np.arange(len(starts)), lengths)
    return owners, np.arange(len(owners)) + (starts - np.cumsum(lengths) + lengths)[owners]


def offsets(lengths: Ints | list[int]) -> Ints:
    """Where each of several joined runs starts, and where the last ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def batched(items: Iterable[T], size: Callable[[T], int], least: int) -> Iterator[list[T]]:
    """Each batch but the last reaches the `least` size."""
    batch, total = [], 0
    for item in items:
        batch.append(item)
        if (total := total + size(item)) >= least:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def shifted(values: NDArray[Any], by: int) -> NDArray[Any]:
    """As `np.roll`, at a fifth of its cost for the tokens of one sentence."""
    return np.concatenate([values[-by:], values[:-by]])


def totals(values: Floats, starts: Ints, ends: Ints) -> Floats:
    """The sum over each range."""
    sums = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    return sums[ends] - sums[starts]


def numbered(forms: Sequence[str]) -> tuple[list[str], Ints]:
    """The distinct forms, and each form's place among them."""
    distinct = list(dict.fromkeys(forms))
    index = dict(zip(distinct, range(len(distinct)), strict=True))
    return distinct, np.fromiter(map(index.__getitem__, forms), np.int64, len(forms))


def largest(values: Floats, count: int) -> Ints:
    """Indices of the largest values, the largest first."""
    if len(values) > 64 * count:
        # Any `count` values bound the answer from below, and a comparison beats a partition.
        floor = values[: len(values) // count * count].reshape(count, -1).max(1).min()
        chosen = np.flatnonzero(values >= floor)
    else:
        chosen = np.arange(len(values))
    if len(chosen) > count:
        chosen = chosen[np.argpartition(-values[chosen], count)[:count]]
    return chosen[np.argsort(-values[chosen], kind="stable")]


def log_softmax(logits: Floats) -> Floats:
    shifted = logits - logits.max(-1, keepdims=True)
    shifted -= np.log(np.exp(shifted).sum(-1, keepdims=True))
    return shifted
