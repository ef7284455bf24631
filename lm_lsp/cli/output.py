"""The ways to print findings. File names and users' text stay text in each."""

import json
import sys
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from lm_lsp import __version__
from lm_lsp.assist.findings.finding import Finding
from lm_lsp.cli.common import printable
from lm_lsp.kinds import CODES
from lm_lsp.prose.lines import Lines

CONTEXT = 60  # characters of a long line on each side of a finding
_GITHUB_LEVELS = {"error": "error", "warning": "warning"}


class Located(NamedTuple):
    """Lines and columns count from 1, in code points."""

    path: str
    text: str
    finding: Finding
    line: int
    column: int
    end_line: int
    end_column: int

    @property
    def marked(self) -> str:
        return self.text[self.finding.start : self.finding.end]

    @property
    def advice(self) -> str:
        fixes = " | ".join(f'"{fix}"' for fix in self.finding.fixes[:3])
        return self.finding.message + (f' ("{self.marked}" -> {fixes})' if fixes else "")


def locate(path: str, text: str, findings: list[Finding]) -> Iterator[Located]:
    places = iter(Lines(text).positions(at for f in findings for at in (f.start, f.end)))
    for finding in findings:
        yield Located(path, text, finding, *(n + 1 for n in (*next(places), *next(places))))


def _compact(item: Located) -> str:
    return printable(f"{item.path}:{item.line}:{item.column}: {item.finding.code}: {item.advice}")


def _width(text: str) -> int:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    return len(text) + wide - sum(bool(unicodedata.combining(character)) for character in text)


def _text(item: Located) -> str:
    start, end = item.finding.start, item.finding.end
    before = item.text[start - min(item.column - 1, CONTEXT) : start].lstrip()
    rest = item.text[start : end + CONTEXT].replace("\r", "\n").partition("\n")[0]
    parts = (before, rest[: end - start], rest[end - start :])
    before, marked, after = (printable(part.replace("\t", " ")) for part in parts)
    carets = "^" * max(_width(marked), 1)
    return f"{_compact(item)}\n    {before}{marked}{after}\n    {' ' * _width(before)}{carets}\n"


def _github(item: Located) -> str:
    def escaped(text: str, more: str = "") -> str:
        # "##[" starts a command in the older syntax, anywhere in a line.
        text = printable(text).replace("##[", "## [")
        return "".join(f"%{ord(c):02X}" if c in "%" + more else c for c in text)

    span = f"line={item.line},endLine={item.end_line}"
    if item.line == item.end_line:
        span += f",col={item.column},endColumn={item.end_column}"
    level = _GITHUB_LEVELS.get(item.finding.severity, "notice")
    title = f"title=lm-lsp {item.finding.code}"
    return f"::{level} file={escaped(item.path, ':,')},{span},{title}::{escaped(item.advice)}"


def _json(items: list[Located]) -> Any:
    return [
        {
            "path": item.path,
            "line": item.line,
            "column": item.column,
            "endLine": item.end_line,
            "endColumn": item.end_column,
            "text": item.marked,
            "code": item.finding.code,
            "severity": item.finding.severity,
            "message": item.finding.message,
            "fixes": item.finding.fixes,
            "confidence": round(item.finding.confidence, 3),
        }
        for item in items
    ]


def _sarif_result(item: Located) -> Any:
    path = Path(item.path)
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    region = {
        "startLine": item.line,
        "startColumn": item.column,
        "endLine": item.end_line,
        "endColumn": item.end_column,
    }
    replacements = (
        {"deletedRegion": region, "insertedContent": {"text": fix}} for fix in item.finding.fixes
    )
    return {
        "ruleId": item.finding.code,
        "level": _GITHUB_LEVELS.get(item.finding.severity, "note"),
        # Brackets would make a link, and braces a placeholder.
        "message": {
            "text": item.advice.translate(
                str.maketrans({"[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
            )
        },
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}],
        "fixes": [
            {"artifactChanges": [{"artifactLocation": {"uri": uri}, "replacements": [replacement]}]}
            for replacement in replacements
        ],
    }


def _sarif(items: list[Located]) -> Any:
    driver = {"name": "lm-lsp", "version": __version__, "rules": [{"id": code} for code in CODES]}
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [*map(_sarif_result, items)],
    }
    return {
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [run],
    }


class Output:
    """Prints a line format as findings come, and a document format at the end."""

    def __init__(self, name: str) -> None:
        self._line = {"text": _text, "compact": _compact, "github": _github}.get(name)
        self._document = {"json": _json, "sarif": _sarif}.get(name)
        self._items: list[Located] = []

    def add(self, items: Iterator[Located]) -> None:
        if self._line:
            sys.stdout.writelines(self._line(item) + "\n" for item in items)
        else:
            self._items += items

    def finish(self) -> None:
        if self._document:
            print(json.dumps(self._document(self._items), indent=1))
