"""Puts a word's alternatives in a new order, with the reranker's view of their paragraph."""

import numpy as np

from lm_lsp.arrays import log_softmax
from lm_lsp.assist.alternatives import Alternative
from lm_lsp.assist.excerpts import versions
from lm_lsp.assist.models import Models
from lm_lsp.prose.document import Document

RERANKERS_SHARE = 0.7
# The words before are read once, and those after once for each alternative.
WORDS_BEFORE, WORDS_AFTER = 250, 30
REACH = 2000  # characters


def paragraph_versions(document: Document, found: list[Alternative]) -> tuple[str, ...]:
    """The paragraph as it stands, and with each alternative."""
    if not found:
        return ()
    at = found[0].start
    index = document.index_at(at)
    section, base = document.sections[index], document.starts[index]
    placed = section.sentences_between(at - base - REACH, at - base + REACH)
    prose = [" "] * (max(p.end for p in placed) - placed[0].start)
    for start, sentence in placed:  # a footnote comes after the sentence that holds it
        prose[start - placed[0].start : start - placed[0].start + len(sentence.prose)] = (
            sentence.prose
        )
    first = base + placed[0].start
    changes = ((item.start - first, item.end - first, item.text) for item in found)
    return versions("".join(prose), changes, WORDS_BEFORE, WORDS_AFTER)


def reranked(models: Models, found: list[Alternative], texts: tuple[str, ...]) -> list[Alternative]:
    if not (found and models.reranker and (answers := models.reranker.compare([texts]))):
        return found
    fits = np.array([item.fit for item in found])
    shipped = np.log(np.append(1 - fits.sum(), fits).clip(1e-9))
    shares = np.exp(log_softmax(RERANKERS_SHARE * answers[0] + (1 - RERANKERS_SHARE) * shipped))
    items = (item._replace(fit=float(fit)) for item, fit in zip(found, shares[1:], strict=True))
    return sorted(items, key=lambda item: -item.fit)
