"""The one schema of settings, for the server, the command line, config files and the library."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import MISSING, Field, dataclass, field, fields, replace
from typing import Any, Literal, get_args, get_origin

from lm_lsp.kinds import CODES

SECTION = "lm-lsp"
Device = Literal["cpu", "cuda", "mps", "auto"]
Sensitivity = Literal["low", "normal", "high"]
Dialect = Literal["any", "US", "GB", "CA", "AU"]
Severity = Literal["error", "warning", "information", "hint"]
LatexRole = Literal["prose", "placeholder", "ignore"]


def _setting(default: Any, description: str, keys: Iterable[str] = ()) -> Any:
    metadata = {"description": description, "keys": tuple(keys)}
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Settings:
    completion: bool = _setting(True, "Offer words in the completion menu.")
    ghost_text: bool = _setting(True, "Show likely next words inline.")
    complete_in_code: bool = _setting(False, "Also complete in the comments of source files.")
    diagnostics: bool = _setting(True, "Mark likely errors.")
    surprise_map: bool = _setting(
        False, "Shade each word by how improbable it is, and show its probability on hover."
    )
    sensitivity: Sensitivity = _setting(
        "normal", "How much to mark: 'high' finds more errors, with more false alarms."
    )
    dialect: Dialect = _setting("any", "The spelling to enforce. 'any' follows each document.")
    kinds: Mapping[str, bool] = _setting({}, "Switch kinds of finding on or off, by code.", CODES)
    severity: Mapping[str, Severity] = _setting({}, "The severity of each kind, by code.", CODES)
    exclude: Sequence[str] = _setting((), "Files to leave alone, as .gitignore patterns.")
    word_files: Sequence[str] = _setting(
        (), "Further word lists, such as Harper's, cSpell's or Vim's."
    )
    forbidden: Mapping[str, str] = _setting(
        {}, "Words or phrases to mark, each with its replacement."
    )
    latex: Mapping[str, LatexRole] = _setting(
        {}, "How to read LaTeX commands and environments, by name."
    )
    device: Device = _setting(
        "cpu", "Where the networks run. A GPU needs the 'torch' extra; 'auto' takes one if it can."
    )
    model: str = _setting(
        "",
        "A model folder, an ARPA or KenLM file, or a mixture such as '0.3*a.klm + shipped'.",
    )

    reranker: str = _setting(
        "",
        "A transformer that judges suspects again, such as 'HuggingFaceTB/SmolLM2-135M', or its "
        "folder. It needs the 'transformers' extra, and 'lm-lsp download'.",
    )

    def __post_init__(self) -> None:
        faults: list[str] = []
        for setting in fields(self):
            value = _read(setting.name, setting, getattr(self, setting.name), faults)
            object.__setattr__(self, setting.name, value)
        if faults:
            raise ValueError("; ".join(faults))

    def updated(self, values: Mapping[str, Any]) -> tuple["Settings", list[str]]:
        """Lay settings from JSON or TOML over these, and describe whatever is not valid.

        A key may be written `ghostText`, `ghost-text` or `ghost_text`. Null changes nothing, and
        lists and tables add to what is there.
        """
        known = {json_name(setting.name): setting for setting in fields(self)}
        changes: dict[str, Any] = {}
        faults: list[str] = []
        for key, given in values.items():
            if given is not None and (
                name := _choose(key, known, f"{key!r} is not a setting", faults)
            ):
                setting, old = known[name], getattr(self, known[name].name)
                value = _read(key, setting, given, faults)
                if isinstance(value, dict):
                    value = {**old, **value}
                elif isinstance(value, tuple):
                    value = tuple(dict.fromkeys((*old, *value)))
                changes[setting.name] = old if value is None else value
        return replace(self, **changes), faults


def json_name(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def default_of(setting: Field[Any]) -> Any:
    return {} if setting.default is MISSING else setting.default


def _plain(name: str) -> str:
    return name.replace("_", "").replace("-", "").strip().lower()


def _choose(given: object, choices: Iterable[str], fault: str, faults: list[str]) -> str | None:
    by_plain = {_plain(choice): choice for choice in choices}
    plain = _plain(given) if isinstance(given, str) else ""
    if plain not in by_plain:
        nearest = difflib.get_close_matches(plain, by_plain, 1, cutoff=0.3)
        faults.append(fault + "".join(f" (did you mean {by_plain[n]!r}?)" for n in nearest))
    return by_plain.get(plain)


def _read(name: str, setting: Field[Any], value: Any, faults: list[str]) -> Any:
    """The valid part of a value in its standard form, or None."""
    origin = get_origin(setting.type)
    if origin is Sequence and isinstance(value, list | tuple | str):
        items = [value] if isinstance(value, str) else value
        return tuple(filter(None, (_scalar(name, str, item, faults) for item in items)))
    if origin is Mapping and isinstance(value, Mapping):
        table, keys = {}, setting.metadata["keys"]
        for key, item in value.items():
            chosen = (
                _choose(key, keys, f"{key!r} in {name!r} is not a kind", faults) if keys else key
            )
            item = _scalar(f"{name}.{key}", get_args(setting.type)[1], item, faults)
            if chosen and item is not None:
                table[chosen] = item
        return table
    return _scalar(name, setting.type, value, faults)


def _scalar(name: str, kind: Any, value: Any, faults: list[str]) -> Any:
    if get_origin(kind) is Literal:
        wanted = ", ".join(map(repr, get_args(kind)))
        return _choose(
            value, get_args(kind), f"{name!r} must be one of {wanted}, not {value!r}", faults
        )
    if kind in (bool, str) and isinstance(value, kind):
        return value
    wanted = {bool: "true or false", str: "a string", Sequence: "a list", Mapping: "a table"}[
        get_origin(kind) or kind
    ]
    faults.append(f"{name!r} must be {wanted}, not {value!r}")
    return None
