"""Samples sentences from a language model."""

from collections.abc import Iterator, Sequence

import numpy as np

from lm_lsp.arrays import largest
from lm_lsp.lm.interface import LanguageModel
from lm_lsp.lm.texts import SPACE, letters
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
    by_letter = model.facts.get("unit") == "char"
    start: Sequence[str] = letters(prompt) if by_letter else [*sentences_of([prompt]), []][-2:][0]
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
        new = [" " if t == SPACE else t for t in tokens] if by_letter else detokenise(tokens)
        yield prompt.strip() + "".join(new[len(start) :])
