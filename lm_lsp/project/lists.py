"""Adds a line to a list on disk: locked, atomic, and leaving every other byte alone."""

import re
from pathlib import Path

from platformdirs import user_cache_path

from lm_lsp.errors import LmLspError
from lm_lsp.files import TextFile, cause, read_file, replace_file
from lm_lsp.lexicon.word_list import key

LOCK_TIMEOUT = 20  # seconds


def add_line(path: Path, line: str, within: Path | None = None) -> None:
    """Insert a line in sorted order. No link may lead the write out of `within`."""
    import hashlib

    from filelock import FileLock

    try:
        target = path.resolve()
        if within and (target != within.resolve() / path.relative_to(within)):
            raise LmLspError("it is reached through a symbolic link")
        # The lock is kept apart, so that it litters no repository.
        name = hashlib.sha256(bytes(target)).hexdigest()[:16]
        with FileLock(user_cache_path("lm-lsp", False) / f"{name}.lock", timeout=LOCK_TIMEOUT):
            old = read_file(target) if target.exists() else TextFile()
            lines = old.text.splitlines(keepends=True)
            if key(line) in map(key, lines):
                return
            ending = found[0] if (found := re.search(r"\r\n?|\n", old.text)) else "\n"
            later = (
                n for n, other in enumerate(lines) if other[0].isalnum() and key(other) > key(line)
            )
            place = next(later, len(lines))
            if place and lines[place - 1][-1] not in "\r\n":
                lines[place - 1] += ending
            lines.insert(place, line + ending)
            target.parent.mkdir(parents=True, exist_ok=True)
            replace_file(target, old.encode("".join(lines)))
    except (OSError, LmLspError, UnicodeError, RuntimeError) as error:
        raise LmLspError(f"{path} was not changed: {cause(error)}.") from None
