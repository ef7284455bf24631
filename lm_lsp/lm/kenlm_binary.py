"""A KenLM binary file, through the `kenlm` package."""

import mmap
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lm_lsp.arrays import Floats, largest
from lm_lsp.errors import ModelError
from lm_lsp.extras import require
from lm_lsp.lm.arpa import LN10
from lm_lsp.lm.texts import SPACE
from lm_lsp.lm.vocabulary import END, START, Vocabulary

MAGIC = b"mmap lm http://kheafield.com/code"
# KenLM cannot list a context's successors, so each word is asked about, at a microsecond each.
WORDS_IN_CONTEXT = 10_000


class KenlmModel:
    def __init__(self, path: Path) -> None:
        require("kenlm", str(path))
        import kenlm

        config = kenlm.Config()
        config.show_progress, config.load_method = False, kenlm.LoadMethod.LAZY
        try:
            self._model, self._state = kenlm.Model(str(path), config), kenlm.State
            words = _words(path)
        except (OSError, ValueError):
            cure = "Make it again with build_binary, without -v"
            raise ModelError(
                f"{path} is cut short or damaged, or lacks its vocabulary. {cure}"
            ) from None
        self.vocabulary = Vocabulary.of(word for word in words if word != START)
        self.facts: dict[str, Any] = {"unit": "char" if SPACE in self.vocabulary.index else "word"}

    def knows(self, form: str) -> bool:
        return form in self.vocabulary.index

    def _scores(self, state: Any, words: Sequence[str]) -> Floats:
        score, ignored = self._model.BaseScore, self._state()
        return 10 ** np.array([score(state, word, ignored) for word in words], np.float32)

    @cached_property
    def unigram(self) -> Floats:
        self._model.NullContextWrite(state := self._state())
        return self._scores(state, self.vocabulary.words)

    @cached_property
    def _common(self) -> tuple[Any, list[str]]:
        ids = largest(self.unigram, WORDS_IN_CONTEXT)
        return ids, [self.vocabulary.words[word] for word in ids]

    def _known(self, words: Sequence[str]) -> list[str]:
        return [self.vocabulary.words[word] for word in self.vocabulary.ids(words)]

    def log_probs(self, sentences: Sequence[Sequence[str]]) -> Floats:
        scored = (self._model.full_scores(" ".join(self._known(words))) for words in sentences)
        return LN10 * np.array([score for scores in scored for score, *_ in scores])

    def next_word(self, context: Sequence[str]) -> Floats:
        """The rarer words share what the common ones leave, by frequency."""
        self._model.BeginSentenceWrite(state := self._state())
        for word in self._known(context):
            self._model.BaseScore(state, word, following := self._state())
            state = following
        ids, words = self._common
        common, probs = self._scores(state, words), self.unigram.copy()
        probs[ids] = 0
        probs *= max(1 - common.sum(), 1e-6) / max(probs.sum(), 1e-30)
        probs[ids] = common
        return probs


def _words(path: Path) -> list[str]:
    """The file ends with its words, each followed by a zero byte."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        start = data.rfind(b"<unk>\0")
        if start < 0:
            raise ValueError
        words = data[start:].decode(errors="replace").split("\0")
    if words.pop() or END not in words:
        raise ValueError
    return words
