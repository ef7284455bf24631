"""Works out, for each real word, the other real words that a writer may have meant."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import permutations

import numpy as np
from rapidfuzz.distance import OSA

from lm_lsp.arrays import offsets
from lm_lsp.kinds import Kind
from lm_lsp.lexicon import small_words
from lm_lsp.lexicon.lexicon import COMMON_WORDS, UNSEEN, Confusions, Entry
from lm_lsp.lexicon.neighbours import NeighbourIndex
from lm_lsp.lexicon.typing_cost import typing_cost
from lm_lsp.training.lexicon.sources import Paradigm
from lm_lsp.training.lexicon.thesaurus import Near

SLIPS_PER_WORD = 12
SYNONYMS_PER_WORD = 4
SYNONYM_ROWS = 5000  # word choice is only judged among words that the models know well
Pairs = Iterable[tuple[str, str]]


def find_confusions(
    index: NeighbourIndex,
    entries: dict[str, Entry],
    sounds: dict[str, list[tuple[str, ...]]],
    paradigms: list[Paradigm],
    thesaurus: dict[tuple[str, str], list[Near]],
    derived: dict[str, set[str]],
) -> Confusions:
    found: list[dict[int, Kind]] = [{} for _ in index.words]

    def add(kind: Kind, pairs: Pairs) -> None:
        """The first kind to claim a pair keeps it."""
        for written, meant in pairs:
            one, other = entries.get(written, Entry()), entries.get(meant, Entry())
            if one.row < 0 or not 0 <= other.row < COMMON_WORDS or written == meant:
                continue
            regional = one.dialects or other.dialects
            if kind in (Kind.HOMOPHONE, Kind.SLIP, Kind.SYNONYM, Kind.DERIVED) and regional:
                continue
            if meant in other.casings or meant == "i" or kind == Kind.APOSTROPHE:
                found[one.row].setdefault(other.row, kind)

    add(Kind.APOSTROPHE, _alike((word.replace("'", ""), word) for word in index.words))
    add(Kind.AGREEMENT, _within(small_words.AGREEING))
    add(Kind.VERB_FORM, _within([small_words.FORMS_OF_BE]))
    for kind, pairs in _inflections(paradigms, entries):
        add(kind, pairs)
    add(Kind.HOMOPHONE, _alike((way, word) for word in index.words for way in sounds.get(word, ())))
    add(Kind.ARTICLE, [("a", "the"), ("an", "the"), ("the", "a"), ("the", "an")])
    add(Kind.PREPOSITION, _within([small_words.PREPOSITIONS]))
    add(Kind.SMALL_WORD, _within(small_words.INTERCHANGED))
    add(Kind.DERIVED, ((word, other) for word, others in derived.items() for other in others))
    add(Kind.DERIVED, _alike((word.removesuffix("ly"), word) for word in index.words))
    add(Kind.HOMOPHONE, _near_homophones(index.words[:COMMON_WORDS], sounds))
    add(Kind.SLIP, (pair for pair in _slips(index, entries) if set(pair) != {"a", "an"}))
    add(Kind.SYNONYM, _synonyms(paradigms, thesaurus, entries))
    found = [dict(sorted(meant.items())) for meant in found]
    return Confusions(
        offsets([len(meant) for meant in found]).astype(np.int32),
        np.array([row for meant in found for row in meant], np.uint16),
        np.array([kind for meant in found for kind in meant.values()], np.uint8),
    )


def _within(groups: Iterable[Iterable[str]]) -> Pairs:
    return (pair for group in groups for pair in permutations(group, 2))


def _alike(keyed: Iterable[tuple[object, str]]) -> Pairs:
    groups = defaultdict(list)
    for key, word in keyed:
        groups[key].append(word)
    return _within(groups.values())


def _inflections(
    paradigms: list[Paradigm], entries: dict[str, Entry]
) -> Iterator[tuple[Kind, Pairs]]:
    def uses(forms: list[str]) -> float:
        return sum(np.exp(entries.get(form, Entry()).log_frequency) for form in forms)

    def priority(paradigm: Paradigm) -> int:
        """Whether "works" is explained as a verb or as a noun goes by the word's main use."""
        if "VBD" not in paradigm:
            return 1
        return 0 if uses(paradigm["VBD"] + paradigm["VBG"]) > 0.5 * uses(paradigm["VB"]) else 2

    for paradigm in sorted(paradigms, key=priority):
        for one, other in permutations(paradigm, 2):
            tags = {one, other}
            if tags == {"NN", "NNS"}:
                kind = Kind.NOUN_NUMBER
            elif tags == {"VB", "VBZ"}:
                kind = Kind.AGREEMENT
            elif tags == {"VBD", "VBZ"}:
                kind = Kind.TENSE
            else:
                kind = Kind.VERB_FORM if one.startswith("V") else Kind.DERIVED
            # Two spellings of one form (learned, learnt) are both right.
            yield kind, [(a, b) for a in paradigm[one] for b in paradigm[other]
                         if b not in paradigm[one] and b in paradigm[other][:1]]  # fmt: skip


def _near_homophones(words: Sequence[str], sounds: dict[str, list[tuple[str, ...]]]) -> Pairs:
    """Longer words that differ only in their first vowel's sound: accept and except."""
    keyed = []
    for word in words:
        for phones in sounds.get(word, ()):
            if len(phones) > 4 and phones[0][0] in "AEIOU":
                keyed.append((phones[1:], word))
    return _alike(keyed)


def _slips(index: NeighbourIndex, entries: dict[str, Entry]) -> Pairs:
    for word in index.words:
        own = entries[word].log_frequency
        rows = index.spelled_like(word, 2 if len(word) > 4 and own > UNSEEN else 1)
        scored = []
        for other in (index.words[row] for row in rows if row < COMMON_WORDS):
            cost = typing_cost(word, other)
            odds = entries[other].log_frequency - cost - own
            if (odds > -9 and OSA.distance(word, other) == 1) or (odds > -7 and cost < 7):
                scored.append((odds, other))
        yield from ((word, other) for _, other in sorted(scored)[-SLIPS_PER_WORD:])


def _synonyms(
    paradigms: list[Paradigm],
    thesaurus: dict[tuple[str, str], list[Near]],
    entries: dict[str, Entry],
) -> Pairs:
    def common(forms: list[str]) -> list[str]:
        usable = (form for form in forms if form not in small_words.SMALL_WORDS)
        return [form for form in usable if 0 <= entries.get(form, Entry()).row < SYNONYM_ROWS]

    by_lemma = {(forms[0], tag[0]): p for p in paradigms for tag, forms in list(p.items())[:1]}
    for key, paradigm in by_lemma.items():
        for tag, forms in paradigm.items():
            near = [
                (entries[form].log_frequency + 2 * np.log(item.closeness), form)
                for item in thesaurus.get(key, ())
                for form in common(by_lemma.get((item.lemma, key[1]), {}).get(tag, [])[:1])
            ]
            best = sorted(near)[-SYNONYMS_PER_WORD:]
            yield from ((form, other) for form in common(forms) for _, other in best)
