"""Print sentences from the most probable to the least, each after its natural log-probability."""

import argparse
import math
from collections import defaultdict
from pathlib import Path

from lm_lsp.cli.common import CLEAN, add_settings, language_model_from, non_negative, printable
from lm_lsp.errors import LmLspError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("sentences", nargs="*", metavar="SENTENCE")
    add("--explain", action="store_true", help="show each token's term in the chain rule")
    add(
        "--nbest",
        type=Path,
        metavar="FILE",
        help="rerank lines of ID<tab>SCORE<tab>TEXT, or Moses's",
    )
    add(
        "--weight",
        type=non_negative,
        default=1.0,
        help="the model's, beside each line's own score (1)",
    )
    add_settings(parser, "reranker")


def run(options: argparse.Namespace) -> int:
    if bool(options.sentences) == bool(options.nbest):
        raise LmLspError("give either sentences or --nbest")
    lists = (
        _read_lists(options.nbest) if options.nbest else {"": [(0.0, s) for s in options.sentences]}
    )
    texts = list(dict.fromkeys(text for entries in lists.values() for _, text in entries))
    ranked = {item.text: item for item in language_model_from(options).rank(texts)}
    for name, entries in lists.items():
        weight = options.weight if options.nbest else 1
        totals = [
            (own + (weight and weight * ranked[text].log_probability), text)
            for own, text in entries
        ]
        for total, text in sorted(totals, key=lambda entry: -entry[0]):
            print(f"{printable(name)}\t" * bool(options.nbest) + f"{total:.2f}\t{printable(text)}")
            for token, log_probability in ranked[text].terms if options.explain else ():
                print(f"\t{log_probability:.2f}\t{printable(token)}")
    return CLEAN


def _read_lists(path: Path) -> dict[str, list[tuple[float, str]]]:
    from lm_lsp.lm.texts import lines_of

    lists = defaultdict(list)
    for number, line in enumerate(lines_of(path), 1):
        try:
            if "|||" in line:
                name, text, *_, score = line.split("|||")[:4]
            elif line.strip():
                name, score, text = line.rstrip("\n").split("\t", 2)
            else:
                continue
            if math.isnan(float(score)):
                raise ValueError
            lists[name.strip()].append((float(score), text.strip()))
        except ValueError:
            forms = "ID<tab>SCORE<tab>TEXT, or ID ||| TEXT ||| FEATURES ||| SCORE"
            raise LmLspError(f"{path}, line {number}: expected {forms}") from None
    return lists
