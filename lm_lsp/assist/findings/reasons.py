"""Says why an edit is suggested, in a writer's words."""

from collections.abc import Callable, Sequence

import numpy as np

from lm_lsp.assist.findings.edits import Edit
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon import small_words
from lm_lsp.lexicon.lexicon import Standing

USUAL_SHARE = 0.2  # of the words that follow a word, for one of them to be called usual
_VERB_FORMS = {
    "VB": "the plain form",
    "VBD": "the past tense",
    "VBN": "the past participle",
    "VBG": "the -ing form",
    "VBZ": "the present tense",
}
_OTHER_FORMS = {
    "RB": "the adverb",
    "JJR": "the comparative",
    "JJS": "the superlative",
    "JJ": "the adjective",
    "NN": "the noun",
    "VB": "the verb",
}
_SINGULAR = frozenset(["is", "was", "isn't", "wasn't", "doesn't", "hasn't", "this", "that"])
_MARK_NAMES = {
    ".": "a full stop",
    "?": "a question mark",
    ",": "a comma",
    ";": "a semicolon",
    ":": "a colon",
}


def listed(words: Sequence[str]) -> str:
    *others, last = (f"'{word}'" for word in words)
    return f"{', '.join(others)} or {last}" if others else last


class _Case:
    """An edit, with the words that a reason may quote."""

    def __init__(self, reading: Reading, edit: Edit) -> None:
        assert reading.models.lexicon
        self.reading, self.edit, self.lexicon = reading, edit, reading.models.lexicon
        self.old = " ".join(map(reading.written, range(edit.start, edit.end)))
        self.new = " ".join(edit.new)
        self.before, self.after = (
            reading.written(at) if reading.word[at] or reading.forms[at][-1].isdigit() else ""
            for at in (edit.start - 1, edit.end)
        )
        self.phrase = " ".join(filter(None, (self.before, self.new, self.after)))

    def tags(self, word: str) -> set[str]:
        return {tag for _, tag in self.lexicon.analyses(word.lower())}

    def form_name(self, names: dict[str, str]) -> str:
        tags = self.tags(self.new)
        if (
            self.before.lower() in ("has", "have", "had", *small_words.FORMS_OF_BE)
            and "VBN" in tags
        ):
            tags.discard("VBD")
        return next((name for tag, name in names.items() if tag in tags), "the form")

    def usually_follows(self) -> bool:
        first = self.before.lower()
        share = np.exp(self.reading.models.follows(first, self.new.lower()))
        return bool(first not in small_words.SMALL_WORDS and share > USUAL_SHARE)

    def meant(self) -> str:
        """The new word, with what it means if that tells it from the old."""
        meaning = small_words.MEANINGS.get(self.new.lower())
        return f"'{self.new}' ({meaning})" if meaning else f"'{self.new}'"


def _spelling(case: _Case) -> str:
    if case.reading.standing[case.edit.start] == Standing.RARE:
        return f"'{case.old}' is a very rare word, and looks like a misspelling of '{case.new}'."
    return f"'{case.old}' looks like a misspelling of '{case.new}'."


def _apostrophe(case: _Case) -> str:
    if "'" not in case.new:
        return f"{case.meant()} has no apostrophe."
    owner = case.new.lower().removesuffix("'s")
    if case.new.lower() not in small_words.MEANINGS and "NN" in case.tags(owner) and len(owner) > 2:
        return f"The possessive '{case.new}' needs an apostrophe."
    return f"{case.meant()} is a contraction, so it needs an apostrophe."


def _number(case: _Case) -> str:
    number = "plural" if "NNS" in case.tags(case.new) else "singular"
    return f"The words around '{case.old}' call for the {number}, '{case.new}'."


def _agreement(case: _Case) -> str:
    new = case.new.lower()
    singular = new in _SINGULAR or "VBZ" in case.tags(new)
    if new in ("this", "that", "these", "those"):
        return f"'{case.new}' goes with a {'singular' if singular else 'plural'} noun."
    if new == "am":
        return "The verb must agree with its subject: 'I' takes 'am'."
    if case.before.lower() in ("to", "can", "will", "would", "should", "must", "does", "did"):
        return f"After '{case.before}', a verb takes its plain form, '{case.new}'."
    subject = "a singular subject" if singular else "a plural subject, 'I' or 'you'"
    if new in ("are", "were", "aren't", "weren't"):
        subject = "a plural subject or 'you'"
    return f"The verb must agree with its subject: '{case.new}' goes with {subject}."


