"""Count an n-gram model."""

import argparse
from itertools import chain
from pathlib import Path

from lm_lsp.cli.common import CLEAN, positive_number
from lm_lsp.cli.training import add_corpus, source_of, tell

SMOOTHINGS = ("mle", "additive", "katz", "stupid", "interpolated", "kneser-ney")
BYTES_PER_NGRAM = 16  # at most: a word, a probability, a back-off and its children


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    add = parser.add_argument
    add("--order", type=int, choices=range(1, 7), default=3, metavar="N", help="1 to 6 (3)")
    add("--smoothing", choices=SMOOTHINGS, default="kneser-ney")
    add("--max-mb", type=positive_number, metavar="MB", help="prune the n-grams to this size")
    add("--alpha", type=positive_number, default=1.0, help="what 'additive' adds to each count (1)")
    add("--arpa", type=Path, metavar="FILE", help="also write the model in the ARPA format")


def run(options: argparse.Namespace) -> int:
    from lm_lsp.lm.arpa import write_arpa
    from lm_lsp.training.ngram.estimation import estimate

    source = source_of(options)
    ids, vocabulary = source.ids()
    valid = source.validation_tokens()
    held_out = None if valid is None else vocabulary.ids(chain.from_iterable(valid))
    limit = options.max_mb and max(int(options.max_mb * 1e6 / BYTES_PER_NGRAM), 1)
    model = estimate(
        ids, vocabulary, options.order, limit, options.smoothing, options.alpha, held_out, tell
    )
    model.save(options.output, source.facts())
    if options.arpa:
        write_arpa(model, options.arpa)
    sizes = ", ".join(f"{len(level.words):,}" for level in model.levels)
    tell(f"Wrote {options.output}; its n-grams by order: {sizes}")
    return CLEAN
