"""What a learner's dictionary tells of words, and the word lists do not."""

from collections import defaultdict
from collections.abc import Iterator

from lm_lsp.lexicon.lexicon import Lexicon

MASS_NOUNS = frozenset(
    "advice baggage equipment feedback firmware furniture garbage hardware homework housework "
    "information jewellery jewelry knowledge luggage machinery rubbish scenery software "
    "traffic transportation".split()
)
# What goes with a mass noun, for what goes with a plural.
MASS_DETERMINERS = {
    "many": "much",
    "few": "little",
    "fewer": "less",
    "these": "this",
    "those": "that",
}
# These may take a plural verb, most often in British English.
COLLECTIVE_NOUNS = frozenset(
    "army audience band board cabinet cast choir club committee community company council "
    "couple crew crowd enemy faculty family firm gang government group jury majority management "
    "media minority orchestra panel party police population press public squad staff team".split()
)
NEED_AN_OBJECT = frozenset("allow enable permit".split())  # before "to"
TAKE_A_GERUND = frozenset(
    "avoid enjoy finish recommend suggest consider imagine postpone practise deny".split()
)
# The verbs that learners put with some nouns, and the ones that English has there.
LIGHT_VERBS = {
    (wrong, noun): right
    for wrong, right, nouns in (
        ("make", "conduct", "experiment experiments research"),
        ("make", "do", "homework housework"),
        ("make", "take", "photo photos"),
        ("do", "make", "mistake mistakes decision decisions choice effort progress"),
    )
    for noun in nouns.split()
}
TAKE_NO_ABOUT = frozenset("discuss discusses discussed discussing".split())
ASKING = frozenset(
    "ask asked asking wonder wondered wondering know knew sure see doubt worry".split()
)
INVERTING = frozenset("never rarely seldom".split())  # at the start of a sentence
# Another language has one word for several of a group, and English chooses by the neighbours.
_COLLOCATING = [
    (group.split(), tags.split())
    for groups, tags in (
        (
            "make do take have give conduct perform; say tell speak talk; learn teach study; "
            "lend borrow; look see watch; hear listen; bring take; rise raise; win earn gain; "
            "lose miss; remember remind; pay give make",
            "VB VBZ VBD VBN VBG",
        ),
        (
            "strong heavy high big large great deep hard; small little low; tall high; fast quick",
            "JJ",
        ),
    )
    for group in groups.split("; ")
]


def collocates(lexicon: Lexicon) -> dict[str, list[str]]:
    """For each word of those groups, the others in the same form."""
    found: defaultdict[str, set[str]] = defaultdict(set)
    for lemmas, tags in _COLLOCATING:
        for tag in tags:
            forms = {form for lemma in lemmas for form in lexicon.inflect(lemma, tag)[:1]}
            for form in forms:
                found[form] |= forms - {form}
    return {form: sorted(others) for form, others in found.items()}


def other_pattern(lexicon: Lexicon, verb: str, after_to: bool) -> Iterator[tuple[str, ...]]:
    """The gerund for an infinitive, or the reverse."""
    for lemma, tag in lexicon.analyses(verb):
        if after_to and tag == "VB":
            yield from ((gerund,) for gerund in lexicon.inflect(lemma, "VBG")[:1])
        elif not after_to and tag == "VBG":
            yield "to", lemma
