"""Check files. Exit 0 if they are clean, 1 if there are findings, and 2 on an error."""

import argparse

from lm_lsp.cli.common import add_settings, positive
from lm_lsp.prose.formats import LANGUAGES


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for standard input")
    add("--format", choices=("text", "compact", "json", "github", "sarif"), default="text")
    add(
        "--language",
        choices=LANGUAGES,
        metavar="NAME",
        help=f"read every input as this, whatever its name: {', '.join(LANGUAGES)}",
    )
    changes = parser.add_mutually_exclusive_group().add_argument
    changes("--fix", action="store_true", help="apply the near-certain fixes, and report the rest")
    changes("--diff", action="store_true", help="only show what --fix would change")
    add("-j", "--jobs", type=positive, help="the most processes to use (one for each core)")
    add_settings(parser, "sensitivity", "dialect", "reranker")


def run(options: argparse.Namespace) -> int:
    from lm_lsp.cli.check_run import CheckRun

    return CheckRun(options).run()
