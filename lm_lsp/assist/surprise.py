"""How improbable each word is in its sentence, and what the models expected instead."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lm_lsp.assist.models import Models
from lm_lsp.assist.reading import Reading
from lm_lsp.prose.document import Document

# The probabilities below which a word reaches each further level of surprise.
LEVELS = (1e-2, 1e-3, 1e-4, 1e-5)


class Surprise(NamedTuple):
    start: int
    end: int
    probability: float  # given the rest of the sentence
    level: int  # 0 for an expected word, up to 4


# For each word of a sentence: its start, its end and its log-probability.
Fits = NDArray[np.float32]


def fits_of(reading: Reading) -> list[Fits]:
    models = reading.models
    if models.lstm and not models.own:
        log_probs = reading.fit
    else:  # such a model reads only the left
        assert models.language_model
        edges = reading.starts.tolist()
        forms = [reading.forms[start + 1 : end - 1] for start, end in pairwise(edges)]
        log_probs = np.zeros(len(reading.forms))
        log_probs[np.delete(reading.positions, edges[:-1])] = models.language_model.log_probs(forms)
    spans = np.fromiter(chain.from_iterable(reading.spans), np.float32).reshape(-1, 2)
    rows = np.column_stack([spans, log_probs.astype(np.float32)])[reading.word]
    return np.split(rows, np.cumsum(reading.word)[reading.starts[1:-1] - 1])


def surprises(placed: Sequence[tuple[int, Fits]], start: int, end: int) -> list[Surprise]:
    """Of the words that overlap a span. Each sentence's fits come with its offset."""
    if not placed:
        return []
    rows = np.concatenate([fits for _, fits in placed])
    bases = np.repeat([base for base, _ in placed], [len(fits) for _, fits in placed])
    firsts, lasts = rows[:, :2].T.astype(int) + bases
    probabilities = np.exp(np.minimum(rows[:, 2], 0), dtype=np.float64)
    columns = firsts, lasts, probabilities, (probabilities[:, None] < LEVELS).sum(1)
    wanted = (firsts < end) & (start < lasts)
    return list(map(Surprise, *(column[wanted].tolist() for column in columns)))


def expected_at(
    models: Models, document: Document, offset: int, count: int
) -> list[tuple[str, float]]:
    """The likeliest words in place of the word that starts at `offset`."""
    for base, sentence in document.sentences_between(offset + 1, offset + 1):
        reading = Reading(models, [sentence])
        for token in np.flatnonzero(reading.word).tolist():
            if models.lstm and not models.own and base + reading.spans[token][0] == offset:
                reading.only = np.array([token])
                return reading.expected(token, count)
    return []
