"""Trains the shipped kind of LSTM, on text with planted errors.

It learns the next word, the word (or nothing) in each slot, and what is wrong with each token.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F

from lm_lsp.arrays import Floats, Ints, expand, offsets
from lm_lsp.lexicon.lexicon import Lexicon
from lm_lsp.lm.encoding import RESERVED, Encoder, Flaw, ending
from lm_lsp.lm.networks.reader import Network, Size
from lm_lsp.training.corpus import Corpus
from lm_lsp.training.neural.noise import Noise
from lm_lsp.training.neural.reader_export import export_reader
from lm_lsp.training.neural.rivals import Rivals, rows_of
from lm_lsp.training.neural.task import Task
from lm_lsp.training.neural.texts import Texts, equal_lengths

BATCH_TOKENS = 2800
ROUND_TOKENS = 3_000_000
DRAWN_WORDS = 256
JOINED_SHARE, LONGEST_JOINED = 0.35, 36  # sentences are also read after the one before them
CARELESSNESS = (0, 0, 0, 0, 0.4, 0.4, 0.4, 1, 1, 2)  # each passage takes one of these
_IGNORED = -100


def choose_words(corpus: Corpus, limit: int) -> list[str]:
    """The most widespread words: one article's pet term is not worth a row."""
    spread: Counter[str] = Counter()
    for form, passages in zip(corpus.forms[1:], corpus.spread[1:].tolist(), strict=True):
        spread[form.lower()] += passages
    return [*RESERVED, *(word for word, _ in spread.most_common(limit - len(RESERVED)))]


