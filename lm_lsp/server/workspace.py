"""Gives each open document its project's preferences, and follows changes to their files."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from pygls.uris import to_fs_path

from lm_lsp.project.project import Project, Values
from lm_lsp.settings import SECTION


def path_of(uri: str) -> Path | None:
    path = to_fs_path(uri) if uri.startswith("file:") else None
    return (
        Path(os.path.abspath(path)) if path and os.path.isabs(path) and "\0" not in path else None
    )


class Workspace:
    def __init__(self, command: Values) -> None:
        self.command = command
        self.initial: Values = {}  # from `initialize`
        self.live: Values = {}  # from the latest change of configuration
        self._projects: dict[Path | None, Project] = {}

    def configure(self, values: Any, initial: bool = False) -> None:
        """The values may be wrapped in the section's name."""
        if isinstance(values, Mapping) and SECTION in values:
            values = values[SECTION]
        values = values if isinstance(values, Mapping) else {}
        if values != (self.initial if initial else self.live):
            self.initial, self.live = (values, self.live) if initial else (self.initial, values)
            self._projects.clear()

    def project(self, path: Path | None) -> Project:
        """As its files are now."""
        folder = path.parent if path else None
        if folder not in self._projects or not self._projects[folder].is_current():
            self._projects[folder] = Project(folder, (self.command, self.initial, self.live))
        return self._projects[folder]

    def keep_only(self, paths: Iterable[Path | None]) -> None:
        folders = {path.parent if path else None for path in paths}
        self._projects = {f: project for f, project in self._projects.items() if f in folders}
