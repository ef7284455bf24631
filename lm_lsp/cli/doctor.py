"""Report the versions, models, device and settings that are in force for a folder."""

import argparse
import json
import os
import sys
from dataclasses import fields
from pathlib import Path

from lm_lsp import __version__
from lm_lsp.cli.common import CLEAN, ERROR, add_settings, given_settings, printable
from lm_lsp.errors import LmLspError
from lm_lsp.extras import EXTRAS, installed
from lm_lsp.settings import default_of, json_name

_SAMPLE = "We did not recieve the parcel."


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", nargs="?", type=Path, default=Path(), metavar="PATH")
    add_settings(parser, "sensitivity", "dialect", "reranker")


def run(options: argparse.Namespace) -> int:
    import platform
    from importlib.metadata import version
    from importlib.util import find_spec

    from lm_lsp.assist.assistant import Assistant
    from lm_lsp.project.places import user_files
    from lm_lsp.project.project import Project

    path = Path(os.path.abspath(options.path))
    if not path.exists():
        raise LmLspError(f"{options.path}: No such file or directory")
    project = Project(path if path.is_dir() else path.parent, command=given_settings(options))
    assistant = Assistant(project.preferences)
    models, settings, learned = assistant.models, assistant.settings, project.preferences.learned
    found = assistant.check(_SAMPLE)
    if models.reranker:
        assistant.rank([_SAMPLE])
    libraries = ("numpy", "onnxruntime" if find_spec("onnxruntime") else "onnx", "pygls")
    sections: dict[str, dict[str, object]] = {
        "Versions": {
            "lm-lsp": __version__,
            "Python": f"{platform.python_version()} ({sys.executable})",
            "system": platform.platform(),
            **{name: version(name) for name in libraries},
            "extras": ", ".join(filter(installed, EXTRAS)) or "none",
        },
        "Models": {
            "in use": models.description,
            "folder": models.path,
            "learned": learned[0] if learned else "nothing",
            "device": models.device,
            "a trial check": ", ".join(f.message for f in found) or "found nothing",
        },
        "Files": {
            "project": project.root or "none",
            "your config": user_files().config,
            "read": ", ".join(map(str, project.files)) or "none",
        },
        "Settings (an editor may add its own)": {
            json_name(setting.name): json.dumps(value, ensure_ascii=False)
            + " (default)" * (value == default_of(setting))
            for setting in fields(settings)
            for value in [getattr(settings, setting.name)]
        },
    }
    problems = [*project.problems, *filter(None, [assistant.problem])]
    for title, facts in sections.items():
        print(
            title, *(printable(f"  {name}: {fact}") for name, fact in facts.items()), "", sep="\n"
        )
    print("\n".join(printable(f"Problem: {text}") for text in problems) or "No problems found.")
    return ERROR if problems else CLEAN
