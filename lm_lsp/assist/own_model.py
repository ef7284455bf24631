"""The language model that the `model` setting names, when that is not a whole set of models."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from lm_lsp.errors import ModelError
from lm_lsp.lm.blend import Blend
from lm_lsp.lm.hub import is_transformer, locate
from lm_lsp.lm.interface import LanguageModel
from lm_lsp.lm.loading import open_model
from lm_lsp.model_names import SHIPPED_NAMES, parts_of, weights_of

# Among English's commonest words, and rare in other languages.
_ENGLISH = ("the", "and", "with", "that", "you")
ENGLISH_SHARE = 0.004


def open_named(
    setting: str, shipped: Mapping[str, LanguageModel | None], device: str
) -> LanguageModel:
    """Each model reads the tokens that it was trained on."""
    models: list[LanguageModel] = []
    for _, name in parts_of(setting):
        if is_transformer(name):
            folder = locate(name)
            from lm_lsp.lm.transformer import Transformer

            models.append(Transformer(folder, device))
        elif name not in SHIPPED_NAMES:
            models.append(open_model(Path(name).expanduser(), device))
        elif found := shipped[name]:
            models.append(found)
        else:
            raise ModelError(f"The model '{name}' could not be loaded")
    if len(models) == 1:
        return models[0]
    if any(
        m.facts.get("unit", "word") != "word" or not m.facts.get("normalised", True) for m in models
    ):
        raise ModelError("Only word models that give probabilities can be mixed")
    return Blend(models, weights_of(setting))


def is_english(model: LanguageModel) -> bool:
    index = model.vocabulary.index
    ids = [index[form] for word in _ENGLISH for form in (word, word.upper()) if form in index]
    # A character model has no unigrams of words, and smoothing may leave them flat.
    flat = model.facts.get("unit", "word") != "word" or np.ptp(model.unigram) < 1e-6
    return len(ids) > 1 if flat else bool(model.unigram[ids].sum() > ENGLISH_SHARE)
