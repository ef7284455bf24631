"""A feed-forward or recurrent model from `train neural`, as it is served."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from lm_lsp.arrays import Floats, Ints, offsets
from lm_lsp.lm.backends import open_backend
from lm_lsp.lm.prefix_tree import PrefixTree
from lm_lsp.lm.states import RecentStates
from lm_lsp.lm.vocabulary import END, Vocabulary
from lm_lsp.storage import ModelFolder

STEPS_AT_ONCE = 2000
SOFTMAX_CELLS = 2_000_000  # of the whole-vocabulary rows that are held at once


class NeuralModel:
    def __init__(self, folder: ModelFolder, device: str = "cpu") -> None:
        self.facts = {**folder.facts, "remembers": True}
        self.vocabulary = Vocabulary(folder.lines("vocabulary"))
        self.unigram = folder.array("unigram")
        self.backend = open_backend(folder, device)
        parts, width = folder.facts["state_size"]
        self._fresh = np.zeros((parts, 1, width), np.float32)
        self._recent = RecentStates([self._fresh, self._fresh], self._read_on)

    def knows(self, form: str) -> bool:
        return form in self.vocabulary.index

    def _read_on(self, forms: Sequence[str], last: list[Floats]) -> list[Floats]:
        guesses, state = self.backend.run("read", self.vocabulary.ids(forms)[:, None], last[1])
        return [guesses[-1], state]

    def next_word(self, context: Sequence[str]) -> Floats:
        guess, _ = self._recent.after((END, *context))
        return np.exp(self.backend.run("log_probs", guess)[0][0])

    def log_probs(self, sentences: Sequence[Sequence[str]]) -> Floats:
        targets = self.vocabulary.ids(form for forms in sentences for form in (*forms, END))
        inputs = np.roll(targets, 1).tolist()  # each end mark opens the next sentence
        edges = offsets([len(forms) + 1 for forms in sentences]).tolist()
        tree = PrefixTree.of(inputs[start:end] for start, end in pairwise(edges))
        guesses, order = self._guesses(tree), np.argsort(tree.nodes)
        log_probs = np.zeros(len(targets), np.float32)
        rows = max(SOFTMAX_CELLS // len(self.vocabulary), 1)
        for first in range(0, len(guesses), rows):
            at = order[slice(*tree.nodes.searchsorted([first, first + rows], sorter=order))]
            (table,) = self.backend.run("log_probs", guesses[first : first + rows])
            log_probs[at] = table[tree.nodes[at] - first, targets[at]]
        return log_probs

    def _guesses(self, tree: PrefixTree) -> Floats:
        """One for each node. The nodes of one depth are read together."""
        if len(tree.tokens) == tree.depths.max(initial=0) + 1:  # it has no branches
            parts, last = [], self._fresh
            for ids in np.split(tree.tokens, range(STEPS_AT_ONCE, len(tree.tokens), STEPS_AT_ONCE)):
                part, last = self.backend.run("read", ids[:, None], last)
                parts.append(part[:, 0])
            return np.concatenate(parts)
        guesses = np.zeros((len(tree.tokens), self.facts["shape"]["width"]), np.float32)
        order = np.argsort(tree.depths, kind="stable")
        above: Ints = np.array([-1])
        state: Floats = self._fresh
        for start, end in pairwise(offsets(np.bincount(tree.depths)).tolist()):
            level = order[start:end]
            state = state.take(above.searchsorted(tree.parents[level]), 1)
            guesses[level], state = self.backend.run("read", tree.tokens[None, level], state)
            above = level
        return guesses
