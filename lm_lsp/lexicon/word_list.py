"""The writer's own words: accepted ones, and forbidden ones with their replacements."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from lm_lsp.errors import LmLspError
from lm_lsp.files import read_file
from lm_lsp.prose.tokens import normalise

_COMMENT = re.compile(r"(?:^|\s)(?:#|//).*|^/.*")  # Vim's headers start with a slash
_FORBIDDEN = re.compile(
    r"!(?P<word>.+?)(?:\s*(?:->|→|:)\s*(?P<replacement>.*))?|(?P<bad>[^/]+)/=?!.*"
)
_JSON_EXTRAS = re.compile(r'("(?:\\.|[^"\\])*+")|//.*|/\*(?s:.*?)\*/|,(?=\s*+[\]}])')


def read_lines(path: Path) -> list[str]:
    """A file's lines; or the word lists of a cSpell configuration, as such lines."""
    text = read_file(path).text
    if path.suffix.lower() not in (".json", ".jsonc"):
        return text.splitlines()
    try:
        lists = json.loads(_JSON_EXTRAS.sub(r"\1", text))
        return [
            f"{mark}{word}"
            for name, mark in (
                ("words", ""),
                ("userWords", ""),
                ("ignoreWords", ""),
                ("flagWords", "!"),
            )
            for word in lists.get(name, ())
        ]
    except (ValueError, AttributeError, TypeError, RecursionError) as error:
        raise LmLspError(f"it is not a cSpell configuration ({error})") from None


def key(text: str) -> str:
    return " ".join(map(normalise, text.split())).lower()


@dataclass
class WordList:
    accepted: dict[str, str] = field(default_factory=dict)  # by key, as written
    forbidden: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, files: Iterable[Iterable[str]], forbidden: Mapping[str, str]) -> "WordList":
        words = cls()
        for lines in files:
            words._add_lines(lines)
        for phrase, replacement in forbidden.items():
            words._forbid(phrase, replacement)
        return words

    def _add_lines(self, lines: Iterable[str]) -> None:
        """One entry a line, in this project's, Harper's, cSpell's, Hunspell's or Vim's style."""
        for line in lines:
            line = _COMMENT.sub("", line.strip()).strip()
            if entry := _FORBIDDEN.fullmatch(line):
                self._forbid(entry["word"] or entry["bad"], entry["replacement"] or "")
            else:
                for word in re.split(r"[\s,-]+", line.partition("/")[0]):
                    if word := normalise(word.strip('~*+"')):
                        self.accepted.setdefault(word.lower(), word)

    def _forbid(self, words: str, replacement: str) -> None:
        if key(words):
            self.forbidden[key(words)] = replacement.strip()

    def accepts(self, word: str) -> bool:
        """A listed word, or its plural or possessive."""
        if not self.accepted:
            return False
        word = word.lower().removesuffix("'s")
        stems = (
            word,
            word.removesuffix("s"),
            re.sub("(?<=[sxzho])es$", "", word),
            re.sub("ies$", "y", word),
        )
        return any(stem in self.accepted for stem in stems)

    @cached_property
    def _sorted(self) -> list[str]:
        return sorted(self.accepted)

    def starting_with(self, prefix: str, count: int) -> list[str]:
        start = bisect_left(self._sorted, prefix.lower())
        keys = self._sorted[start : start + count]
        return [self.accepted[word] for word in keys if word.startswith(prefix.lower())]
