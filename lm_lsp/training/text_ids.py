"""Turns a user's text files into one array of word ids."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from pathlib import Path

import numpy as np

from lm_lsp.arrays import Ints
from lm_lsp.errors import LmLspError
from lm_lsp.lm.texts import line_chunks, split_lines
from lm_lsp.lm.vocabulary import END, START, UNKNOWN, Vocabulary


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
) -> tuple[Ints, Vocabulary]:
    """Beyond the `limit` commonest words, a word becomes the unknown word."""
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
        words = [forms[2 + n] for n in np.argsort(-np.bincount(ids)[2:], kind="stable")[:limit]]
    vocabulary = Vocabulary.of(words)
    return vocabulary.ids(forms).astype(np.int32)[ids], vocabulary
