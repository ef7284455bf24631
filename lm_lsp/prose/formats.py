"""Chooses a text's format."""

from pathlib import PurePath

from lm_lsp.errors import LmLspError
from lm_lsp.prose.blocks import Format
from lm_lsp.prose.markdown import MARKDOWN
from lm_lsp.prose.plain import PLAIN

FORMATS = {"text": PLAIN, "markdown": MARKDOWN}
SUFFIXES = {
    **dict.fromkeys((".txt", ".text"), PLAIN),
    **dict.fromkeys((".md", ".markdown", ".mdown", ".mkd"), MARKDOWN),
}


def format_named(name: str) -> Format:
    if name not in FORMATS:
        raise LmLspError(f"{name!r} is not a format; choose from {', '.join(FORMATS)}")
    return FORMATS[name]


def format_of(path: str, language_id: str = "") -> Format:
    """By an editor's language id, or else by the file's name. Anything unknown is plain text."""
    return FORMATS.get(language_id) or SUFFIXES.get(PurePath(path).suffix.lower(), PLAIN)
