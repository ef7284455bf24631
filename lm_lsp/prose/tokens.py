"""The tokeniser that training and serving share.

Prose is aligned with its source, character for character: code, math and other non-prose are
runs of PLACEHOLDER, and markup that a sentence runs through is runs of MARKUP.
"""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

TOKENISER = "lm-lsp-1"  # recorded in each model: change it whenever a token's form changes
PLACEHOLDER = "\ufffc"
MARKUP = "\x00"
NUMBER, YEAR, ORDINAL = "<number>", "<year>", "<ordinal>"
LONGEST_WORD = 45

ABBREVIATIONS = (
    "Mr|Mrs|Ms|Dr|Prof|Sr|Jr|St|Mt|Ft|Gen|Gov|Sen|Rep|Rev|Lt|Col|Sgt|Capt|Hon|Inc|Ltd|Co|Corp|"
    "Bros|Dept|Univ|Ave|Blvd|Rd|Jan|Feb|Apr|Aug|Sep|Sept|Oct|Nov|Dec|Fig|Figs|Eq|Vol|Ch|Ph\\.D|"
    "vs|cf|al|pp|approx|viz|esp|incl|resp|ca|ed|eds|vol|etc"
)
# `\w` leaves out combining marks and the soft hyphen, which belong to their word.
_MARKS = "\xad\u0300-\u036f\u0483-\u0489\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0e4e"
_LETTERS = rf"[^\W_](?:[^\W_]++|[{_MARKS}])*+"
# The rest of a URL or path: up to a space, less the punctuation of the sentence round it.
_TAIL = r"""(?:[.,;:!?'’\]]*+(?:\([^\s\x00()]*+\)|[^\s\x00<>"“”)]))*+"""
_UNREAD = (
    r"\s\x00-\x1f\x7f-\x9f\xad\u200b-\u200f\u202a-\u202e\u2022\u2060-\u206f\u2500-\u27bf"
    r"\u2b00-\u2bff\ud800-\uf8ff\ufe00-\ufe0f\ufeff\U0001f000-\U0001faff\U000e0000-\U000e01ef"
)
_TOKEN = re.compile(
    rf"""
      (?P<plain>[A-Za-z]{{1,{LONGEST_WORD}}}+(?=,?[ ]))
    | (?P<abbreviation>(?:(?:[A-Za-z]\.){{2,8}}|(?:{ABBREVIATIONS})\.)(?!\w)|[A-HJ-Z]\.(?=\s+\w))
    | (?P<number>\d++(?:[.,:/]\d++)*+(?:st|nd|rd|th|['’]?s)?(?![\w@]))
    | (?P<opaque>
          \w*+\ufffc[\w\ufffc]*+(?:['’]\w++)?
        | (?:[a-z][a-z+]{{1,15}}://|www\.|mailto:){_TAIL}                   # URL
        | [\w.+-]{{0,64}}+@\w{_TAIL}                                        # address, mention
        | (?<![\w)\ufffc])(?:~|\.\.?)?/[\w.]{_TAIL}                         # path
        | [\w.-]{{1,64}}+/[\w-]{{1,64}}+[/.]\w{_TAIL}
        | (?:[A-Za-z]:|\w*+)\\\w{_TAIL}
        | \w[\w-]{{0,64}}+(?:\.[a-z\d_]|\.[A-Z]\w*+\.\w|::\w|=[^\s=]|\(\)){_TAIL}  # dotted name
        | [^\W_]*+_++\w++ | \w++(?<=_)                                       # snake_case
        | \w++(?:\x00++['’]?\w++)++                                          # markup inside a word
        | `[^`\n]{{1,200}}+` | \$[^\s\d$][^$\n]{{0,200}}+(?<!\s)\$
        | (?<![^\s(\x00])(?:--?|[\#$%.])[A-Za-z][\w-]*+                      # flag, tag, variable
        | </?[A-Za-z][^<>\n]{{0,200}}+> | \{{[^\s{{}}]{{0,64}}+\}} | &\#?\w{{1,30}}+;
        | \w{{{LONGEST_WORD + 1},}}+
      )
    | (?P<word>{_LETTERS}(?:['’]{_LETTERS})*+)
    | (?P<dash>--++|[–—―]++|(?<!\S)-(?!\S))
    | (?P<ellipsis>\.{{3,}}+|…++)
    | (?P<opening>(?:(?<![^\s(\[—–"“'‘\x00])["']|[“‘])(?=\x00*+[^\s\x00.,;:!?)])|[“‘])
    | (?P<closing>["'”’])
    | (?P<symbol>[^{_UNREAD}])
    """,
    re.VERBOSE,
)
_NO_SPACE_BEFORE, _NO_SPACE_AFTER = frozenset(".,;:!?)]”’-/%…"), frozenset("([“‘-/$")
_FIXED_FORMS = {"opaque": PLACEHOLDER, "dash": "—", "ellipsis": "…"}
_SPELLINGS = str.maketrans({"’": "'", "\xad": None, "\u2010": "-", "\u2011": "-"})


class Tokens(NamedTuple):
    """A sentence's tokens: the forms that models see, and where each stands in the text.

    The lists are shared, and must not be changed.
    """

    forms: list[str]
    spans: list[tuple[int, int]]


@lru_cache(200)  # a sentence is counted, and then checked with the rest of its batch
def tokenise(text: str) -> Tokens:
    matches = list(_TOKEN.finditer(text))
    forms = [m[0] if m.lastgroup == "plain" else _form(m[0], m.lastgroup) for m in matches]
    return Tokens(forms, [m.span() for m in matches])


def _form(text: str, kind: str | None) -> str:
    if kind in _FIXED_FORMS:
        return _FIXED_FORMS[kind]
    if kind == "opening":
        return "“" if text in '"“' else "‘"
    if kind == "closing":
        return "”" if text in '"”' else "’"
    if kind == "number":
        return _number_form(text)
    return text if text.isascii() else normalise(text) or PLACEHOLDER


def _number_form(text: str) -> str:
    if len(text) == 1 and text.isascii():
        return text
    if text.endswith(("st", "nd", "rd", "th")):
        return ORDINAL
    return YEAR if re.fullmatch(r"(?:1[5-9]|20)\d\d(?:['’]?s)?", text) else NUMBER


def normalise(word: str) -> str:
    """One form for the ways to type a word: apostrophes, ligatures and composed accents."""
    return "".join(unicodedata.normalize("NFKC", word).translate(_SPELLINGS).split())


def detokenise(forms: Sequence[str]) -> list[str]:
    """Each form, after the space that usually goes before it."""
    return [
        form if not n or form in _NO_SPACE_BEFORE or forms[n - 1] in _NO_SPACE_AFTER else f" {form}"
        for n, form in enumerate(forms)
    ]


def is_word(form: str) -> bool:
    return form[:1].isalpha()
