"""Texts with known corrections, and the labelled edits that the proposers find in them."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lm_lsp.arrays import Flags, Floats
from lm_lsp.assist.findings.checker import may_be_jargon
from lm_lsp.assist.findings.edits import Edit, render
from lm_lsp.assist.findings.features import describe
from lm_lsp.assist.findings.foreign import english_tokens
from lm_lsp.assist.findings.judge import Columns
from lm_lsp.assist.findings.proposers import propose
from lm_lsp.assist.findings.rereading import reread
from lm_lsp.assist.models import Models
from lm_lsp.assist.reading import Reading
from lm_lsp.assist.report import JARGON_USES
from lm_lsp.prose.document import Document
from lm_lsp.prose.extractors import plain

BATCH = 100  # examples
WRONG_FIX_WEIGHT = 0.5  # marking a real error is worth something, even with the wrong fix
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


class Correction(NamedTuple):
    start: int
    end: int
    fixes: list[str]


class Example(NamedTuple):
    text: str
    corrections: list[Correction]
    ignored: Sequence[tuple[int, int]] = ()  # where a finding is neither right nor wrong
    rewrites: Sequence[str] = ()  # free ones, in tokens, from which the corrections were derived

    def changed(self, start: int, end: int, new: str) -> str:
        return re.sub(" +", " ", (self.text[:start] + new + self.text[end:]).translate(_STRAIGHT))

    def right_texts(self) -> set[str]:
        return {self.changed(c.start, c.end, fix) for c in self.corrections for fix in c.fixes}

    def errs(self, start: int, end: int) -> bool:
        return any(start < c.end and c.start < end for c in self.corrections)

    def is_right(self, start: int, end: int, new: str) -> bool:
        return self.changed(start, end, new) in self.right_texts()

    def is_unsure(self, start: int, end: int, new: str, code: str) -> bool:
        """Derived corrections miss case and spacing, and often merge an edit with its neighbour."""
        if code in ("case", "compound", "apostrophe"):
            return bool(self.rewrites)
        old, new = f" {self.text[start:end].lower()} ", f" {new.lower()} "
        texts = (f" {rewrite.lower()} " for rewrite in self.rewrites)
        return new not in f" {self.text} " and any(old not in t and new in t for t in texts)

    def label(self, start: int, end: int, new: str, code: str) -> tuple[bool, float]:
        """Whether a change is right, and how much that counts."""
        if self.is_right(start, end, new):
            return True, 1
        if self.ignores(start, end) or self.is_unsure(start, end, new, code):
            return False, 0
        return False, WRONG_FIX_WEIGHT if self.errs(start, end) else 1

    def ignores(self, start: int, end: int) -> bool:
        return any(start < high and low < end for low, high in self.ignored)


def read_suite(path: Path) -> list[Example]:
    """JSON lines of `text`, `edits` (`start`, `end` and a `fix` list) and optionally
    `ignore` and `references`."""
    rows = map(json.loads, path.read_text("utf-8").rstrip("\n").split("\n"))
    return [
        Example(
            row["text"],
            [Correction(edit["start"], edit["end"], edit["fix"]) for edit in row["edits"]],
            row.get("ignore", ()),
            row.get("references", ()),
        )
        for row in rows
    ]


@dataclass
class Proposals:
    reading: Reading
    english: Flags
    edits: list[Edit]
    columns: Columns
    places: list[tuple[int, int]]  # each sentence's example, and its offset there
    right: Flags
    weights: Floats


def readings(
    models: Models, examples: Sequence[Example]
) -> Iterator[tuple[Reading, list[tuple[int, int]]]]:
    """In batches, with each sentence's example and its offset there."""
    for first in range(0, len(examples), BATCH):
        placed = [
            (number, found)
            for number, example in enumerate(examples[first : first + BATCH], first)
            for found in Document(example.text, plain.FORMAT).sentences_between(
                0, len(example.text)
            )
        ]
        sentences = [found.sentence for _, found in placed]
        yield Reading(models, sentences), [(number, found.start) for number, found in placed]


def proposals(models: Models, examples: Sequence[Example]) -> Iterator[Proposals]:
    for reading, places in readings(models, examples):
        english = english_tokens(reading)
        edits = propose(reading, english)
        uses = Counter(form.lower() for form in reading.forms)
        right, weights = np.zeros(len(edits), bool), np.ones(len(edits))
        for n, edit in enumerate(edits):
            if change := render(reading, edit):
                number, offset = places[reading.owner[edit.start]]
                span = offset + change.start, offset + change.end
                right[n], weights[n] = examples[number].label(*span, change.text, edit.kind.code)
                # The judge is never asked about a word that its document vouches for.
                repeated = uses[reading.forms[edit.start].lower()] >= JARGON_USES
                if repeated and not right[n] and may_be_jargon(reading, edit):
                    weights[n] = 0
        if edits:
            columns = describe(reading, edits) | reread(reading, edits)
            reading.forget_states()
            yield Proposals(reading, english, edits, columns, places, right, weights)
