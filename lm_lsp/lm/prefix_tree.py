"""Merges the shared starts of sequences, so that a left-to-right model reads each only once."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from lm_lsp.arrays import Ints


class PrefixTree(NamedTuple):
    """A node comes after its parent. A root's parent is -1."""

    tokens: Ints
    parents: Ints
    depths: Ints
    nodes: Ints  # for each token of the sequences, joined

    @classmethod
    def of(cls, sequences: Iterable[Sequence[int]]) -> "PrefixTree":
        known: dict[tuple[int, int, int], int] = {}
        nodes = []
        for sequence in sequences:
            node = -1
            for depth, token in enumerate(sequence):
                nodes.append(node := known.setdefault((token, node, depth), len(known)))
        tokens, parents, depths = np.array(list(known), np.int64).reshape(-1, 3).T
        return cls(tokens, parents, depths, np.array(nodes, np.int64))
