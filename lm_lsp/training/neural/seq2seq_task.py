"""Trains an encoder and a decoder on pairs, by teacher forcing."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lm_lsp.arrays import Ints
from lm_lsp.lm.networks.seq2seq import Seq2seq, Shape
from lm_lsp.storage import write_model
from lm_lsp.training.neural.export import STEPS_AND_ROWS, write_network
from lm_lsp.training.neural.task import Task
from lm_lsp.training.neural.texts import Texts, equal_lengths

BATCH_TOKENS = 1000
ROUND_TOKENS = 4_000_000
_PADDING = -100


class Seq2seqTask(Task):
    """The sentences of its texts are sources and targets, in turn."""

    def __init__(self, texts: Texts, shape: Shape, unit: str) -> None:
        super().__init__()
        self.texts, self.unit, self.network = texts, unit, Seq2seq(shape)
        self.rounds_per_epoch = -(-len(texts.training) // ROUND_TOKENS)
        self.batch_tokens = min(BATCH_TOKENS, max(len(texts.training) // 100, 64))
        self.identity = f"{shape} {texts.checksum}"

    def _spans(self, ids: Ints) -> tuple[Ints, Ints]:
        """The starts and lengths, as (pair, side). A length counts the end mark."""
        ends = np.flatnonzero(ids == self.texts.end) + 1
        lengths = np.diff(ends, prepend=0)
        return (ends - lengths).reshape(-1, 2), lengths.reshape(-1, 2)

    def batches(self, round_number: int) -> list[Tensor]:
        epoch, part = divmod(round_number, self.rounds_per_epoch)
        random, ids = np.random.default_rng(epoch), self.texts.training
        starts, lengths = self._spans(ids)
        chosen = random.permutation(len(starts))[part :: self.rounds_per_epoch]
        batches = self._grouped(ids, starts[chosen], lengths[chosen])
        return [batches[n] for n in random.permutation(len(batches))]

    def validation_batches(self) -> list[Tensor]:
        return self._grouped(self.texts.validation, *self._spans(self.texts.validation))

    def _grouped(self, ids: Ints, starts: Ints, lengths: Ints) -> list[Tensor]:
        """Batches of (time, pair, side). Their sources are of one length, so none is masked."""
        batches = []
        for group in equal_lengths(lengths[:, 0], self.batch_tokens):
            steps = np.arange(lengths[group].max())[:, None, None]
            tokens = ids.take(starts[group] + steps, mode="clip")
            batches.append(torch.from_numpy(np.where(steps < lengths[group], tokens, _PADDING)))
        return batches

    def forward(self, batch: Tensor) -> tuple[Tensor, int]:
        source, target = (side[(side != _PADDING).any(1)] for side in batch.long().unbind(-1))
        memory, state = self.network.encode(source)
        written = torch.cat([source[-1:], target[:-1].clamp(0)])  # it starts with an end mark
        log_probs, _ = self.network.decode(written, state, memory)
        tokens = int((target != _PADDING).sum())
        loss = F.nll_loss(log_probs.flatten(0, 1), target.flatten())
        return loss * (min(1, source.numel() / self.batch_tokens) if self.training else 1), tokens

    def export(self, path: Path, facts: Mapping[str, Any], extras: Mapping[str, bytes]) -> None:
        network, ids = self.network, torch.zeros(3, 2, dtype=torch.long)
        memory, state = network.encode(ids)
        graphs = {
            "encode": [(ids, STEPS_AND_ROWS)],
            "decode": [
                (ids[:1], {1: "rows"}),
                (state, {1: "rows"}),
                (memory, {0: "tokens", 1: "rows"}),
            ],
        }
        source, target = (self._spans(self.texts.training)[1].max(0) - 1).tolist()
        sizes = {"shape": asdict(network.shape), "longest_source": source, "longest_target": target}
        with write_model(path, "seq2seq", {"unit": self.unit, **sizes, **facts}) as draft:
            draft.lines("vocabulary", self.texts.forms)
            draft.files(extras)
            write_network(network, network.state_dict(), graphs, draft.path)
