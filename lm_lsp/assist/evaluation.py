"""Perplexity, with each sentence's end counted as a token, as KenLM counts it."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from lm_lsp.arrays import batched, offsets
from lm_lsp.assist.models import Models
from lm_lsp.assist.own_model import open_named
from lm_lsp.errors import LmLspError
from lm_lsp.lm.interface import LanguageModel, as_passage, has_pieces
from lm_lsp.lm.texts import split_lines
from lm_lsp.lm.vocabulary import UNKNOWN

BATCH_TOKENS = 20_000


class Evaluation(NamedTuple):
    perplexity: float
    cross_entropy: float  # bits a token
    unknown_rate: float
    tokens: int
    # Unknown words pay for their letters here, so it compares models of any vocabulary or unit.
    bits_per_character: float


def evaluate(models: Models, setting: str, lines: Sequence[str], pretokenized: bool) -> Evaluation:
    model = open_named(setting, models.shipped, models.device)
    unit = model.facts.get("unit", "word")
    if not model.facts.get("normalised", True):
        raise LmLspError(f"{setting} gives scores and not probabilities, so it has no perplexity")
    if unit == "word" and not pretokenized:
        model = models.adapted(model)
    sentences = _tokens(model, lines, unit, pretokenized)
    nats = spelling = 0.0
    tokens = unknown = 0
    for batch in batched(sentences, len, BATCH_TOKENS):
        log_probs = model.log_probs([as_passage(batch)] if model.facts.get("remembers") else batch)
        strangers = [
            form for forms in batch for form in forms if form == UNKNOWN or not model.knows(form)
        ]
        nats, tokens, unknown = (
            nats - log_probs.sum(dtype=np.float64),
            tokens + len(log_probs),
            unknown + len(strangers),
        )
        spelling -= models.spelling_log_probs([form for form in strangers if form != UNKNOWN]).sum()
    if not tokens:
        raise LmLspError("there is no text to score")
    characters = sum(len(" ".join(line.split())) + 1 for line in lines if line.strip()) or 1
    mean = float(nats) / tokens
    return Evaluation(
        math.exp(mean),
        mean / math.log(2),
        unknown / tokens,
        tokens,
        float(nats + spelling) / characters / math.log(2),
    )


def _tokens(
    model: LanguageModel, lines: Sequence[str], unit: str, pretokenized: bool
) -> Iterator[list[str]]:
    if has_pieces(model):
        return (model.split(line.strip()) for line in lines if pretokenized or line.strip())
    return split_lines(lines, unit, pretokenized)


def line_scores(model: LanguageModel, lines: Sequence[str], unit: str) -> list[float]:
    # Tuples of strings are not tracked by the garbage collector, which would double the time.
    sentences = list(map(tuple, _tokens(model, lines, unit, pretokenized=True)))
    starts = offsets([len(sentence) + 1 for sentence in sentences])[:-1]
    return np.add.reduceat(model.log_probs(sentences), starts, dtype=np.float64).tolist()
