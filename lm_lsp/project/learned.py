"""Where a folder's learned model is. It holds the user's text, so it is never in the project."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from lm_lsp.project.places import document_name, user_files


def store() -> Path:
    return user_files().dismissed.with_name("learned")


def learned_path(root: Path) -> Path:
    import hashlib  # it loads OpenSSL, which a server that has learned nothing can do without

    return store() / hashlib.sha256(os.fsencode(document_name(root))).hexdigest()[:24]


def candidates(path: Path) -> Iterator[tuple[Path, Path]]:
    """The folders whose model would apply at a path, the nearest first, each with that model."""
    for folder in (path, *path.parents):
        yield folder, learned_path(folder)
        if os.path.lexists(folder / ".git"):
            return


def forget(path: Path | None) -> str:
    """The model that applies at a path, or else all of them. Returns what to tell the user."""
    places = candidates(Path(os.path.abspath(path))) if path else [("every folder", store())]
    for folder, model in places:
        if model.exists():
            shutil.rmtree(model)
            return f"Forgot what was learned for {folder}."
    return "Nothing has been learned there."
