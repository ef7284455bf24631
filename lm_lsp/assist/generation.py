"""Samples sentences from a language model."""

from collections.abc import Iterator, Sequence

import numpy as np

from lm_lsp.arrays import largest
from lm_lsp.lm.interface import LanguageModel, has_pieces
from lm_lsp.lm.texts import joined, letters
from lm_lsp.prose.sentences import sentences_of
from lm_lsp.prose.tokens import detokenise


def generate(
    model: LanguageModel,
    prompt: str,
    seed: int | None,
    temperature: float,
    top_k: int | None,
    longest: int,
) -> Iterator[str]:
    """Endless sentences that start with the prompt. Temperature 0 takes the likeliest token."""
    random, vocabulary = np.random.default_rng(seed), model.vocabulary
    start = _opening(model, prompt.strip())
    limit = top_k if temperature else 1
    while True:
        tokens = list(start)
        while len(tokens) < len(start) + longest:
            probs = model.next_word(tokens).astype(np.float64)
            probs[vocabulary.unknown] = 0
            probs[vocabulary.end] = max(probs[vocabulary.end], 1e-300)
            choices = largest(probs, limit) if limit else np.arange(len(probs))
            weights = (probs[choices] / probs.max()) ** (1 / temperature if temperature else 1)
            if (word := random.choice(choices, p=weights / weights.sum())) == vocabulary.end:
                break
            tokens.append(vocabulary.words[word])
        yield prompt.strip() + _text(model, tokens)[len(_text(model, start)) :]


def _opening(model: LanguageModel, prompt: str) -> Sequence[str]:
    if has_pieces(model):
        return model.split(prompt)
    return (
        letters(prompt)
        if model.facts.get("unit") == "char"
        else [*sentences_of([prompt]), []][-2:][0]
    )


def _text(model: LanguageModel, tokens: Sequence[str]) -> str:
    if has_pieces(model):
        return model.join(tokens)
    return (
        joined(tokens, "char") if model.facts.get("unit") == "char" else "".join(detokenise(tokens))
    )
