"""Loads a folder of models. Whatever fails to load is left out, and the rest still works."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from lm_lsp.arrays import Floats, Ints
from lm_lsp.assist.findings.judge import Judge
from lm_lsp.errors import ModelError
from lm_lsp.lexicon.lexicon import COMMON_WORDS, Lexicon
from lm_lsp.lexicon.speller import Speller
from lm_lsp.lm.backends import find_device
from lm_lsp.lm.interface import LanguageModel
from lm_lsp.lm.lstm import Lstm
from lm_lsp.lm.mixture import LstmAlone, Mixture
from lm_lsp.lm.ngram import NgramModel

T = TypeVar("T")
_PACKAGE = Path(__file__).parent.parent
# A wheel carries the models inside the package, and a checkout has them beside it.
SHIPPED = (_PACKAGE if (_PACKAGE / "models").is_dir() else _PACKAGE.parent) / "models" / "english"


class Models:
    def __init__(self, folder: str = "", device: str = "cpu") -> None:
        path = Path(folder).expanduser() if folder else SHIPPED
        faults: list[str] = []
        notes: list[str] = []

        def load(reader: Callable[[Path], T], name: str) -> T | None:
            try:
                return reader(path / name)
            except ModelError as error:
                faults.append(str(error))
                return None

        if folder and not path.is_dir():
            notes.append(f"{path} is not a folder, so the shipped models are used. Check 'model'.")
            path, folder = SHIPPED, ""
        try:
            self.device = find_device(device)
        except ModelError as error:
            self.device = "cpu"
            notes.append(str(error))
        self.path = path
        self.ngram = load(NgramModel.load, "ngram")
        self.lstm = load(lambda at: Lstm(at, self.device), "lstm")
        self.characters = load(NgramModel.load, "characters")
        self.lexicon = load(Lexicon, "lexicon")
        self.judge = load(Judge, "judge")
        self.speller = Speller(self.lexicon) if self.lexicon else None
        if faults:
            more = f", nor can {len(faults) - 1} more of its models" * (len(faults) > 1)
            cure = "Check the 'model' setting" if folder else "Reinstall lm-lsp"
            notes.append(f"{faults[0]}{more}. {cure}; until then some features are weaker or off.")
        self.complete = not faults
        self.problem = " ".join(notes) or None  # one message for the user
        self.ngram_id = lru_cache(30_000)(self._ngram_id)

    @property
    def description(self) -> str:
        names = [f"{self.ngram.order}-gram"] if self.ngram else []
        return f"{self.path.name} ({' + '.join(names + ['LSTM'] * bool(self.lstm)) or 'none'})"

    @cached_property
    def language_model(self) -> LanguageModel | None:
        if self.ngram and self.lstm:
            return Mixture(self.ngram, self.lstm)
        return LstmAlone(self.lstm) if self.lstm else self.ngram

    @cached_property
    def lstm_words(self) -> Ints:
        """The LSTM's word for each of the lexicon's common rows; -1 where it has none."""
        assert self.lstm and self.lexicon
        index = self.lstm.encoder.index
        return np.array([index.get(word, -1) for word in self.lexicon.words[:COMMON_WORDS]])

    def _ngram_id(self, form: str) -> int:
        """A form that the n-gram lacks is read in another case if it can be."""
        assert self.ngram
        index = self.ngram.vocabulary.index
        for casing in (form, form.lower(), form.capitalize()):
            if casing in index:
                return index[casing]
        return self.ngram.vocabulary.unknown

    def follows(self, first: str, second: str) -> float:
        """The log-probability of one word after another; very low if the pair is not known."""
        if not self.ngram:
            return -np.inf
        ids = np.array([self.ngram_id(first), self.ngram_id(second)])
        log_probs, orders = self.ngram.score(ids, np.zeros(1, np.int64))
        known = orders[1] > 1 and self.ngram.vocabulary.unknown not in ids
        return float(log_probs[1]) if known else -np.inf

    def spelling_log_probs(self, words: Sequence[str]) -> Floats:
        """The probability of each word's letters, as a new English word."""
        lengths = np.array([len(word) + 1 for word in words], np.int64)
        if not self.characters or not words:
            return -3.0 * lengths
        log_probs = self.characters.log_probs([word.lower()[: len(word)] for word in words])
        return np.add.reduceat(log_probs, np.cumsum(lengths) - lengths)