class ReaderTask(Task):
    twin_counts: Tensor

    def __init__(
        self, texts: Texts, words: Sequence[str], lexicon: Lexicon, network: Network | Size
    ) -> None:
        super().__init__()
        self.texts, self.words, encoder = texts, words, Encoder(words)
        self.features = np.array([encoder.token(form) for form in texts.forms], np.int32)
        uses = np.bincount(texts.training, minlength=len(texts.forms))
        counts = np.bincount(self.features[:, 0], uses, len(words))
        self.network = (
            _new_network(words, counts, network) if isinstance(network, Size) else network
        )
        self.rivals, self.noise = Rivals(counts, DRAWN_WORDS), Noise(encoder, lexicon)
        self.register_buffer("twin_counts", torch.tensor(self.noise.twin_counts), persistent=False)
        self.rounds_per_epoch = -(-len(texts.training) // ROUND_TOKENS)
        self.batch_tokens = min(BATCH_TOKENS, max(len(texts.training) // 100, 128))
        self.identity = f"{self.network.size} {texts.checksum}"

    def batches(self, round_number: int) -> list[Tensor]:
        epoch, part = divmod(round_number, self.rounds_per_epoch)
        random, ids = np.random.default_rng(epoch), self.texts.training
        ends = np.flatnonzero(ids == self.texts.end) + 1
        short = np.diff(ends, prepend=0) < LONGEST_JOINED
        joined = (random.random(len(ends)) < JOINED_SHARE) & short & np.append(short[1:], False)
        edges = np.append(0, ends[~joined])
        chosen = random.permutation(len(edges) - 1)[part :: self.rounds_per_epoch]
        random = np.random.default_rng([epoch, part])
        carelessness = random.choice(CARELESSNESS, len(chosen))
        return self._grouped(ids, edges[chosen], edges[chosen + 1], carelessness, random)

    def validation_batches(self) -> list[Tensor]:
        ids = self.texts.validation
        edges = np.append(0, np.flatnonzero(ids == self.texts.end) + 1)
        careful = np.zeros(len(edges) - 1)
        return self._grouped(ids, edges[:-1], edges[1:], careful, np.random.default_rng(0))

    def _grouped(
        self, ids: Ints, starts: Ints, ends: Ints, carelessness: Floats, random: np.random.Generator
    ) -> list[Tensor]:
        """Passages of equal length share a batch, of (time, passage, column), with no padding."""
        owners, places = expand(starts, ends)
        rows, sources = self.noise.plant(self.features[ids[places]], carelessness[owners], random)
        lengths = np.bincount(owners[sources])
        lasts, batches = offsets(lengths)[1:] - 1, []
        for group in equal_lengths(lengths, self.batch_tokens):
            if (length := lengths[group[0]]) > 1:
                steps = np.arange(-length, 1)[:, None]  # from the mark that ends the passage before
                batches.append(torch.from_numpy(rows[steps + lasts[group]]))
        return [batches[n] for n in random.permutation(len(batches))]

    def forward(self, batch: Tensor) -> tuple[Tensor, int]:
        network, reader = self.network, self.network.reader
        words, endings, shapes, meant, twins, flaws = batch.long().unbind(-1)
        rivals, places, log_chance = self.rivals(meant[1:])
        twins = twins[1:-1].flatten()
        inputs, outputs, twin_rows = rows_of(network.words, words, rivals, twins)
        input_ends, output_ends, twin_ends = rows_of(
            network.endings, endings, network.word_endings[rivals], network.word_endings[twins]
        )
        inputs = inputs + input_ends + F.embedding(shapes, network.shapes)
        outputs, bias = outputs + output_ends, network.bias[rivals] - log_chance
        misplaced = (flaws == Flaw.EXTRA) | (flaws == Flaw.ORDER)

        before = reader.rightward(inputs[:-1])[0]
        next_words = places.masked_fill((misplaced | (flaws == Flaw.GAP))[1:], _IGNORED)
        next_logits = F.linear(reader.next_word(before).flatten(0, 1), outputs, bias)
        loss = F.cross_entropy(next_logits, next_words.flatten())
        if not self.training:
            return loss, places.numel()

        after = reader.leftward(inputs[1:].flip(0))[0].flip(0)
        left, right = reader.left_side(before), reader.right_side(after)
        around = reader.join(left[:-1], right[1:]).flatten(0, 1)
        guesses, (emptiness, estimate) = (
            reader.slot_word(around),
            reader.slot_facts(around).float().T,
        )
        slot_logits, targets = F.linear(guesses, outputs, bias).float(), places[:-1].flatten()
        surprise = F.cross_entropy(slot_logits, targets, reduction="none")
        own = (guesses * F.embedding(targets, outputs)).sum(1) + network.bias[rivals[targets]]
        with torch.no_grad():
            # The target is always a rival, so it takes no correction for being sampled.
            overcount = torch.exp(-surprise) * -torch.expm1(log_chance[targets])
            normaliser = own - log_chance[targets] + surprise
            normaliser += torch.log1p(-overcount.clamp(max=0.999))
        twin = (guesses * (twin_rows + twin_ends)).sum(1) + network.bias[twins]
        # A word with few twins is drawn with each of them more often.
        odds = self.twin_counts[rivals[targets]].clamp(1) / self.twin_counts[twins].clamp(1)
        mistaken = F.softplus(twin - own + odds.log()) * (twins != rivals[targets])
        in_place = ~misplaced[1:-1].flatten()
        loss = loss + ((surprise + 2 * mistaken) * in_place).mean()
        loss = loss + 0.1 * F.smooth_l1_loss(estimate, normaliser)

        gaps = reader.slot_facts(reader.join(left, right))[..., 0].float()
        truths = flaws[1:-1].flatten()[:, None] == torch.arange(len(Flaw), device=flaws.device)
        found = reader.flaws(around, reader.join(left[1:], right[:-1]).flatten(0, 1)).float()
        loss = loss + _mistrust(gaps, flaws[1:] != Flaw.GAP)
        loss = loss + _mistrust(emptiness, truths[:, Flaw.EXTRA])
        loss = loss + 2 * len(Flaw) * _mistrust(found, truths)
        # A short batch of a rare length counts for its tokens only.
        return loss * min(1, places.numel() / self.batch_tokens), places.numel()

    def export(self, path: Path, facts: Mapping[str, Any], extras: Mapping[str, bytes]) -> None:
        export_reader(self.network, self.words, path, facts, extras)


def _mistrust(logits: Tensor, truths: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(logits, truths.float())


@torch.no_grad()
def _new_network(words: Sequence[str], counts: Ints | Floats, size: Size) -> Network:
    network = Network(replace(size, words=len(words)), torch.tensor([ending(w) for w in words]))
    network.bias.copy_(torch.tensor(np.log((counts + 1) / counts.sum())))
    for name, weights in network.reader.named_parameters():
        if "weight_ih" in name:  # embeddings start small, for the output's sake
            weights.mul_(4)
        elif "bias_hh" in name:  # open the forget gates
            weights[size.hidden : 2 * size.hidden] += 1
    return network
