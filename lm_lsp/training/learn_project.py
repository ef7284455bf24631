"""Learns from the files under some paths, for the project that they are in."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from lm_lsp.assist.assistant import Assistant
from lm_lsp.errors import LmLspError
from lm_lsp.files import Binary, cause
from lm_lsp.project.learned import learned_path
from lm_lsp.project.project import Project
from lm_lsp.project.walk import walk
from lm_lsp.prose.formats import language_of
from lm_lsp.training.learning import Learned, learn, read_sentences

READING_SHARE = 0.2  # of the progress


def learn_project(
    paths: Sequence[Path], complain: Callable[[str], object], advance: Callable[[float], object]
) -> tuple[Path, Learned]:
    """Returns the folder where the model applies: the project's root, or else the paths' own."""

    def fail(path: object, error: Exception) -> None:
        complain(f"{path}: {cause(error)}")

    paths = [Path(os.path.abspath(path)) for path in paths]
    if missing := next((path for path in paths if not path.exists()), None):
        raise LmLspError(f"{missing}: No such file or directory")
    project_of = cache(Project)
    folder = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))
    project = project_of(folder)
    files = [
        f for path in paths for f in (walk(path, project_of, fail) if path.is_dir() else [path])
    ]
    sentences = []
    for number, file in enumerate(files, 1):
        try:
            sentences += read_sentences(
                file, language_of(file.name) or "text", project_of(file.parent).preferences
            )
        except Binary:
            continue
        except (OSError, LmLspError) as error:
            fail(file, error)
        advance(READING_SHARE * number / len(files))
    root = project.root or folder
    assistant = Assistant(replace(project.preferences, learned=None))
    return root, learn(
        assistant,
        sentences,
        learned_path(root),
        lambda share: advance(READING_SHARE + (1 - READING_SHARE) * share),
    )
