"""Decides each word's standing and accepted casings, from SCOWL and the corpus."""

import math
import re
from collections import Counter, defaultdict

import numpy as np

from lm_lsp.lexicon.lexicon import UNSEEN, Entry, Standing
from lm_lsp.lexicon.neighbours import LONGEST, NeighbourIndex
from lm_lsp.lexicon.typing_cost import typing_cost
from lm_lsp.lm.ngram import NgramModel
from lm_lsp.training.corpus import Corpus
from lm_lsp.training.lexicon.sources import Listing

JARGON_PASSAGES = 5
DOUBTFUL_PASSAGES = 3
_SPELLED = re.compile(rf"[^\W\d_](?:[^\W\d_]|'){{0,{LONGEST - 1}}}")


def make_entries(
    corpus: Corpus, listings: dict[str, Listing], ngram: NgramModel
) -> dict[str, Entry]:
    passages: defaultdict[str, Counter[str]] = defaultdict(Counter)
    uses: Counter[str] = Counter()
    opening = np.bincount(corpus.ids[1:][corpus.ids[:-1] == 0], minlength=len(corpus.forms))
    columns = (corpus.spread.tolist(), corpus.counts().tolist(), opening.tolist())
    for form, spread, count, first in zip(corpus.forms, *columns, strict=True):
        if _SPELLED.fullmatch(form):
            # A sentence's first capital says nothing about the word's own case.
            telling = 1 - first / (count + 1) if form[1:].islower() else 1
            passages[form.lower()][form] = math.ceil(spread * telling)
            uses[form.lower()] += count

    entries = {}
    for word in sorted({*listings, *passages}):
        listing, seen = listings.get(word, Listing()), passages[word]
        if listing.level <= 60:
            standing = Standing.STANDARD
        elif listing.level <= 70 or (listing.level <= 80 and seen):
            standing = Standing.RARE
        elif seen.total() >= (25 if word.endswith("'s") else DOUBTFUL_PASSAGES):
            standing = Standing.DOUBTFUL
        else:
            continue
        log_frequency = math.log(uses[word] / len(corpus.ids)) if uses[word] else UNSEEN
        dialects = 0 if listing.universal else listing.dialects
        entries[word] = Entry(standing, log_frequency, _casings(listing, seen), dialects)

    standard = NeighbourIndex.of(
        [w for w, entry in entries.items() if entry.standing == Standing.STANDARD and uses[w] > 20]
    )
    unapostrophised = {word.replace("'", "") for word in standard.words if "'" in word}
    for word, entry in entries.items():
        if word.endswith("'s"):
            entries[word] = entry._replace(standing=entries.get(word[:-2], Entry()).standing)
        elif entry.standing != Standing.STANDARD and passages[word].total() >= JARGON_PASSAGES:
            lower_case = word in entry.casings or word in unapostrophised
            if not (lower_case and _is_near_miss(word, entries, standard, ngram)):
                entries[word] = entry._replace(standing=Standing.JARGON)
    return entries


def _casings(listing: Listing, seen: Counter[str]) -> tuple[str, ...]:
    listed = {form for form, level in listing.casings.items() if level <= max(listing.level, 60)}
    used = {form for form, count in seen.items() if count >= max(0.2 * seen.total(), 3)}
    accepted = listed | used or {seen.most_common(1)[0][0]}
    return tuple(sorted(accepted, key=lambda form: (-seen[form], form.swapcase())))


def _is_near_miss(
    word: str, entries: dict[str, Entry], standard: NeighbourIndex, ngram: NgramModel
) -> bool:
    """Whether some word, or pair of words, is common enough to explain this one as its slip."""
    near = [standard.words[row] for row in standard.spelled_like(word, 1 if len(word) < 6 else 2)]
    expected = [entries[w].log_frequency - typing_cost(word, w) - 0.7 for w in near]
    for at in range(1, len(word)):
        ids = ngram.vocabulary.ids([word[:at], word[at:]])
        if ngram.vocabulary.unknown not in ids:
            log_probs, orders = ngram.score(ids, np.zeros(1, np.int64))
            if orders[1] > 1:
                expected.append(entries.get(word[:at], Entry()).log_frequency + log_probs[1] - 3.5)
    return max(expected, default=UNSEEN) > entries[word].log_frequency
