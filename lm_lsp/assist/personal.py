"""A model that was learned from the writer's own documents."""

from pathlib import Path

from lm_lsp.errors import ModelError
from lm_lsp.lm.ngram import NgramModel
from lm_lsp.storage import reading_model


class Personal:
    def __init__(self, path: Path) -> None:
        with reading_model(path):
            self.ngram = NgramModel.load(path)
        try:
            self.weight = float(self.ngram.facts["weight"])
            self.terms: dict[str, float] = dict(self.ngram.facts["terms"])  # with log-frequencies
        except (KeyError, TypeError, ValueError):
            raise ModelError(f"{path} is not a learned model") from None
