"""Turn an ARPA file into a model folder, which opens much faster, or a folder into ARPA."""

import argparse
from pathlib import Path

from lm_lsp.cli.common import CLEAN
from lm_lsp.errors import LmLspError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="SOURCE")
    parser.add_argument("target", type=Path, metavar="TARGET", help="ARPA if its name has .arpa")


def run(options: argparse.Namespace) -> int:
    from lm_lsp.lm.arpa import write_arpa
    from lm_lsp.lm.loading import open_model
    from lm_lsp.lm.ngram import NgramModel

    model = open_model(options.source)
    if not isinstance(model, NgramModel):
        raise LmLspError("only an ARPA file or an n-gram's folder can be converted")
    if ".arpa" in options.target.name.lower():
        write_arpa(model, options.target)
    else:
        model.save(options.target, {})
    return CLEAN
