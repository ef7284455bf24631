"""Train a model on your own text."""

import argparse

from lm_lsp.cli import train_neural, train_ngram, train_seq2seq
from lm_lsp.cli.common import add_commands


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_commands(parser, "FAMILY", train_ngram, train_neural, train_seq2seq)
