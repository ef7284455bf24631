"""The prose round a span, as a transformer should read it."""

import re
from collections.abc import Iterable

from lm_lsp.prose.tokens import MARKUP, PLACEHOLDER

_WORD = re.compile(r"\S+")
_HIDDEN = re.compile(f"{PLACEHOLDER}+")


def versions(
    prose: str, changes: Iterable[tuple[int, int, str]], before: int, after: int
) -> tuple[str, ...]:
    """As it stands and after each change, with so many words on either side of them all."""
    changes = list(changes)
    first, last = min(start for start, _, _ in changes), max(end for _, end, _ in changes)
    starts = [word.start() for word in _WORD.finditer(prose, 0, first)]
    ends = [word.end() for word in _WORD.finditer(prose, last)]
    left, right = [*starts[-before:], first][0], [last, *ends[:after]][-1]
    texts = (prose[left:start] + new + prose[end:right] for start, end, new in changes)
    return tuple(
        " ".join(_HIDDEN.sub("X", text.replace(MARKUP, "")).split())
        for text in (prose[left:right], *texts)
    )
