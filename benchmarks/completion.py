"""Types texts letter by letter, and counts what the menu saves and how often ghost text is right.

python benchmarks/completion.py EVAL/complete.dev.jsonl
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from lm_lsp import Assistant
from lm_lsp.assist.draft import Draft

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")


def _keystrokes(draft: Draft, text: str, word: re.Match[str]) -> Iterator[int]:
    """Types up to each of a word's letters in turn."""
    for cursor in range(*word.span()):
        typed = len(draft.document.text)
        draft.document.replace(typed, typed, text[typed:cursor])
        yield cursor


def _same(offer: str, word: str) -> bool:
    return offer.replace("’", "'") == word.replace("’", "'")


def menu(assistant: Assistant, texts: Iterable[str]) -> dict[str, float]:
    """A word is taken as soon as it is among three suggestions."""
    counts: Counter[str] = Counter()
    for text in texts:
        draft = assistant.draft("")
        for word in _WORD.finditer(text):
            counts["words"] += 1
            for cursor in _keystrokes(draft, text, word):
                if any(_same(offer.text, word[0]) for offer in assistant.complete(draft)[:3]):
                    counts["saved"] += word.end() - cursor + text.startswith(" ", word.end()) - 1
                    counts["at once"] += cursor == word.start()
                    break
        counts["characters"] += len(text)
    return {
        "keystrokes saved": counts["saved"] / counts["characters"],
        "next word in the top 3": counts["at once"] / counts["words"],
    }


def ghost_text(assistant: Assistant, texts: Iterable[str]) -> dict[str, float]:
    """It is asked for before each letter, and taken as soon as its first word is right."""
    counts: Counter[str] = Counter()
    for text in texts:
        draft = assistant.draft("")
        for word in _WORD.finditer(text):
            shown = 0
            for _ in _keystrokes(draft, text, word):
                if ghost := assistant.ghost_text(draft):
                    shown += 1
                    if _same(ghost.text.split()[0], word[0]):
                        counts["right"] += 1
                        break
            counts.update(words=1, shown=shown, haunted=bool(shown))
    return {
        "ghost text is right when it shows": counts["right"] / counts["shown"],
        "words for which it shows": counts["haunted"] / counts["words"],
        "words for which it is right": counts["right"] / counts["words"],
    }


if __name__ == "__main__":
    rows = Path(sys.argv[1]).read_text("utf-8").rstrip("\n").split("\n")
    excerpts, shipped = [json.loads(row)["text"] for row in rows], Assistant()
    for name, share in (menu(shipped, excerpts) | ghost_text(shipped, excerpts)).items():
        print(f"{name}: {share:.3f}")
