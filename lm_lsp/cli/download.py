"""Fetch a transformer from the Hugging Face hub. No other command touches the network."""

import argparse

from lm_lsp.cli.common import CLEAN, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="such as HuggingFaceTB/SmolLM2-135M")


def run(options: argparse.Namespace) -> int:
    from lm_lsp.lm.hub import download

    folder = download(options.name)
    print(printable(f'It is in {folder}. To use it, set reranker = "{options.name}".'))
    return CLEAN
