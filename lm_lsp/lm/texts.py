"""Reads text files as the sentences of tokens that a model is trained or scored on."""

import bz2
import gzip
import io
import lzma
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from lm_lsp.errors import LmLspError
from lm_lsp.files import Binary, TooLarge, cause, read_stream
from lm_lsp.prose.sentences import sentences_of

SPACE = "<space>"  # as a character model's token
CHUNK = 1 << 22  # characters
_OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def open_text(path: Path, mode: str = "r") -> Any:
    """In UTF-8, plain or compressed, by its suffix; "-" is standard input."""
    source = sys.stdin.fileno() if str(path) == "-" else path
    return _opener(path)(source, f"{mode}t", encoding="utf-8-sig" if mode == "r" else "utf-8")


def _opener(path: Path) -> Any:
    return _OPENERS.get(path.suffix.lower(), open)


def _reader(path: Path) -> Any:
    """A file of a document's size may have any encoding that a document may."""
    if path.is_file():
        with _opener(path)(path, "rb") as file, suppress(TooLarge):
            return io.StringIO(read_stream(file).text, newline=None)
    return open_text(path)


def lines_of(path: Path) -> Iterator[str]:
    return chain.from_iterable(line_chunks(path))


def line_chunks(path: Path) -> Iterator[list[str]]:
    try:
        with _reader(path) as file:
            while lines := file.readlines(CHUNK):
                if "\0" in lines[0]:
                    raise UnicodeError
                yield lines
    except UnicodeError:
        raise LmLspError(f"{path}: it is not text in UTF-8; convert it first") from None
    except (OSError, EOFError, lzma.LZMAError, zlib.error, Binary) as error:
        raise LmLspError(f"{path}: {cause(error)}") from None


def letters(text: str) -> list[str]:
    return [SPACE if letter == " " else letter for letter in " ".join(text.split())]


def pieces(text: str, unit: str) -> list[str]:
    return letters(text) if unit == "char" else text.split()


def joined(tokens: Iterable[str], unit: str) -> str:
    """The text whose pieces these are."""
    return "".join(" " if t == SPACE else t for t in tokens) if unit == "char" else " ".join(tokens)


def split_lines(lines: Iterable[str], unit: str, pretokenized: bool) -> Iterator[list[str]]:
    """A character model's sentence is a line. Only pretokenized text has empty sentences."""
    if unit == "char":
        return (letters(line) for line in lines if pretokenized or line.strip())
    return (line.split() for line in lines) if pretokenized else sentences_of(lines)
