"""Long texts that do not repeat and that nothing was tuned on, in each format."""

import html
import re
import textwrap
from collections.abc import Callable
from functools import cache
from pathlib import Path

from lm_lsp.lm.texts import lines_of

_SPACING = (
    (r" @(.)@ ", r"\1"),
    (r'" ([^"]*) "', r'"\1"'),
    (r" ([.,;:!?)\]%]|'s\b|n't\b|'(?= ))", r"\1"),
    (r"([(\[$]) ", r"\1"),
)


@cache
def _paragraphs(folder: Path) -> list[str]:
    """WikiText-2, with its spacing mended and without the sentences that have lost a word."""
    found = []
    for part in ("test.txt", "valid.txt", "train.txt.xz"):
        for line in lines_of(folder / "lm" / f"wikitext2.{part}"):
            sentences = re.split(r"(?<= \.) ", line.strip())
            text = " ".join(s for s in sentences if "<unk>" not in s and s.endswith(" ."))
            for pattern, replacement in _SPACING:
                text = re.sub(pattern, replacement, text)
            found.append(text)
    return list(dict.fromkeys(filter(None, found)))


def paragraphs(folder: Path, words: int) -> list[str]:
    chosen = []
    for paragraph in _paragraphs(folder):
        chosen.append(paragraph)
        if (words := words - len(paragraph.split())) <= 0:
            return chosen
    raise ValueError("there is not that much text")


def _wrapped(text: str, margin: str = "") -> str:
    return textwrap.fill(
        text, 80, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )


def _escaped(specials: str) -> Callable[[str], str]:
    return lambda text: _wrapped(re.sub(f"[{re.escape(specials)}]", r"\\\g<0>", text))


# By format: its file's name, how a paragraph is written, and what goes before every fifth one.
FORMATS: dict[str, tuple[str, Callable[[str], str], str]] = {
    "text": ("a.txt", str, "A Title"),
    "markdown": ("a.md", _wrapped, "## A title\n\n```\ncode()\n```"),
    "latex": ("a.tex", _escaped("$%&#"), "\\section{A title}\n\\[ x = 1 \\]"),
    "rst": ("a.rst", _wrapped, "A title\n=======\n\n::\n\n   code()"),
    "asciidoc": ("a.adoc", _wrapped, "== A title\n\n----\ncode()\n----"),
    "typst": ("a.typ", _escaped("$#[]"), "= A title\n\n```\ncode()\n```"),
    "org": ("a.org", _wrapped, "* A title\n\n#+begin_src\ncode()\n#+end_src"),
    "html": ("a.html", lambda text: f"<p>{html.escape(text, False)}</p>", "<h2>A title</h2>"),
    "gitcommit": ("COMMIT_EDITMSG", _wrapped, "# A comment"),
    "mail": ("a.eml", _wrapped, "> A quotation"),
    "python": (
        "a.py",
        lambda text: _wrapped(text, "# ") + "\nx = f(1)",
        'def f(y):\n    return "z"',
    ),
}


def document(folder: Path, words: int, format: str) -> str:
    _, written, between = FORMATS[format]
    parts = (
        f"{between}\n\n" * (number % 5 == 4) + written(text)
        for number, text in enumerate(paragraphs(folder, words))
    )
    return "\n\n".join(parts) + "\n"
