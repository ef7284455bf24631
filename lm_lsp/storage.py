"""A model on disk: a folder of data-only files, and a manifest that vouches for them."""

import json
import shutil
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lm_lsp.errors import ModelError
from lm_lsp.prose.tokens import TOKENISER
from lm_lsp.word_file import WordFile

FORMAT_VERSION = 1
MANIFEST = "manifest.json"


class ModelFolder:
    """A folder that has been checked against its manifest."""

    def __init__(self, path: Path, *kinds: str) -> None:
        self.path = path
        try:
            manifest = json.loads((path / MANIFEST).read_bytes())
            if (manifest["format"], manifest["tokeniser"]) != (FORMAT_VERSION, TOKENISER):
                raise ValueError("it was made by another version of lm-lsp")
            self.kind: str = manifest["kind"]
            if self.kind not in kinds:
                raise ValueError(f"it holds a model of the kind {self.kind!r}")
            for name, checksum in dict(manifest["files"]).items():
                if Path(name).name != name or _checksum(path / name) != checksum:
                    raise ValueError(f"{name} is damaged")
            self.facts: dict[str, Any] = dict(manifest["facts"])
            self.files = set(manifest["files"])
            self.checksum = zlib.crc32(json.dumps(manifest["files"]).encode())
        except OSError as error:
            cause = f"{Path(error.filename or path).name}: {error.strerror}"
            raise ModelError(f"{path} cannot be read ({cause})") from None
        except (KeyError, TypeError, json.JSONDecodeError, UnicodeDecodeError, RecursionError):
            raise ModelError(f"{path} cannot be used ({MANIFEST} is damaged)") from None
        except ValueError as error:
            raise ModelError(f"{path} cannot be used ({error})") from None

    def array(self, name: str) -> NDArray[Any]:
        # A plain view: every operation on the memmap subclass costs microseconds more.
        return np.asarray(np.load(self.path / f"{name}.npy", mmap_mode="r", allow_pickle=False))

    def lines(self, name: str) -> list[str]:
        return (self.path / f"{name}.txt").read_bytes().decode().split("\n")

    def words(self, name: str) -> WordFile:
        return WordFile((self.path / f"{name}.txt").read_bytes())


@contextmanager
def reading_model(path: Path) -> Iterator[None]:
    """A manifest shows that the files are as they were written, but not that they fit together."""
    try:
        yield
    except (ModelError, MemoryError):
        raise
    except Exception:
        raise ModelError(f"{path} cannot be used (its files do not fit together)") from None


class ModelDraft:
    def __init__(self, path: Path) -> None:
        self.path = path

    def arrays(self, arrays: Mapping[str, NDArray[Any]]) -> None:
        for name, array in arrays.items():
            np.save(self.path / f"{name}.npy", array, allow_pickle=False)

    def lines(self, name: str, lines: Iterable[str]) -> None:
        (self.path / f"{name}.txt").write_bytes("\n".join(lines).encode())

    def files(self, contents: Mapping[str, bytes]) -> None:
        for name, data in contents.items():
            (self.path / name).write_bytes(data)


@contextmanager
def write_model(path: Path, kind: str, facts: Mapping[str, Any]) -> Iterator[ModelDraft]:
    """Write under a temporary name, so that a failure leaves the previous model whole."""
    path = path.resolve()
    check_replaceable(path)
    draft, previous = (path.with_name(f".{path.name}.{suffix}") for suffix in ("new", "old"))
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield ModelDraft(draft)
        manifest = {
            "format": FORMAT_VERSION,
            "kind": kind,
            "tokeniser": TOKENISER,
            "facts": facts,
            "files": {file.name: _checksum(file) for file in sorted(draft.iterdir())},
        }
        (draft / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", "utf-8")
        if path.exists():
            shutil.rmtree(previous, ignore_errors=True)
            path.rename(previous)
        draft.rename(path)
        shutil.rmtree(previous, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def check_replaceable(path: Path) -> None:
    """Writing a model replaces its whole folder, so that may hold nothing else."""
    if not path.exists():
        return
    try:
        own = {MANIFEST, *json.loads((path / MANIFEST).read_bytes())["files"]}
    except (OSError, ValueError, KeyError, TypeError):
        own = set()
    if not path.is_dir() or {file.name for file in path.iterdir()} - own:
        raise ModelError(f"{path} holds files that are not a model's. Choose a new folder")


def _checksum(path: Path) -> int:
    checksum = 0
    if path.exists() and not path.is_file():  # a link to a device could be read for ever
        raise ValueError(f"{path.name} is not a regular file")
    with path.open("rb") as file:
        while chunk := file.read(1 << 18):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
