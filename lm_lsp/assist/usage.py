"""What a whole document says of its words: their counts, its dialect, and the forms it mixes."""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from lm_lsp.assist.findings.finding import Finding
from lm_lsp.assist.preferences import Preferences
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import DIALECTS, SPELLINGS, Lexicon
from lm_lsp.lexicon.word_list import key
from lm_lsp.prose.document import Document, Section
from lm_lsp.prose.style import match_case
from lm_lsp.prose.tokens import MARKUP, is_word, normalise, tokenise
from lm_lsp.settings import Dialect

CONFIDENCE = 0.9
_IDENTIFIER = re.compile(r"[A-Za-z]{2,}")
_INFLECTION = re.compile("(?:ations?|ers?|ing|e?d|e?s|e)$")
# With and without the hyphen, these are different words.
_DISTINCT = re.compile(
    "re-(?:sign|cover|creat|form|press|sent|sort|serv|leas|count|solv|treat|mark|pres|call|pair|place)"
    "|co-op|un-ion|.*-(?:up|out|in|on|off|down|over|to|s)$|.-"
)


class Term(NamedTuple):
    """A word, in lower case."""

    key: str
    start: int
    end: int
    is_name: bool


class Unwanted(NamedTuple):
    kind: Kind
    replacement: str
    message: str


def _terms(prose: str) -> Iterator[Term]:
    for at, (form, span) in enumerate(zip(*tokenise(prose), strict=True)):
        if is_word(form):
            yield Term(form.lower(), *span, at > 0 and not form.islower())


def _keys(prose: str) -> list[str]:
    """Its words and hyphenated pairs, in lower case."""
    forms, spans = tokenise(prose)
    keys = [form.lower() for form in forms if form[0].isalpha()]
    for at in range(2, len(forms)) if "-" in forms else ():
        if forms[at - 1] == "-" and is_word(forms[at]) and spans[at - 2][1] + 1 == spans[at][0]:
            keys.append(f"{forms[at - 2]}-{forms[at]}".lower())
    return keys


class _Words(NamedTuple):
    prose: list[str]
    code: list[str]  # in its code and markup, and not in its prose


def _words_in_code(section: Section) -> list[str]:
    prose = " ".join(sentence.prose for _, sentence in section.sentences)
    if prose == section.text.strip():
        return []
    seen = Counter(_IDENTIFIER.findall(section.text.lower()))
    return list(seen - Counter(_IDENTIFIER.findall(prose.lower())))


