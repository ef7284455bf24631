"""Edits of several words: verb patterns, mass nouns, inversion and doubled comparatives."""

from collections.abc import Iterator

import numpy as np

from lm_lsp.arrays import Flags, shifted
from lm_lsp.assist.findings.edits import Edit, usual_case
from lm_lsp.assist.reading import Reading
from lm_lsp.kinds import Kind
from lm_lsp.lexicon import usage_notes
from lm_lsp.lexicon.small_words import FORMS_OF_BE
from lm_lsp.lexicon.usage_notes import MASS_DETERMINERS, MASS_NOUNS, other_pattern
from lm_lsp.lexicon.word_classes import WordClass
from lm_lsp.lm.encoding import LOWER, TITLE, Flaw
from lm_lsp.prose.style import capitalised, match_case
from lm_lsp.prose.tokens import MARKUP

_SUBJECTS = ("i", "you", "he", "she", "it", "we", "they")
_NOMINAL = WordClass.NOUN | WordClass.PLURAL | WordClass.ADJECTIVE | WordClass.GERUND
_LIGHT_OBJECTS = frozenset(noun for _, noun in usage_notes.LIGHT_VERBS)
_MASS_PLURALS = frozenset(f"{noun}s" for noun in MASS_NOUNS - {"traffic", "feedback"})


def _runs(reading: Reading, english: Flags, *conditions: Flags) -> list[int]:
    """Where neighbouring tokens meet the conditions in turn, with only spaces between them."""
    firsts = np.flatnonzero(conditions[0] & english)
    for step, condition in enumerate(conditions[1:], 1):
        firsts = firsts[(condition & english).take(firsts + step, mode="clip")]
    steps = range(1, len(conditions))
    return [at for at in firsts.tolist() if all(reading.gap(at + n).isspace() for n in steps)]


def _lemmas(reading: Reading, token: int, *tags: str) -> set[str]:
    assert reading.models.lexicon
    analyses = reading.models.lexicon.analyses(reading.forms[token].lower())
    return {lemma for lemma, tag in analyses if tag in tags}


def _other_pattern(reading: Reading, start: int, after_to: bool, rule: str = "") -> Iterator[Edit]:
    assert reading.models.lexicon
    for new in other_pattern(reading.models.lexicon, reading.forms[start + after_to], after_to):
        yield Edit(start, start + after_to + 1, new, Kind.VERB_PATTERN, rule=rule)


def agreeing_by_sense(reading: Reading) -> Flags:
    """Verbs that need not match the word before them: "the jury are", "*Options* is"."""
    verbs = reading.of_class(WordClass.VERB | WordClass.AUXILIARY) & shifted(reading.word, 1)
    group = reading.among(usage_notes.COLLECTIVE_NOUNS)
    group &= ~shifted(reading.among({"a", "an", "each", "every"}), 1)
    for at in np.flatnonzero(verbs & ~shifted(group, 1)).tolist():
        # A link or emphasis may be a name.
        verbs[at] = reading.forms[at].endswith("s") and reading.gap(at).startswith(MARKUP)
    return verbs


def verb_patterns(reading: Reading, settled: Flags) -> Iterator[Edit]:
    """An infinitive for a gerund, or the reverse, wherever the LSTM has doubts."""
    doubt = np.maximum(reading.doubt(Flaw.WORD), reading.doubt(Flaw.EXTRA))
    doubted = np.maximum(doubt, shifted(doubt, -1)) > 0.5
    for at in _runs(
        reading, settled, reading.among({"to"}) & doubted, reading.of_class(WordClass.VERB)
    ):
        yield from _other_pattern(reading, at, True)
    doubted = reading.of_class(WordClass.GERUND) & (
        np.maximum(doubt, reading.doubt(Flaw.GAP)) > 0.5
    )
    for at in _runs(reading, settled, reading.word & ~reading.among({"to"}), doubted):
        yield from _other_pattern(reading, at + 1, False)


