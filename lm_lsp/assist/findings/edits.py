"""An edit of tokens, and the change to the text that carries it out."""

from typing import NamedTuple

from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind
from lm_lsp.lm.encoding import TITLE
from lm_lsp.prose.style import capitalised, match_case
from lm_lsp.prose.tokens import MARKUP, PLACEHOLDER, is_word


class Edit(NamedTuple):
    """Replaces the tokens of a reading from `start` up to `end`."""

    start: int
    end: int
    new: tuple[str, ...]
    kind: Kind
    cost: float = 0.0  # how unlikely the writer was to make this error
    rule: str = ""  # the rule of grammar that it follows from, if one does


class Change(NamedTuple):
    """Replaces characters of a sentence. The span is never empty, so that it can be underlined."""

    start: int
    end: int
    text: str


def replacing(
    reading: Reading, token: int, words: tuple[str, ...], kind: Kind, cost: float = 0.0
) -> Edit:
    """An edit that puts lower-case words in a token's place, each in its proper case."""
    written = reading.forms[token]
    cased = [usual_case(reading, word) for word in words]
    if reading.opening[token] or written.split("'")[0] != "I":
        cased[0] = match_case(cased[0], written)
    if len(written) > 1 and written.isupper():
        cased = [word.upper() for word in cased]
    return Edit(token, token + 1, tuple(cased), kind, cost)


def usual_case(reading: Reading, word: str) -> str:
    casings = reading.entry_of(word).casings
    if word == "i" or word.startswith("i'"):
        return capitalised(word)
    return word if word in casings or not casings else casings[0]


def render(reading: Reading, edit: Edit) -> Change | None:
    """None where the change would have to rewrite markup."""
    if edit.start == edit.end:
        change = _insertion(reading, edit.start, edit.new[0])
    elif not edit.new:
        change = _deletion(reading, edit)
    else:
        span = reading.spans[edit.start][0], reading.spans[edit.end - 1][1]
        change = Change(*span, " ".join(edit.new))
    old = reading.prose(edit.start)[change.start : change.end] if change else MARKUP
    return None if MARKUP in old or PLACEHOLDER in old else change


def _insertion(reading: Reading, gap: int, form: str) -> Change | None:
    before, after = reading.spans[gap - 1], reading.spans[gap]
    between = reading.gap(gap)
    if form == "-":
        text = f"{reading.written(gap - 1)}-{reading.written(gap)}"
        return Change(before[0], after[1], text) if between == " " else None
    if not is_word(form) and between.startswith(MARKUP):
        at = before[1] + len(between) - len(between.lstrip(MARKUP))
        return Change(at, at + 1, f"{form} ") if reading.prose(gap)[at : at + 1] == " " else None
    if not is_word(form):
        return Change(*before, reading.written(gap - 1) + form)
    word = reading.written(gap)
    if not reading.inside[gap - 1]:
        if reading.shape[gap] == TITLE and usual_case(reading, word.lower()).islower():
            word = word.lower() if reading.entry_of(word).casings else word
        return Change(*after, f"{form} {word}")
    if not between:
        return None if reading.word[gap] else Change(*before, f"{reading.written(gap - 1)} {form}")
    return Change(*after, f"{form} {word}")


def _deletion(reading: Reading, edit: Edit) -> Change | None:
    token = edit.start
    start, end = reading.spans[token]
    before, after = reading.gap(token), reading.gap(token + 1)
    if not reading.word[token]:
        if not before and not after:  # it is all that parts two words
            span = reading.spans[token - 1][0], reading.spans[token + 1][1]
            return Change(*span, f"{reading.written(token - 1)} {reading.written(token + 1)}")
        return (
            None if before else Change(reading.spans[token - 1][0], end, reading.written(token - 1))
        )
    if edit.kind == Kind.REPEATED and before == " ":
        return Change(reading.spans[token - 1][0], end, reading.written(token - 1))
    if reading.opening[token] and reading.forms[token][0].isupper() and after == " ":
        return Change(start, reading.spans[token + 1][1], capitalised(reading.written(token + 1)))
    if after.startswith(" "):
        return Change(start, end + 1, "")
    return Change(start - 1, end, "") if before.endswith(" ") else None
