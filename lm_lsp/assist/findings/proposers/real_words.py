"""One real word for another: sound-alikes, slips, inflections, small words and near synonyms."""

from collections.abc import Iterator

import numpy as np

from lm_lsp.arrays import Flags, expand, shifted
from lm_lsp.assist.findings.edits import Edit, replacing
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.lexicon.small_words import SMALL_WORDS
from lm_lsp.lexicon.typing_cost import typing_cost
from lm_lsp.lm.encoding import LOWER, TITLE, UPPER, Flaw

WELL_FITTING = -1.0  # no other word can beat one that is this probable by enough to matter
# How much more probable, in nats, a replacement must be before the judge sees it.
_LEAST_GAIN = np.full(len(Kind), 1.0)
_LEAST_GAIN[[Kind.APOSTROPHE, Kind.HOMOPHONE]] = -0.5
_LEAST_GAIN[[Kind.SLIP, Kind.SMALL_WORD, Kind.DERIVED, Kind.TENSE, Kind.PREPOSITION]] = 2.0
_LEAST_GAIN[Kind.SYNONYM] = 5.0
NAMES_DOUBT = 2.0  # a word with a capital is taken for a name until it is doubted this much
FURTHER_DOUBT, FURTHER_GAIN = 0.7, 4.0
_INFLECTS = np.zeros(len(Kind), bool)
_INFLECTS[[Kind.AGREEMENT, Kind.VERB_FORM, Kind.TENSE, Kind.DERIVED, Kind.NOUN_NUMBER]] = True
_LEAD_INS = frozenset("also always then now only just".split())


def ordinary_words(reading: Reading, tokens: Flags) -> Flags:
    """Words whose case does not mark them as a name."""
    by_position = (reading.shape == TITLE) & reading.opening
    by_position |= (reading.shape == UPPER) & (reading.shouting | reading.among({"i"}))
    return tokens & reading.word & ((reading.shape == LOWER) | by_position)


def _is_title(reading: Reading) -> Flags:
    return reading.clipped & ~reading.finished & (reading.shape == TITLE) & ~reading.opening


def _subject_unseen(reading: Reading) -> Flags:
    """Where nothing shows which form a word should take: "Returns the name", "`x` are equal"."""
    first = shifted(~reading.inside | reading.among({":"}), 1)
    first |= shifted(first & reading.among(_LEAD_INS), 1)
    # "These" shows its number by the noun after it, but not where it stands alone.
    determiner = reading.among({"this", "these", "that", "those"})
    noun_next = shifted(reading.word & ~reading.among(SMALL_WORDS), -1)
    first = np.where(determiner, ~noun_next, first)
    # In "let $x$ denote" and "the function $f$ returns", the word before the placeholder shows it.
    told = reading.word & ~reading.among(SMALL_WORDS)
    return first | (shifted(reading.placeholder, 1) & ~shifted(told, 2))


def confusions(reading: Reading, settled: Flags) -> Iterator[Edit]:
    lexicon, lstm = reading.models.lexicon, reading.models.lstm
    assert lexicon and lstm
    ordinary = ordinary_words(reading, settled) | (reading.doubt(Flaw.WORD) > NAMES_DOUBT)
    tokens = np.flatnonzero(
        settled & (reading.row >= 0) & (reading.fit < WELL_FITTING + reading.slack)
    )
    table, rows = lexicon.confusions, reading.row[tokens]
    owners, pairs = expand(table.starts[rows], table.starts[rows + 1])
    tokens, rows, kinds = tokens[owners], table.rows[pairs], table.kinds[pairs]
    words = reading.models.lstm_words[rows]
    wanted = (words >= 0) & (ordinary[tokens] | (kinds == Kind.APOSTROPHE))
    wanted &= ~(_INFLECTS[kinds] & _subject_unseen(reading)[tokens])
    # What a placeholder hides also decides the preposition after it, and an "or" before it.
    small = kinds == Kind.SMALL_WORD
    wanted &= ~((small | (kinds == Kind.PREPOSITION)) & reading.placeholder[tokens - 1])
    wanted &= ~(small & reading.placeholder[tokens + 1])
    wanted &= ~(_is_title(reading)[tokens] & (kinds != Kind.HOMOPHONE))
    tokens, rows, kinds, words = tokens[wanted], rows[wanted], kinds[wanted], words[wanted]
    gains = lstm.fit(reading.at_token, words, tokens) - reading.fit[tokens]
    good = gains + reading.doubt(Flaw.WORD)[tokens] > _LEAST_GAIN[kinds]
    for token, row, kind in np.column_stack([tokens, rows, kinds])[good].tolist():
        word = lexicon.words[row]
        if _sounds_right(reading, token, word):
            cost = typing_cost(reading.forms[token].lower(), word)
            yield replacing(reading, token, (word,), Kind(kind), min(cost, 8))


