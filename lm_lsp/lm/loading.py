"""Opens a user's own model: a folder that we trained, an ARPA file, or a KenLM binary."""

from pathlib import Path

from lm_lsp.errors import ModelError
from lm_lsp.files import cause
from lm_lsp.lm.adapters import Retokenised, Spelled
from lm_lsp.lm.arpa import read_arpa
from lm_lsp.lm.interface import LanguageModel
from lm_lsp.lm.kenlm_binary import MAGIC, KenlmModel
from lm_lsp.lm.ngram import NgramModel


def open_model(path: Path) -> LanguageModel:
    """It reads the tokens that it was trained on."""
    if path.is_dir():
        return NgramModel.load(path)
    try:
        if path.exists() and not path.is_file():
            raise OSError("it is not a regular file")
        with path.open("rb") as file:
            is_binary = file.read(len(MAGIC)) == MAGIC
    except OSError as error:
        raise ModelError(f"{path} cannot be read ({cause(error)})") from None
    return KenlmModel(path) if is_binary else read_arpa(path)


def for_our_tokens(model: LanguageModel) -> LanguageModel:
    if model.facts.get("unit") == "char":
        return Spelled(model, model.facts.get("words", ()))
    return Retokenised(model)