def _small_word(case: _Case) -> str:
    if case.usually_follows():
        return f"'{case.before}' is usually followed by '{case.new}'."
    if case.edit.start == case.edit.end:
        return f"A word seems to be missing: the usual phrase is '{case.phrase}'."
    return f"'{case.old}' does not belong in this phrase, which usually runs '{case.phrase}'."


def _hyphen(case: _Case) -> str:
    if case.new:
        return f"'{case.before}-{case.after}' works as one word here, so it takes a hyphen."
    return f"'{case.phrase}' is two words here, with no hyphen."


def _place(case: _Case) -> str:
    return f"after '{case.before}'" if case.before else "here"


def _mark(case: _Case) -> str:
    if case.new[:1].isalpha():
        return f"This abbreviation is usually written '{case.new}'"
    wanted = _MARK_NAMES[case.new[0]] if case.new else "no mark"
    return f"The sentence's form calls for {wanted} {_place(case)}."


_REASONS: dict[Kind, Callable[[_Case], str]] = {
    Kind.SPELLING: _spelling,
    Kind.IRREGULAR: lambda c: f"'{c.old}' is not how this word is inflected: it becomes '{c.new}'.",
    Kind.APOSTROPHE: _apostrophe,
    Kind.HOMOPHONE: lambda c: f"'{c.old}' sounds like {c.meant()}, which this sentence needs.",
    Kind.SLIP: lambda c: f"'{c.old}' is a word, but here it looks like a slip for {c.meant()}.",
    Kind.NOUN_NUMBER: _number,
    Kind.AGREEMENT: _agreement,
    Kind.VERB_FORM: lambda c: f"The verb takes {c.form_name(_VERB_FORMS)} {_place(c)}: '{c.new}'.",
    Kind.TENSE: lambda c: (
        f"The rest of the sentence calls for {c.form_name(_VERB_FORMS)}, '{c.new}'."
    ),
    Kind.DERIVED: lambda c: (
        f"This place in the sentence needs {c.form_name(_OTHER_FORMS)} '{c.new}'."
    ),
    Kind.SYNONYM: lambda c: f"'{c.old}' is close in meaning, but the usual phrase is '{c.phrase}'.",
    Kind.GUESS: lambda c: f"'{c.old}' does not fit here: the usual phrase is '{c.phrase}'.",
    Kind.COLLOCATION: lambda c: f"The words around it go with '{c.new}', and not with '{c.old}'.",
    Kind.VERB_PATTERN: lambda c: f"The verb takes the form '{c.new}' {_place(c)}.",
    Kind.MISSING_MARK: _mark,
    Kind.TITLE_CASE: lambda c: f"'{c.old}' seems to be part of a name, so it takes a capital.",
    Kind.ARTICLE: lambda c: f"This phrase takes another article: '{c.phrase}'.",
    Kind.PREPOSITION: _small_word,
    Kind.SMALL_WORD: _small_word,
    Kind.MISSING_WORD: _small_word,
    Kind.MISSING_ARTICLE: lambda c: f"An article seems to be missing: '{c.phrase}'.",
    Kind.EXTRA_ARTICLE: lambda c: f"This phrase takes no article: '{c.phrase}'.",
    Kind.EXTRA_WORD: lambda c: f"'{c.old}' seems to be one word too many: '{c.phrase}'.",
    Kind.REPEATED: lambda c: f"'{c.old}' is written twice.",
    Kind.MISSING_COMMA: lambda c: f"A comma usually marks the break {_place(c)}.",
    Kind.EXTRA_COMMA: lambda c: "This comma parts words that belong together.",
    Kind.PUNCTUATION: _mark,
    Kind.HYPHEN: _hyphen,
    Kind.SPLIT: lambda c: f"The space belongs as in '{c.new}'.",
    Kind.JOIN: lambda c: f"'{c.new}' is written as one word here.",
    Kind.CAPITAL: lambda c: f"This name is written '{c.new}'.",
    Kind.PRONOUN_I: lambda c: "The pronoun 'I' is always a capital.",
    Kind.LOWER_CASE: lambda c: f"'{c.old}' has a stray capital.",
    Kind.SENTENCE_CASE: lambda c: "A sentence starts with a capital.",
    Kind.A_AN: lambda c: (
        f"'{c.new.lower()}' goes before a {'vowel' if len(c.new) > 1 else 'consonant'} sound, "
        "which the next word starts with."
    ),
    Kind.WORD_ORDER: lambda c: f"These words usually come in another order: '{c.phrase}'.",
}


def reason(reading: Reading, edit: Edit) -> str:
    return edit.rule or _REASONS[edit.kind](_Case(reading, edit))
