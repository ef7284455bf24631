"""Trains a feed-forward or recurrent model on running text, by teacher forcing."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lm_lsp.arrays import Ints
from lm_lsp.lm.networks.causal import Causal, Shape
from lm_lsp.storage import write_model
from lm_lsp.training.neural.export import STEPS_AND_ROWS, write_network
from lm_lsp.training.neural.rivals import Rivals
from lm_lsp.training.neural.task import Task
from lm_lsp.training.neural.texts import Texts

STEPS, ROWS = 32, 32  # of a batch; gradients go back no further than its steps
FEWEST_BATCHES = 40  # an epoch of a small text has fewer rows
ROUND_TOKENS = 1_500_000
DRAWN_WORDS = 512
RESET_SHARE = 0.03  # of the rows lose their state, since serving starts with none
VALIDATION_ROWS = 8
_PADDING = -100


class CausalTask(Task):
    def __init__(self, texts: Texts, network: Causal | Shape, facts: Mapping[str, Any]) -> None:
        super().__init__()
        self.texts, self.facts = texts, facts
        counts = np.bincount(texts.training, minlength=len(texts.forms))
        self.unigram = ((counts + 0.1) / (counts + 0.1).sum()).astype(np.float32)
        if isinstance(network, Shape):
            network = Causal.of(network)
            network.bias.data = torch.tensor(np.log(self.unigram))
        self.network, self.rivals = network, Rivals(counts, DRAWN_WORDS)
        self.state: Tensor | None = None
        self.rounds_per_epoch = -(-len(texts.training) // ROUND_TOKENS)
        self.identity = f"{network.shape} {texts.checksum}"

    def batches(self, round_number: int) -> list[Tensor]:
        epoch, part = divmod(round_number, self.rounds_per_epoch)
        ids = self.texts.training
        rows = int(np.clip(len(ids) // (STEPS * FEWEST_BATCHES), 1, ROWS))
        batches = _streamed(np.roll(ids, np.random.default_rng(epoch).integers(len(ids))), rows)
        size = -(-len(batches) // self.rounds_per_epoch)
        return batches[part * size : (part + 1) * size] or batches[-size:]

    def validation_batches(self) -> list[Tensor]:
        return _streamed(self.texts.validation, VALIDATION_ROWS)

    def begin(self) -> None:
        self.state = None

    def forward(self, batch: Tensor) -> tuple[Tensor, int]:
        network, (inputs, targets) = self.network, batch.long()
        state = network.fresh_state(inputs.shape[1]) if self.state is None else self.state
        if self.training:
            state = state * (torch.rand_like(state[0, :, :1]) > RESET_SHARE)
        guesses, state = network.read(inputs.clamp(0), state)
        self.state = state.detach().float()
        real = targets != _PADDING
        rivals, places, log_chance = self.rivals(targets[real])
        outputs, bias = F.embedding(rivals, network.outputs), network.bias[rivals] - log_chance
        return F.cross_entropy(F.linear(guesses[real], outputs, bias), places), len(places)

    def export(self, path: Path, facts: Mapping[str, Any], extras: Mapping[str, bytes]) -> None:
        network = self.network
        sizes = {"shape": asdict(network.shape), "state_size": network.state_size}
        graphs = {
            "read": [
                (torch.zeros(3, 2, dtype=torch.long), STEPS_AND_ROWS),
                (network.fresh_state(2), {1: "rows"}),
            ],
            "log_probs": [(torch.zeros(2, network.shape.width), {0: "rows"})],
        }
        with write_model(path, "neural", {**self.facts, **sizes, **facts}) as draft:
            draft.lines("vocabulary", self.texts.forms)
            draft.arrays({"unigram": self.unigram})
            draft.files(extras)
            write_network(network, network.state_dict(), graphs, draft.path)


def _streamed(ids: Ints, rows: int) -> list[Tensor]:
    """Batches of inputs and targets. Each row goes on in the same row of the next batch."""
    pairs = np.pad(
        [np.roll(ids, 1), ids], ((0, 0), (0, -len(ids) % rows)), constant_values=_PADDING
    )
    return list(torch.from_numpy(pairs).view(2, rows, -1).mT.split(STEPS, 1))