def _sounds_right(reading: Reading, token: int, word: str) -> bool:
    return word not in ("a", "an") or word == (reading.article_before(token + 1) or word)


def further_slips(reading: Reading, settled: Flags) -> Iterator[Edit]:
    """Words that are two slips away, or sound much the same, where the LSTM doubts a word."""
    speller = reading.models.speller
    assert speller
    doubted = ordinary_words(reading, settled) & (reading.standing <= Standing.JARGON)
    doubted &= (reading.doubt(Flaw.WORD) > FURTHER_DOUBT) & (reading.fit < reading.slack - 8)
    pairs = [
        (at, word)
        for at in np.flatnonzero(doubted).tolist()
        for word in speller.lookalikes(reading.forms[at].lower())
    ]
    tokens = np.array([at for at, _ in pairs], np.int64)
    gains = reading.fit_forms(reading.at_token[tokens], [word for _, word in pairs])
    gains += reading.slack - reading.fit[tokens] - FURTHER_GAIN
    for n in np.flatnonzero(gains > 0).tolist():
        token, word = pairs[n]
        cost = typing_cost(reading.forms[token].lower(), word)
        if gains[n] > cost / 2 and _sounds_right(reading, token, word):
            yield replacing(reading, token, (word,), Kind.SLIP, min(cost, 12))


def possessives(reading: Reading, english: Flags) -> Iterator[Edit]:
    """A plural for a possessive, or the reverse, in any noun."""
    lexicon = reading.models.lexicon
    assert lexicon
    known = (
        english & reading.word & ((reading.standing <= Standing.JARGON) | (reading.shape != LOWER))
    )
    tokens, twins = [], []
    for token in np.flatnonzero(known & (reading.fit < reading.slack - 7)).tolist():
        word = reading.forms[token].lower()
        if word.endswith("'s"):
            found = lexicon.inflect(word[:-2], "NNS")[:1] or [word.replace("'", "")]
        elif word.endswith("s"):
            found = [f"{lemma}'s" for lemma, tag in lexicon.analyses(word) if tag == "NNS"][:1]
            if not found and reading.shape[token] != LOWER and len(word) > 2:
                found = [f"{word[:-1]}'s"]
        else:
            continue
        if reading.shape[token] == LOWER:
            found = [twin for twin in found if reading.entry_of(twin).standing <= Standing.JARGON]
        tokens += [token] * len(found)
        twins += found
    at = np.array(tokens, np.int64)
    gains = reading.fit_forms(reading.at_token[at], twins) - reading.fit[at]
    for n in np.flatnonzero(gains + reading.slack > 0).tolist():
        edit, form = (
            replacing(reading, tokens[n], (twins[n],), Kind.APOSTROPHE, 2.0),
            reading.forms[tokens[n]],
        )
        stem = form[:-1].removesuffix("'")
        if not form.isupper() and twins[n][:-1].removesuffix("'") == stem.lower():
            edit = edit._replace(new=(stem + twins[n][len(stem) :],))  # a name keeps its own case
        yield edit
