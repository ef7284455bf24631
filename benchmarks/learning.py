"""Learns from most of a folder's pages, and measures what changes on the others.

python benchmarks/learning.py FOLDER...
"""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

from completion import menu
from formats import documents_in, found_errors, plant

from lm_lsp import Assistant
from lm_lsp.assist.preferences import Preferences
from lm_lsp.files import read_file
from lm_lsp.prose.tokens import MARKUP
from lm_lsp.training.judge.planting import Planter
from lm_lsp.training.learning import learn, read_sentences

HELD_BACK_EVERY = 6  # pages
TYPED_WORDS = 3000
Page = tuple[str, str]  # a text and its language


def keystrokes_saved(assistant: Assistant, pages: list[Page]) -> float:
    """The start of each page is typed."""
    texts = []
    for text, language in pages:
        sentences = assistant.draft(text, language).document.sentences_between(0, len(text))
        prose = " ".join(s.prose.replace(MARKUP, "") for _, s in sentences if s.prose[-1] == ".")
        texts.append(" ".join(prose.split()[: TYPED_WORDS // len(pages)]))
    return menu(assistant, texts)["keystrokes saved"]


def main() -> None:
    shipped = Assistant()
    assert shipped.models.lexicon
    planter = Planter(shipped.models.lexicon)
    for folder in sys.argv[1:]:
        files = documents_in(folder)
        held = files[::HELD_BACK_EVERY]
        pages = [(read_file(path).text, language) for path, language in held]
        planted = [(plant(shipped, planter, *page)[0], page[1]) for page in pages]
        with tempfile.TemporaryDirectory() as scratch:
            started, path = time.process_time(), Path(scratch) / "model"
            sentences = (
                s for f in files if f not in held for s in read_sentences(*f, Preferences())
            )
            learned = learn(Assistant(), sentences, path, lambda share: None)
            speed = learned.words / (time.process_time() - started)
            print(f"{folder}: {learned} {speed:,.0f} words a second.")
            personal = Assistant(replace(Preferences(), learned=(path, None)))
            for name, assistant in (("before", Assistant()), ("after", personal)):
                started = time.process_time()
                drafts = [assistant.draft(*page) for page in pages]
                alarms = sum(len(assistant.check(draft)) for draft in drafts)
                words = sum(draft.usage.counts.total() for draft in drafts)
                speed = words / (time.process_time() - started)
                print(
                    f"  {name}: checks {speed:,.0f} words a second; "
                    f"{alarms} alarms in {words:,} words; "
                    f"{found_errors(assistant, planted)} planted errors found; "
                    f"{keystrokes_saved(assistant, pages):.3f} of keystrokes saved",
                    flush=True,
                )


if __name__ == "__main__":
    main()
