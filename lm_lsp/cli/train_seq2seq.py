"""Train an encoder and a decoder on lines of SOURCE<tab>TARGET, for `rewrite`."""

import argparse
from typing import Any

from lm_lsp.cli.training import add_corpus, add_run, given, run_network


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser, "PAIRS", "char")
    parser.add_argument("--attention", choices=("none", "dot"), default="dot", help="(dot)")
    add_run(parser)


def run(options: argparse.Namespace) -> int:
    def prepare(source: Any) -> Any:
        from lm_lsp.training.neural.jobs import Design, new_rewriter

        design = Design(**given(options, Design))
        return new_rewriter(source, options.attention, design, options.seed)

    return run_network(options, prepare)
