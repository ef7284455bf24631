"""Compares real documents with their own sentences as plain text: errors found, and speed.

python benchmarks/formats.py FOLDER...
"""

import random
import sys
import time
from pathlib import Path

from lm_lsp import Assistant
from lm_lsp.files import read_file
from lm_lsp.prose.formats import language_of
from lm_lsp.prose.tokens import MARKUP, PLACEHOLDER, tokenise
from lm_lsp.training.judge.planting import Planter

PLANTED_SHARE = 0.3  # of the sentences
Marked = tuple[str, list[tuple[int, int]]]  # a text, and the spans of its planted errors


def plant(
    assistant: Assistant, planter: Planter, text: str, language: str
) -> tuple[Marked, Marked]:
    """The document with errors in it, and the same sentences as plain paragraphs."""
    rng, source, plain, at = random.Random(0), "", "", 0
    in_source, in_plain = [], []
    for start, (prose, _) in assistant.draft(text, language).document.sentences_between(
        0, len(text)
    ):
        example = planter.plant(prose, int(rng.random() < PLANTED_SHARE))
        for low, high, (clean,) in example.corrections:
            if start + low >= at and text.startswith(clean, start + low):
                source += text[at : start + low]
                in_source.append((len(source), len(source) + high - low))
                source, at = source + example.text[low:high], start + low + len(clean)
                place = len(plain) + len(example.text[:low].replace(MARKUP, ""))
                in_plain.append((place, place + high - low))
                prose = example.text
        plain += prose.replace(MARKUP, "").replace("\n", " ") + "\n\n"
    return (source + text[at:], in_source), (plain, in_plain)


def found_errors(assistant: Assistant, texts: list[tuple[Marked, str]]) -> int:
    found = 0
    for (text, errors), language in texts:
        findings = assistant.check(text, language)
        found += sum(any(f.start <= b + 1 and a - 1 <= f.end for f in findings) for a, b in errors)
    return found


def measure(texts: list[tuple[Marked, str]]) -> tuple[int, float]:
    """The planted errors that are marked, and the CPU seconds."""
    assistant, started = Assistant(), time.process_time()
    return found_errors(assistant, texts), time.process_time() - started


def documents_in(folder: str) -> list[tuple[Path, str]]:
    """Each with its language."""
    return [(p, name) for p in sorted(Path(folder).rglob("*")) if (name := language_of(p.name))]


def main() -> None:
    assistant = Assistant()
    assert assistant.models.lexicon
    planter = Planter(assistant.models.lexicon)
    for folder in sys.argv[1:]:
        files = documents_in(folder)
        pairs = [(plant(assistant, planter, read_file(p).text, name), name) for p, name in files]
        found, seconds = measure([(marked, name) for (marked, _), name in pairs])
        plain_found, plain_seconds = measure([(marked, "text") for (_, marked), _ in pairs])
        forms = (form for (_, (text, _)), _ in pairs for form in tokenise(text).forms)
        words = sum(form[0].isalpha() and form != PLACEHOLDER for form in forms)
        print(
            f"{folder}: {words:,} words; found {found} planted errors, {found / plain_found:.0%} "
            f"of plain text's; {seconds / plain_seconds:.2f} times plain text's CPU time"
        )


if __name__ == "__main__":
    main()
