"""The smoothings' perplexities; and training and scoring speed beside KenLM's, in one run.

python benchmarks/ngrams.py smoothings TRAIN VALID TEST
python benchmarks/ngrams.py speed TOKENISED_TEXT KENLM_BIN SCRATCH
"""

import sys
import time
from itertools import chain, islice
from pathlib import Path

import numpy as np
from timing import cost_of

from lm_lsp import Assistant, Settings
from lm_lsp.lm.texts import lines_of
from lm_lsp.training.ngram.estimation import estimate
from lm_lsp.training.ngram.smoothing import SMOOTHINGS
from lm_lsp.training.text_ids import file_tokens, number_tokens

SCORED_SENTENCES = 100_000


def smoothings(train: Path, valid: Path, test: Path) -> None:
    ids, vocabulary = number_tokens(file_tokens(train, "word", True))
    held_out = vocabulary.ids(chain.from_iterable(file_tokens(valid, "word", True)))
    sentences = [line.split() for line in lines_of(test)]
    for name in (name for name in SMOOTHINGS if name != "stupid"):
        models = (estimate(ids, vocabulary, n, None, name, held_out=held_out) for n in (1, 2, 3, 5))
        values = (np.exp(-model.log_probs(sentences).mean(dtype=float)) for model in models)
        print(f"| `{name}` |", " | ".join(f"{value:,.1f}" for value in values), "|")


def timed(*command: object) -> float:
    seconds, megabytes = cost_of(*command)
    print(f"{Path(str(command[0])).name}: {seconds:.1f} CPU s, {megabytes:,.0f} MB", flush=True)
    return seconds


def speed(text: Path, programs: Path, scratch: Path) -> None:
    import kenlm

    folder, arpa, trie = (scratch / name for name in ("model", "model.arpa", "model.klm"))
    options = ("--order", 4, "--pretokenized", "-o", folder)
    ours = timed(sys.executable, "-m", "lm_lsp", "train", "ngram", text, *options)
    theirs = timed(
        programs / "lmplz", "-o", 4, "-S", "4G", "-T", scratch, "--text", text, "--arpa", arpa
    )
    theirs += timed(programs / "build_binary", "-S", "4G", "trie", arpa, trie)
    print(f"training takes {ours / theirs:.2f} of KenLM's time")

    lines = list(islice(lines_of(text), 0, 20 * SCORED_SENTENCES, 20))
    assistant, model = Assistant(Settings(model=str(folder))), kenlm.Model(str(trie))
    for _ in range(2):  # the first pass also reads the models from the disk
        started = time.process_time()
        own = assistant.log_probabilities(lines)
        middle = time.process_time()
        other = [model.score(line) for line in lines]
        ours, theirs = middle - started, time.process_time() - middle
    gap = np.abs(np.array(own) / np.log(10) - other).max()
    print(f"scoring: {ours:.2f} s against {theirs:.2f} s; the largest difference is {gap:.4f}")


if __name__ == "__main__":
    job = (
        {"smoothings": smoothings, "speed": speed}.get(sys.argv[1]) if len(sys.argv) == 5 else None
    )
    sys.exit(job(*map(Path, sys.argv[2:])) if job else __doc__)
