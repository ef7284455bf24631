"""Where the user's files and a project's files are."""

import os
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_config_path, user_data_path

CONFIG = "lm-lsp.toml"
PYPROJECT = "pyproject.toml"
PROJECT_FOLDER = ".lm-lsp"


class UserFiles(NamedTuple):
    config: Path
    dictionary: Path
    kinds_off: Path
    dismissed: Path


def user_files() -> UserFiles:
    config = user_config_path("lm-lsp", False, roaming=True)
    data = user_data_path("lm-lsp", False, roaming=True)
    return UserFiles(
        config / CONFIG, config / "dictionary.txt", config / "kinds-off.txt", data / "dismissed.txt"
    )


def document_name(path: Path) -> str:
    """The same for a file in the editor and on the command line."""
    return os.path.normcase(os.path.realpath(path))


def project_dictionary(root: Path) -> Path:
    return root / PROJECT_FOLDER / "dictionary.txt"
