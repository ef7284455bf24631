"""Run the language server on standard input and output."""

import argparse

from lm_lsp.cli.common import add_settings, given_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default, and the only transport")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)  # some clients add it
    add_settings(parser, "sensitivity", "dialect", "reranker")


def run(options: argparse.Namespace) -> int:
    from lm_lsp.server.main import serve

    return serve(given_settings(options))
