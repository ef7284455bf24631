"""Other words for a word, ranked in its sentence."""

import math
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from lm_lsp.arrays import Floats, largest, log_softmax
from lm_lsp.assist.draft import Draft
from lm_lsp.assist.findings.edits import replacing
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.articles import article_for
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.lexicon.small_words import SMALL_WORDS
from lm_lsp.lm.encoding import LOWER
from lm_lsp.prose.document import Sentence
from lm_lsp.prose.style import match_apostrophes, match_case
from lm_lsp.prose.tokens import is_word, tokenise

Origin = Literal["synonym", "confusable", "guess"]
QUOTAS: dict[Origin, int] = {"synonym": 8, "confusable": 3, "guess": 3}
GUESSES = 24
OWN_GUESSES = 200  # they are made from the left alone, so more are needed
LSTM_SHARE = 0.65
WEAKEST = {"synonym": 12.0, "confusable": 7.0, "guess": 5.0}  # nats below the best
# Beside the fit, how much a word is worth for keeping the meaning.
SYNONYM_BONUS, CLOSENESS_WEIGHT = 5.0, 2.0
_CONFUSABLE = (Kind.APOSTROPHE, Kind.HOMOPHONE, Kind.SLIP, Kind.PREPOSITION, Kind.SMALL_WORD)


class Alternative(NamedTuple):
    """`text` replaces the span, which takes in "a" or "an" where that must change too."""

    start: int
    end: int
    text: str
    word: str
    fit: float  # its share of probability among the listed words and the original
    origin: Origin
    definition: str = ""


class _Candidate(NamedTuple):
    word: str
    origin: Origin
    bonus: float = 0.0
    definition: str = ""


def alternatives(draft: Draft, offset: int) -> list[Alternative]:
    models, document = draft.models, draft.document
    placed = list(document.sentences_between(offset, offset))
    if not placed or not (models.lexicon or models.own):
        return []
    base, sentence = placed[-1]
    forms, spans = tokenise(sentence.prose)
    touched = [n for n, (a, b) in enumerate(spans) if a <= offset - base <= b and is_word(forms[n])]
    if not touched:
        return []
    place = touched[-1]
    article = (
        forms[place - 1].lower() if place and forms[place - 1] in ("a", "an", "A", "An") else ""
    )
    article = article if models.lexicon else ""
    versions = [sentence]
    if article:
        start, end = spans[place - 1]
        other = match_case("an" if article == "a" else "a", forms[place - 1])
        versions.append(Sentence(sentence.prose[:start] + other + sentence.prose[end:]))
    reading = Reading(models, versions)
    tokens = reading.only = reading.starts[:-1] + 1 + place

    by_word: dict[str, _Candidate] = {
        forms[place].lower(): _Candidate(forms[place].lower(), "guess")
    }
    for candidate in _candidates(reading, tokens.tolist()):
        if word := draft.as_the_writer_would(candidate.word):
            by_word.setdefault(word, candidate._replace(word=word))
    candidates = list(by_word.values())
    cased = [replacing(reading, place + 1, (c.word,), Kind.SYNONYM).new[0] for c in candidates]
    cased[0] = forms[place]
    switched = np.array(
        [
            bool(
                article and models.lexicon and article_for(w, models.lexicon) not in (None, article)
            )
            for w in cased
        ]
    )
    fits = _fits(reading, tokens[switched.astype(int)], cased)
    chosen = _choose(candidates, fits)
    shares = np.exp(log_softmax(fits[[0, *chosen]]))[1:]

    found = []
    for number, share in zip(chosen, shares.tolist(), strict=True):
        start, end = spans[place]
        text = word = match_apostrophes(cased[number], document.text, offset)
        if switched[number]:
            start = spans[place - 1][0]
            between = document.text[base + spans[place - 1][1] : base + spans[place][0]]
            text = reading.forms[tokens[1] - 1] + between + word
        _, origin, _, definition = candidates[number]
        found.append(Alternative(base + start, base + end, text, word, share, origin, definition))
    return found


