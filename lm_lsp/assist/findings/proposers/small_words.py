"""Articles, other small words and punctuation marks that are missing, extra or wrong."""

from collections.abc import Iterator

import numpy as np

from lm_lsp.arrays import Flags, Ints, shifted
from lm_lsp.assist.findings.edits import Edit, usual_case
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.lexicon.small_words import ARTICLES, NEGATIONS, SMALL_WORDS
from lm_lsp.lm.encoding import LOWER, Flaw
from lm_lsp.prose.style import capitalised
from lm_lsp.prose.tokens import is_word

# How much more probable, in nats, a change must make the text before the judge sees it.
LEAST_GAIN = 1.0
LEAST_GAIN_OF = {",": -1.0, "-": -2.5, ";": 0.0, ":": 0.0, "a": 0.0, "an": 0.0, "the": 0.0}
LEAST_GAIN_BY_DELETING = 2.0
LEAST_DOUBT = -2.5  # a gap that is doubted less is not even read
USUAL_DOUBLING = -2.1
IDIOM_ROWS = 200
_MARKS = {",": Kind.MISSING_COMMA, "-": Kind.HYPHEN, ";": Kind.MISSING_MARK, ":": Kind.MISSING_MARK}
_INSERTED = (*_MARKS, *sorted(SMALL_WORDS))
_OTHER_MARKS = {".": "?,", "?": ".", ",": ";.:", ";": ",:.", ":": ",;."}


def a_or_an(reading: Reading, english: Flags) -> Iterator[Edit]:
    articles = reading.among({"a", "an"}) & ((reading.shape == LOWER) | reading.opening)
    for token in np.flatnonzero(english & articles & shifted(english, -1)).tolist():
        if reading.gap(token + 1) and reading.forms[token - 1] != "-":
            article = reading.article_before(token + 1)
            if article and article != reading.forms[token].lower():
                new = article if reading.shape[token] == LOWER else capitalised(article)
                yield Edit(token, token + 1, (new,), Kind.A_AN)


def _doubled(reading: Reading) -> Flags:
    return (reading.row == shifted(reading.row, 1)) & (reading.row >= 0)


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
    return tokens & ~(reading.placeholder | shifted(reading.placeholder, 1))


def _lstm_words(reading: Reading, forms: tuple[str, ...] | list[str]) -> Ints:
    assert reading.models.lstm
    return np.array([reading.models.lstm.encoder.word(form) for form in forms], np.int64)


def insertions(reading: Reading, settled: Flags) -> Iterator[Edit]:
    assert reading.models.lstm
    after_english = shifted(settled | ~reading.inside, 1)
    gaps = np.flatnonzero(
        _clear_of_placeholders(reading, settled & after_english & ~reading.clipped)
    )
    doubt = reading.doubt(Flaw.GAP)
    gaps = gaps[doubt[gaps] > LEAST_DOUBT]
    slots = reading.slots(gaps, gaps)
    gains = reading.models.lstm.fit_each(slots, _lstm_words(reading, _INSERTED))
    gains += (doubt[gaps] - slots.nothing)[:, None]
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
    small = reading.among(SMALL_WORDS) | (reading.doubt(Flaw.EXTRA) > 1)
    small &= (
        reading.word
        & (reading.standing == Standing.STANDARD)
        & ((reading.shape == LOWER) | reading.opening)
    )
    small &= ~reading.among(NEGATIONS)  # the models cannot know what the writer means to deny
    tokens = _clear_of_placeholders(reading, settled) & ~shifted(reading.placeholder, -1)
    tokens &= ~_doubled(reading) & ~shifted(_doubled(reading), -1)
    tokens &= small | reading.among(_MARKS)
    tokens &= (
        reading.at_token.nothing - reading.fit + reading.doubt(Flaw.EXTRA) > LEAST_GAIN_BY_DELETING
    )
    for token in np.flatnonzero(tokens).tolist():
        form = reading.forms[token].lower()
        kind = {",": Kind.EXTRA_COMMA, "-": Kind.HYPHEN}.get(
            form, Kind.EXTRA_WORD if is_word(form) else Kind.PUNCTUATION
        )
        yield Edit(token, token + 1, (), Kind.EXTRA_ARTICLE if form in ARTICLES else kind)


def other_marks(reading: Reading, settled: Flags) -> Iterator[Edit]:
    assert reading.models.lstm
    doubted = settled & reading.among(_OTHER_MARKS) & (reading.fit < reading.slack - 2)
    pairs = [
        (at, mark) for at in np.flatnonzero(doubted) for mark in _OTHER_MARKS[reading.forms[at]]
    ]
    tokens, marks = np.array([at for at, _ in pairs], np.int64), [mark for _, mark in pairs]
    gains = reading.fit_forms(reading.at_token[tokens], marks) - reading.fit[tokens]
    for n in np.flatnonzero(gains + reading.slack > 1).tolist():
        token, last = int(tokens[n]), reading.to_end[tokens[n]] == 1
        if marks[n] == "." and reading.word[token + 1] and reading.gap(token + 1) == " ":
            new = ".", capitalised(reading.forms[token + 1])
            yield Edit(token, token + 2, new, Kind.PUNCTUATION)
        elif not last or marks[n] in ".?":
            yield Edit(token, token + 1, (marks[n],), Kind.PUNCTUATION)
