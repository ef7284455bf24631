"""All that the writer has chosen, as it applies to one document."""

from dataclasses import dataclass, field
from pathlib import Path

from lm_lsp.lexicon.word_list import WordList, read_lines
from lm_lsp.settings import Device, Settings


@dataclass(frozen=True, eq=False)
class Preferences:
    settings: Settings = field(default_factory=Settings)
    words: WordList = field(default_factory=WordList)
    dismissed: frozenset[str] = frozenset()  # fingerprints
    learned: tuple[Path, object] | None = None  # a personal model, and which version of it

    @property
    def models(self) -> "Preferences":
        """Only what decides which models are loaded."""
        model, reranker, device, _ = self.models_key
        return Preferences(
            Settings(model=model, reranker=reranker, device=device), learned=self.learned
        )

    @property
    def models_key(self) -> tuple[str, str, Device, object]:
        return self.settings.model, self.settings.reranker, self.settings.device, self.learned

    @classmethod
    def of(cls, settings: Settings) -> "Preferences":
        """From settings alone, with no config file or dictionary but those that they name."""
        files = (read_lines(Path(name)) for name in settings.word_files)
        return cls(settings, WordList.of(files, settings.forbidden))
