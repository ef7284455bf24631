"""The closed classes of English, which word lists do not mark."""


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


ARTICLES = _words("a an the")
PREPOSITIONS = _words(
    "about after against among as at between by during for from in into of on onto over since "
    "than through to under with within"
)
AUXILIARIES = _words("am is are was were be been being has have had do does did will would can")
PRONOUNS = _words("i me you he him she her it we us they them there")
MODALS = _words("could should must may might shall")
NUMERALS = _words("one two three four five six seven eight nine ten twenty hundred thousand")
POSSESSIVES = _words("my your his her its our their")
CONJUNCTIONS = _words("and or but that so if which who when because")
PARTICLES = _words("up out off more most not")
NEGATIONS = _words("not no never nor neither without cannot")
SMALL_WORDS = frozenset(
    ARTICLES + PREPOSITIONS + AUXILIARIES + PRONOUNS + POSSESSIVES + CONJUNCTIONS + PARTICLES
)

# Singular and plural forms that no inflection table pairs.
AGREEING = [
    _words(pair)
    for pair in (
        "is are",
        "is am",
        "am are",
        "was were",
        "isn't aren't",
        "wasn't weren't",
        "doesn't don't",
        "hasn't haven't",
        "this these",
        "that those",
    )
]
FORMS_OF_BE = _words("be being been is are am was were")
# Any member of a group may be written for another.
INTERCHANGED = [
    _words(group)
    for group in (
        "i me my myself",
        "he him his himself",
        "she her herself",
        "we us our ourselves",
        "they them their themselves",
        "you your yourself",
        "it its itself",
        "it them",
        "its their",
        "who whom whose which that what where",
        "much many",
        "less fewer",
        "little few",
        "other another others",
        "no not",
        "no any",
        "nothing anything",
        "nobody anybody",
        "or nor and",
        "so such too very",
        "as like",
        "good well",
        "have of",
        "is are has have",
        "all every",
        "will would",
        "can could",
    )
]

# What tells the most often confused small words apart.
MEANINGS = {
    "their": "belonging to them",
    "there": "in that place, or as in 'there is'",
    "they're": "they are",
    "its": "belonging to it",
    "it's": "it is or it has",
    "your": "belonging to you",
    "you're": "you are",
    "whose": "belonging to whom",
    "who's": "who is",
    "than": "used to compare",
    "then": "at that time, or next",
    "too": "also, or more than enough",
    "to": "towards, or before a verb",
    "were": "the past of 'are'",
    "we're": "we are",
    "where": "in which place",
    "whether": "if",
    "let's": "let us",
    "of": "belonging to",
    "off": "away, or not on",
    "our": "belonging to us",
}
