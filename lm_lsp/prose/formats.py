"""Chooses a text's format. An extractor is imported only when it is first needed."""

from collections.abc import Mapping
from importlib import import_module
from pathlib import PurePath
from typing import NamedTuple

from lm_lsp.errors import LmLspError
from lm_lsp.prose.blocks import Format


class Language(NamedTuple):
    files: str  # suffixes, or whole names
    editor_ids: str = ""  # beside the language's own name


# By the name of the extractor's module, but for "text".
MARKUP_LANGUAGES = {
    "text": Language(".txt .text readme", "plaintext"),
    "markdown": Language(".md .markdown .mdown .mkd .mdx .qmd .rmd", "mdx markdown.mdx quarto rmd"),
    "latex": Language(".tex .ltx", "tex plaintex"),
    "rst": Language(".rst .rest", "restructuredtext"),
    "asciidoc": Language(".adoc .asciidoc"),
    "typst": Language(".typ"),
    "org": Language(".org"),
    "html": Language(".html .htm .xhtml", "xhtml"),
    "gitcommit": Language("commit_editmsg merge_msg tag_editmsg", "git-commit"),
    "mail": Language(".eml"),
}
# By the name of Pygments' lexer.
PROGRAMMING_LANGUAGES = {
    "bash": Language(".sh .bash .zsh", "sh shellscript zsh"),
    "c": Language(".c .h"),
    "cpp": Language(".cpp .cc .cxx .hpp .hh"),
    "csharp": Language(".cs", "cs"),
    "css": Language(".css"),
    "dart": Language(".dart"),
    "elixir": Language(".ex .exs"),
    "go": Language(".go"),
    "haskell": Language(".hs"),
    "java": Language(".java"),
    "javascript": Language(".js .mjs .cjs"),
    "jsx": Language(".jsx", "javascriptreact"),
    "julia": Language(".jl"),
    "kotlin": Language(".kt .kts"),
    "lua": Language(".lua"),
    "perl": Language(".pl .pm"),
    "php": Language(".php"),
    "python": Language(".py .pyi"),
    "r": Language(".r"),
    "ruby": Language(".rb"),
    "rust": Language(".rs"),
    "scala": Language(".scala"),
    "sql": Language(".sql"),
    "swift": Language(".swift"),
    "toml": Language(".toml"),
    "tsx": Language(".tsx", "typescriptreact"),
    "typescript": Language(".ts .mts"),
    "yaml": Language(".yaml .yml"),
    "zig": Language(".zig"),
}
LANGUAGES = MARKUP_LANGUAGES | PROGRAMMING_LANGUAGES
_BY_FILE = {file: name for name, language in LANGUAGES.items() for file in language.files.split()}
BY_EDITOR_ID = {
    alias: name
    for name, language in LANGUAGES.items()
    for alias in (name, *language.editor_ids.split())
}
_NOT_PROSE = ("cmakelists.txt", "requirements.txt", "constraints.txt", "robots.txt")


def language_of(path: str, editor_id: str = "") -> str | None:
    """An editor calls whatever it does not know plain text, so then the file's name decides."""
    file = PurePath(path.lower())
    by_name = None if file.name in _NOT_PROSE else _BY_FILE.get(file.suffix or file.name)
    by_editor = BY_EDITOR_ID.get(editor_id)
    return by_name or by_editor if by_editor in (None, "text") else by_editor


def format_named(name: str, latex: Mapping[str, str] | None = None) -> Format:
    if name not in LANGUAGES:
        raise LmLspError(f"{name!r} is not a format; choose from {', '.join(LANGUAGES)}")
    if name in PROGRAMMING_LANGUAGES:
        return import_module("lm_lsp.prose.extractors.comments").comment_format(name)
    module = import_module(f"lm_lsp.prose.extractors.{'plain' if name == 'text' else name}")
    return (
        module.latex_format(tuple(sorted(latex.items())))
        if name == "latex" and latex
        else module.FORMAT
    )
