"""Print sentences from the most probable to the least, each after its natural log-probability."""

import argparse

from lm_lsp.cli.common import CLEAN, ERROR, add_settings, assistant_from, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sentences", nargs="+", metavar="SENTENCE")
    add_settings(parser)


def run(options: argparse.Namespace) -> int:
    assistant = assistant_from(options)
    if assistant.models.language_model is None:
        return ERROR
    for text, log_probability in assistant.rank(options.sentences):
        print(f"{log_probability:.2f}\t{printable(text)}")
    return CLEAN
