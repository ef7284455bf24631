"""Reads and writes n-gram models in the ARPA format, whose logarithms are to base 10."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np

from lm_lsp.arrays import Ints, offsets
from lm_lsp.errors import LmLspError, ModelError
from lm_lsp.files import replacing
from lm_lsp.lm.ngram import Level, NgramModel
from lm_lsp.lm.texts import SPACE, lines_of, open_text
from lm_lsp.lm.vocabulary import END, START, UNKNOWN, Vocabulary

LN10 = math.log(10)
NEVER = -99.0  # ARPA's logarithm of zero
ROWS = 100_000  # handled at once
_FIELD = re.compile(r"[^ \t\r\n]+")


def write_arpa(model: NgramModel, path: Path) -> None:
    edges = [
        level.edges(np.arange(len(level.children))).astype(np.uint32) for level in model.levels
    ]
    with replacing(path) as draft, open_text(draft, "w") as file:
        file.write("\\data\\\n")
        for n, level in enumerate(model.levels, 1):
            file.write(f"ngram {n}={len(level.words) + (n == 1)}\n")
        for n, level in enumerate(model.levels):
            file.write(f"\n\\{n + 1}-grams:\n")
            for first in range(0, len(level.words), ROWS):
                file.writelines(
                    _lines(model, edges, n, np.arange(first, min(first + ROWS, len(level.words))))
                )
        file.write("\n\\end\\\n")


def _lines(model: NgramModel, edges: Sequence[Ints], n: int, rows: Ints) -> Iterator[str]:
    level, names = model.levels[n], list(model.vocabulary.words)
    columns: list[list[str]] = []
    nodes = rows
    for below in range(n, -1, -1):
        columns.insert(0, [names[word] for word in model.levels[below].words[nodes].tolist()])
        if below:
            nodes = edges[below - 1].searchsorted(nodes.astype(np.uint32), "right") - 1
    probs = np.maximum(level.prob(rows) / LN10, NEVER).clip(max=0).tolist()
    top = n + 1 == model.order
    backoffs = np.maximum(
        np.zeros(len(rows)) if top else level.backoff(rows) / LN10, NEVER
    ).tolist()
    for prob, backoff, (first, *rest) in zip(
        probs, backoffs, zip(*columns, strict=True), strict=True
    ):
        weight = "" if top else f"\t{backoff:.7g}"
        if (
            first == END and not rest
        ):  # one node here; in ARPA, one word is predicted and one predicts
            yield f"{prob:.7g}\t{END}\n{NEVER:g}\t{START}{weight}\n"
        else:
            yield f"{prob:.7g}\t{' '.join([START if first == END else first, *rest])}{weight}\n"


def read_arpa(path: Path) -> NgramModel:
    try:
        return _read(line for line in lines_of(path) if not line.isspace())
    except (ValueError, KeyError, IndexError, StopIteration, LmLspError) as error:
        cause = f"{error} is not among its unigrams" if isinstance(error, KeyError) else str(error)
        cure = "Check that it is whole, or make it again"
        raise ModelError(
            f"{path} is not a valid ARPA file ({cause or 'it is cut short'}). {cure}"
        ) from None


def _read(lines: Iterator[str]) -> NgramModel:
    if not any(line.strip() == "\\data\\" for line in islice(lines, 200)):
        raise ValueError("it has no \\data\\ line")
    sizes = []
    while size := re.fullmatch(r"\s*ngram\s+\d+\s*=\s*(\d+)\s*", line := next(lines)):
        sizes.append(int(size[1]))
    _expect(line, "\\1-grams:")
    unigrams = {}
    for fields in map(_FIELD.findall, islice(lines, sizes[0])):
        word = UNKNOWN if fields[1] == "<UNK>" else fields[1]
        unigrams[word] = float(fields[0]), float(fields[2]) if len(fields) > 2 else 0.0
    start_backoff = unigrams.pop(START, (0, 0))[1]
    unigrams[END] = unigrams.get(END, (NEVER,))[0], start_backoff
    vocabulary = Vocabulary.of(unigrams)
    values = _natural([unigrams.get(word, (NEVER, 0)) for word in vocabulary.words])
    model = NgramModel(
        vocabulary, [Level(np.arange(len(vocabulary), dtype=np.uint32), *values.T.copy())]
    )
    for n, size_of_order in enumerate(sizes[1:], 2):
        _expect(next(lines), f"\\{n}-grams:")
        model = NgramModel(
            vocabulary, [*model.levels, _read_order(model, islice(lines, size_of_order), n)]
        )
    _expect(next(lines), "\\end\\")
    model.facts["unit"] = "char" if SPACE in vocabulary.index else "word"
    return model


def _expect(line: str, wanted: str) -> None:
    if line.strip() != wanted:
        raise ValueError(f"expected {wanted} but found {line.strip()[:40]!r}")


def _natural(values: object) -> np.ndarray:
    logs = np.array(values, np.float32).reshape(-1, 2)
    if np.isnan(logs).any() or (logs == np.inf).any():
        raise ValueError("it holds a value that is not a number")
    return np.where(logs <= NEVER, -np.inf, logs * np.float32(LN10))


def _read_order(model: NgramModel, lines: Iterator[str], n: int) -> Level:
    index = {
        **model.vocabulary.index,
        START: model.vocabulary.end,
        "<UNK>": model.vocabulary.unknown,
    }
    keys, values = [np.zeros(0, np.int64)], [_natural([])]
    while chunk := [_FIELD.findall(line) for line in islice(lines, ROWS)]:
        if short := next((fields for fields in chunk if len(fields) <= n), None):
            raise ValueError(f"{' '.join(short)[:40]!r} is not a {n}-gram")
        # No sentence reaches an n-gram with a mark in its middle.
        rows = [row for row in chunk if END not in row[1:n] and START not in row[2 : n + 1]]
        if rows:
            ids = np.array([index[word] for row in rows for word in row[1 : n + 1]]).reshape(-1, n)
            contexts = model.nodes(ids[:, :-1])
            if (contexts < 0).any():
                raise ValueError(
                    f"the context of {' '.join(rows[contexts.argmin()][1 : n + 1])!r} is missing"
                )
            keys.append(contexts * len(index) + ids[:, -1])
            values.append(
                _natural([(row[0], row[n + 1] if len(row) > n + 1 else 0) for row in rows])
            )
    distinct, order = np.unique(np.concatenate(keys), return_index=True)
    contexts, words = np.divmod(distinct, len(index))
    below = model.levels[-1]
    below.children = offsets(np.bincount(contexts, minlength=len(below.words))).astype(np.uint32)
    return Level(words.astype(np.uint32), *np.concatenate(values)[order].T.copy())
