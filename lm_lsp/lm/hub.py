"""Finds a transformer's files. Only `download` touches the network."""

from pathlib import Path

from lm_lsp.errors import ModelError
from lm_lsp.extras import require
from lm_lsp.model_names import is_hub_name

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "*.safetensors"


def is_transformer(name: str) -> bool:
    return is_hub_name(name) or (Path(name).expanduser() / CONFIG).is_file()


def locate(name: str) -> Path:
    """A folder, or the downloaded copy of a model on the Hugging Face hub."""
    absent = f"There is no file or folder '{name}', and a model from the hub"
    require("transformers", absent if is_hub_name(name) else f"The model '{name}'")
    folder = Path(name).expanduser()
    if is_hub_name(name):
        from huggingface_hub import try_to_load_from_cache

        if not isinstance(config := try_to_load_from_cache(name, CONFIG), str):
            cure = f"If it is on the Hugging Face hub, run 'lm-lsp download {name}'"
            raise ModelError(f"The model '{name}' is not on this machine. {cure}")
        folder = Path(config).parent
    for pattern in (CONFIG, TOKENIZER, WEIGHTS):
        if not any(file.is_file() for file in folder.glob(pattern)):
            cure = f". Run 'lm-lsp download {name}' again" * is_hub_name(name)
            raise ModelError(f"The model '{name}' has no {pattern}{cure}")
    return folder


def download(name: str) -> Path:
    """Its data files alone: no code, and no pickled weights."""
    require("transformers", "Downloading a model")
    if not is_hub_name(name):
        raise ModelError(f"'{name}' is not a name on the hub, such as HuggingFaceTB/SmolLM2-135M")
    from huggingface_hub import snapshot_download

    try:
        snapshot_download(name, allow_patterns=[CONFIG, TOKENIZER, WEIGHTS], ignore_patterns="*/*")
    except Exception as error:  # the hub's client raises those of its HTTP library too
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(f"'{name}' could not be downloaded ({cause})") from None
    return locate(name)
