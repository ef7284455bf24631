"""Trains spelling correctors with and without attention, and plots accuracy against length."""

import argparse
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from lm_lsp import Assistant, Rewriter
from lm_lsp.lm.texts import lines_of
from lm_lsp.training.judge.planting import Planter
from lm_lsp.training.neural.jobs import Design, new_rewriter
from lm_lsp.training.neural.runner import train
from lm_lsp.training.text_ids import Source

LONGEST, BAND = 48, 6  # characters
TESTED_PER_BAND = 150
HELD_BACK_EVERY = 50  # lines
FLAWED_SHARE = 0.7
Pair = tuple[str, str]


def pairs(lines: list[str], planter: Planter) -> Iterator[Pair]:
    """Runs of words, most of them with one misspelling."""
    draw = random.Random(0)
    for line in lines:
        words = line.split() if line.isascii() else []
        while words:
            count = draw.randint(1, 9)
            phrase, words = " ".join(words[:count]), words[count:]
            if len(phrase) <= LONGEST:
                flawed = draw.random() < FLAWED_SHARE
                yield planter.misspelled(phrase) if flawed else phrase, phrase


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path, help="a model that it holds is not trained again")
    parser.add_argument("texts", type=Path, nargs="+")
    parser.add_argument("--minutes", type=float, default=30, help="for each model, at most")
    parser.add_argument("--plot", type=Path, default=Path("docs/seq2seq.png"))
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)
    assistant = Assistant()
    assert assistant.models.lexicon
    planter = Planter(assistant.models.lexicon)
    lines = list(dict.fromkeys(line for path in options.texts for line in lines_of(path)))
    held = list(pairs(lines[::HELD_BACK_EVERY], planter))
    del lines[::HELD_BACK_EVERY]
    table = options.scratch / "pairs.tsv"
    table.write_text("".join(f"{a}\t{b}\n" for a, b in pairs(lines, planter)), "utf-8")
    bands = [
        [pair for pair in held if low < len(pair[1]) <= low + BAND][:TESTED_PER_BAND]
        for low in range(0, LONGEST, BAND)
    ]

    curves = {"left as it is": [[typed == meant for typed, meant in band] for band in bands]}
    for attention in ("dot", "none"):
        if not (path := options.scratch / attention).exists():
            task, plan = new_rewriter(Source([table], "char"), attention, Design(width=128))
            train(task, replace(plan, epochs=1, minutes=options.minutes), path)
        rewriter = Rewriter(path)
        lists = [[(rewriter.rewrite(a, 8), b) for a, b in band] for band in bands]
        name = f"--attention {attention}"
        curves[name] = [[found[0].text == meant for found, meant in band] for band in lists]
        if attention == "dot":
            curves[f"{name}, then rank"] = [
                [reranked(assistant, dict(found)) == meant for found, meant in band]
                for band in lists
            ]

    figure = Figure((7, 4), layout="constrained")
    axes = figure.subplots()
    for name, results in curves.items():
        shares = [float(np.mean(band)) for band in results]
        axes.plot(np.arange(BAND / 2, LONGEST, BAND), shares, "o-", label=name)
        print(f"{name}: {np.mean(shares):.3f}; by length,", *(f"{share:.2f}" for share in shares))
    axes.set(xlabel="Characters in the phrase", ylabel="Share exactly right", ylim=(0, 1))
    axes.legend()
    figure.savefig(options.plot, dpi=90)


def reranked(assistant: Assistant, scores: dict[str, float]) -> str:
    ranked = assistant.rank(list(scores))
    return max(ranked, key=lambda item: item.log_probability + scores[item.text]).text


if __name__ == "__main__":
    main()