def _candidates(reading: Reading, tokens: list[int]) -> Iterator[_Candidate]:
    """Lower-case words. A word's first origin is the one that is shown."""
    lexicon, speller, lstm = reading.models.lexicon, reading.models.speller, reading.models.lstm
    word, token = reading.forms[tokens[0]].lower(), tokens[0]
    own_guesses = []
    if own := reading.models.own:
        likeliest = largest(own.next_word(reading.forms[1:token]), OWN_GUESSES)
        forms = (own.vocabulary.words[guess].lower() for guess in likeliest)
        own_guesses = [
            form for form in forms if form.isalpha() and not reading.entry_of(form).offensive
        ]
    if not lexicon or not speller:
        yield from (_Candidate(guess, "guess") for guess in own_guesses)
        return
    guesses = [guess for at in tokens if lstm for guess, _ in reading.expected(at, GUESSES)]

    if word not in SMALL_WORDS:
        analyses = lexicon.analyses(word)
        # What the models expect here shows which part of speech the word is.
        votes = [tag[0] for guess in guesses for tag in {tag for _, tag in lexicon.analyses(guess)}]
        most = max((votes.count(tag[0]) for _, tag in analyses), default=0)
        synonyms = [
            _Candidate(form, "synonym", SYNONYM_BONUS + CLOSENESS_WEIGHT * math.log(near), meaning)
            for lemma, tag in analyses
            if votes.count(tag[0]) >= 0.7 * most
            for synonym, near, meaning in lexicon.synonyms(lemma, tag)
            for form in lexicon.inflect(synonym, tag)[:1]
            if form not in SMALL_WORDS and not _same_lemma(reading, form, lemma)
        ]
        yield from sorted(synonyms, key=lambda candidate: -candidate.bonus)
    if (row := reading.row[token]) >= 0:
        table = lexicon.confusions
        for pair in range(table.starts[row], table.starts[row + 1]):
            if table.kinds[pair] in _CONFUSABLE:
                yield _Candidate(lexicon.words[table.rows[pair]], "confusable")
    elif reading.standing[token] > Standing.JARGON and word.isascii():
        for correction in speller.corrections(word):
            if len(correction.words) == 1:
                yield _Candidate(correction.words[0], "confusable", 8 - correction.cost)
    for guess in own_guesses or guesses:
        if reading.shape[token] != LOWER or guess in lexicon.entry(guess).casings:
            yield _Candidate(guess, "guess")


def _same_lemma(reading: Reading, form: str, lemma: str) -> bool:
    assert reading.models.lexicon
    return any(other == lemma for other, _ in reading.models.lexicon.analyses(form))


def _fits(reading: Reading, tokens: np.ndarray, words: list[str]) -> Floats:
    """Log-probabilities, up to a constant, of each word at its token."""
    if reading.models.own:
        return reading.rescored(reading.models.own, tokens, tokens + 1, [(w,) for w in words])
    opinions, shares = [], []
    if reading.models.lstm:
        opinions.append(reading.fit_forms(reading.at_token[tokens], words))
        shares.append(LSTM_SHARE)
    if reading.models.ngram:
        opinions.append(reading.ngram_change(tokens, tokens + 1, [(w,) for w in words])[1][:, 0])
        shares.append(1 - LSTM_SHARE)
    if not opinions:
        return np.array([reading.entry_of(word).log_frequency for word in words])
    return np.average(opinions, 0, shares)


def _choose(candidates: list[_Candidate], fits: Floats) -> list[int]:
    """The best few of each origin, the best fit first. Candidate 0 is the original."""
    worth = fits + [candidate.bonus for candidate in candidates]
    room, chosen = dict(QUOTAS), []
    for number in (1 + np.argsort(-worth[1:])).tolist():
        origin = candidates[number].origin
        if room[origin] and worth[number] > worth[1:].max() - WEAKEST[origin]:
            room[origin] -= 1
            chosen.append(number)
    return sorted(chosen, key=lambda number: -fits[number])
