"""Finds a folder's project, and reads the settings and lists that apply there."""

import os
import tomllib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from lm_lsp.assist.preferences import Preferences
from lm_lsp.errors import LmLspError
from lm_lsp.files import cause, read_file
from lm_lsp.lexicon.word_list import WordList, read_lines
from lm_lsp.model_names import with_paths
from lm_lsp.project.learned import candidates, store
from lm_lsp.project.places import CONFIG, PROJECT_FOLDER, PYPROJECT, project_dictionary, user_files
from lm_lsp.settings import SECTION, Settings
from lm_lsp.storage import MANIFEST

T = TypeVar("T")
Values = Mapping[str, Any]


class Project:
    """A snapshot. From weakest to strongest, settings come from: the user's config folder, the
    editor, the project's config file, and the command line."""

    def __init__(
        self, folder: Path | None, editor: Sequence[Values] = (), command: Values | None = None
    ) -> None:
        self.problems: list[str] = []
        self._seen: dict[Path, object] = {}
        self._settings = Settings()
        user = user_files()
        self.root, config, values = self._find(folder) if folder else (None, None, {})

        switched_off = self._read(user.kinds_off, read_lines) or ()
        self._apply(
            {"kinds": {line.strip(): False for line in switched_off if line.strip()}},
            user.kinds_off,
        )
        self._apply(self._read(user.config, _read_config) or {}, user.config, user.config.parent)
        for layer in editor:
            self._apply(layer, "the editor's settings", self.root or folder)
        self._apply(values, config, self.root, trusted=False)
        self._apply(command or {}, "the command line", Path.cwd() if command else None)

        own = (user.dictionary, *([project_dictionary(self.root)] if self.root else []))
        files = [self._read(path, read_lines) for path in own]
        files += [self._read(Path(name), read_lines, True) for name in self._settings.word_files]
        words = WordList.of(filter(None, files), self._settings.forbidden)
        dismissed = frozenset(line.strip() for line in self._read(user.dismissed, read_lines) or ())
        models = (m for _, m in candidates(folder)) if folder and self._exists(store()) else ()
        learned = next(
            ((m, self._seen[m / MANIFEST]) for m in models if self._exists(m / MANIFEST)), None
        )
        self.preferences = Preferences(self._settings, words, dismissed, learned)

    def is_current(self) -> bool:
        """Whether every file that was read, or looked for, is as it was."""
        return all(_state(path) == state for path, state in self._seen.items())

    @property
    def files(self) -> list[Path]:
        """Those that were looked for, and found."""
        return [path for path, state in self._seen.items() if state and path.is_file()]

    def excludes(self, path: Path, is_folder: bool = False) -> bool:
        if not self._settings.exclude:
            return False
        from pathspec import GitIgnoreSpec

        inside = self.root and path.is_relative_to(self.root)
        relative = path.relative_to(self.root if self.root and inside else path.anchor)
        spec = GitIgnoreSpec.from_lines(self._settings.exclude)
        return spec.match_file(relative.as_posix() + "/" * is_folder)

    def _find(self, folder: Path) -> tuple[Path | None, Path | None, Values]:
        """The nearest config file, up to the top of a git repository; or else the nearest folder
        with a dictionary, or that top."""
        root = None
        for parent in (folder, *folder.parents):
            for name in (CONFIG, PYPROJECT):
                if (values := self._read(parent / name, _read_config)) is not None:
                    return parent, parent / name, values
            if not root and self._exists(parent / PROJECT_FOLDER):
                root = parent
            if os.path.lexists(parent / ".git"):
                return root or parent, None, {}
        return root, None, {}

    def _exists(self, path: Path) -> bool:
        self._seen[path] = _state(path)
        return self._seen[path] is not None

    def _read(
        self, path: Path, reader: Callable[[Path], T | None], required: bool = False
    ) -> T | None:
        try:
            return reader(path) if self._exists(path) or required else None
        except (OSError, LmLspError, ValueError, RecursionError) as error:
            self.problems.append(f"{path} was not read: {cause(error)}.")
            return None

    def _apply(
        self, values: Values, source: object, base: Path | None = None, trusted: bool = True
    ) -> None:
        old = self._settings
        new, faults = old.updated(values)

        def located(name: str) -> str:
            path = Path(os.path.abspath((base or Path.home()) / os.path.expanduser(name.strip())))
            # A stranger's repository may not point at the user's files, or at another machine.
            if trusted or (base and path.is_relative_to(base) and _stays_inside(path, base)):
                return str(path)
            faults.append(f"{name!r} is outside the project")
            return ""

        files = (name if name in old.word_files else located(name) for name in new.word_files)

        def named(name: str, before: str) -> str:
            if name in (before, ""):
                return name
            return with_paths(name, located, base or Path.home()) or before

        new = replace(
            new, model=named(new.model, old.model), reranker=named(new.reranker, old.reranker)
        )
        patterns = [pattern for pattern in new.exclude if _is_pattern(pattern, faults)]
        self._settings = replace(new, word_files=tuple(files), exclude=patterns)
        if faults:
            self.problems.append(f"Ignored in {source}: {'; '.join(faults)}.")


def _stays_inside(path: Path, folder: Path) -> bool:
    return "\0" not in str(path) and Path(os.path.realpath(path)).is_relative_to(folder.resolve())


def _is_pattern(pattern: str, faults: list[str]) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        return bool(GitIgnoreSpec.from_lines([pattern]))
    except ValueError:
        faults.append(f"{pattern!r} in 'exclude' is not a pattern")
        return False


def _state(path: Path) -> object:
    try:
        status = path.stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _read_config(path: Path) -> Values | None:
    """None for a pyproject.toml that says nothing to us."""
    text = read_file(path).text
    if path.name == PYPROJECT and SECTION not in text:
        return None
    values = tomllib.loads(text.replace("\r\n", "\n").replace("\r", "\n"))
    tools = values.get("tool")
    section = tools.get(SECTION) if isinstance(tools, dict) else None
    if section is None and path.name == CONFIG:
        section = values.get(SECTION, values)
    if not isinstance(section, dict | None):
        raise LmLspError(f"'{SECTION}' must be a table")
    return section
