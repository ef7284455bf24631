"""Articles, other small words and punctuation marks that are missing, extra or wrong."""

from collections.abc import Iterator

import numpy as np

from lm_lsp.arrays import Flags, Ints
from lm_lsp.assist.findings.edits import Edit, replacing, usual_case
from lm_lsp.assist.reading import LOWER, Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.small_words import ARTICLES, SMALL_WORDS
from lm_lsp.prose.style import capitalised

# How much more probable, in nats, a change must make the text before the judge sees it.
LEAST_GAIN = 1.0
LEAST_GAIN_OF = {",": -1.0, "-": -2.5, "a": 0.0, "an": 0.0, "the": 0.0}
LEAST_GAIN_BY_DELETING = 2.0
USUAL_DOUBLING = -2.1
IDIOM_ROWS = 200
_MARKS = {",": Kind.MISSING_COMMA, "-": Kind.HYPHEN}
_INSERTED = (*_MARKS, *sorted(SMALL_WORDS))
_OTHER_MARKS = {".": "?", "?": ".", ",": ";", ";": ","}


def a_or_an(reading: Reading, english: Flags) -> Iterator[Edit]:
    articles = reading.among({"a", "an"}) & ((reading.shape == LOWER) | reading.opening)
    for token in np.flatnonzero(english & articles & np.roll(english, -1)).tolist():
        if reading.gap(token + 1) and reading.forms[token - 1] != "-":
            article = reading.article_before(token + 1)
            if article and article != reading.forms[token].lower():
                new = article if reading.shape[token] == LOWER else capitalised(article)
                yield Edit(token, token + 1, (new,), Kind.A_AN)


def _doubled(reading: Reading) -> Flags:
    return (reading.row == np.roll(reading.row, 1)) & (reading.row >= 0)


def repeats(reading: Reading, english: Flags) -> Iterator[Edit]:
    tokens = english & _doubled(reading) & ((reading.shape == LOWER) | reading.among({"i"}))
    for token in np.flatnonzero(tokens).tolist():
        form = reading.forms[token]
        # Some words are rightly doubled ("had had"), and the corpus shows which.
        share = reading.models.follows(form, form) - reading.log_frequency[token]
        idiom = reading.row[token] < IDIOM_ROWS and share > USUAL_DOUBLING
        if not idiom and "-" not in (reading.forms[token - 2], reading.forms[token + 1]):
            yield Edit(token, token + 1, (), Kind.REPEATED)


def _clear_of_placeholders(reading: Reading, tokens: Flags) -> Flags:
    """What a placeholder hides decides the small words and marks beside it."""
    return tokens & ~(reading.placeholder | np.roll(reading.placeholder, 1))


def _lstm_words(reading: Reading, forms: tuple[str, ...] | list[str]) -> Ints:
    assert reading.models.lstm
    return np.array([reading.models.lstm.encoder.word(form) for form in forms], np.int64)


def insertions(reading: Reading, settled: Flags) -> Iterator[Edit]:
    assert reading.models.lstm
    after_english = np.roll(settled | ~reading.inside, 1)
    gaps = np.flatnonzero(
        _clear_of_placeholders(reading, settled & after_english & ~reading.clipped)
    )
    slots = reading.slots(gaps, gaps)
    open_gaps = np.flatnonzero(slots.nothing < -0.07)
    gaps, slots = gaps[open_gaps], slots[open_gaps]
    gains = reading.models.lstm.fit_each(slots, _lstm_words(reading, _INSERTED))
    gains -= slots.nothing[:, None]
    least = [LEAST_GAIN_OF.get(form, LEAST_GAIN) for form in _INSERTED]
    for row, column in np.argwhere(gains > least).tolist():
        gap, form = int(gaps[row]), _INSERTED[column]
        if form in _MARKS:
            if reading.inside[gap - 1] and reading.gap(gap):
                yield Edit(gap, gap, (form,), _MARKS[form])
        elif form not in ("a", "an") or form == (reading.article_before(gap) or form):
            cased = usual_case(reading, form) if reading.inside[gap - 1] else capitalised(form)
            yield Edit(
                gap, gap, (cased,), Kind.MISSING_ARTICLE if form in ARTICLES else Kind.MISSING_WORD
            )


def deletions(reading: Reading, settled: Flags) -> Iterator[Edit]:
    small = reading.among(SMALL_WORDS) & ((reading.shape == LOWER) | reading.opening)
    small &= ~reading.among({"not"})  # the models cannot know what the writer means to deny
    tokens = _clear_of_placeholders(reading, settled) & ~np.roll(reading.placeholder, -1)
    tokens &= ~_doubled(reading) & ~np.roll(_doubled(reading), -1)
    tokens &= small | reading.among({",", "-"})
    tokens &= reading.at_token.nothing - reading.fit > LEAST_GAIN_BY_DELETING
    for token in np.flatnonzero(tokens).tolist():
        form = reading.forms[token].lower()
        kind = {",": Kind.EXTRA_COMMA, "-": Kind.HYPHEN}.get(form, Kind.EXTRA_WORD)
        yield Edit(token, token + 1, (), Kind.EXTRA_ARTICLE if form in ARTICLES else kind)


def other_marks(reading: Reading, settled: Flags) -> Iterator[Edit]:
    assert reading.models.lstm
    tokens = np.flatnonzero(settled & reading.among(set(_OTHER_MARKS)) & (reading.fit < -2))
    marks = [_OTHER_MARKS[reading.forms[token]] for token in tokens]
    gains = reading.fit_forms(reading.at_token[tokens], marks) - reading.fit[tokens]
    for n in np.flatnonzero(gains > 1).tolist():
        yield replacing(reading, int(tokens[n]), (marks[n],), Kind.PUNCTUATION)
