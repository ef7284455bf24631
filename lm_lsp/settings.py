"""The settings of the server, the command line and the library."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, get_args

SECTION = "lm-lsp"
Device = Literal["cpu", "cuda", "mps", "auto"]
Sensitivity = Literal["low", "normal", "high"]


def _setting(default: Any, description: str) -> Any:
    return field(default=default, metadata={"description": description})


@dataclass(frozen=True)
class Settings:
    completion: bool = _setting(True, "Offer words in the completion menu.")
    ghost_text: bool = _setting(True, "Show likely next words inline.")
    diagnostics: bool = _setting(True, "Mark likely errors.")
    surprise_map: bool = _setting(
        False, "Shade each word by how improbable it is, and show its probability on hover."
    )
    sensitivity: Sensitivity = _setting(
        "normal", "How much to mark: 'high' finds more errors, with more false alarms."
    )
    device: Device = _setting(
        "cpu", "Where the LSTM runs. A GPU needs the 'torch' extra; 'auto' takes one if it can."
    )
    model: str = _setting("", "A folder of models to use instead of the shipped ones.")

    def __post_init__(self) -> None:
        for setting in fields(self):
            if fault := _fault(setting.name, setting.type, getattr(self, setting.name)):
                raise ValueError(fault)

    def updated(self, values: Mapping[str, Any]) -> tuple["Settings", list[str]]:
        """Apply what is valid in settings from JSON, and describe what is not.

        A key may be written `ghostText`, `ghost-text` or `ghost_text`; null restores a default.
        """
        known = {_plain(setting.name): setting for setting in fields(self)}
        changes, faults = {}, []
        for key, value in values.items():
            if (setting := known.get(_plain(key))) is None:
                near = difflib.get_close_matches(key, [json_name(s.name) for s in fields(self)], 1)
                faults.append(f"{key!r} is not a setting" + (f" ({near[0]!r} is)" if near else ""))
            elif value is None:
                changes[setting.name] = setting.default
            elif fault := _fault(key, setting.type, value):
                faults.append(fault)
            else:
                changes[setting.name] = value
        return replace(self, **changes), faults  # type: ignore[arg-type]


def json_name(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def _plain(key: str) -> str:
    return key.replace("_", "").replace("-", "").lower()


def _fault(name: str, kind: Any, value: Any) -> str | None:
    if choices := get_args(kind):
        valid, wanted = value in choices, "one of " + ", ".join(map(repr, choices))
    else:
        valid, wanted = isinstance(value, kind), {bool: "true or false", str: "a string"}[kind]
    return None if valid else f"{name!r} must be {wanted}, not {value!r}"
