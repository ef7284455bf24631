"""Run the language server on standard input and output."""

import argparse
import sys
from importlib import import_module

from lm_lsp.cli.common import add_settings, given_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--stdio", action="store_true", help="the default, and the only transport")
    parser.add_argument("--clientProcessId", help=argparse.SUPPRESS)  # some clients add it
    add_settings(parser, "sensitivity", "dialect", "reranker")


def _import_asyncio_without_tls() -> None:
    """The server opens no connection, and OpenSSL would take 5 MB."""
    if "ssl" not in sys.modules:
        sys.modules["ssl"] = None  # type: ignore[assignment]
        import_module("asyncio")
        del sys.modules["ssl"]


def run(options: argparse.Namespace) -> int:
    _import_asyncio_without_tls()
    from lm_lsp.server.main import serve

    return serve(given_settings(options))
