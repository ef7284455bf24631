"""How many known corrections the proposers reach."""

from collections.abc import Iterator, Sequence

import numpy as np

from lm_lsp.assist.findings.edits import render
from lm_lsp.assist.findings.foreign import english_tokens
from lm_lsp.assist.findings.proposers import propose
from lm_lsp.assist.findings.spacing import spacing_findings
from lm_lsp.assist.models import Models
from lm_lsp.training.judge.examples import Example, readings

NO_PRUNING = 100.0
NEAR = 12  # characters; unpruned, the edits of a whole text would be far too many


def reached(models: Models, examples: Sequence[Example], pruned: bool) -> Iterator[bool]:
    """For each correction that has a fix, whether it is proposed, before pruning or after."""
    flawed = [example for example in examples if example.corrections]
    for reading, places in readings(models, flawed):
        english = english_tokens(reading)
        if not pruned:
            reading.slack = NO_PRUNING
            english &= np.array(
                [
                    flawed[number].errs(offset + start - NEAR, offset + end + NEAR)
                    for (start, end), owner in zip(reading.spans, reading.owner, strict=True)
                    for number, offset in [places[owner]]
                ]
            )
        changes = [
            (reading.owner[edit.start], *change)
            for edit in propose(reading, english)
            if (change := render(reading, edit))
        ]
        changes += [
            (owner, finding.start, finding.end, finding.fixes[0])
            for owner, sentence in enumerate(reading.sentences)
            for finding in spacing_findings(sentence.prose)
        ]
        texts = {
            flawed[number].changed(offset + start, offset + end, text)
            for owner, start, end, text in changes
            for number, offset in [places[owner]]
        }
        for example in (flawed[number] for number in dict(places)):
            for wanted in (c for c in example.corrections if c.fixes):
                rights = (example.changed(wanted.start, wanted.end, fix) for fix in wanted.fixes)
                yield not texts.isdisjoint(rights)
