"""How improbable each word is in its sentence, and what the models expected instead."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from lm_lsp.assist.models import Models
from lm_lsp.assist.reading import Reading
from lm_lsp.prose.document import Document, Sentence

# The probabilities below which a word reaches each further level of surprise.
LEVELS = (1e-2, 1e-3, 1e-4, 1e-5)


class Surprise(NamedTuple):
    start: int
    end: int
    probability: float  # given the rest of the sentence
    level: int  # 0 for an expected word, up to 4


def surprises(models: Models, sentences: Sequence[Sentence]) -> list[list[Surprise]]:
    """For each word of each sentence. Offsets count from the sentence's start."""
    found: list[list[Surprise]] = [[] for _ in sentences]
    if sentences and models.language_model:
        reading = Reading(models, sentences)
        if models.lstm and not models.own:
            log_probs = reading.fit
        else:  # such a model reads only the left
            edges = reading.starts.tolist()
            forms = [reading.forms[start + 1 : end - 1] for start, end in pairwise(edges)]
            log_probs = np.zeros(len(reading.forms))
            log_probs[np.delete(reading.positions, edges[:-1])] = models.language_model.log_probs(
                forms
            )
        probabilities = np.exp(np.minimum(log_probs, 0), dtype=np.float64)
        levels = (probabilities[:, None] < LEVELS).sum(1)
        for token in np.flatnonzero(reading.word).tolist():
            surprise = Surprise(
                *reading.spans[token], float(probabilities[token]), int(levels[token])
            )
            found[reading.owner[token]].append(surprise)
    return found


def expected_at(
    models: Models, document: Document, offset: int, count: int
) -> list[tuple[str, float]]:
    """The likeliest words in place of the word that starts at `offset`."""
    for base, sentence in document.sentences_between(offset + 1, offset + 1):
        reading = Reading(models, [sentence])
        for token in np.flatnonzero(reading.word).tolist():
            if models.lstm and not models.own and base + reading.spans[token][0] == offset:
                return reading.expected(token, count)
    return []
