"""Learns a personal model from a writer's documents, without their habitual errors."""

import math
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lm_lsp.assist.assistant import Assistant, batches
from lm_lsp.assist.findings.checker import check_sentences
from lm_lsp.assist.models import Models
from lm_lsp.assist.preferences import Preferences
from lm_lsp.errors import LmLspError, ModelError
from lm_lsp.files import read_file
from lm_lsp.lexicon.lexicon import Standing
from lm_lsp.lexicon.neighbours import NeighbourIndex
from lm_lsp.lm.blend import Blend
from lm_lsp.lm.ngram import NgramModel
from lm_lsp.lm.vocabulary import END
from lm_lsp.prose.document import Document, Sentence
from lm_lsp.prose.formats import format_named
from lm_lsp.prose.tokens import is_word, tokenise
from lm_lsp.training.ngram.estimation import estimate
from lm_lsp.training.text_ids import number_tokens

ORDER = 4
HELD_BACK_EVERY, PASSAGE = 8, 40  # one passage of this many sentences in eight
FITTING_SENTENCES = 400
WEIGHTS = (0.05, 0.5)  # the shipped models always keep a say
TERM_USES = 2
HABIT_USES = 2
SURE_HABIT = 0.65  # the confidence at which a repeated wording is an error and not a usage
CHECKED_SHARE, ALWAYS_CHECKED = 0.35, 300  # of the sentences, in the search for habits
Pair = tuple[str, str]


class Learned(NamedTuple):
    words: int
    terms: int
    habits: int
    weight: float

    def __str__(self) -> str:
        return (
            f"Learned {self.words:,} words, with {self.terms:,} terms of their own; left out "
            f"{self.habits:,} likely habitual errors. The model has a weight of {self.weight:.2f}."
        )


def read_sentences(path: Path, language: str, preferences: Preferences) -> list[Sentence]:
    document = Document(read_file(path).text, format_named(language, preferences.settings.latex))
    return [sentence for section in document.sections for _, sentence in section.sentences]


def learn(
    assistant: Assistant,
    sentences: Iterable[Sentence],
    path: Path,
    advance: Callable[[float], object],
) -> Learned:
    """`assistant` must have no personal model. Boilerplate counts once."""
    models, base = assistant.models, assistant.models.language_model
    if base is None or not base.facts.get("normalised", True):
        raise ModelError(
            assistant.problem or "Only a word model that gives probabilities can learn"
        )
    texts = {s: forms for s in dict.fromkeys(sentences) if (forms := tokenise(s.prose).forms)}
    if len(texts) < 2:
        raise LmLspError("there is too little prose to learn from")
    terms = _terms(models, Counter(form for forms in texts.values() for form in forms))
    habits = _habits(models, texts, terms, advance)
    kept = [forms for forms in texts.values() if habits.isdisjoint(pairwise(map(str.lower, forms)))]
    kept = kept if len(kept) > 1 else list(texts.values())

    passage = min(PASSAGE, max(len(kept) // HELD_BACK_EVERY, 1))
    held = [n // passage % HELD_BACK_EVERY == 1 for n in range(len(kept))]
    fitting = [forms for forms, is_held in zip(kept, held, strict=True) if is_held]
    blend = Blend([base, _train([f for f, h in zip(kept, held, strict=True) if not h])], [1, 1])
    blend.fit(fitting[:: math.ceil(len(fitting) / FITTING_SENTENCES)])
    weight = float(np.clip(blend.weights[1], *WEIGHTS))
    path.parent.mkdir(0o700, parents=True, exist_ok=True)  # it holds the writer's text
    _train(kept).save(path, {"weight": weight, "terms": terms})
    words = sum(is_word(form) for forms in texts.values() for form in forms)
    return Learned(words, len(terms), len(habits), weight)


def _train(sentences: list[list[str]]) -> NgramModel:
    tokens = [token for forms in sentences for token in (*forms, END)]
    return estimate(*number_tokens([tokens]), ORDER)


def _terms(models: Models, counts: Counter[str]) -> dict[str, float]:
    """Words that the lexicon lacks, in their commonest casing, and that are no slip of another."""
    lexicon, speller = models.lexicon, models.speller
    if not lexicon or not speller:
        return {}
    uses: Counter[str] = Counter()
    casings: dict[str, str] = {}
    for form, count in counts.most_common():
        word = form.lower().removesuffix("'s")
        if is_word(word) and lexicon.entry(word).standing > Standing.JARGON:
            uses[word] += count
            casings[word] = word if word in counts else casings.get(word, form.removesuffix("'s"))
    # A near miss is a name or an abbreviation if it is never written in lower case.
    words = [
        word
        for word, count in uses.items()
        if count >= TERM_USES and (casings[word] != word or not speller.is_habit(word))
    ]
    commoner = NeighbourIndex.of(words) if words else None
    return {
        casings[word]: round(math.log(uses[word] / counts.total()), 1)
        for word in words
        if commoner
        and not (
            len(word) > 5
            and any(
                uses[words[row]] > 10 * uses[word] and words[row] + "s" != word
                for row in commoner.spelled_like(word, 1)
            )
        )
    }


def _habits(
    models: Models,
    texts: dict[Sentence, list[str]],
    terms: dict[str, float],
    advance: Callable[[float], object],
) -> set[Pair]:
    """Pairs of words that the writer repeats, the n-gram has never seen, and the checker rejects.

    Only a sentence or two for each such pair is checked, so learning is quicker than checking.
    """
    if not models.ngram or not models.judge:
        return set()
    lowered = {sentence: [form.lower() for form in forms] for sentence, forms in texts.items()}
    counts = Counter(pair for forms in lowered.values() for pair in pairwise(forms))
    repeated = [pair for pair, count in counts.most_common() if count >= HABIT_USES]
    ids = np.array(
        [models.form_facts(word).ngram_id for pair in repeated for word in pair], np.int64
    )
    log_probs = models.ngram.score(ids, np.arange(0, len(ids), 2))[0][1::2]
    lifts = log_probs - np.log(models.ngram.unigram[ids[1::2]])
    strange = dict.fromkeys(
        (pair for pair, lift in zip(repeated, lifts, strict=True) if lift < 0), 0
    )

    chosen = []
    for sentence, forms in lowered.items():
        if wanted := [
            pair for pair in pairwise(forms) if strange.get(pair, HABIT_USES) < HABIT_USES
        ]:
            chosen.append((max(counts[pair] for pair in wanted), sentence))
            strange.update({pair: strange[pair] + 1 for pair in wanted})
    chosen.sort(key=lambda item: -item[0])
    sample = [
        sentence for _, sentence in chosen[: ALWAYS_CHECKED + int(CHECKED_SHARE * len(texts))]
    ]

    known, habits, done = {term.lower() for term in terms}, set(), 0
    for batch in batches(sample):
        for sentence, findings in zip(batch, check_sentences(models, batch), strict=True):
            for finding in findings:
                if (
                    finding.confidence >= SURE_HABIT
                    and finding.fixes
                    and finding.word.lower() not in known
                ):
                    spans = pairwise(tokenise(sentence.prose).spans)
                    habits |= {
                        pair
                        for pair, (one, other) in zip(
                            pairwise(lowered[sentence]), spans, strict=True
                        )
                        if pair in strange and one[0] < finding.end and finding.start < other[1]
                    }
        advance((done := done + len(batch)) / len(sample))
    return habits
