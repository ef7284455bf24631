"""Cuts source code at blank lines that lie outside its strings and comments."""

from collections.abc import Callable

from lm_lsp.prose.blocks import whole_text
from lm_lsp.prose.containers import Container, SectionScanner

_C_COMMENT, _SLASHES, _HASH, _DASHES = Container(r"/\*", r"\*/"), "//", "#", "--"
_TRIPLES = Container('"""', r'(?<!\\)"""'), Container("'''", r"(?<!\\)'''")
_BACKTICKS, _RAW = Container("`", r"(?<!\\)`"), Container(r'R"\w*\(', r'\)\w*"')
_LONG_STRING = Container('"', r'(?<!\\)(?:\\\\)*+"')
_SHORT_STRINGS = r""""(?:\\.|[^"\\\r\n])*+"|'(?:\\.|[^'\\\r\n])*+'"""
_SHALLOW = r"(?: {0,4}|\t)\S"
# By language: what starts a line's comment, and what may span lines. The others have here
# documents or the like, which only their lexers can follow, and so are one section.
_SYNTAX: dict[str, tuple[str, tuple[Container, ...]]] = {
    name: (comment, containers)
    for names, comment, containers in (
        ("c cpp css zig", _SLASHES, (_C_COMMENT, _RAW)),
        ("java kotlin scala swift dart", _SLASHES, (_C_COMMENT, *_TRIPLES)),
        ("go javascript jsx typescript tsx", _SLASHES, (_C_COMMENT, _BACKTICKS)),
        ("rust csharp", _SLASHES, (_C_COMMENT, _TRIPLES[0], _LONG_STRING)),
        ("python toml", _HASH, _TRIPLES),
        ("elixir julia r", _HASH, (Container("#=", "=#"), *_TRIPLES, _LONG_STRING)),
        ("yaml", _HASH, ()),
        ("lua", _DASHES, (Container(r"(?:--)?\[=*\[", r"\]=*\]"),)),
        ("haskell", _DASHES, (Container(r"\{-", r"-\}"),)),
        ("sql", _DASHES, (_C_COMMENT, Container(r"\$\$", r"\$\$"))),
    )
    for name in names.split()
}


def section_finder(language: str) -> Callable[[str, int], int]:
    if language not in _SYNTAX:
        return whole_text
    comment, containers = _SYNTAX[language]
    # In these, indented lines may be plain text.
    next_line = r"\S" if language in ("yaml", "jsx", "tsx") else _SHALLOW
    return SectionScanner(
        *containers, next_line=next_line, skip=rf"{comment}[^\r\n]*+|{_SHORT_STRINGS}"
    )
