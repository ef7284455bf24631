"""Turns a user's text files into one array of word ids."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from lm_lsp.arrays import Ints
from lm_lsp.errors import LmLspError
from lm_lsp.lm.adapters import SPELLED_WORDS
from lm_lsp.lm.texts import line_chunks, split_lines
from lm_lsp.lm.vocabulary import END, START, UNKNOWN, Vocabulary
from lm_lsp.prose.tokens import is_word, tokenise


@dataclass(frozen=True)
class Source:
    """Training text, and how to read it."""

    paths: Sequence[Path]
    unit: str = "word"
    pretokenized: bool = False
    vocabulary: int | None = None
    valid: Path | None = None

    def ids(
        self, limit: int | None = None, least_uses: int = 1, known: Iterable[str] = ()
    ) -> tuple[Ints, Vocabulary]:
        from tqdm import tqdm

        chunks = (c for path in self.paths for c in file_tokens(path, self.unit, self.pretokenized))
        with tqdm(
            desc="Reading", unit=" tokens", unit_scale=True, leave=False, disable=None
        ) as bar:
            return number_tokens(chunks, self.vocabulary or limit, bar.update, least_uses, known)

    def validation_tokens(self) -> Iterable[list[str]] | None:
        return file_tokens(self.valid, self.unit, self.pretokenized) if self.valid else None

    def facts(self) -> dict[str, Any]:
        """For the manifest."""
        facts: dict[str, Any] = {"unit": self.unit, "pretokenized": self.pretokenized}
        if self.unit == "char":  # it cannot list words itself, and completion needs some
            files = (path for path in self.paths if str(path) != "-")
            lines = (line for path in files for line in next(line_chunks(path), ()))
            words = Counter(f for line in lines for f in tokenise(line).forms if is_word(f))
            facts["words"] = [word for word, _ in words.most_common(SPELLED_WORDS)]
        return facts


def file_tokens(path: Path, unit: str, pretokenized: bool) -> Iterable[list[str]]:
    """In chunks, with the end mark after each sentence."""
    for lines in line_chunks(path):
        if pretokenized and unit == "word":  # the same as below, without a list for each line
            text = f" {END} ".join(lines)
            if text.count(END) >= len(lines) or START in text:
                raise LmLspError(f"{path}: take {START} and {END} out; each line gets its own")
            yield f"{text} {END}".split()
        else:
            yield [
                token
                for tokens in split_lines(lines, unit, pretokenized)
                for token in (*tokens, END)
            ]


def number_tokens(
    chunks: Iterable[list[str]],
    limit: int | None = None,
    advance: Callable[[int], object] = lambda n: None,
    least_uses: int = 1,
    known: Iterable[str] = (),
) -> tuple[Ints, Vocabulary]:
    """Beyond the `limit` commonest words, a word becomes the unknown word, unless `known`."""
    index: defaultdict[str, int] = defaultdict(count(2).__next__, {END: 0, UNKNOWN: 1})
    parts = []
    for tokens in chunks:
        parts.append(np.fromiter(map(index.__getitem__, tokens), np.int32, len(tokens)))
        advance(len(tokens))
    if len(index) == 2:
        raise LmLspError("there are no words to learn from")
    ids = np.concatenate(parts)
    forms: Sequence[str] = list(index)
    words = forms
    if limit is not None:
        uses = np.bincount(ids)[2:]
        commonest = np.argsort(-uses, kind="stable")[:limit]
        words = [forms[2 + n] for n in commonest[uses[commonest] >= least_uses]]
    vocabulary = Vocabulary.of([*words, *known])
    return vocabulary.ids(forms).astype(np.int32)[ids], vocabulary
