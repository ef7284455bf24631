"""Completion, spelling and grammar hints, and ranking for English prose."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from lm_lsp.errors import LmLspError, ModelError

if TYPE_CHECKING:
    from lm_lsp.assist.alternatives import Alternative
    from lm_lsp.assist.assistant import Assistant
    from lm_lsp.assist.completion import Suggestion
    from lm_lsp.assist.findings.finding import Finding
    from lm_lsp.assist.ranking import Ranked
    from lm_lsp.assist.surprise import Surprise
    from lm_lsp.lm.rewriter import Rewrite, Rewriter
    from lm_lsp.settings import Settings

__version__ = "0.1.0"
__all__ = [
    "Alternative",
    "Assistant",
    "Finding",
    "LmLspError",
    "ModelError",
    "Ranked",
    "Rewrite",
    "Rewriter",
    "Settings",
    "Suggestion",
    "Surprise",
]


def __getattr__(name: str) -> Any:
    # Late, so that the command line can set NumPy's threads up before NumPy loads.
    if name in __all__:
        module = "lm.rewriter" if name.startswith("Rewrite") else "assist.assistant"
        return getattr(import_module(f"lm_lsp.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
