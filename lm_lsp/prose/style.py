"""Makes a suggestion follow the writer's case and apostrophes."""

import re

NEARBY = 5000  # characters on each side that show the writer's habit
_STRAIGHT = re.compile(r"'(?<=\w')\w")


def match_case(word: str, written: str) -> str:
    """`word`, with at least the capitals of what was written."""
    if len(written) > 1 and written.isupper():
        return word.upper()
    return capitalised(word) if written[:1].isupper() and word.islower() else word


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def match_apostrophes(suggestion: str, text: str, offset: int) -> str:
    if "'" not in suggestion:
        return suggestion
    start, end = max(offset - NEARBY, 0), offset + NEARBY
    curly = text.count("’", start, end)
    if curly and curly >= len(_STRAIGHT.findall(text, start, end)):
        return suggestion.replace("'", "’")
    return suggestion
