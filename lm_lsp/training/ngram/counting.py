"""Counts the n-grams of every order, as a trie."""

from dataclasses import dataclass

import numpy as np

from lm_lsp.arrays import Flags, Ints, offsets
from lm_lsp.errors import LmLspError
from lm_lsp.lm.vocabulary import Vocabulary

CHUNK = 1 << 17  # tokens sorted at once: few enough to stay in the processor's cache
MOST_TOKENS = 2**31 - 2


@dataclass
class Counts:
    """The n-grams of one order, sorted. `contexts` and `suffixes` index the order below."""

    contexts: Ints
    words: Ints
    suffixes: Ints
    seen: Ints
    kept: Flags | None = None  # which survive pruning; None for all


def count(sentences: Ints, vocabulary: Vocabulary, order: int) -> list[Counts]:
    """`sentences` are joined, each followed by the end mark."""
    if len(sentences) > MOST_TOKENS:
        raise LmLspError(f"the text is over the limit of {MOST_TOKENS:,} tokens; use KenLM's lmplz")
    ids = np.concatenate([[vocabulary.end], sentences], dtype=np.int32)
    size, root = len(vocabulary), np.zeros(len(vocabulary), np.int32)
    seen = np.bincount(sentences, minlength=size).astype(np.int32)
    tables = [Counts(root, np.arange(size, dtype=np.int32), root, seen)]
    # Where each n-gram of the last order ends, grouped by n-gram; and the n-gram at each place.
    keys = ids[:-1].astype(np.int64) << 32
    keys |= np.arange(len(keys))
    keys.sort()
    ends: Ints = keys.astype(np.int32)
    nodes: Ints = ids
    del keys
    for n in range(2, order + 1):
        continued = (tables[-1].words != vocabulary.end) | (n == 2)
        table, ends, nodes = _extend(tables[-1].seen, continued, ends, nodes, ids, size, n < order)
        tables.append(table)
    return tables


def _extend(
    seen: Ints, continued: Flags, ends: Ints, nodes: Ints, ids: Ints, size: int, more: bool
) -> tuple[Counts, Ints, Ints]:
    """Context, next word and place are packed into one integer, as a plain sort is the fastest."""
    place_bits, word_bits = len(ids).bit_length(), size.bit_length()
    edges = offsets(seen)
    cuts = np.union1d(
        np.searchsorted(edges, np.arange(0, edges[-1], CHUNK)),
        [*range(0, len(seen), 1 << (63 - place_bits - word_bits)), len(seen)],
    )
    columns = np.empty((4, len(ends)), np.int32)  # only the pages that are used take memory
    new_nodes = np.empty(len(ids) if more else 0, np.int32)
    found = placed = 0
    for first, last in zip(cuts[:-1].tolist(), cuts[1:].tolist(), strict=True):
        going_on = continued[first:last]
        places = ends[edges[first] : edges[last]][np.repeat(going_on, seen[first:last])] + 1
        keys = np.repeat(np.arange(last - first) << word_bits, seen[first:last] * going_on)
        keys |= ids[places]
        keys <<= place_bits
        keys |= places
        keys.sort()
        places = keys & ((1 << place_bits) - 1)
        keys >>= place_bits
        starts = np.flatnonzero(np.diff(keys, prepend=-1) != 0)
        counts, distinct = np.diff(starts, append=len(keys)), keys[starts]
        part = columns[:, found : found + len(starts)]
        part[0], part[1] = first + (distinct >> word_bits), distinct & ((1 << word_bits) - 1)
        part[2], part[3] = nodes[places[starts]], counts
        if more:
            new_nodes[places] = np.repeat(np.arange(found, found + len(starts)), counts)
            ends[placed : placed + len(places)] = places  # behind the part still to be read
        found, placed = found + len(starts), placed + len(places)
    return Counts(*columns[:, :found]), ends[:placed], new_nodes
