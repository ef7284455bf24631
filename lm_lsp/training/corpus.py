"""Reads training text once into flat arrays of token ids."""

from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from lm_lsp.lm.texts import lines_of
from lm_lsp.lm.vocabulary import END
from lm_lsp.prose.sentences import sentences_of

PASSAGE_LINES = 40
HELD_BACK_EVERY = 150  # one passage in this many is kept for validation and planted errors


@dataclass
class Corpus:
    """Sentences as indices into `forms`. Each ends with END, whose index is 0."""

    forms: list[str]
    ids: NDArray[np.int32]
    spread: NDArray[np.int64]  # in how many passages each form occurs
    held_back: list[str]  # paragraphs that are not in `ids`

    def counts(self) -> NDArray[np.int64]:
        return np.bincount(self.ids, minlength=len(self.forms))

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        np.save(folder / "ids.npy", self.ids)
        np.save(folder / "spread.npy", self.spread)
        (folder / "forms.txt").write_text("\n".join(self.forms), "utf-8")
        (folder / "held-back.txt").write_text("\n".join(self.held_back), "utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Corpus":
        return cls(
            (folder / "forms.txt").read_text("utf-8").split("\n"),
            np.load(folder / "ids.npy", mmap_mode="r"),
            np.load(folder / "spread.npy"),
            (folder / "held-back.txt").read_text("utf-8").split("\n"),
        )


def read_corpus(paths: Sequence[Path]) -> Corpus:
    """Tokenise files of one paragraph a line, plain or xz-compressed."""
    with ProcessPoolExecutor() as pool:
        parts = list(pool.map(_read_file, paths))
    index: defaultdict[str, int] = defaultdict(count(1).__next__, {END: 0})
    renumberings = [np.array([index[form] for form in part.forms], np.int32) for part in parts]
    spread = np.zeros(len(index), np.int64)
    for part, renumbering in zip(parts, renumberings, strict=True):
        spread[renumbering] += part.spread
    ids = np.concatenate([new[part.ids] for part, new in zip(parts, renumberings, strict=True)])
    return Corpus(list(index), ids, spread, [text for part in parts for text in part.held_back])


def _read_file(path: Path) -> Corpus:
    lines = [line.strip() for line in lines_of(path) if not line.isspace()]
    index: defaultdict[str, int] = defaultdict(count(1).__next__, {END: 0})
    passages = [np.zeros(0, np.int32)]
    held_back: list[str] = []
    for number, start in enumerate(range(0, len(lines), PASSAGE_LINES), 1):
        paragraphs = lines[start : start + PASSAGE_LINES]
        if number % HELD_BACK_EVERY == 0:
            held_back += paragraphs
        else:
            ids = [index[form] for forms in sentences_of(paragraphs) for form in (*forms, END)]
            passages.append(np.array(ids, np.int32))
    spread = np.bincount(np.concatenate([np.unique(p) for p in passages]), minlength=len(index))
    return Corpus(list(index), np.concatenate(passages), spread, held_back)
