"""What the `train` commands share."""

import argparse
import sys
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

from lm_lsp.cli.common import CLEAN, non_negative, positive, positive_number, printable
from lm_lsp.errors import LmLspError
from lm_lsp.extras import require
from lm_lsp.settings import Device

if TYPE_CHECKING:
    from lm_lsp.training.neural.task import Plan, Task
    from lm_lsp.training.text_ids import Source


def add_corpus(parser: argparse.ArgumentParser, name: str = "TEXT", unit: str = "word") -> None:
    add = parser.add_argument
    add("texts", nargs="+", type=Path, metavar=name, help="plain, or .gz, .bz2 or .xz")
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    add("--unit", choices=("word", "char"), help=f"({unit})")
    add("--vocabulary", type=positive, metavar="N", help="keep N words; the rest become <unk>")
    add("--valid", type=Path, metavar=name, help="validate on this, and hold nothing back")
    if name == "TEXT":
        add("--pretokenized", action="store_true", help="one sentence a line, split at spaces")
    parser.set_defaults(usual_unit=unit, pretokenized=False)


def source_of(options: argparse.Namespace) -> "Source":
    from lm_lsp.storage import check_replaceable
    from lm_lsp.training.text_ids import Source

    check_replaceable(options.output)
    unit = options.unit or options.usual_unit
    return Source(options.texts, unit, options.pretokenized, options.vocabulary, options.valid)


def share(text: str) -> float:
    if not non_negative(text) < 1:
        raise ValueError(text)
    return float(text)


def add_run(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--width", type=positive, metavar="N", help="of the hidden layers (256)")
    add("--dropout", type=share, metavar="P")
    add("--epochs", type=positive_number, metavar="N", help="at most; it may stop earlier")
    add("--minutes", type=positive_number, metavar="N", help="a time budget")
    add("--learning-rate", type=positive_number, metavar="R")
    add("--weight-decay", type=non_negative, metavar="R")
    add("--seed", type=lambda text: abs(int(text)) % 2**32, default=0)
    add("--device", choices=get_args(Device), default="auto", help="(auto)")


def given(options: argparse.Namespace, schema: Any) -> dict[str, Any]:
    """The options that were given, of those that a dataclass has."""
    values = {field.name: getattr(options, field.name, None) for field in fields(schema)}
    return {name: value for name, value in values.items() if value is not None}


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def run_network(
    options: argparse.Namespace, prepare: Callable[["Source"], tuple["Task", "Plan"]]
) -> int:
    require("torch", "Training a network")
    import torch

    from lm_lsp.lm.backends import find_device
    from lm_lsp.training.neural.runner import train

    options.device = find_device(options.device)
    try:
        task, plan = prepare(source_of(options))
        train(task, replace(plan, **given(options, plan)), options.output)
    except (RuntimeError, MemoryError) as error:
        # Only CUDA has a class of error for this.
        if isinstance(error, MemoryError | torch.OutOfMemoryError) or "memory" in str(error):
            raise LmLspError("out of memory. Lower --width or --vocabulary") from None
        raise
    return CLEAN
