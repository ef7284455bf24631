"""Delete what `learn` has learned for a folder."""

import argparse
from pathlib import Path

from lm_lsp.cli.common import CLEAN, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "path",
        nargs="?",
        type=Path,
        default=Path(),
        metavar="PATH",
        help="the current folder by default",
    )
    parser.add_argument("--all", action="store_true", help="for every folder")


def run(options: argparse.Namespace) -> int:
    from lm_lsp.project.learned import forget

    print(printable(forget(None if options.all else options.path)))
    return CLEAN
