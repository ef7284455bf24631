"""The recipe's step that cross-validates the judge, and then fits it on everything."""

import argparse
import json
from collections.abc import Mapping, Sequence

import numpy as np

from lm_lsp.assist.findings.finding import THRESHOLDS
from lm_lsp.assist.models import Models
from lm_lsp.assist.reranker import Reranker
from lm_lsp.kinds import Kind
from lm_lsp.lm.backends import find_device
from lm_lsp.training.corpus import Corpus
from lm_lsp.training.judge import appeals, validation
from lm_lsp.training.judge.examples import Example, proposals, read_suite
from lm_lsp.training.judge.fitting import Rows, fit, fit_appeals, write_judge
from lm_lsp.training.judge.planting import Planter

SUITE_WEIGHTS = {"native": 2.0, "typos": 4.5, "learner": 1.0, "clean": 2.0}
PLANTED_WEIGHT = 0.18
PLANTED_APPEALS, PLANTED_APPEAL_WEIGHT = 3, 1.0  # one example in so many
TYPOS = ("spelling", "apostrophe", "confused-word", "compound")
RERANKER = "HuggingFaceTB/SmolLM2-135M"


def judge(options: argparse.Namespace) -> None:
    models = Models(str(options.output))
    assert models.lexicon
    examples = {name: read_suite(options.suites / f"{name}.dev.jsonl") for name in SUITE_WEIGHTS}
    flawed = list(Planter(models.lexicon).examples(Corpus.load(options.work / "corpus").held_back))
    # Real suites have too few errors of word choice for the reranker's panel to learn that they
    # exist, so some planted ones go through every stage.
    examples["planted"] = flawed[::PLANTED_APPEALS]
    del flawed[::PLANTED_APPEALS]
    weights = {**SUITE_WEIGHTS, "planted": PLANTED_WEIGHT}
    found = {name: list(proposals(models, suite)) for name, suite in examples.items()}
    suites = {name: Rows.of(found[name], weight) for name, weight in weights.items()}
    planted = Rows.of(proposals(models, flawed), PLANTED_WEIGHT)
    logits = validation.out_of_fold(suites, fit, planted)
    first = {name: list(validation.judged(found[name], logits[name])) for name in suites}
    curves = {"shipped models": _report("shipped", examples, first)}

    # The reranker's panel learns from verdicts on text that their judge had not seen.
    first["planted"] = [
        item._replace(verdict=[f for f in item.verdict if f.code == Kind.SYNONYM.code])
        for item in first["planted"]
    ]
    reranker, store = Reranker(RERANKER, find_device("auto")), options.work / "answers.jsonl"
    appealed = {
        name: appeals.appeal_rows(
            examples[name], first[name], appeals.answers(reranker, first[name], store), weight
        )
        for name, weight in {**weights, "planted": PLANTED_APPEAL_WEIGHT}.items()
    }
    logits = validation.out_of_fold(appealed, fit_appeals)
    second = {name: appeals.after_appeal(first[name], logits[name]) for name in suites}
    curves["with the reranker"] = _report("reranked", examples, second)
    (options.work / "curves.json").write_text(json.dumps(curves))

    facts = {"suite_weights": SUITE_WEIGHTS, "planted_weight": PLANTED_WEIGHT, "reranker": RERANKER}
    rows = Rows.joined([*suites.values(), planted]), Rows.joined(list(appealed.values()))
    write_judge(*rows, options.output / "judge", facts)


def _report(
    title: str,
    examples: Mapping[str, Sequence[Example]],
    sentences: Mapping[str, Sequence[validation.Judged]],
) -> dict[str, dict[str, dict[str, float]]]:
    """Prints the scores at each sensitivity, and returns those at every threshold."""
    found = {
        name: list(validation.outcomes(examples[name], sentences[name])) for name in SUITE_WEIGHTS
    }
    # `clean` has no labels, and `typos` has none for grammar.
    labelled = [
        *found["native"],
        *found["learner"],
        *(o for o in found["typos"] if o.finding.code in TYPOS),
    ]
    for name, outcomes in found.items():
        for level, threshold in THRESHOLDS.items():
            print(title, name, level, validation.tally(examples[name], outcomes, threshold))
    print(title, "calibration", validation.calibration(labelled))
    thresholds = np.arange(10, 96, 2) / 100
    return {
        name: {
            str(at): validation.tally(examples[name], outcomes, at) for at in thresholds.tolist()
        }
        for name, outcomes in found.items()
    }
