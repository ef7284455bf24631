"""Opens a user's own model: a folder that we trained, an ARPA file, or a KenLM binary."""

from pathlib import Path

from lm_lsp.errors import ModelError
from lm_lsp.files import cause
from lm_lsp.lm.adapters import Pieced, Retokenised, Spelled
from lm_lsp.lm.arpa import read_arpa
from lm_lsp.lm.interface import LanguageModel, has_pieces
from lm_lsp.lm.kenlm_binary import MAGIC, KenlmModel
from lm_lsp.lm.lstm import Lstm
from lm_lsp.lm.mixture import LstmAlone
from lm_lsp.lm.neural import NeuralModel
from lm_lsp.lm.ngram import NgramModel
from lm_lsp.storage import ModelFolder, reading_model


def open_model(path: Path, device: str = "cpu") -> LanguageModel:
    """It reads the tokens that it was trained on."""
    if path.is_dir():
        with reading_model(path):
            folder = ModelFolder(path, "ngram", "neural", "lstm")
            if folder.kind == "lstm":
                return LstmAlone(Lstm(folder, device))
            model = (
                NgramModel.stored(folder) if folder.kind == "ngram" else NeuralModel(folder, device)
            )
            model.next_word(())  # so that a misfit shows now, and not while typing
            return model
    try:
        if path.exists() and not path.is_file():
            raise OSError("it is not a regular file")
        with path.open("rb") as file:
            is_binary = file.read(len(MAGIC)) == MAGIC
    except OSError as error:
        raise ModelError(f"{path} cannot be read ({cause(error)})") from None
    return KenlmModel(path) if is_binary else read_arpa(path)


def for_our_tokens(model: LanguageModel) -> LanguageModel:
    if has_pieces(model):
        return Pieced(model)
    if model.facts.get("unit") == "char":
        return Spelled(model, model.facts.get("words", ()))
    return model if isinstance(model, LstmAlone) else Retokenised(model)
