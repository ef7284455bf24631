"""Check files. Exit 0 if they are clean, 1 if there are findings, and 2 on an error."""

import argparse
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from lm_lsp.cli.common import (
    CLEAN,
    ERROR,
    FINDINGS,
    add_settings,
    assistant_from,
    complain,
    printable,
)
from lm_lsp.errors import LmLspError

if TYPE_CHECKING:
    from lm_lsp.assist.assistant import Assistant

STDIN = "-"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "paths",
        nargs="+",
        metavar="PATH",
        help="a file, a folder of text and Markdown files, or - for standard input",
    )
    parser.add_argument(
        "--language",
        choices=("text", "markdown"),
        help="read every input as this (by default, as its name suggests)",
    )
    add_settings(parser, "sensitivity")


def run(options: argparse.Namespace) -> int:
    assistant = assistant_from(options)
    # With a model missing, "no findings" would not mean "clean".
    statuses = [CLEAN if assistant.models.complete else ERROR]

    def fail(error: Exception, path: str = "") -> None:
        complain(f"{path or getattr(error, 'filename', '')}: {getattr(error, 'strerror', error)}")
        statuses.append(ERROR)

    for path in _files(options.paths, fail):
        try:
            text = _read(path)
            statuses.append(_report(assistant, path, text, options.language or ""))
        except BrokenPipeError:
            raise
        except (OSError, LmLspError) as error:
            fail(error, path)
    return max(statuses)


def _files(paths: list[str], fail: Callable[[OSError], None]) -> Iterator[str]:
    from lm_lsp.prose.formats import SUFFIXES

    for path in paths:
        if path == STDIN or not os.path.isdir(path):
            yield path
            continue
        for folder, folders, names in os.walk(path, onerror=fail):
            folders[:] = sorted(n for n in folders if not n.startswith(".") and n != "node_modules")
            known = (
                name for name in sorted(names) if os.path.splitext(name)[1].lower() in SUFFIXES
            )
            yield from (os.path.join(folder, name) for name in known)


def _read(path: str) -> str:
    from lm_lsp.prose.files import read_text

    if path == STDIN:
        return read_text(sys.stdin.buffer)
    with open(path, "rb") as file:
        return read_text(file)


def _report(assistant: "Assistant", path: str, text: str, language: str) -> int:
    from lm_lsp.prose.formats import format_of
    from lm_lsp.prose.lines import Lines

    findings = assistant.check(text, format_of(path, language).name)
    places = Lines(text).positions([finding.start for finding in findings])
    name = "<stdin>" if path == STDIN else path
    for finding, (line, column) in zip(findings, places, strict=True):
        fixes = " | ".join(f'"{fix}"' for fix in finding.fixes[:3])
        change = f' ("{text[finding.start : finding.end]}" -> {fixes})' if fixes else ""
        print(
            printable(f"{name}:{line + 1}:{column + 1}: {finding.code}: {finding.message}{change}")
        )
    return FINDINGS if findings else CLEAN
