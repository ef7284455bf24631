"""Lists the files to check."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from lm_lsp.errors import LmLspError
from lm_lsp.files import read_file
from lm_lsp.project.project import Project
from lm_lsp.prose.formats import language_of

_NEVER_PROSE = ("node_modules", "__pycache__")
Ignores = list[tuple[Path, Callable[[str], bool | None]]]


def walk(
    top: Path, project_of: Callable[[Path], Project], fail: Callable[[object, Exception], None]
) -> Iterator[Path]:
    """Files of a known format under a folder. Links are not followed, nor hidden folders read."""

    def ignores_in(folder: Path, name: str = ".gitignore") -> Ignores:
        if not os.path.isfile(folder / name):
            return []
        from pathspec import GitIgnoreSpec

        try:
            spec = GitIgnoreSpec.from_lines(read_file(folder / name).text.splitlines())
        except (OSError, LmLspError, ValueError) as error:
            fail(folder / name, error)
            return []
        return [(folder, lambda relative: spec.check_file(relative).include)]

    def is_ignored(path: Path, is_folder: bool, ignores: Ignores) -> bool:
        verdicts = (
            check(path.relative_to(base).as_posix() + "/" * is_folder)
            for base, check in reversed(ignores)  # the deepest file has the last word
        )
        return next((verdict for verdict in verdicts if verdict is not None), False)

    start = Path(os.path.abspath(top))
    inherited: Ignores = []
    repository = next((up for up in (start, *start.parents) if os.path.lexists(up / ".git")), None)
    if repository:
        inherited = ignores_in(repository, ".git/info/exclude")
        inherited += [
            i
            for up in reversed(start.parents)
            if up.is_relative_to(repository)
            for i in ignores_in(up)
        ]
    if is_ignored(start, True, [i for i in inherited if i[0] != start]):
        inherited = []  # it was asked for by name
    waiting = [(start, inherited)]
    while waiting:
        folder, ignores = waiting.pop()
        ignores = ignores + ignores_in(folder)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError as error:
            fail(top / folder.relative_to(start), error)
            continue
        folders = []
        for entry in entries:
            path, is_folder = Path(entry.path), entry.is_dir(follow_symlinks=False)
            if is_folder:
                wanted = entry.name == ".github" or not (
                    entry.name[0] == "." or entry.name in _NEVER_PROSE
                )
            else:
                wanted = entry.is_file(follow_symlinks=False) and bool(language_of(entry.name))
            if (
                wanted
                and not is_ignored(path, is_folder, ignores)
                and not project_of(folder).excludes(path, is_folder)
            ):
                if is_folder:
                    folders.append((path, ignores))
                else:
                    yield top / path.relative_to(start)
        waiting += reversed(folders)