def infinitives(reading: Reading, english: Flags) -> Iterator[Edit]:
    """As in "allows to estimate". A participle may be passive, and rightly takes "to"."""
    if not reading.has({"to"}):
        return
    verb = reading.of_class(WordClass.VERB) & (reading.shape == LOWER)
    active = reading.of_class(WordClass.VERB) & ~shifted(reading.of_class(WordClass.DETERMINER), 1)
    for at in _runs(reading, english, active, reading.among({"to"}), verb):
        lemmas, written = _lemmas(reading, at, "VB", "VBZ"), reading.forms[at]
        if reading.forms[at - 1].lower() in _SUBJECTS and not _is_main_verb(reading, at):
            continue  # as in "anyone I allow to use it"
        # "A permit to build" has a noun.
        if lemmas & usage_notes.NEED_AN_OBJECT and (
            "permit" not in lemmas or reading.forms[at - 1].lower() in ("it", "this", "which")
        ):
            rule = f"'{written}' takes an object before 'to', or else the -ing form."
            yield from _other_pattern(reading, at + 1, True, rule)
            for person in ("us", "you"):
                new = person, *reading.forms[at + 1 : at + 3]
                yield Edit(at + 1, at + 3, new, Kind.VERB_PATTERN, rule=rule)
        elif lemmas & usage_notes.TAKE_A_GERUND and _is_main_verb(reading, at):
            yield from _other_pattern(reading, at + 1, True, f"'{written}' takes the -ing form.")


def gerunds(reading: Reading, english: Flags) -> Iterator[Edit]:
    """As in "look forward to see", where "to" is a preposition."""
    if not reading.has({"forward"}):
        return
    looking = reading.among({"look", "looks", "looked", "looking"})
    verb = reading.of_class(WordClass.VERB) & (reading.shape == LOWER)
    objects = reading.of_class(WordClass.PRONOUN | WordClass.DETERMINER) | reading.among({"from"})
    verb &= shifted(objects, -1) | ~reading.of_class(_NOMINAL)
    for at in _runs(
        reading, english, looking, reading.among({"forward"}), reading.among({"to"}), verb
    ):
        assert reading.models.lexicon
        for new in other_pattern(reading.models.lexicon, reading.forms[at + 3], after_to=True):
            rule = "'look forward to' takes the -ing form."
            yield Edit(at + 3, at + 4, new, Kind.VERB_PATTERN, rule=rule)


def direct_objects(reading: Reading, english: Flags) -> Iterator[Edit]:
    """As in "discussed about the plan". In "about ten plans", it is no preposition."""
    if not reading.has({"about"}):
        return
    verbs, about = reading.among(usage_notes.TAKE_NO_ABOUT), reading.among({"about"})
    objects = reading.among("the this that these those it them my your his her our their".split())
    for at in _runs(
        reading, english, verbs, about, objects & ~shifted(reading.among({"same"}), -1)
    ):
        if reading.forms[at - 1] not in FORMS_OF_BE or reading.forms[at].endswith("ing"):
            rule = f"'{reading.forms[at]}' takes its object without 'about'."
            yield Edit(at + 1, at + 2, (), Kind.EXTRA_WORD, rule=rule)


def light_verbs(reading: Reading, english: Flags) -> Iterator[Edit]:
    """As in "made an experiment". In "make the experiment work", the noun is no object."""
    lexicon = reading.models.lexicon
    assert lexicon
    if not reading.has(_LIGHT_OBJECTS):
        return
    nouns = reading.among(_LIGHT_OBJECTS) & (reading.shape == LOWER)
    nouns &= shifted(reading.of_class(WordClass.PREPOSITION) | reading.among(".,;!?"), -1)
    between = reading.among({"a", "an", "some", "many", "several", "my", "our"})
    for noun in np.flatnonzero(nouns & english).tolist():
        at = noun - 1 - int(between[noun - 1])
        # After a noun, "did" may open a question, and "made" may describe the noun.
        if reading.forms[at - 1].lower() in (*_SUBJECTS, "to", "have", "has", "had"):
            verbs = [pair for pair in lexicon.analyses(reading.forms[at]) if pair[1][0] == "V"]
            for lemma, tag in verbs[:1]:
                if right := usage_notes.LIGHT_VERBS.get((lemma, reading.forms[noun])):
                    tag = "VBN" if tag == "VBD" and reading.forms[at - 1][:2] == "ha" else tag
                    rule = f"'{reading.forms[noun]}' goes with '{right}', and not with '{lemma}'."
                    for form in lexicon.inflect(right, tag)[:1]:
                        yield Edit(at, at + 1, (form,), Kind.COLLOCATION, rule=rule)


def _is_main_verb(reading: Reading, token: int) -> bool:
    """Whether a pronoun that opens its clause is its subject."""
    helping = reading.of_class(WordClass.AUXILIARY | WordClass.ADVERB)
    while helping[token - 1]:
        token -= 1
    opens = reading.opening[token - 1] or reading.forms[token - 2] in (
        ",",
        "and",
        "but",
        "so",
        "because",
    )
    return bool(opens) and reading.forms[token - 1].lower() in _SUBJECTS


