"""Orders texts by their probability as English."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from lm_lsp.assist.models import Models
from lm_lsp.lm.interface import LanguageModel
from lm_lsp.lm.vocabulary import END
from lm_lsp.prose.sentences import sentences_of

BATCH = 256  # sentences


class Ranked(NamedTuple):
    text: str
    log_probability: float  # natural


def rank(models: Models, model: LanguageModel, texts: Sequence[str]) -> list[Ranked]:
    sentences = [
        (n, forms) for n, text in enumerate(texts) for forms in [*sentences_of([text])] or [[]]
    ]
    totals = np.zeros(len(texts))
    for first in range(0, len(sentences), BATCH):
        owners, batch = zip(*sentences[first : first + BATCH], strict=True)
        log_probs = model.log_probs(batch).astype(np.float64)
        # An unknown word also pays for its letters; otherwise gibberish would rank well.
        forms = [form for sentence in batch for form in (*sentence, END)]
        unknown = [n for n, form in enumerate(forms) if form not in model.vocabulary.index]
        log_probs[unknown] += models.spelling_log_probs([forms[n] for n in unknown])
        np.add.at(totals, np.repeat(owners, [len(sentence) + 1 for sentence in batch]), log_probs)
    ranked = map(Ranked, texts, totals.tolist())
    return sorted(ranked, key=lambda item: -item.log_probability)
