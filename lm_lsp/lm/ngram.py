"""A back-off n-gram model, stored as a trie of sorted arrays."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lm_lsp.arrays import Floats, Ints, expand, offsets
from lm_lsp.lm.vocabulary import Vocabulary
from lm_lsp.storage import ModelFolder, write_model

SORTED_FROM = 1 << 14  # look-ups; fewer fit in the processor's cache as they are


def _nothing() -> Any:
    return np.zeros(0, np.uint32)


@dataclass
class Level:
    """The n-grams of one order, sorted by context and then by word.

    Log values are floats, or codes into `values`. The highest order has no children.
    """

    words: Ints
    probs: np.ndarray
    backoffs: np.ndarray = field(default_factory=_nothing)
    # N-gram i is continued by children[i]:children[i + 1] of the next level.
    children: Ints = field(default_factory=_nothing)
    values: Floats = field(default_factory=_nothing)
    # If there are any, `children` has only its lowest byte, and gains 256 at each of these.
    carries: Ints = field(default_factory=_nothing)

    def edges(self, nodes: Ints) -> Ints:
        """Where the children of some n-grams start."""
        if not len(self.carries):
            return self.children[nodes]
        return self.children[nodes] + (self.carries.searchsorted(nodes, "right") << 8)

    def span(self, node: int) -> list[int]:
        return self.edges(np.array([node, node + 1])).tolist()

    def prob(self, nodes: Ints | slice | int) -> Floats:
        return self.values[self.probs[nodes]] if len(self.values) else self.probs[nodes]

    def backoff(self, nodes: Ints | int) -> Floats:
        return self.values[self.backoffs[nodes]] if len(self.values) else self.backoffs[nodes]


class NgramModel:
    def __init__(
        self, vocabulary: Vocabulary, levels: list[Level], facts: Mapping[str, Any] | None = None
    ) -> None:
        self.vocabulary = vocabulary
        self.levels = levels
        self.order = len(levels)
        self.facts = dict(facts or {})

    @classmethod
    def load(cls, path: Path) -> "NgramModel":
        return cls.stored(ModelFolder(path, "ngram"))

    @classmethod
    def stored(cls, folder: ModelFolder) -> "NgramModel":
        def array(name: str) -> Any:
            absent = name.endswith("carries") and f"{name}.npy" not in folder.files
            return _nothing() if absent else folder.array(name)

        levels = [
            Level(*(array(f"{order}-{name}") for name in Level.__annotations__))
            for order in range(1, folder.facts["order"] + 1)
        ]
        return cls(Vocabulary(folder.words("vocabulary")), levels, folder.facts)

    def save(self, path: Path, facts: Mapping[str, Any]) -> None:
        sizes = {"order": self.order, "ngrams": [len(level.words) for level in self.levels]}
        with write_model(path, "ngram", {**self.facts, **sizes, **facts}) as draft:
            draft.lines("vocabulary", self.vocabulary.words)
            for order, level in enumerate(self.levels, 1):
                draft.arrays(
                    {
                        f"{order}-{name}": array
                        for name, array in vars(level).items()
                        if len(array) or name != "carries"
                    }
                )

    @cached_property
    def unigram(self) -> Floats:
        return np.exp(self.levels[0].prob(slice(None)))

    def knows(self, form: str) -> bool:
        return form in self.vocabulary.index

    def log_probs(self, sentences: Sequence[Sequence[str]]) -> Floats:
        ids, starts = self.vocabulary.marked(sentences)
        return np.delete(self.score(ids, starts[:-1])[0], starts[:-1])

    def score(self, ids: Ints, starts: Ints) -> tuple[Floats, Ints]:
        """Each token's log-probability, and the order of the n-gram that gave it.

        `ids` is several runs of tokens, joined; no context reaches back past one of `starts`.
        """
        log_probs = self.levels[0].prob(ids)
        orders = np.ones(len(ids), np.int64)
        continued = np.ones(len(ids), bool)
        continued[starts[starts < len(ids)] - 1] = continued[-1:] = False
        at, nodes = np.arange(len(ids)), ids  # where the n-grams found so far end
        for order in range(1, self.order):
            context, level = self.levels[order - 1], self.levels[order]
            wanted = continued[at]
            at, nodes = at[wanted] + 1, nodes[wanted]
            log_probs[at] += context.backoff(nodes)
            nodes = self._children(order, nodes, ids[at])
            found = nodes >= 0
            at, nodes = at[found], nodes[found]
            log_probs[at] = level.prob(nodes)
            orders[at] = order + 1
        return log_probs, orders

    def score_after(self, ids: Ints, starts: Ints, ends: Ints, words: Ints) -> Floats:
        """The log-probability of each word after its own context, `ids[start:end]`."""
        starts = np.maximum(starts, ends - self.order + 1)
        runs = ids.take(expand(starts, ends + 1)[1], mode="clip")
        edges = offsets(ends + 1 - starts)
        runs[edges[1:] - 1] = words
        return self.score(runs, edges[:-1])[0][edges[1:] - 1]

    def next_word(self, context: Sequence[str]) -> Floats:
        ids = [self.vocabulary.end, *self.vocabulary.ids(context[-self.order :]).tolist()]
        known = []
        weight = 1.0
        for order in range(min(self.order - 1, len(ids)), 0, -1):
            if (node := self._node(ids[-order:])) is not None:
                parent, level = self.levels[order - 1], self.levels[order]
                span = slice(*parent.span(node))
                known.append((level.words[span], weight * np.exp(level.prob(span))))
                weight *= float(np.exp(parent.backoff(node)))
        probs = self.unigram * weight
        for words, values in reversed(known):
            probs[words] = values
        return probs

    def nodes(self, ngrams: Ints) -> Ints:
        """The place of each row of ids in its level, or -1."""
        nodes = ngrams[:, 0]
        for order in range(1, ngrams.shape[1]):
            nodes = np.where(nodes < 0, -1, self._children(order, nodes.clip(0), ngrams[:, order]))
        return nodes

    def _children(self, order: int, nodes: Ints, words: Ints) -> Ints:
        parent, level = self.levels[order - 1 : order + 1]
        edges = parent.edges
        word_bits, place_bits = len(self.vocabulary).bit_length(), len(nodes).bit_length()
        if (
            len(nodes) < SORTED_FROM
            or len(parent.children).bit_length() + word_bits + place_bits > 63
        ):
            return _find(level.words, edges(nodes), edges(nodes + 1), words)
        # Sorted, each question is asked once, and the model is read from front to back.
        keys = (nodes.astype(np.int64) << word_bits | words) << place_bits | np.arange(len(nodes))
        keys.sort()
        places, keys = keys & ((1 << place_bits) - 1), keys >> place_bits
        starts = np.flatnonzero(np.diff(keys, prepend=-1) != 0)
        parents, wanted = keys[starts] >> word_bits, keys[starts] & ((1 << word_bits) - 1)
        parts = (slice(first, first + SORTED_FROM) for first in range(0, len(starts), SORTED_FROM))
        found = [
            _find(level.words, edges(parents[p]), edges(parents[p] + 1), wanted[p]) for p in parts
        ]
        children = np.empty(len(nodes), np.int64)
        children[places] = np.repeat(np.concatenate(found), np.diff(starts, append=len(keys)))
        return children

    def _node(self, ids: list[int]) -> int | None:
        node = ids[0]
        for parent, level, word in zip(self.levels, self.levels[1:], ids[1:], strict=False):
            start, end = parent.span(node)
            node = start + int(level.words[start:end].searchsorted(level.words.dtype.type(word)))
            if node == end or level.words[node] != word:
                return None
        return node


def _find(words: Ints, starts: Ints, ends: Ints, wanted: Ints) -> Ints:
    """A binary search in many ranges at once; -1 where the word is absent."""
    if not len(words):
        return np.full(len(wanted), -1)
    at, left = starts.astype(np.int64), ends.astype(np.int64) - starts
    present = left > 0
    for _ in range((int(left.max(initial=1)) - 1).bit_length()):
        half = left >> 1
        at += half * (words.take(at + half, mode="clip") <= wanted)
        left -= half
    return np.where(present & (words.take(at, mode="clip") == wanted), at, -1)