def conditionals(reading: Reading, english: Flags) -> Iterator[Edit]:
    """As in "if we would have used". After "I wonder", "if" means "whether"."""
    if not reading.has({"would"}):
        return
    reporting = shifted(reading.among(usage_notes.ASKING), 1)
    opening = (
        reading.among({"if"})
        & ~shifted(reading.among({"as"}), 1)
        & ~reporting
        & ~shifted(reporting, 1)
    )
    words = (reading.among(w) for w in (_SUBJECTS, {"would"}, {"have"}))
    for at in _runs(reading, english, opening, *words, reading.of_class(WordClass.PAST)):
        rule = "A condition in the past takes 'had', and only its result takes 'would have'."
        yield Edit(at + 2, at + 4, ("had",), Kind.VERB_PATTERN, rule=rule)


def mass_nouns(reading: Reading, english: Flags) -> Iterator[Edit]:
    if not (reading.has(MASS_NOUNS) or reading.has(_MASS_PLURALS)):
        return
    plain = (reading.shape == LOWER) | reading.opening
    plural, singular = reading.among(_MASS_PLURALS) & plain, reading.among(MASS_NOUNS) & plain
    # Before another noun it only modifies that: "a software bug".
    head = singular & ~shifted(reading.of_class(_NOMINAL | WordClass.PAST), -1)
    head &= shifted(reading.of_class(WordClass.PREPOSITION) | reading.among(".?!"), -1)
    counted = _runs(reading, english, reading.among(MASS_DETERMINERS), plural | head)
    for at in _runs(reading, english, plural):
        if at - 1 not in counted:
            noun = reading.forms[at][:-1]
            yield Edit(at, at + 1, (noun,), Kind.NOUN_NUMBER, rule=_uncounted(noun))
    for at in counted:
        noun, old = reading.forms[at + 1].removesuffix("s"), reading.forms[at]
        determiner = MASS_DETERMINERS[old.lower()]
        new = match_case(determiner, old), noun
        yield Edit(at, at + 2, new, Kind.NOUN_NUMBER, rule=_uncounted(noun))
    article = reading.among({"a", "an"}) & (reading.shape == LOWER)
    for at in _runs(reading, english, article, head & ~reading.among({"knowledge"})):
        yield Edit(at, at + 1, (), Kind.EXTRA_ARTICLE, rule=_uncounted(reading.forms[at + 1]))


def _uncounted(noun: str) -> str:
    return f"'{noun}' is not counted, so it takes neither a plural nor 'a'."


def inversions(reading: Reading, english: Flags) -> Iterator[Edit]:
    """As in "Never we observed"."""
    if not reading.has(usage_notes.INVERTING):
        return
    adverb = reading.among(usage_notes.INVERTING) & reading.opening & (reading.shape == TITLE)
    verb = reading.of_class(WordClass.VERB | WordClass.PAST | WordClass.AUXILIARY)
    for at in _runs(reading, english, adverb, reading.among(_SUBJECTS), verb):
        first, subject, following = reading.forms[at : at + 3]
        rule = f"'{first}' goes after the subject, or else is followed by a verb such as 'did'."
        if reading.of_class(WordClass.AUXILIARY)[at + 2]:
            yield Edit(at + 1, at + 3, (following, subject), Kind.WORD_ORDER, rule=rule)
        elif following != "mind":
            new = capitalised(usual_case(reading, subject.lower())), first.lower()
            yield Edit(at, at + 2, new, Kind.WORD_ORDER, rule=rule)


def comparatives(reading: Reading, english: Flags) -> Iterator[Edit]:
    """As in "more taller than". Before a noun it may be right: "more smaller firms"."""
    if not reading.has({"more"}):
        return
    adjective = reading.of_class(WordClass.ADJECTIVE) & (reading.shape == LOWER)
    last = shifted(reading.among({"than", "to", "for", ".", "!", "?"}), -1)
    for at in _runs(
        reading,
        english,
        reading.among({"more"}),
        adjective & last & ~reading.among({"later", "earlier", "further"}),
    ):
        if _lemmas(reading, at + 1, "JJR") and not _lemmas(reading, at + 1, "JJ") - {
            "better",
            "worse",
        }:
            rule = f"'{reading.forms[at + 1]}' already means 'more'."
            yield Edit(at, at + 1, (), Kind.EXTRA_WORD, rule=rule)


RULES = (
    infinitives,
    gerunds,
    direct_objects,
    light_verbs,
    conditionals,
    mass_nouns,
    inversions,
    comparatives,
)
