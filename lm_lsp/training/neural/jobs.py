"""Turns a user's files and options into a task and a plan."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np
import torch

from lm_lsp.arrays import Ints
from lm_lsp.assist.models import SHIPPED
from lm_lsp.errors import LmLspError
from lm_lsp.lexicon.lexicon import Lexicon
from lm_lsp.lm.networks import causal, reader, seq2seq
from lm_lsp.lm.networks.stored import stored_network
from lm_lsp.lm.vocabulary import Vocabulary
from lm_lsp.storage import ModelFolder
from lm_lsp.training.neural.causal_task import CausalTask
from lm_lsp.training.neural.pairs import pair_tokens
from lm_lsp.training.neural.reader_task import ReaderTask
from lm_lsp.training.neural.seq2seq_task import Seq2seqTask
from lm_lsp.training.neural.task import Plan, Task
from lm_lsp.training.neural.texts import Texts
from lm_lsp.training.text_ids import Source, number_tokens

MOST_WORDS = 30_000
# A plain RNN is the least stable, and a window overfits the soonest.
PLANS = {
    "feedforward": Plan(6, 0.004, 0.2),
    "rnn": Plan(10, 0.003, 0.2),
    "gru": Plan(10, 0.005, 0.15),
    "lstm": Plan(12, 0.008, 0.1),
    "seq2seq": Plan(10, 0.005, 0.02),
    "tuning": Plan(3, 0.001, 0.02),
}


@dataclass(frozen=True)
class Design:
    """None is the default for the unit."""

    arch: str = "lstm"
    width: int = 256
    layers: int = 1
    window: int | None = None
    dropout: float | None = None


def new_model(source: Source, design: Design, seed: int = 0) -> tuple[Task, Plan]:
    by_letter = source.unit == "char"
    # The words that are seen once teach it how likely an unknown word is.
    ids, vocabulary = source.ids(MOST_WORDS, least_uses=1 if source.vocabulary else 2)
    shape = causal.Shape(
        design.arch,
        len(vocabulary),
        design.width,
        design.layers,
        design.window or (12 if by_letter else 4),
        (0.05 if by_letter else 0.25) if design.dropout is None else design.dropout,
    )
    torch.manual_seed(seed)
    texts = _texts(ids, vocabulary, source.validation_tokens())
    return CausalTask(texts, shape, source.facts()), PLANS[design.arch]


def tuned_model(source: Source, origin: Path) -> tuple[Task, Plan]:
    """The vocabulary and the unit stay the original's."""
    folder = ModelFolder(origin, "neural", "lstm")
    network = stored_network(folder)
    source = replace(source, unit=folder.facts.get("unit", "word"))
    if isinstance(network, reader.Network):
        ids, seen = source.ids(known=chain.from_iterable(source.validation_tokens() or ()))
        texts = _texts(ids, seen, source.validation_tokens())
        task: Task = ReaderTask(texts, folder.lines("words"), Lexicon(SHIPPED / "lexicon"), network)
    else:
        assert isinstance(network, causal.Causal)
        (ids, seen), vocabulary = source.ids(), Vocabulary(folder.lines("vocabulary"))
        ids = vocabulary.ids(seen.words).astype(np.int32)[ids]
        texts = _texts(ids, vocabulary, source.validation_tokens())
        task = CausalTask(texts, network, source.facts())
    task.identity += f" from {folder.checksum}"
    return task, PLANS["tuning"]


def new_rewriter(
    source: Source, attention: str, design: Design, seed: int = 0
) -> tuple[Task, Plan]:
    def pairs(paths: Sequence[Path]) -> Iterable[list[str]]:
        return (pair for path in paths for pair in pair_tokens(path, source.unit))

    ids, vocabulary = number_tokens(pairs(source.paths), source.vocabulary or MOST_WORDS)
    texts = _texts(ids, vocabulary, pairs([source.valid]) if source.valid else None, together=2)
    shape = seq2seq.Shape(attention, len(vocabulary), design.width, design.dropout or 0.0)
    torch.manual_seed(seed)
    return Seq2seqTask(texts, shape, source.unit), PLANS["seq2seq"]


def _texts(
    ids: Ints, vocabulary: Vocabulary, valid: Iterable[list[str]] | None, together: int = 1
) -> Texts:
    if valid is None:
        return Texts.held_back(vocabulary.words, vocabulary.end, ids, together)
    held = vocabulary.ids(chain.from_iterable(valid)).astype(np.int32)
    if (held == vocabulary.end).all():
        raise LmLspError("there are no words to validate on")
    return Texts(vocabulary.words, vocabulary.end, ids, held)
