"""Remembers a network's state after the latest contexts, so that typing on costs a step a word."""

from collections.abc import Callable, Sequence

from lm_lsp.arrays import Floats

REMEMBERED = 32
State = list[Floats]


class RecentStates:
    def __init__(self, fresh: State, read_on: Callable[[Sequence[str], State], State]) -> None:
        self._fresh, self._read_on = fresh, read_on
        self._recent: dict[tuple[str, ...], State] = {}

    def after(self, forms: tuple[str, ...]) -> State:
        recent = self._recent  # another thread may replace it
        known = max((key for key in recent if forms[: len(key)] == key), key=len, default=())
        state = recent.get(known, self._fresh)
        if len(known) < len(forms):
            state = self._read_on(forms[len(known) :], state)
            self._recent = dict([*recent.items(), (forms, state)][-REMEMBERED:])
        return state
