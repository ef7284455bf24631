"""The labelled suspects on which the reranker's panel is fitted."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from tqdm import tqdm

from lm_lsp.arrays import Floats
from lm_lsp.assist.findings.second_opinion import contenders, describe, questions, revised
from lm_lsp.assist.reranker import Reranker
from lm_lsp.errors import ModelError
from lm_lsp.training.judge.examples import Example
from lm_lsp.training.judge.fitting import Rows
from lm_lsp.training.judge.validation import Judged

AT_ONCE = 100


def answers(reranker: Reranker, sentences: Sequence[Judged], store: Path) -> list[Floats]:
    """They are slow to get, so `store` keeps them from one fitting to the next."""
    asked = questions([item.sentence for item in sentences], [item.verdict for item in sentences])
    lines = store.read_text("utf-8").splitlines() if store.exists() else []
    known = {tuple(texts): values for texts, values in map(json.loads, lines)}
    new = [texts for texts in dict.fromkeys(asked) if texts not in known]
    for first in tqdm(range(0, len(new), AT_ONCE), "Asking the reranker", disable=None):
        batch = new[first : first + AT_ONCE]
        if (found := reranker.compare(batch)) is None:
            raise ModelError(reranker.fault)
        known.update(zip(batch, (values.tolist() for values in found), strict=True))
        with store.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps([texts, known[texts]]) + "\n" for texts in batch)
    return [np.array(known[texts]) for texts in asked]


def appeal_rows(
    examples: Sequence[Example], sentences: Sequence[Judged], found: Sequence[Floats], weight: float
) -> Rows:
    suspects = [(item, f) for item in sentences for f in item.verdict if contenders(f)]
    columns = describe([finding for _, finding in suspects], found)
    rows = [
        (
            group,
            item.example,
            *examples[item.example].label(*finding.moved(item.offset)[:2], fix, finding.code),
        )
        for group, (item, finding) in enumerate(suspects)
        for fix in contenders(finding)
    ]
    groups, numbers, right, weights = map(np.array, zip(*rows, strict=True))
    values = np.array(list(columns.values()), np.float32).T
    return Rows(list(columns), values, groups, right, weight * weights, numbers)


def after_appeal(sentences: Sequence[Judged], logits: Floats) -> list[Judged]:
    verdicts = revised([item.verdict for item in sentences], logits)
    return [item._replace(verdict=new) for item, new in zip(sentences, verdicts, strict=True)]
