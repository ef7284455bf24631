"""What is known of English words: spelling, frequency, sound, inflections and synonyms."""

from collections.abc import Mapping
from enum import IntEnum
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from lm_lsp.arrays import Ints
from lm_lsp.lexicon.neighbours import NeighbourIndex
from lm_lsp.lexicon.table import Table
from lm_lsp.storage import ModelFolder

UNSEEN = -19.0  # the log-frequency of a word that the corpus lacks
COMMONEST_TERM = -9.0  # the judge has never seen jargon that is commoner
COMMON_WORDS = 30_000  # a real word is only ever corrected to one of this many
SPELLINGS = ("american", "british", "british_z", "canadian", "australian")  # as SCOWL names them
DIALECTS = {"any": 0b11111, "US": 0b1, "GB": 0b110, "CA": 0b1000, "AU": 0b10000}


class Standing(IntEnum):
    STANDARD = 0  # in an ordinary dictionary
    JARGON = 1  # not there, but widespread in the corpus and no near miss of a commoner word
    RARE = 2  # only in a large dictionary
    DOUBTFUL = 3  # only in the corpus, and seldom or as a near miss
    UNKNOWN = 4


class Entry(NamedTuple):
    standing: int = Standing.UNKNOWN
    log_frequency: float = UNSEEN
    casings: tuple[str, ...] = ()  # the accepted ones, the commonest first
    dialects: int = 0  # a bit for each of SPELLINGS that has it; 0 if all of them do
    offensive: bool = False
    onset: int = 0  # 1: starts with a vowel sound, 2: with a consonant, 3: with either
    row: int = -1  # among the words that may be suggested

    def is_right_in(self, spellings: int) -> bool:
        return not self.dialects or bool(self.dialects & spellings)


class Confusions(NamedTuple):
    """For each suggestible word, the rows of the words that may have been meant instead."""

    starts: Ints
    rows: Ints
    kinds: Ints


class Synonym(NamedTuple):
    lemma: str
    closeness: float  # 0 to 1
    definition: str


class Lexicon:
    def __init__(self, path: Path) -> None:
        folder = ModelFolder(path, "lexicon")
        (
            self._entries,
            self._forms,
            self._analyses,
            self._synonyms,
            self._glosses,
            self._respellings,
        ) = (
            Table(path / f"{name}.trie")
            for name in ("entries", "forms", "analyses", "synonyms", "glosses", "respellings")
        )
        self.words = folder.words("suggestions")  # lower-case, the commonest first
        self.log_frequencies = folder.array("log_frequencies")
        index_arrays = list(NeighbourIndex.__annotations__)[1:]
        self.neighbours = NeighbourIndex(self.words, *map(folder.array, index_arrays))
        self.confusions = Confusions(*(folder.array(f"confusion_{n}") for n in Confusions._fields))
        self._terms: dict[str, Entry] = {}
        self.entry = lru_cache(12_000)(self._entry)
        self.respelled = lru_cache(2_000)(self._respelled)

    def add_terms(self, terms: Mapping[str, float]) -> None:
        """Take a project's own words, with their log-frequencies there, as jargon."""
        for term, log_frequency in terms.items():
            self._terms[term.lower()] = Entry(
                Standing.JARGON, min(log_frequency, COMMONEST_TERM), (term,)
            )
        self.entry.cache_clear()

    def _entry(self, word: str) -> Entry:
        """`word` is lower-case. A possessive stands as its owner does."""
        if word in self._terms:
            return self._terms[word]
        rows = self._entries.select(word)
        if not rows:
            if not word.endswith("'s"):
                return Entry()
            owner = self.entry(word[:-2])
            return owner._replace(
                log_frequency=max(UNSEEN, owner.log_frequency - 5),
                casings=tuple(f"{casing}'s" for casing in owner.casings),
                row=-1,
            )
        row, tenths, digits, casings = rows[0]
        standing, dialects, offensive, onset = (int(digit, 32) for digit in digits)
        accepted = (word.capitalize() if form == "^" else form for form in casings.split())
        return Entry(
            standing,
            -int(tenths) / 10,
            tuple(word if form == "=" else form for form in accepted),
            dialects,
            bool(offensive),
            onset,
            int(row),
        )

    def _respelled(self, word: str, spellings: int) -> str:
        """A word as one of some spellings has it, or else as it is."""
        if spellings and not self.entry(word).is_right_in(spellings):
            for forms in self._respellings.select(word):
                return next((f for bit, f in enumerate(forms) if f and spellings >> bit & 1), word)
        return word

    def starting_with(self, prefix: str) -> list[str]:
        """The suggestible words, the commonest first."""
        rows = sorted(int(fields[1]) for fields in self._entries.starting_with(prefix))
        return [self.words[row] for row in rows if row >= 0]

    def analyses(self, word: str) -> list[tuple[str, str]]:
        """The lemmas that a word may be a form of, each with the form's Penn Treebank tag."""
        return sorted((lemma or word, tag) for tag, lemma in self._analyses.select(word))

    def inflect(self, lemma: str, tag: str) -> list[str]:
        """The commonest form first."""
        forms = (form or lemma for (form,) in self._forms.select(lemma, tag))
        return sorted(forms, key=lambda form: self.entry(form).row)

    def synonyms(self, lemma: str, tag: str) -> list[Synonym]:
        """Only the tag's part of speech matters."""
        return sorted(
            Synonym(word, int(closeness) / 99, self._glosses.select(sense)[0][0])
            for closeness, word, sense in self._synonyms.select(lemma, tag[0])
        )
