"""The optional dependencies, by the name of the extra that installs them."""

from importlib.util import find_spec

from lm_lsp.errors import ModelError

EXTRAS = {
    "kenlm": ("kenlm",),
    "torch": ("torch", "safetensors", "onnx", "matplotlib"),
    "transformers": ("torch", "transformers"),
}


def installed(extra: str) -> bool:
    return all(map(find_spec, EXTRAS[extra]))


def require(extra: str, user: str) -> None:
    if not installed(extra):
        raise ModelError(f"{user} needs lm-lsp's '{extra}' extra: pip install \".[{extra}]\"")
