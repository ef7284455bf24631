"""Rewrite texts, or each line of standard input, with a model from `train seq2seq`."""

import argparse
from pathlib import Path

from lm_lsp.cli.common import CLEAN, ERROR, add_settings, complain, positive, printable
from lm_lsp.errors import LmLspError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("texts", nargs="*", metavar="TEXT")
    add("--model", type=Path, required=True, metavar="DIR")
    add("--beam", type=positive, default=5, metavar="N", help="how many to keep at each step (5)")
    add("--nbest", type=positive, metavar="N", help="print N of each, for `rank --nbest -`")
    add_settings(parser, without="model")


def run(options: argparse.Namespace) -> int:
    from lm_lsp.lm.rewriter import Rewrite, Rewriter
    from lm_lsp.lm.texts import lines_of

    rewriter, status = Rewriter(options.model, options.device or "cpu"), CLEAN
    for number, line in enumerate(options.texts or lines_of(Path("-")), 1):
        try:
            found = rewriter.rewrite(line, options.nbest or 1, options.beam)
        except LmLspError as error:
            complain(f"line {number} is left as it is: {error}")
            found, status = [Rewrite(line.rstrip("\n"), 0.0)], ERROR
        for text, score in found:
            print(f"{number}\t{score:.4f}\t" * bool(options.nbest) + printable(text))
    return status
