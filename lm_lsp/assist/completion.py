"""Finishes the word being typed, and continues the sentence where the models are sure."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lm_lsp.arrays import Floats, largest
from lm_lsp.assist.draft import Draft
from lm_lsp.assist.history import History
from lm_lsp.lexicon.lexicon import Entry, Standing
from lm_lsp.lm.cache import adapt
from lm_lsp.lm.interface import as_passage
from lm_lsp.prose.cursor import Cursor, cursor_at
from lm_lsp.prose.style import capitalised, match_apostrophes, match_case
from lm_lsp.prose.tokens import is_word
from lm_lsp.word_file import taken

CONSIDERED = 16  # beyond the number asked for, since some are refused or merged
CAPITAL_NOT_TYPED = 0.03  # how often a word with a capital is begun without
CAPITAL_ADDED = 0.05  # and a lower-case word with one, as in a title
PER_UNKNOWN_LETTER = 0.1  # the share of unknown words that each typed letter leaves possible
LISTED_WORD_SHARE = 0.02  # of the unknown words' probability, for each word of a dictionary
NOTICED = 3  # the words at the top of a menu, which the writer is taken to have seen
PASSED_OVER = 0.02  # how often one of them is typed past, though it is the word meant
GHOST_CONFIDENCE = 0.43  # that the first word is right; on average, it then is 60% of the time
GHOST_RUN_CONFIDENCE = 0.55  # that each further word is
GHOST_WORDS = 6
SHORTEST_GHOST = 2  # characters


class Suggestion(NamedTuple):
    """`text` replaces the characters from `start` to the cursor."""

    start: int
    text: str
    probability: float


class Completer:
    def __init__(self, draft: Draft, offset: int) -> None:
        self.draft, self.models, self.document = draft, draft.models, draft.document
        self.offset, self.model = offset, draft.models.language_model
        self.cursor = self.model and cursor_at(draft.document, offset)
        if self.model:
            if not draft.history or draft.history.is_cluttered:
                draft.history = History(self.document, self.model.vocabulary)
            self.history = draft.history

    def words(self, count: int) -> list[Suggestion]:
        if not self.cursor:
            return []
        prefix = self.cursor.prefix
        ranked = self._by_worth(self.cursor, self._ranked(self.cursor, count))[:count]
        if len(ranked) < count and len(prefix) > 2 and self.models.lexicon:
            lexicon, offered = self.models.lexicon, {prefix, *(word for word, _ in ranked)}
            rare = map(lexicon.entry, lexicon.starting_with(prefix.lower())[: 2 * count])
            cased = dict.fromkeys(self._offered(entry.casings[0], entry, prefix) for entry in rare)
            ranked += [(word, 0.0) for word in cased if word and word not in offered]
        return [self._suggestion(self.cursor, *pair) for pair in ranked[:count]]

    def _by_worth(self, cursor: Cursor, ranked: list[tuple[str, float]]) -> list[tuple[str, float]]:
        """A word that was at the top of the menu, and was typed past, is less likely meant."""
        start, prefix, menus = cursor.start, cursor.prefix, self.history.menus
        earlier = {
            key: menus[key] for n in range(len(prefix)) if (key := (start, prefix[:n])) in menus
        }
        passed = {word for words in earlier.values() for word in words}
        ranked = sorted(
            (pair for pair in ranked if pair[0] != prefix),
            key=lambda pair: -pair[1] * (PASSED_OVER if pair[0] in passed else 1),
        )
        self.history.menus = {**earlier, (start, prefix): [word for word, _ in ranked[:NOTICED]]}
        return ranked

    def ghost_text(self) -> Suggestion | None:
        following = self.document.text[self.offset : self.offset + 200].partition("\n")[0]
        if not self.cursor or any(map(str.isalnum, following)):
            return None  # the models read only the left, and the writer has already gone on
        cursor, confidence = self.cursor, 1.0
        words: list[str] = []
        while len(words) < GHOST_WORDS:
            word, probability = next(iter(self._ranked(cursor, 1)), ("", 0.0))
            sure = probability >= (GHOST_RUN_CONFIDENCE if words else GHOST_CONFIDENCE)
            if not sure or not word.startswith(cursor.prefix):
                break
            words.append(word)
            confidence *= probability
            cursor = cursor._replace(prefix="", context=(*cursor.context, word))
        if len(" ".join(words)) < len(self.cursor.prefix) + SHORTEST_GHOST:
            return None
        return self._suggestion(self.cursor, " ".join(words), confidence)

    def _suggestion(self, cursor: Cursor, text: str, probability: float) -> Suggestion:
        typed = self.document.text[cursor.start : self.offset]
        text = match_apostrophes(text, self.document.text, self.offset)
        if (
            typed != cursor.prefix and text.replace("’", "'").startswith(cursor.prefix)
        ) or "'" in typed:
            text = typed + text[len(cursor.prefix) :]
        return Suggestion(cursor.start, text, probability)

    def _distribution(self, cursor: Cursor) -> Floats:
        assert self.model
        history, start, context = self.history, cursor.start, cursor.context
        key = start, context, cursor.earlier, self.document.text[max(start - 200, 0) : start]
        if history.latest and history.latest[0] == key:
            return history.latest[1]
        earlier = cursor.earlier if self.model.facts.get("remembers") else ()
        probs = adapt(
            self.model.next_word(as_passage([*earlier, context])),
            self.model.unigram,
            self.model.vocabulary.unknown,
            *history.around(start, context),
        )
        history.latest = key, probs
        return probs

    def _ranked(self, cursor: Cursor, count: int) -> list[tuple[str, float]]:
        """The likeliest words that start as typed, with their probabilities given that start."""
        vocabulary, lexicon, prefix = self.history.vocabulary, self.models.lexicon, cursor.prefix
        probs = self._distribution(cursor)
        span = vocabulary.starting_with(prefix)
        best = (span.start + largest(probs[span], count + CONSIDERED)).tolist()
        found = dict(zip(taken(vocabulary.words, best), probs[best].tolist(), strict=True))
        total = float(probs[span].sum())
        own, lower = probs[len(vocabulary) :], prefix.lower()
        for number in np.flatnonzero(own).tolist():
            if (word := self.history.own_words[number]).lower().startswith(lower):
                found[word] = float(own[number])
                total += found[word]
        if prefix:
            for word in self.draft.preferences.words.starting_with(prefix, count):
                listed = float(probs[vocabulary.unknown]) * LISTED_WORD_SHARE
                found[word], total = found.get(word, 0) + listed, total + listed
            total += float(probs[vocabulary.unknown]) * PER_UNKNOWN_LETTER ** len(prefix)

        merged: defaultdict[str, float] = defaultdict(float)
        for word, probability in sorted(found.items(), key=lambda pair: -pair[1])[
            : count + CONSIDERED
        ]:
            chance = probability * _case_chance(word, prefix, cursor.context)
            total -= probability - chance
            entry = lexicon.entry(word.lower()) if lexicon else Entry(Standing.STANDARD)
            if own_form := self._offered(_cased(word, entry, cursor), entry, prefix):
                merged[own_form] += chance
        ranked = sorted(merged.items(), key=lambda pair: -pair[1])
        return [(word, min(chance / max(total, 1e-30), 1)) for word, chance in ranked if chance]

    def _offered(self, word: str, entry: Entry, prefix: str) -> str | None:
        """None for a mark, an insult or a misspelling, though the corpus or the document has it."""
        speller = self.models.speller
        slip = (
            entry.standing > Standing.JARGON
            and speller
            and word.islower()
            and speller.is_near_miss(word)
        )
        if not is_word(word) or (
            (slip or entry.offensive) and not self.draft.preferences.words.accepts(word)
        ):
            return None
        own = self.draft.as_the_writer_would(_as_typed(word, prefix, entry))
        return own if own and own.lower().startswith(prefix.lower()) else None


def _cased(word: str, entry: Entry, cursor: Cursor) -> str:
    """A model that was trained in one case knows nothing of names or of a sentence's capital."""
    if (
        entry.standing == Standing.STANDARD
        and entry.casings
        and word not in entry.casings
        and not word.istitle()
    ):
        word = entry.casings[0]
    return word if cursor.context or cursor.prefix or not word.islower() else capitalised(word)


def _case_chance(word: str, prefix: str, context: Sequence[str]) -> float:
    """How likely a writer who means a word is to begin it with this prefix."""
    if word.startswith(prefix):
        return 1.0
    if prefix.isupper() and len(prefix) > 1:
        return CAPITAL_ADDED
    if prefix[0].isupper():
        return CAPITAL_ADDED if context else 1.0
    return CAPITAL_NOT_TYPED if context else 1.0


def _as_typed(word: str, prefix: str, entry: Entry) -> str:
    """The word in the case that was typed, unless it is a name that has only another."""
    if prefix.islower() and not word.startswith(prefix) and word.lower() in entry.casings:
        return word.lower()
    return match_case(word, prefix)
