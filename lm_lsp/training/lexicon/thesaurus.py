"""Turns WordNet into short lists of near words, with a few words of definition for each."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from lm_lsp.training.lexicon.sources import WordNet

SYNONYMS_PER_LEMMA = 16
DEFINITION_WORDS = 8
# Similar adjectives, "see also", verb groups, broader and narrower terms.
_RELATED = {"&": 0.5, "^": 0.4, "$": 0.5, "@": 0.35, "~": 0.12}
_OFFENSIVE_USAGE = ("obscenity", "ethnic_slur", "disparagement")
_PROFANITY = re.compile(r"fuck|(?:^|bull)shit|cunt|bitch|asshole|whore|^slut|^nigg(?!l)|^retards?$")


class Near(NamedTuple):
    closeness: float
    lemma: str
    synset: str


def near_words(wordnet: WordNet, usable: Mapping[str, float]) -> dict[tuple[str, str], list[Near]]:
    """`usable` gives the log-frequency of each word that may have a synonym, or be one."""

    def worth(near: Near) -> float:
        return math.log(near.closeness) + 0.25 * usable[near.lemma]

    thesaurus = {}
    for lemma, pos in wordnet.senses:
        if lemma in usable:
            best: dict[str, Near] = {}
            for near in sorted(_related(wordnet, lemma, pos), reverse=True):
                if near.lemma != lemma and near.lemma in usable and near.closeness > 0.02:
                    best.setdefault(near.lemma, near)
            if best:
                thesaurus[lemma, pos] = sorted(best.values(), key=worth)[-SYNONYMS_PER_LEMMA:]
    return thesaurus


def _related(wordnet: WordNet, lemma: str, pos: str) -> Iterator[Near]:
    for key, share in wordnet.senses[lemma, pos].items():
        pointers = wordnet.synsets[key].pointers
        linked = [(target, _RELATED[mark]) for mark, target, *_ in pointers if mark in _RELATED]
        if pos == "J":  # adjectives that cluster round the same head: enormous and huge
            heads = (wordnet.synsets[target] for mark, target, *_ in pointers if mark == "&")
            linked += [(p[1], 0.3) for head in heads for p in head.pointers if p[0] == "&"]
        for target, weight in [(key, 1.0), *linked]:
            for word in wordnet.synsets[target].words:
                if theirs := wordnet.senses.get((word, pos), {}).get(target):
                    yield Near(weight * share**0.6 * theirs**0.4, word, target)


def short_definition(gloss: str) -> str:
    words = re.sub(r"\([^)]*\)", "", gloss).split(";")[0].split(":")[0].replace("`", "'").split()
    return " ".join(words[:DEFINITION_WORDS]) + "…" * (len(words) > DEFINITION_WORDS)


def derivations(wordnet: WordNet) -> dict[str, set[str]]:
    """Words of one root in other parts of speech: quick and quickly, succeed and success."""
    derived = defaultdict(set)
    for synset in wordnet.synsets.values():
        for symbol, target, source, end in synset.pointers:
            if symbol in "+\\" and source:
                one, other = synset.words[source - 1], wordnet.synsets[target].words[end - 1]
                if one != other and one[:3] == other[:3]:
                    derived[one].add(other)
                    derived[other].add(one)
    return dict(derived)


def offensive_words(wordnet: WordNet, words: Iterable[str]) -> set[str]:
    """Words that are mostly slurs or obscenities. They are accepted, but never suggested."""
    shares = defaultdict(list)
    for (lemma, _), senses in wordnet.senses.items():
        shares[lemma].append(sum(share for key, share in senses.items() if _rude(wordnet, key)))
    lemmas = {lemma for lemma, each in shares.items() if min(each) > 0.5}
    return {
        w for w in words if w in lemmas or w.removesuffix("s") in lemmas or _PROFANITY.search(w)
    }


def _rude(wordnet: WordNet, key: str) -> bool:
    return any(
        symbol == ";u" and wordnet.synsets[target].words[0] in _OFFENSIVE_USAGE
        for symbol, target, *_ in wordnet.synsets[key].pointers
    )
