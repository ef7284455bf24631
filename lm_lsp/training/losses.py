"""The LSTM's training objective: the next word, and the word (or nothing) in each slot."""

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional as F

from lm_lsp.lm.network import Network

DRAWN_WORDS = 320


class Losses(NamedTuple):
    next_word: Tensor
    slot_word: Tensor
    emptiness: Tensor
    normaliser: Tensor

    def total(self) -> Tensor:
        return self.next_word + self.slot_word + 2 * self.emptiness + 0.1 * self.normaliser


class Rivals:
    """Picks the words of a sampled softmax: the batch's own, and a few drawn ones."""

    def __init__(self, counts: Tensor) -> None:
        self.frequency = counts / counts.sum()
        flattened = counts.clamp(max=counts.quantile(0.95)).sqrt()
        self.draw = flattened / flattened.sum()

    def __call__(self, words: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The rivals, each word's place among them, and the log chance of being one."""
        drawn = torch.multinomial(self.draw, DRAWN_WORDS, replacement=True)
        rivals, places = torch.cat([words.flatten(), drawn]).unique(return_inverse=True)
        expected = words.numel() * self.frequency[rivals] + DRAWN_WORDS * self.draw[rivals]
        return rivals, places[: words.numel()].view_as(words), torch.log(-torch.expm1(-expected))


def losses(network: Network, batch: Tensor, sample: Rivals | None) -> Losses:
    """`batch` is (time, sentence, feature), with the sentence mark at both ends.

    Without `sample` the softmax is exact.
    """
    words, endings, shapes = batch.unbind(-1)
    if sample:
        rivals, places, log_chance = sample(words)
    else:
        rivals, places = torch.arange(network.size.words, device=words.device), words
        log_chance = torch.zeros_like(network.bias)
    rows = F.embedding(rivals, network.words, sparse=True)
    outputs = rows + F.embedding(network.word_endings[rivals], network.endings)
    bias = network.bias[rivals] - log_chance
    inputs = (
        F.embedding(places, rows)
        + F.embedding(endings, network.endings)
        + F.embedding(shapes, network.shapes)
    )

    reader = network.reader
    before = reader.rightward(inputs[:-1])[0]
    after = reader.leftward(inputs[1:].flip(0))[0].flip(0)
    left, right = reader.left_side(before), reader.right_side(after)
    filled = reader.join(left[:-1], right[1:]).flatten(0, 1)
    empty = reader.slot_facts(reader.join(left, right))[..., 0]
    not_empty, estimate = reader.slot_facts(filled).unbind(-1)

    next_logits = F.linear(reader.next_word(before).flatten(0, 1), outputs, bias)
    slot_logits = F.linear(reader.slot_word(filled), outputs, bias)
    targets = places[1:-1].flatten()
    surprise = F.cross_entropy(slot_logits, targets, reduction="none")
    with torch.no_grad():
        # The target is always a rival, so it takes no correction for being sampled.
        overcount = torch.exp(-surprise) * -torch.expm1(log_chance[targets])
        normaliser = slot_logits.gather(1, targets[:, None])[:, 0] + surprise
        normaliser += torch.log1p(-overcount.clamp(max=0.999))
    return Losses(
        F.cross_entropy(next_logits, places[1:].flatten()),
        surprise.mean(),
        (F.softplus(-empty).sum() + F.softplus(not_empty).sum()) / (2 * len(targets)),
        F.smooth_l1_loss(estimate, normaliser),
    )
