"""Turns a file's bytes into text."""

from typing import BinaryIO

from charset_normalizer import from_bytes

from lm_lsp.errors import LmLspError
from lm_lsp.prose.document import LONGEST_DOCUMENT

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def read_text(file: BinaryIO) -> str:
    data = file.read(LONGEST_DOCUMENT + 1)
    if len(data) > LONGEST_DOCUMENT:
        raise LmLspError(f"it is over the limit of {LONGEST_DOCUMENT // 10**6} MB")
    match = from_bytes(
        data, cp_isolation=ENCODINGS, threshold=1.0, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in str(match):
        raise LmLspError(
            "it is not text in UTF-8, UTF-16 (with its byte order mark) or Windows-1252"
        )
    return str(match)
