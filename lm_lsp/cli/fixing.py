"""Applies the near-certain fixes to a file, or shows what that would change."""

import difflib
import re
from collections.abc import Iterator
from pathlib import Path

from lm_lsp.assist.findings.finding import Finding
from lm_lsp.cli.common import printable
from lm_lsp.errors import LmLspError
from lm_lsp.files import TextFile, replace_file


def fixed(text: str, findings: list[Finding]) -> tuple[str, list[Finding]]:
    """The new text, and the findings that are left, at their new offsets."""
    pieces, left, at, shift = [], [], 0, 0
    for finding in findings:
        if finding.near_certain:
            pieces += [text[at : finding.start], finding.fixes[0]]
            at, shift = finding.end, shift + len(finding.fixes[0]) - (finding.end - finding.start)
        else:
            left.append(finding.moved(shift))
    return "".join(pieces) + text[at:], left


def write(path: Path, old: TextFile, text: str) -> None:
    try:
        data = old.encode(text)
    except UnicodeError:
        raise LmLspError(f"a fix cannot be written in its encoding, {old.encoding}") from None
    if not path.stat().st_mode & 0o222:
        raise LmLspError("it is read-only, so it was not fixed")
    if path.read_bytes() != old.encode(old.text):
        raise LmLspError("it changed while it was being checked, so it was not fixed")
    replace_file(path, data)


def diff(name: str, old: str, new: str) -> Iterator[str]:
    """A unified diff. Only tabs and line ends are left of the control characters."""
    before, after = (re.findall(r"[^\n]*\n|[^\n]+", text) for text in (old, new))
    for line in difflib.unified_diff(before, after, printable(name), printable(name)):
        body = line.removesuffix("\n").removesuffix("\r")
        ending = line[len(body) :] if line.endswith("\n") else "\n\\ No newline at end of file\n"
        yield "\t".join(map(printable, body.split("\t"))) + ending
