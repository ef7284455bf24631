"""Chooses between "a" and "an" by sound."""

import re

from lm_lsp.lexicon.lexicon import Lexicon, Standing

_VOWEL_NAMED_LETTERS = "aefhilmnorsx"
_VOWEL_NUMBER = re.compile(r"8|1[18](?:,\d{3})*(?!\d|,\d)")
_EITHER_NUMBER = re.compile(r"1[18]\d\d|0|\d+/")  # "eleven hundred" or "one thousand one hundred"
_VOWEL_START = re.compile(r"[aio](?!n[ec])|e(?![uw])|un[^aeiou]")
_CONSONANT_START = re.compile(r"[bcdgjkpqtvwz]|[flmnrs][a-z]?[aeiouy][a-z]{3}|eu")


def article_for(text: str, lexicon: Lexicon) -> str | None:
    """The article that goes before a word or number; None where speakers differ or it is unsure."""
    if text[:1].isdigit():
        if _EITHER_NUMBER.match(text):
            return None
        return "an" if _VOWEL_NUMBER.match(text) else "a"
    word = text.lower()
    if not word.isascii() or not word[:1].isalpha() or word.startswith(("histor", "herb")):
        return None
    entry = lexicon.entry(word)
    by_letter = "an" if word[0] in _VOWEL_NAMED_LETTERS else "a"
    if len(word) == 1:
        return by_letter
    if entry.onset:
        by_sound = (None, "an", "a", None)[entry.onset]
    elif _VOWEL_START.match(word):
        by_sound = "an"
    else:
        by_sound = "a" if _CONSONANT_START.match(word) else None
    if not text[1].isupper() and entry.standing == Standing.STANDARD and entry.onset:
        return by_sound
    # It may be an abbreviation, and be spelled out: with no vowel to say, it surely is.
    if text.isupper() and not re.search("[aeiouy]", word) and len(word) < 3:
        return by_letter
    return by_sound if by_sound == by_letter or (text.islower() and len(word) > 4) else None
