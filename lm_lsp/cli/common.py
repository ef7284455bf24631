"""What the commands share: settings as options, and safe output."""

import argparse
import math
import os
import re
import sys
from dataclasses import fields
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, get_args

from lm_lsp.errors import ModelError
from lm_lsp.model_names import with_paths
from lm_lsp.settings import Settings

if TYPE_CHECKING:
    from lm_lsp.assist.assistant import Assistant

CLEAN, FINDINGS, ERROR = 0, 1, 2
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """One line, in which users' text cannot command the terminal."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def complain(message: str) -> None:
    print(f"lm-lsp: {printable(message)}", file=sys.stderr)


def add_commands(parser: argparse.ArgumentParser, title: str, *modules: ModuleType) -> None:
    """A command is a module, named by the last word of its name and described by its docstring."""
    commands = parser.add_subparsers(required=True, metavar=title)
    for module in modules:
        name = re.split("[._]", module.__name__)[-1]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        command.set_defaults(run=getattr(module, "run", None))
        module.add_arguments(command)


def _as_chosen(choices: tuple[str, ...], text: str) -> str:
    return next((choice for choice in choices if choice.lower() == text.lower()), text)


def add_settings(parser: argparse.ArgumentParser, *names: str, without: str = "") -> None:
    for setting in fields(Settings):
        if setting.name in ("device", "model", *names) and setting.name != without:
            choices = get_args(setting.type) or None
            parser.add_argument(
                f"--{setting.name}",
                choices=choices,
                type=partial(_as_chosen, choices or ()),
                metavar=None if choices else "MODEL",
                help=setting.metadata["description"],
            )


def model_setting(text: str) -> str:
    return with_paths(text, lambda name: os.path.abspath(os.path.expanduser(name))) or "shipped"


def given_settings(options: argparse.Namespace) -> dict[str, object]:
    given = {setting.name: getattr(options, setting.name, None) for setting in fields(Settings)}
    for name in ("model", "reranker"):
        if given[name]:
            given[name] = model_setting(str(given[name]))
    return {name: value for name, value in given.items() if value is not None}


def language_model_from(options: argparse.Namespace) -> "Assistant":
    """With the settings of the current folder. Another model's answer would be a wrong one."""
    from lm_lsp.assist.assistant import Assistant
    from lm_lsp.project.project import Project

    project = Project(Path.cwd(), command=given_settings(options))
    for problem in project.problems:
        complain(problem)
    assistant = Assistant(project.preferences)
    if assistant.models.own_fault or assistant.models.language_model is None:
        raise ModelError(assistant.models.own_fault or assistant.problem)
    if assistant.models.reranker_fault and getattr(options, "reranker", None):
        raise ModelError(assistant.models.reranker_fault)
    if assistant.problem:
        complain(assistant.problem)
    return assistant


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def non_negative(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def positive_number(text: str) -> float:
    if not non_negative(text):
        raise ValueError(text)
    return float(text)
