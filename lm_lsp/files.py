"""Reads users' text files, and writes them back as they were encoded."""

import contextlib
import os
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from lm_lsp.errors import LmLspError

LARGEST_FILE = 20_000_000  # bytes
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


class Binary(LmLspError):
    pass


class TooLarge(LmLspError):
    pass


class TextFile(NamedTuple):
    text: str = ""
    encoding: str = "utf_8"
    mark: bytes = b""  # the byte order mark

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding)


def read_stream(stream: BinaryIO) -> TextFile:
    from charset_normalizer import from_bytes  # a server may never need it

    data = stream.read(LARGEST_FILE + 1)
    if len(data) > LARGEST_FILE:
        raise TooLarge(f"it is over the limit of {LARGEST_FILE // 10**6} MB")
    match = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=1.0, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise Binary("it is not text in UTF-8, Windows-1252, or UTF-16 with a byte order mark")
    encoding = match.encoding
    if encoding == "utf_16":
        encoding += "_be" if data.startswith(b"\xfe") else "_le"
    return TextFile(text, encoding, "\ufeff".encode(encoding) if match.bom else b"")


def read_file(path: Path) -> TextFile:
    """Only a regular file: a link to a pipe or a device could block for ever."""
    if not stat.S_ISREG(path.stat().st_mode):
        raise LmLspError("it is not a regular file")
    with path.open("rb") as stream:
        return read_stream(stream)


def replace_file(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which then takes the place of `path`, with its permissions and owner.

    It is all or nothing. A link's target is replaced.
    """
    suffix, path = path.suffix, path.resolve()
    descriptor, temporary = tempfile.mkstemp(suffix, ".lm-lsp-", path.parent)
    try:
        with open(descriptor, "wb"):
            yield Path(temporary)
            os.fsync(descriptor)
        old = path.stat() if path.exists() else None
        if old and hasattr(os, "chown"):
            with contextlib.suppress(PermissionError):
                os.chown(temporary, old.st_uid, old.st_gid)
        os.chmod(
            temporary, stat.S_IMODE(old.st_mode if old else path.parent.stat().st_mode & 0o664)
        )
        os.replace(temporary, path)
    finally:
        Path(temporary).unlink(missing_ok=True)


def cause(error: Exception) -> str:
    return getattr(error, "strerror", None) or str(error)
