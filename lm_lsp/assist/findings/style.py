"""Hints of style, which are off by default: long sentences, and phrases with a shorter form."""

import re
from collections.abc import Iterator

from lm_lsp.assist.findings.finding import Finding
from lm_lsp.kinds import Kind
from lm_lsp.prose.style import match_case
from lm_lsp.prose.tokens import is_word, tokenise

LONGEST_SENTENCE = 40  # words
_SHORTER = {
    phrase: short
    for short, phrases in {
        "to": "in order to, so as to",
        "because": "due to the fact that, owing to the fact that, for the reason that, "
        "in view of the fact that, in light of the fact that, on the grounds that",
        "although": "despite the fact that, in spite of the fact that",
        "if": "in the event that, on the condition that",
        "now": "at this point in time, at the present time, at this moment in time",
        "then": "at that point in time",
        "until": "until such time as",
        "while": "during the time that",
        "during": "during the course of",
        "before": "prior to",
        "after": "subsequent to",
        "soon": "in the near future",
        "about": "with regard to, with reference to, on the subject of",
        "for": "for the purpose of",
        "by": "by means of",
        "near": "in close proximity to, in the vicinity of",
        "except": "with the exception of",
        "many": "a large number of, a great number of",
        "enough": "a sufficient number of, a sufficient amount of",
        "can": "has the ability to, have the ability to, has the capacity to",
        "daily": "on a daily basis",
        "regularly": "on a regular basis",
        "promptly": "in a timely manner, in a timely fashion",
        "every": "each and every",
        "first": "first and foremost",
        "consider": "give consideration to, take into consideration",
        "decide": "come to a decision",
        "result": "end result",
        "outcome": "final outcome",
    }.items()
    for phrase in phrases.split(", ")
}
_WORDY = re.compile(
    rf"(?<![\w'’-])(?:{'|'.join(_SHORTER)})(?![\w'’-])".replace(" ", r"\s+"),
    re.IGNORECASE | re.ASCII,
)
_NOT_WORDY = re.compile(r"\b(?:a|the|is|are|was|were|put(?:\s+\w+){0,2})\s+\Z", re.IGNORECASE)


def long_sentence(prose: str) -> Iterator[Finding]:
    if (words := sum(map(is_word, tokenise(prose).forms))) > LONGEST_SENTENCE:
        message = f"This sentence has {words} words. It may read better as two."
        yield Finding(0, len(prose), Kind.LONG_SENTENCE.code, message, (), 1.0)


def wordy_phrases(prose: str) -> Iterator[Finding]:
    for match in _WORDY.finditer(prose):
        phrase = " ".join(match[0].split())
        # "The prior to use" and "put it in order to" are other constructions.
        if phrase.lower() in ("prior to", "in order to") and _NOT_WORDY.search(
            prose[max(match.start() - 24, 0) : match.start()]
        ):
            continue
        short = match_case(_SHORTER[phrase.lower()], phrase)
        message = f"'{short}' says the same as '{phrase}' in fewer words."
        yield Finding(*match.span(), Kind.WORDY.code, message, (short,), 1.0)


HINTS = {Kind.LONG_SENTENCE.code: long_sentence, Kind.WORDY.code: wordy_phrases}
