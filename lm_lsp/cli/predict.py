"""Print the likeliest next words of a text, with their probabilities."""

import argparse

from lm_lsp.cli.common import CLEAN, add_settings, language_model_from, positive, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="+", metavar="TEXT")
    parser.add_argument("-n", "--count", type=positive, default=10, help="how many words (10)")
    add_settings(parser)


def run(options: argparse.Namespace) -> int:
    assistant = language_model_from(options)
    for suggestion in assistant.predict(" ".join(options.text), options.count):
        print(f"{suggestion.probability:.4f}\t{printable(suggestion.text)}")
    return CLEAN
