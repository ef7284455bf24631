"""Makes the shipped models. Each step needs the ones before it; README.md has the commands."""

import argparse
from pathlib import Path
from typing import cast

import numpy as np
from judge_recipe import judge

from lm_lsp.assist.models import Models
from lm_lsp.lexicon.lexicon import Lexicon
from lm_lsp.lm.backends import find_device
from lm_lsp.lm.mixture import LstmAlone
from lm_lsp.lm.networks.reader import Network, Size
from lm_lsp.lm.networks.stored import stored_network
from lm_lsp.lm.ngram import NgramModel
from lm_lsp.lm.vocabulary import END, Vocabulary
from lm_lsp.prose.sentences import sentences_of
from lm_lsp.storage import ModelFolder
from lm_lsp.training.corpus import Corpus, read_corpus
from lm_lsp.training.judge.coverage import reached
from lm_lsp.training.judge.examples import read_suite
from lm_lsp.training.lexicon.build import WordData, build_characters, build_lexicon
from lm_lsp.training.neural.reader_task import ReaderTask, choose_words
from lm_lsp.training.neural.runner import train
from lm_lsp.training.neural.task import Plan
from lm_lsp.training.neural.texts import Texts
from lm_lsp.training.ngram.estimation import estimate, quantise, shrink_children

NGRAM_WORDS = 65_535  # with the unknown word, an id fills 16 bits
NGRAMS = 4_900_000


def corpus(options: argparse.Namespace) -> None:
    read_corpus(options.files).save(options.work / "corpus")


def ngram(options: argparse.Namespace) -> None:
    text = Corpus.load(options.work / "corpus")
    widespread = np.argsort(-text.spread, kind="stable")[:NGRAM_WORDS]
    vocabulary = Vocabulary.of(text.forms[number] for number in widespread)
    model = estimate(vocabulary.ids(text.forms).astype(np.int32)[text.ids], vocabulary, 4, NGRAMS)
    quantise(model)
    shrink_children(model)
    model.save(options.output / "ngram", {})


def lstm(options: argparse.Namespace) -> None:
    text = Corpus.load(options.work / "corpus")
    index = {form: number for number, form in enumerate(text.forms)}
    forms = (form for forms in sentences_of(text.held_back[::25]) for form in (*forms, END))
    held_back = np.array([index[form] for form in forms if form in index], np.int32)
    network: Network | Size = Size()
    if options.origin:
        folder = ModelFolder(options.origin, "lstm")
        network, words = cast(Network, stored_network(folder)), folder.lines("words")
    else:
        words = choose_words(text, Size.words)
    texts = Texts(text.forms, index[END], np.asarray(text.ids), held_back)
    task = ReaderTask(texts, words, Lexicon(options.output / "lexicon"), network)
    rate = 0.0015 if options.origin else 0.003
    plan = Plan(options.epochs, rate, 0.02, options.minutes, None, find_device(options.device))
    train(task, plan, options.output / "lstm")


def lexicon(options: argparse.Namespace) -> None:
    data = WordData(options.scowl, options.wordnet, options.cmudict, options.inflections)
    text, model = Corpus.load(options.work / "corpus"), NgramModel.load(options.output / "ngram")
    build_lexicon(text, model, data, options.output / "lexicon")
    build_characters(Lexicon(options.output / "lexicon").words, options.output / "characters")


def coverage(options: argparse.Namespace) -> None:
    models = Models(str(options.output))
    for name in ("native", "typos"):
        examples = read_suite(options.suites / f"{name}.dev.jsonl")
        for stage, pruned in (("proposed", False), ("left after pruning", True)):
            print(name, stage, round(float(np.mean(list(reached(models, examples, pruned)))), 3))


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
    for step in (corpus, ngram, lexicon, lstm, judge, coverage, perplexity):
        steps[step] = commands.add_parser(step.__name__)
        steps[step].set_defaults(run=step)
    steps[corpus].add_argument("files", nargs="+", type=Path)
    steps[lstm].add_argument("--epochs", type=float, default=1)
    steps[lstm].add_argument("--minutes", type=float)
    steps[lstm].add_argument("--from", dest="origin", type=Path)
    steps[lstm].add_argument("--device", default="auto")
    steps[lexicon].add_argument("--scowl", type=Path, default=Path("/usr/share/dict/scowl"))
    steps[lexicon].add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"))
    steps[lexicon].add_argument("--cmudict", type=Path, required=True)
    steps[lexicon].add_argument("--inflections", type=Path, required=True)
    for step in (judge, coverage):
        steps[step].add_argument("suites", type=Path)
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
