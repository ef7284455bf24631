"""The kinds of edit. The judge and the stored confusions know them by number: only append."""

from enum import IntEnum


class Kind(IntEnum):
    SPELLING = 0
    APOSTROPHE = 1
    HOMOPHONE = 2
    SLIP = 3
    NOUN_NUMBER = 4
    AGREEMENT = 5
    VERB_FORM = 6
    TENSE = 7
    DERIVED = 8
    SYNONYM = 9
    ARTICLE = 10
    PREPOSITION = 11
    SMALL_WORD = 12
    MISSING_ARTICLE = 13
    MISSING_WORD = 14
    EXTRA_ARTICLE = 15
    EXTRA_WORD = 16
    REPEATED = 17
    MISSING_COMMA = 18
    EXTRA_COMMA = 19
    PUNCTUATION = 20
    HYPHEN = 21
    SPLIT = 22
    JOIN = 23
    CAPITAL = 24
    LOWER_CASE = 25
    SENTENCE_CASE = 26
    A_AN = 27
    IRREGULAR = 28
    WORD_ORDER = 29
    PRONOUN_I = 30
    SPACING = 31
    UNUSUAL = 32
    DIALECT = 33
    INCONSISTENT = 34
    FORBIDDEN = 35
    GUESS = 36
    COLLOCATION = 37
    TITLE_CASE = 38
    VERB_PATTERN = 39
    MISSING_MARK = 40
    LONG_SENTENCE = 41
    WORDY = 42

    @property
    def code(self) -> str:
        """The stable name that users see."""
        return _CODE_OF[self]


CODES: dict[str, tuple[Kind, ...]] = {
    "spelling": (Kind.SPELLING,),
    "apostrophe": (Kind.APOSTROPHE,),
    "confused-word": (Kind.HOMOPHONE, Kind.SLIP),
    "agreement": (Kind.NOUN_NUMBER, Kind.AGREEMENT),
    "inflection": (Kind.VERB_FORM, Kind.TENSE, Kind.DERIVED, Kind.IRREGULAR, Kind.VERB_PATTERN),
    "a-an": (Kind.A_AN,),
    "wrong-word": (Kind.ARTICLE, Kind.PREPOSITION, Kind.SMALL_WORD),
    "missing-word": (Kind.MISSING_ARTICLE, Kind.MISSING_WORD),
    "extra-word": (Kind.EXTRA_ARTICLE, Kind.EXTRA_WORD),
    "repeated-word": (Kind.REPEATED,),
    "word-order": (Kind.WORD_ORDER,),
    "word-choice": (Kind.SYNONYM, Kind.GUESS, Kind.COLLOCATION),
    "punctuation": (Kind.MISSING_COMMA, Kind.EXTRA_COMMA, Kind.PUNCTUATION, Kind.MISSING_MARK),
    "spacing": (Kind.SPACING,),
    "case": (Kind.CAPITAL, Kind.PRONOUN_I, Kind.LOWER_CASE, Kind.SENTENCE_CASE, Kind.TITLE_CASE),
    "compound": (Kind.HYPHEN, Kind.SPLIT, Kind.JOIN),
    "unusual-wording": (Kind.UNUSUAL,),
    "dialect": (Kind.DIALECT,),
    "consistency": (Kind.INCONSISTENT,),
    "forbidden-word": (Kind.FORBIDDEN,),
    "long-sentence": (Kind.LONG_SENTENCE,),
    "wordy": (Kind.WORDY,),
}
OFF_BY_DEFAULT = (Kind.LONG_SENTENCE, Kind.WORDY)  # matters of style
_BY_RULE = (Kind.SPACING, Kind.UNUSUAL, Kind.DIALECT, Kind.INCONSISTENT, Kind.FORBIDDEN)
JUDGED = [kind for kind in Kind if kind not in (*_BY_RULE, *OFF_BY_DEFAULT)]
_CODE_OF = {kind: code for code, kinds in CODES.items() for kind in kinds}
