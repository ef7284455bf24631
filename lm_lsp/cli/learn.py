"""Learn a project's terms and phrases from its documents, for the server and for `check`."""

import argparse
from pathlib import Path

from lm_lsp.cli.common import CLEAN, ERROR, complain, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")


def run(options: argparse.Namespace) -> int:
    from tqdm import tqdm

    from lm_lsp.training.learn_project import learn_project

    failures: list[str] = []
    with tqdm(
        total=100, desc="Learning", bar_format="{l_bar}{bar}", leave=False, disable=None
    ) as bar:
        root, learned = learn_project(
            options.paths, failures.append, lambda share: bar.update(int(100 * share) - bar.n)
        )
    for failure in failures:
        complain(failure)
    print(printable(f"{learned} It applies in {root}; 'lm-lsp forget' there removes it."))
    return ERROR if failures else CLEAN
