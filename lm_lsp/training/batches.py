"""Groups sentences of equal length into batches, so that nothing is padded."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from lm_lsp.lm.encoding import RESERVED, Encoder
from lm_lsp.training.corpus import Corpus


def choose_words(corpus: Corpus, limit: int) -> list[str]:
    """The most widespread words: one article's pet term is not worth a row."""
    spread: Counter[str] = Counter()
    for form, passages in zip(corpus.forms[1:], corpus.spread[1:].tolist(), strict=True):
        spread[form.lower()] += passages
    return [*RESERVED, *(word for word, _ in spread.most_common(limit - len(RESERVED)))]


class Batches:
    def __init__(self, corpus: Corpus, encoder: Encoder, tokens: int, seed: int = 0) -> None:
        self.features = np.array([encoder.token(form) for form in corpus.forms], np.int64)
        self.ids = corpus.ids
        ends = np.flatnonzero(corpus.ids == 0)
        lengths = np.diff(ends, prepend=-1)
        random = np.random.default_rng(seed)
        self.groups: list[tuple[int, NDArray[np.int64]]] = []
        for length in np.unique(lengths).tolist():
            alike = random.permutation(ends[lengths == length])
            parts = max(1, min(len(alike), round(len(alike) * length / tokens)))
            self.groups += [(length, part) for part in np.array_split(alike, parts)]
        self.groups = [self.groups[i] for i in random.permutation(len(self.groups))]

    def __len__(self) -> int:
        return len(self.groups)

    def __getitem__(self, number: int) -> NDArray[np.int64]:
        """(time, sentence, feature), from the previous sentence's end mark to this one's."""
        length, ends = self.groups[number]
        return self.features[self.ids[np.arange(-length, 1)[:, None] + ends]]
