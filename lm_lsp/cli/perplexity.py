"""Measure how well one or more models predict a text."""

import argparse
import json
import math
from pathlib import Path

from lm_lsp.cli.common import CLEAN, add_settings, model_setting, printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument(
        "--model", dest="models", action="append", help="repeat it to compare models"
    )
    parser.add_argument(
        "--pretokenized", action="store_true", help="one sentence a line, split at spaces"
    )
    parser.add_argument("--json", action="store_true")
    add_settings(parser, without="model")


def run(options: argparse.Namespace) -> int:
    from lm_lsp.assist.evaluation import evaluate
    from lm_lsp.assist.models import Models
    from lm_lsp.lm.texts import lines_of

    models = Models(device=options.device or "cpu")
    lines = list(lines_of(options.file))
    results = [
        {
            "model": name,
            **evaluate(models, model_setting(name), lines, options.pretokenized)._asdict(),
        }
        for name in options.models or ["shipped"]
    ]
    if options.json:
        # JSON has no infinity.
        finite = [{k: "Infinity" if v == math.inf else v for k, v in r.items()} for r in results]
        print(json.dumps(finite if len(finite) > 1 else finite[0], indent=1))
        return CLEAN
    for result in sorted(results, key=lambda result: result["bits_per_character"]):
        print(
            printable(
                "{model}: perplexity {perplexity:.1f}, cross-entropy {cross_entropy:.3f} bits, "
                "{unknown_rate:.2%} unknown, {tokens:,} tokens, "
                "{bits_per_character:.3f} bits a character".format(**result)
            )
        )
    return CLEAN
