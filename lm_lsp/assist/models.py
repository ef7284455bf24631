"""Loads a folder of models. Whatever fails to load is left out, and the rest still works."""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from lm_lsp.arrays import Floats, Ints
from lm_lsp.assist.findings.judge import Judge
from lm_lsp.assist.own_model import is_english, open_named
from lm_lsp.assist.personal import Personal
from lm_lsp.assist.reranker import Reranker
from lm_lsp.errors import ModelError
from lm_lsp.lexicon.lexicon import COMMON_WORDS, Entry, Lexicon
from lm_lsp.lexicon.speller import Speller
from lm_lsp.lexicon.usage_notes import collocates
from lm_lsp.lexicon.word_classes import classes_of
from lm_lsp.lm.backends import find_device
from lm_lsp.lm.blend import Blend
from lm_lsp.lm.encoding import CASELESS, shape
from lm_lsp.lm.interface import LanguageModel
from lm_lsp.lm.loading import for_our_tokens
from lm_lsp.lm.lstm import Lstm
from lm_lsp.lm.mixture import LstmAlone, Mixture
from lm_lsp.lm.ngram import NgramModel
from lm_lsp.lm.vocabulary import END
from lm_lsp.model_names import SHIPPED_NAMES, parts_of
from lm_lsp.prose.tokens import is_word
from lm_lsp.storage import ModelFolder, reading_model

T = TypeVar("T")
_PARTS = ("ngram", "lstm", "lexicon")
_PACKAGE = Path(__file__).parent.parent
# A wheel carries the models inside the package, and a checkout has them beside it.
SHIPPED = (_PACKAGE if (_PACKAGE / "models").is_dir() else _PACKAGE.parent) / "models" / "english"
REMEMBERED_FORMS = 15_000
_NOT_A_WORD = Entry(0, -3.2)


class FormFacts(NamedTuple):
    log_frequency: float
    standing: int
    row: int
    shape: int
    ngram_id: int
    classes: int
    word: bool
    proper: bool  # its usual form has a capital


class Models:
    """`model` names a whole set of models like the shipped one, or a language model of the user's
    own. That replaces the shipped ones in prediction and in judging, but not in proposing edits."""

    def __init__(
        self, model: str = "", device: str = "cpu", learned: Path | None = None, reranker: str = ""
    ) -> None:
        is_set = bool(model) and any((Path(model).expanduser() / name).is_dir() for name in _PARTS)
        self.path = Path(model).expanduser() if is_set else SHIPPED
        faults: list[str] = []
        notes: list[str] = []

        def load(reader: Callable[[Path], T], name: str) -> T | None:
            try:
                with reading_model(self.path / name):
                    return reader(self.path / name)
            except ModelError as error:
                faults.append(str(error))
                return None

        try:
            self.device = find_device(device)
        except ModelError as error:
            self.device = "cpu"
            notes.append(f"{error}. The CPU is used instead.")
        self.ngram = load(NgramModel.load, "ngram")
        self.lstm = load(lambda at: Lstm(ModelFolder(at, "lstm"), self.device), "lstm")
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
                self.own = self.adapted(open_named(model, self.shipped, self.device))
        except ModelError as error:
            self.own_fault = f"{error}."
            notes.append(f"{error}. The shipped models stand in for it.")
        self.tuned = isinstance(self.own, LstmAlone) and self.own.lstm is not self.lstm
        if self.tuned and isinstance(self.own, LstmAlone):  # it takes its original's place
            self.lstm, self.own = self.own.lstm, None
            del self.shipped
        try:
            self.personal = Personal(learned) if learned else None
        except ModelError as error:
            notes.append(f"{error}. Run 'lm-lsp learn' again, or 'lm-lsp forget'.")
        self.reranker: Reranker | None = None
        self.reranker_fault = None
        try:
            self.reranker = Reranker(reranker, self.device) if reranker.strip() else None
        except ModelError as error:
            self.reranker_fault = f"{error}."
            notes.append(f"{error}. The shipped models carry on without it.")
        self.english = not self.own or is_english(self.own)
        if not self.english:
            self.ngram = self.lstm = self.characters = self.lexicon = self.judge = None
        terms = self.personal.terms if self.personal else {}
        if self.lexicon:
            self.lexicon.add_terms(terms)
        self.speller = Speller(self.lexicon, terms) if self.lexicon else None
        self.complete = not faults and not self.own_fault
        self.problem = " ".join(notes) or None  # one message for the user
        self.form_facts = lru_cache(REMEMBERED_FORMS)(self._form_facts)

    @property
    def description(self) -> str:
        names = [f"{self.ngram.order}-gram"] if self.ngram else []
        shipped = f"{self.path.name} ({' + '.join(names + ['LSTM'] * bool(self.lstm)) or 'none'})"
        additions = " + learned" * bool(self.personal) + " + reranker" * bool(self.reranker)
        return (self._own_name if self.own or self.tuned else shipped) + additions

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

    @cached_property
    def collocates(self) -> dict[str, list[str]]:
        assert self.lexicon
        return collocates(self.lexicon)

    def entry_of(self, form: str) -> Entry:
        return self.lexicon.entry(form.lower()) if self.lexicon and is_word(form) else _NOT_A_WORD

    def _form_facts(self, form: str) -> FormFacts:
        entry, word = self.entry_of(form), is_word(form)
        return FormFacts(
            entry.log_frequency,
            entry.standing,
            entry.row,
            shape(form) if word else CASELESS,
            self._ngram_id(form) if self.ngram else 0,
            classes_of(form.lower(), self.lexicon) if self.lexicon else 0,
            word,
            not (entry.casings or ("a",))[0].islower(),
        )

    def _ngram_id(self, form: str) -> int:
        """A form that the n-gram lacks is read in another case if it can be."""
        assert self.ngram
        vocabulary = self.ngram.vocabulary
        ids, casings = vocabulary.variants(form), (form, form.lower(), form.capitalize())
        return next((ids[casing] for casing in casings if casing in ids), vocabulary.unknown)

    def follows(self, first: str, second: str) -> float:
        """The log-probability of one word after another; very low if the pair is not known."""
        if not self.ngram:
            return -np.inf
        ids = np.array([self.form_facts(form).ngram_id for form in (first, second)])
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
