"""The neural family's perplexities on the Penn Treebank, and its runner's speed."""

import argparse
import json
import time
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional as F

from lm_lsp.arrays import Floats, Ints
from lm_lsp.cli.train_neural import ARCHITECTURES
from lm_lsp.lm.cache import adapt
from lm_lsp.lm.interface import LanguageModel, as_passage, readable
from lm_lsp.lm.loading import open_model
from lm_lsp.lm.networks.reader import Size
from lm_lsp.lm.texts import lines_of
from lm_lsp.lm.vocabulary import END
from lm_lsp.training.neural.causal_task import CausalTask
from lm_lsp.training.neural.jobs import Design, new_model
from lm_lsp.training.neural.runner import train
from lm_lsp.training.ngram.estimation import estimate
from lm_lsp.training.text_ids import Source

PUBLISHED = {"feedforward": "140.2", "rnn": "124.7", "gru": "", "lstm": "115"}
CACHE_TOKENS = 2000
TIMED_BATCHES = 20


def ptb(options: argparse.Namespace) -> None:
    """Print the table. A model that SCRATCH already holds is not trained again."""
    folder = options.folder
    source = Source([folder / "ptb.train.txt.xz"], "word", True, 10_000, folder / "ptb.valid.txt")
    valid, test = (
        as_passage([line.split() for line in lines_of(folder / f"ptb.{part}.txt")])
        for part in ("valid", "test")
    )
    for arch in options.arch or ARCHITECTURES:
        path, record = options.scratch / arch, options.scratch / f"{arch}.json"
        if not record.exists():
            started = time.process_time()
            train(*new_model(source, Design(arch)), path)
            record.write_text(json.dumps(time.process_time() - started))
        model = open_model(path)
        size, minutes = model.facts["training"]["parameters"], json.loads(record.read_text()) / 60
        perplexity = np.exp(-model.log_probs([test]).mean(dtype=float))
        row = f"{PUBLISHED[arch]} | {perplexity:.1f} | {size / 1e6:.1f} M | {minutes:.1f}"
        print(f"| `{arch}` | {row} |", flush=True)
        if arch == "lstm":
            mixed(model, estimate(*source.ids(), 5), valid, test)


def mixed(lstm: LanguageModel, ngram: LanguageModel, valid: list[str], test: list[str]) -> None:
    def probabilities(passage: list[str]) -> Floats:
        return np.exp([model.log_probs(readable(model, [passage])) for model in (lstm, ngram)])

    held = probabilities(valid)
    share = max(np.arange(0.05, 1, 0.05), key=lambda w: np.log([w, 1 - w] @ held).sum())
    plain = np.exp(-np.log([share, 1 - share] @ probabilities(test)).mean())
    print(f"| `lstm` + Kneser-Ney 5-gram | | {plain:.1f} | | |", flush=True)
    print(f"| The same + cache | 97.5 | {with_cache(lstm, ngram, share, test):.1f} | | |")


def with_cache(lstm: LanguageModel, ngram: LanguageModel, share: float, text: list[str]) -> float:
    """The cache is completion's, with the weights that it ships with."""
    vocabulary, forms = lstm.vocabulary, [END, END, *text, END]
    ids: Ints = vocabulary.ids(forms)
    nats, start, opening = 0.0, 2, 2
    for at in range(2, len(forms)):
        if forms[at - 1] == END:
            opening = at
            if at - start > 400:  # the LSTM reads a hundred tokens or so again
                start = forms.index(END, at - 100) + 1
        probs = share * lstm.next_word(forms[start:at])
        probs += (1 - share) * ngram.next_word(forms[opening:at])
        seen = ids[max(at - CACHE_TOKENS, 0) : at]
        adapted = adapt(probs, lstm.unigram, vocabulary.unknown, seen, len(seen))
        nats -= np.log(adapted[ids[at]])
    return float(np.exp(nats / (len(forms) - 2)))


def speed(options: argparse.Namespace) -> None:
    """Time the runner and a plain loop, on one network with the shipped count of words."""
    source = Source(options.texts, vocabulary=Size.words - 2)
    task, plan = new_model(source, Design())
    assert isinstance(task, CausalTask)
    network, batches = task.network, task.batches(0)
    optimiser = torch.optim.AdamW(network.parameters(), plan.learning_rate)
    state, started = network.fresh_state(batches[0].shape[2]), 0.0
    for number, (inputs, targets) in enumerate(islice(batches, TIMED_BATCHES + 1)):
        started = time.perf_counter() if number == 1 else started
        guesses, state = network.read(inputs.long(), state.detach())
        F.nll_loss(network.log_probs(guesses).flatten(0, 1), targets.long().flatten()).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
    plain = TIMED_BATCHES * targets.numel() / (time.perf_counter() - started)
    reached = train(task, replace(plan, minutes=0.3), options.scratch / "timed")
    ours = reached.tokens / reached.seconds
    words = len(network.bias)
    print(f"{words:,} words: {ours:,.0f} tokens/s, against {plain:,.0f}: {ours / plain:.1f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path)
    commands = parser.add_subparsers(required=True)
    table, timing = (commands.add_parser(job.__name__, help=job.__doc__) for job in (ptb, speed))
    table.add_argument("folder", type=Path, help="it holds ptb.train.txt.xz and the rest")
    table.add_argument("--arch", action="append", choices=ARCHITECTURES)
    table.set_defaults(run=ptb)
    timing.add_argument("texts", type=Path, nargs="+")
    timing.set_defaults(run=speed)
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)
    options.run(options)


if __name__ == "__main__":
    main()
