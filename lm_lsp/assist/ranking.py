"""Orders texts by their probability."""

from collections.abc import Sequence
from typing import NamedTuple

from lm_lsp.assist.models import Models
from lm_lsp.lm.interface import LanguageModel, has_pieces
from lm_lsp.lm.vocabulary import END
from lm_lsp.prose.sentences import sentences_of

BATCH = 512  # sentences


class Ranked(NamedTuple):
    text: str
    log_probability: float  # natural
    terms: list[tuple[str, float]]  # each token, with its log-probability after those before it


def _shown(model: LanguageModel, token: str) -> str:
    return model.join([token]) if has_pieces(model) and token != END else token


def rank(models: Models, model: LanguageModel, texts: Sequence[str]) -> list[Ranked]:
    split = [
        [model.split(text.strip())] if has_pieces(model) else [*sentences_of([text])] or [[]]
        for text in texts
    ]
    sentences = [forms for each in split for forms in each]
    starts = range(0, len(sentences), BATCH)
    values = (x for at in starts for x in models.priced(model, sentences[at : at + BATCH]).tolist())
    terms = (
        [(_shown(model, form), next(values)) for forms in each for form in (*forms, END)]
        for each in split
    )
    ranked = (
        Ranked(text, sum(x for _, x in own), own) for text, own in zip(texts, terms, strict=True)
    )
    return sorted(ranked, key=lambda item: -item.log_probability)