class Usage:
    """Counts are kept up section by section, so an edit costs the same in any document."""

    def __init__(self, document: Document, lexicon: Lexicon | None) -> None:
        self.document, self.lexicon = document, lexicon
        self.counts: Counter[str] = Counter()
        self.in_code: Counter[str] = Counter()
        self._variable: set[str] = set()  # terms that could be written another way
        self._regional: dict[str, int] = {}  # those of them that not every dialect has
        self._words: dict[Section, _Words] = {}
        self._unwanted: dict[str, Unwanted] = {}
        self._text: str | None = None  # as last counted
        self._votes: list[int] = []
        self._found: dict[Section, list[Finding]] = {}
        self._homes: dict[str, set[Section]] = {}  # of the terms that have been in a tie
        self._places: dict[Section, int] = {}

    def update(self) -> "Usage":
        if self._text is self.document.text:
            return self
        self._text, self._votes, self._places = self.document.text, [], {}
        sections = set(self.document.sections)
        for section in self._words.keys() - sections:
            words = self._words.pop(section)
            self.counts.subtract(words.prose)
            self.in_code.subtract(words.code)
            self._found.pop(section, None)
            for term in self._homes.keys() & words.prose:
                self._homes[term].remove(section)
            # A word that is gone leaves no trace, or a long session would keep every typo.
            for counts, terms in ((self.counts, words.prose), (self.in_code, words.code)):
                for term in {term for term in terms if not counts[term]}:
                    del counts[term]
            for term in {term for term in words.prose if term not in self.counts}:
                self._variable.discard(term)
                self._regional.pop(term, None)
        for section in sections - self._words.keys():
            self.add(section)
        return self

    def add(self, section: Section) -> None:
        if section in self._words:
            return
        self._votes = []
        prose = [sys.intern(key) for _, s in section.sentences for key in _keys(s.prose)]
        self._words[section] = words = _Words(prose, _words_in_code(section))
        for term in {term for term in prose if term not in self.counts}:
            if "-" in term:
                self._variable.add(term)
            elif self.lexicon and (dialects := self.lexicon.entry(term).dialects):
                self._variable.add(term)
                self._regional[term] = dialects
        for term in self._homes.keys() & prose if self._homes else ():
            self._homes[term].add(section)
        self.counts.update(words.prose)
        self.in_code.update(words.code)

    def spelling(self, dialect: Dialect) -> int:
        """The one of SPELLINGS that the document follows, as a bit; 0 if it shows none."""
        if not self.update()._votes:
            uses = [(bits, self.counts[term]) for term, bits in self._regional.items()]
            self._votes = [
                sum(n for bits, n in uses if bits >> b & 1) for b in range(len(SPELLINGS))
            ]
        votes = self._votes
        allowed = [bit for bit in range(len(votes)) if DIALECTS[dialect] >> bit & 1]
        best = max(allowed, key=votes.__getitem__)
        return 1 << best if votes[best] or dialect != "any" else 0

    def findings(self, preferences: Preferences) -> Iterator[tuple[int, list[Finding]]]:
        """Of forbidden words and mixed or foreign spellings, by the start of each section."""
        dialect = preferences.settings.dialect
        unwanted = {
            **self._mixed_hyphens(),
            **self._mixed_dialects(),
            **self._other_dialects(dialect),
        }
        unwanted = {t: u for t, u in unwanted.items() if t not in preferences.words.accepted}
        for phrase, replacement in preferences.words.forbidden.items():
            if self.counts[phrase.split()[0]] > 0 or self.counts[phrase.split("-")[0]] > 0:
                advice = f": write '{replacement}'" if replacement else ""
                message = f"'{phrase}' is on your list of words to avoid{advice}."
                unwanted[phrase] = Unwanted(Kind.FORBIDDEN, replacement, message)
        if unwanted != self._unwanted:
            self._unwanted, self._found = unwanted, {}
        # Only a phrase that is not among the keys has to be looked for by its first word.
        starts = {term: re.split("[ -]", term)[0] for term in unwanted}
        keyed = {term: first for term, first in starts.items() if term in self._variable}
        firsts = {first for term, first in starts.items() if term not in keyed}
        for base, section in (
            zip(self.document.starts, self.document.sections, strict=True) if unwanted else ()
        ):
            if section not in self._found:
                prose = self._words[section].prose
                present = firsts.intersection(prose) | {keyed[t] for t in keyed.keys() & prose}
                self._found[section] = list(self._locate(section, present)) if present else []
            if self._found[section]:
                yield base, self._found[section]

    def _locate(self, section: Section, present: set[str]) -> Iterator[Finding]:
        for at, (prose, _) in section.sentences:
            if not any(map(normalise(prose).lower().__contains__, present)):
                continue
            words = list(_terms(prose))
            for first, term in enumerate(words):
                for last in words[first : first + 6] if term.key in present else ():
                    written = prose[term.start : last.end]
                    unwanted = self._unwanted.get(key(written.replace(MARKUP, "")))
                    if unwanted and (unwanted.kind == Kind.FORBIDDEN or not last.is_name):
                        fixable = unwanted.replacement and section.text.startswith(
                            written, at + term.start
                        )
                        fixes = (match_case(unwanted.replacement, written),) if fixable else ()
                        span = at + term.start, at + last.end
                        yield Finding(
                            *span, unwanted.kind.code, unwanted.message, fixes, CONFIDENCE
                        )

    def _other_dialects(self, dialect: Dialect) -> dict[str, Unwanted]:
        found = {}
        for term, dialects in self._regional.items():
            if self.lexicon and not dialects & DIALECTS[dialect]:
                other = self.lexicon.respelled(term, self.spelling(dialect))
                if other != term:
                    found[term] = Unwanted(
                        Kind.DIALECT, other, f"In {dialect} English, this is '{other}'."
                    )
        return found

    def _mixed_dialects(self) -> dict[str, Unwanted]:
        families: defaultdict[str, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
        for term in sorted(self._regional):
            assert self.lexicon
            american = self.lexicon.respelled(term, DIALECTS["US"])
            families[_stem(american)][term != american].append(term)
        found = {}
        for sides in filter(all, families.values()):
            rarer, usual = self._by_use(*sides)
            for term in rarer:
                assert self.lexicon
                if (other := self.lexicon.respelled(term, self._regional[usual[0]])) != term:
                    found[term] = _inconsistent(other, usual[0])
        return found

    def _mixed_hyphens(self) -> dict[str, Unwanted]:
        found = {}
        for term in self._variable:
            closed = term.replace("-", "")
            if closed != term and closed in self.counts and not _DISTINCT.match(term):
                (rarer,), (usual,) = self._by_use([term], [closed])
                found[rarer] = _inconsistent(usual, usual)
        return found

    def _first_use(self, term: str) -> tuple[int, int]:
        if term not in self._homes:
            self._homes[term] = {s for s, words in self._words.items() if term in words.prose}
        if not self._places:
            self._places = {section: n for n, section in enumerate(self.document.sections)}
        return min((self._places[s], self._words[s].prose.index(term)) for s in self._homes[term])

    def _by_use(self, one: list[str], other: list[str]) -> tuple[list[str], list[str]]:
        """The rarer first. Of two that are used as often, the one that came first is the usual."""
        lead = sum(self.counts[t] for t in one) - sum(self.counts[t] for t in other)
        if not lead:
            lead = 1 if min(map(self._first_use, one)) < min(map(self._first_use, other)) else -1
        return (other, one) if lead > 0 else (one, other)


@lru_cache(2_000)
def _stem(word: str) -> str:
    return _INFLECTION.sub("", word)


def _inconsistent(replacement: str, usual: str) -> Unwanted:
    return Unwanted(Kind.INCONSISTENT, replacement, f"Elsewhere this document writes '{usual}'.")
