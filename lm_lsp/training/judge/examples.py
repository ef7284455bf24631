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
from lm_lsp.assist.findings.features import Columns, describe
from lm_lsp.assist.findings.foreign import english_tokens
from lm_lsp.assist.findings.proposers import propose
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

    def changed(self, start: int, end: int, new: str) -> str:
        return re.sub(" +", " ", (self.text[:start] + new + self.text[end:]).translate(_STRAIGHT))

    def right_texts(self) -> set[str]:
        return {self.changed(c.start, c.end, fix) for c in self.corrections for fix in c.fixes}

    def errs(self, start: int, end: int) -> bool:
        return any(start < c.end and c.start < end for c in self.corrections)

    def ignores(self, start: int, end: int) -> bool:
        return any(start < high and low < end for low, high in self.ignored)


def read_suite(path: Path) -> list[Example]:
    """JSON lines of `text`, `edits` (`start`, `end` and a `fix` list) and optionally `ignore`."""
    rows = map(json.loads, path.read_text("utf-8").rstrip("\n").split("\n"))
    return [
        Example(
            row["text"],
            [Correction(edit["start"], edit["end"], edit["fix"]) for edit in row["edits"]],
            row.get("ignore", ()),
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


def proposals(models: Models, examples: Sequence[Example]) -> Iterator[Proposals]:
    for first in range(0, len(examples), BATCH):
        places, sentences, right_texts = [], [], {}
        for number, example in enumerate(examples[first : first + BATCH], first):
            right_texts[number] = example.right_texts()
            for start, sentence in Document(example.text, plain.FORMAT).sentences_between(
                0, len(example.text)
            ):
                places.append((number, start))
                sentences.append(sentence)
        reading = Reading(models, sentences)
        english = english_tokens(reading)
        edits = propose(reading, english)
        uses = Counter(form.lower() for form in reading.forms)
        right, weights = np.zeros(len(edits), bool), np.zeros(len(edits))
        for n, edit in enumerate(edits):
            if change := render(reading, edit):
                number, offset = places[reading.owner[edit.start]]
                example, span = examples[number], (offset + change.start, offset + change.end)
                right[n] = example.changed(*span, change.text) in right_texts[number]
                # The judge is never asked about a word that its document vouches for.
                excused = uses[reading.forms[edit.start].lower()] >= JARGON_USES
                excused = excused and may_be_jargon(reading, edit)
                if right[n] or not (example.ignores(*span) or excused):
                    weights[n] = 1 if right[n] or not example.errs(*span) else WRONG_FIX_WEIGHT
        if edits:
            yield Proposals(
                reading, english, edits, describe(reading, edits), places, right, weights
            )
