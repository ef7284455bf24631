"""The transformer that the `reranker` setting names. It loads when it is first asked."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from lm_lsp.arrays import Floats
from lm_lsp.errors import ModelError
from lm_lsp.lm.hub import locate

if TYPE_CHECKING:
    from lm_lsp.lm.transformer import Transformer

REMEMBERED = 5000  # comparisons; typing in a sentence leaves most of its suspects as they were


class Reranker:
    """Use it from one thread at a time."""

    def __init__(self, name: str, device: str) -> None:
        self._folder, self._device = locate(name), device
        self.fault: str | None = None
        self._compared: dict[tuple[str, ...], Floats] = {}

    @cached_property
    def model(self) -> "Transformer | None":
        from lm_lsp.lm.transformer import Transformer

        try:
            return Transformer(self._folder, self._device)
        except ModelError as error:
            self.fault = f"{error}. The shipped models carry on without it."
            return None

    def compare(self, versions: Sequence[tuple[str, ...]]) -> list[Floats] | None:
        """As the transformer's; None if it cannot be loaded."""
        if len(self._compared) > REMEMBERED:
            self._compared.clear()
        if new := [texts for texts in dict.fromkeys(versions) if texts not in self._compared]:
            if not self.model:
                return None
            self._compared.update(zip(new, self.model.compare(new), strict=True))
        return [self._compared[texts] for texts in versions]
