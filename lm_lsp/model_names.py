"""The syntax of the `model` setting: `NAME`, or a mixture such as `0.3*a.klm + shipped`."""

import os
import re
from collections.abc import Callable

SHIPPED_NAMES = ("shipped", "shipped-ngram", "shipped-lstm")
_HUB_NAME = re.compile(
    r"(?!.*(?:--|\.\.|\.arpa|\.klm))\w(?:[\w.-]{0,94}\w)?/\w(?:[\w.-]{0,94}\w)?(?<!\.git)", re.ASCII
)
_PART = re.compile(r"(?:(\d*\.?\d+)\s*\*\s*)?(.*)", re.DOTALL)


def is_hub_name(name: str, base: str | os.PathLike[str] = "") -> bool:
    """Whether it is OWNER/MODEL, and no file or folder has that name."""
    places = name, os.path.join(base, name)
    return bool(_HUB_NAME.fullmatch(name)) and not any(map(os.path.lexists, places))


def parts_of(setting: str) -> list[tuple[float | None, str]]:
    matches = (_PART.fullmatch(part.strip()) for part in setting.split(" + ") if part.strip())
    return [(float(match[1]) if match[1] else None, match[2]) for match in matches if match]


def with_paths(
    setting: str, locate: Callable[[str], str], base: str | os.PathLike[str] = ""
) -> str:
    """Empty if `locate` refuses any of the paths."""
    parts = [
        (weight, name if name in SHIPPED_NAMES or is_hub_name(name, base) else locate(name))
        for weight, name in parts_of(setting)
    ]
    if not all(name for _, name in parts):
        return ""
    return " + ".join(name if weight is None else f"{weight:f}*{name}" for weight, name in parts)


def weights_of(setting: str) -> list[float]:
    """Parts without a weight share what the others leave of 1."""
    given = [weight for weight, _ in parts_of(setting)]
    share = max(1 - sum(filter(None, given)), 0.01) / max(given.count(None), 1)
    return [share if weight is None else max(weight, 1e-6) for weight in given]
