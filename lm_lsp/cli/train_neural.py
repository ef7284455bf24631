"""Train a feed-forward or recurrent language model, or fine-tune one."""

import argparse
from pathlib import Path
from typing import Any

from lm_lsp.cli.common import positive
from lm_lsp.cli.training import add_corpus, add_run, given, run_network
from lm_lsp.errors import LmLspError

ARCHITECTURES = ("feedforward", "rnn", "gru", "lstm")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_corpus(parser)
    add = parser.add_argument
    add("--arch", choices=ARCHITECTURES, help="(lstm)")
    add("--from", dest="origin", metavar="MODEL", help="fine-tune this folder, or shipped-lstm")
    add("--layers", type=positive, metavar="N", help="of a recurrent network (1)")
    add("--window", type=positive, metavar="N", help="of 'feedforward' (4 words, 12 characters)")
    add_run(parser)


def run(options: argparse.Namespace) -> int:
    def prepare(source: Any) -> Any:
        from lm_lsp.assist.models import SHIPPED
        from lm_lsp.training.neural.jobs import Design, new_model, tuned_model

        design = given(options, Design)
        if not options.origin:
            other = "layers" if options.arch == "feedforward" else "window"
            if other in design:
                raise LmLspError(f"--{other} does not apply to this architecture")
            return new_model(source, Design(**design), options.seed)
        if fixed := [*design, *(name for name in ("unit", "vocabulary") if vars(options)[name])]:
            raise LmLspError(f"--{fixed[0]} is fixed by the model that --from names")
        shipped = options.origin in ("shipped", "shipped-lstm")
        return tuned_model(source, SHIPPED / "lstm" if shipped else Path(options.origin))

    return run_network(options, prepare)
