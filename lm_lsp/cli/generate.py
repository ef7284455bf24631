"""Print sentences that a model makes up."""

import argparse
from itertools import islice

from lm_lsp.cli.common import (
    CLEAN,
    add_settings,
    language_model_from,
    non_negative,
    positive,
    printable,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("prompt", nargs="*", metavar="PROMPT", help="how each sentence starts")
    add("-n", "--count", type=positive, default=1, help="how many sentences (1)")
    add("--seed", type=lambda text: abs(int(text)))
    add("--temperature", type=non_negative, default=1.0, help="0 always takes the likeliest (1)")
    add("--top-k", type=positive, help="choose among this many tokens")
    add("--max-tokens", type=positive, default=200)
    add_settings(parser)


def run(options: argparse.Namespace) -> int:
    sentences = language_model_from(options).generate(
        " ".join(options.prompt),
        options.seed,
        options.temperature,
        options.top_k,
        options.max_tokens,
    )
    for sentence in islice(sentences, options.count):
        print(printable(sentence))
    return CLEAN
