"""Makes the shipped models. Each step needs the ones before it; README.md has the commands."""

import argparse
import json
import logging
from pathlib import Path

import numpy as np

from lm_lsp.assist.findings.finding import THRESHOLDS
from lm_lsp.assist.models import Models
from lm_lsp.lexicon.lexicon import Lexicon
from lm_lsp.lm.mixture import LstmAlone
from lm_lsp.lm.network import Size
from lm_lsp.lm.ngram import NgramModel
from lm_lsp.lm.vocabulary import Vocabulary
from lm_lsp.prose.sentences import sentences_of
from lm_lsp.training import runner
from lm_lsp.training.corpus import Corpus, read_corpus
from lm_lsp.training.export import export
from lm_lsp.training.judge import validation
from lm_lsp.training.judge.examples import proposals, read_suite
from lm_lsp.training.judge.fitting import Rows, write_judge
from lm_lsp.training.judge.planting import Planter
from lm_lsp.training.lexicon.build import WordData, build_characters, build_lexicon
from lm_lsp.training.ngram.estimation import estimate, quantise

NGRAM_WORDS = 65_535  # with the unknown word, an id fills 16 bits
NGRAMS = 4_900_000
SUITE_WEIGHTS = {"native": 1.0, "typos": 1.0, "learner": 0.7, "clean": 1.5}
PLANTED_WEIGHT = 0.2


def corpus(options: argparse.Namespace) -> None:
    read_corpus(options.files).save(options.work / "corpus")


def ngram(options: argparse.Namespace) -> None:
    text = Corpus.load(options.work / "corpus")
    widespread = np.argsort(-text.spread, kind="stable")[:NGRAM_WORDS]
    vocabulary = Vocabulary.of(text.forms[number] for number in widespread)
    model = estimate(vocabulary.ids(text.forms).astype(np.int32)[text.ids], vocabulary, 4, NGRAMS)
    quantise(model)
    model.save(options.output / "ngram", {})


def lstm(options: argparse.Namespace) -> None:
    text, run = Corpus.load(options.work / "corpus"), options.work / "lstm"
    plan = runner.Plan(options.epochs, device=options.device, workers=options.workers)
    runner.train(text, run, Size(), plan)
    network, words, steps = runner.load_checkpoint(run)
    facts = {"steps": steps, "epochs": plan.epochs, "tokens": len(text.ids)}
    export(network, words, options.output / "lstm", facts)


def lexicon(options: argparse.Namespace) -> None:
    data = WordData(options.scowl, options.wordnet, options.cmudict, options.inflections)
    text, model = Corpus.load(options.work / "corpus"), NgramModel.load(options.output / "ngram")
    build_lexicon(text, model, data, options.output / "lexicon")
    build_characters(Lexicon(options.output / "lexicon").words, options.output / "characters")


def judge(options: argparse.Namespace) -> None:
    models = Models(str(options.output))
    assert models.lexicon
    examples = {name: read_suite(options.suites / f"{name}.dev.jsonl") for name in SUITE_WEIGHTS}
    found = {name: list(proposals(models, suite)) for name, suite in examples.items()}
    suites = {name: Rows.of(found[name], weight) for name, weight in SUITE_WEIGHTS.items()}
    flawed = Planter(models.lexicon).examples(Corpus.load(options.work / "corpus").held_back)
    planted = Rows.of(proposals(models, list(flawed)), PLANTED_WEIGHT)
    for name, logits in validation.out_of_fold(suites, planted).items():
        for level, threshold in THRESHOLDS.items():
            scores = validation.tally(examples[name], found[name], logits, threshold)
            print(name, level, json.dumps(scores))
    facts = {"suite_weights": SUITE_WEIGHTS, "planted_weight": PLANTED_WEIGHT}
    write_judge(Rows.joined([*suites.values(), planted]), options.output / "judge", facts)


def perplexity(options: argparse.Namespace) -> None:
    models = Models(str(options.output))
    assert models.ngram and models.lstm and models.language_model
    sentences = list(sentences_of(Corpus.load(options.work / "corpus").held_back[::5]))
    for model in (models.ngram, LstmAlone(models.lstm), models.language_model):
        print(type(model).__name__, round(float(np.exp(-model.log_probs(sentences).mean())), 1))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=Path("build"))
    parser.add_argument("--output", type=Path, default=Path(__file__).parent / "english")
    commands = parser.add_subparsers(required=True)
    steps = {}
    for step in (corpus, ngram, lstm, lexicon, judge, perplexity):
        steps[step] = commands.add_parser(step.__name__)
        steps[step].set_defaults(run=step)
    steps[corpus].add_argument("files", nargs="+", type=Path)
    steps[lstm].add_argument("--epochs", type=int, default=1)
    steps[lstm].add_argument("--workers", type=int, default=1)
    steps[lstm].add_argument("--device", default="cpu")
    steps[lexicon].add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"))
    steps[lexicon].add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    steps[lexicon].add_argument("--cmudict", type=Path, required=True)
    steps[lexicon].add_argument("--inflections", type=Path, required=True)
    steps[judge].add_argument("suites", type=Path)
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
