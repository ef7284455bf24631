"""Loads a folder of models. Whatever fails to load is left out, and the rest still works."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TypeVar

import numpy as np

from lm_lsp.arrays import Floats, Ints
from lm_lsp.assist.findings.judge import Judge
from lm_lsp.assist.own_model import is_english, open_named
from lm_lsp.assist.personal import Personal
from lm_lsp.errors import ModelError
from lm_lsp.lexicon.lexicon import COMMON_WORDS, Lexicon
from lm_lsp.lexicon.speller import Speller
from lm_lsp.lm.backends import find_device
from lm_lsp.lm.blend import Blend
from lm_lsp.lm.interface import LanguageModel
from lm_lsp.lm.loading import for_our_tokens
from lm_lsp.lm.lstm import Lstm
from lm_lsp.lm.mixture import LstmAlone, Mixture
from lm_lsp.lm.ngram import NgramModel
from lm_lsp.lm.vocabulary import END
from lm_lsp.model_names import SHIPPED_NAMES, parts_of

T = TypeVar("T")
_PARTS = ("ngram", "lstm", "lexicon")
_PACKAGE = Path(__file__).parent.parent
# A wheel carries the models inside the package, and a checkout has them beside it.
SHIPPED = (_PACKAGE if (_PACKAGE / "models").is_dir() else _PACKAGE.parent) / "models" / "english"


class Models:
    """`model` names a whole set of models like the shipped one, or a language model of the user's
    own. That replaces the shipped ones in prediction and in judging, but not in proposing edits."""

    def __init__(self, model: str = "", device: str = "cpu", learned: Path | None = None) -> None:
        is_set = bool(model) and any((Path(model).expanduser() / name).is_dir() for name in _PARTS)
        self.path = Path(model).expanduser() if is_set else SHIPPED
        faults: list[str] = []
        notes: list[str] = []

        def load(reader: Callable[[Path], T], name: str) -> T | None:
            try:
                return reader(self.path / name)
            except ModelError as error:
                faults.append(str(error))
                return None

        try:
            self.device = find_device(device)
        except ModelError as error:
            self.device = "cpu"
            notes.append(str(error))
        self.ngram = load(NgramModel.load, "ngram")
        self.lstm = load(lambda at: Lstm(at, self.device), "lstm")
        self.characters = load(NgramModel.load, "characters")
        self.lexicon = load(Lexicon, "lexicon")
        self.judge = load(Judge, "judge")
        if faults:
            more = f", nor can {len(faults) - 1} more of its models" * (len(faults) > 1)
            cure = "Check the 'model' setting" if is_set else "Reinstall lm-lsp"
            notes.append(f"{faults[0]}{more}. {cure}; until then some features are weaker or off.")

        self.own: LanguageModel | None = None
        self.personal: Personal | None = None
        self._own_name = " + ".join(Path(name).name for _, name in parts_of(model))
        self.own_fault = None
        try:
            if not is_set and model.strip() not in ("", "shipped"):
                self.own = self.adapted(open_named(model, self.shipped))
        except ModelError as error:
            self.own_fault = f"{error}."
            notes.append(f"{error}. The shipped models stand in for it.")
        try:
            self.personal = Personal(learned) if learned else None
        except ModelError as error:
            notes.append(f"{error}. Run 'lm-lsp learn' again, or 'lm-lsp forget'.")
        self.english = not self.own or is_english(self.own)
        if not self.english:
            self.ngram = self.lstm = self.characters = self.lexicon = self.judge = None
        terms = self.personal.terms if self.personal else {}
        if self.lexicon:
            self.lexicon.add_terms(terms)
        self.speller = Speller(self.lexicon, terms) if self.lexicon else None
        self.complete = not faults and not self.own_fault
        self.problem = " ".join(notes) or None  # one message for the user
        self.ngram_id = lru_cache(30_000)(self._ngram_id)

    @property
    def description(self) -> str:
        names = [f"{self.ngram.order}-gram"] if self.ngram else []
        shipped = f"{self.path.name} ({' + '.join(names + ['LSTM'] * bool(self.lstm)) or 'none'})"
        return (self._own_name if self.own else shipped) + " + learned" * bool(self.personal)

    @cached_property
    def shipped(self) -> dict[str, LanguageModel | None]:
        """By the names that the `model` setting may use."""
        lstm = LstmAlone(self.lstm) if self.lstm else None
        both = Mixture(self.ngram, self.lstm) if self.ngram and self.lstm else self.ngram or lstm
        return dict(zip(SHIPPED_NAMES, (both, self.ngram, lstm), strict=True))

    def adapted(self, model: LanguageModel) -> LanguageModel:
        """The model, reading our tokens."""
        if isinstance(model, Blend):
            return Blend([self.adapted(part) for part in model.models], model.weights.tolist())
        return model if model in self.shipped.values() else for_our_tokens(model)

    @cached_property
    def language_model(self) -> LanguageModel | None:
        model, personal = self.own or self.shipped["shipped"], self.personal
        if model and personal and model.facts.get("normalised", True):
            return Blend([model, personal.ngram], [1 - personal.weight, personal.weight])
        return model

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

    def priced(self, model: LanguageModel, sentences: Sequence[Sequence[str]]) -> Floats:
        """Log-probabilities in which an unknown word also pays for its letters. Without that,
        gibberish would beat any rare word."""
        log_probs = model.log_probs(sentences).astype(np.float64)
        forms = [form for sentence in sentences for form in (*sentence, END)]
        unknown = [n for n, form in enumerate(forms) if not model.knows(form)]
        log_probs[unknown] += self.spelling_log_probs([forms[n] for n in unknown])
        return log_probs

    def spelling_log_probs(self, words: Sequence[str]) -> Floats:
        """The probability of each word's letters, as a new English word."""
        lengths = np.array([len(word) + 1 for word in words], np.int64)
        if not self.characters or not words:
            return -3.0 * lengths
        log_probs = self.characters.log_probs([word.lower()[: len(word)] for word in words])
        return np.add.reduceat(log_probs, np.cumsum(lengths) - lengths)
