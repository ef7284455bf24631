"""The share of BLiMP's minimal pairs in which a model prefers the grammatical sentence.

python benchmarks/blimp.py EVAL/lm/blimp.sample.jsonl MODEL...
"""

import json
import sys
from pathlib import Path

from lm_lsp import Assistant, Settings

AT_ONCE = 100


def accuracy(model: str, pairs: list[tuple[str, str]]) -> float:
    assistant, right = Assistant(Settings(model=model)), 0
    assert assistant.problem is None, assistant.problem
    for first in range(0, len(pairs), AT_ONCE):
        batch = pairs[first : first + AT_ONCE]
        ranked = assistant.rank([sentence for pair in batch for sentence in pair])
        scores = {item.text: item.log_probability for item in ranked}
        right += sum(scores[good] > scores[bad] for good, bad in batch)
    return right / len(pairs)


if __name__ == "__main__":
    rows = map(json.loads, Path(sys.argv[1]).read_text("utf-8").splitlines())
    minimal_pairs = [(row["sentence_good"], row["sentence_bad"]) for row in rows]
    for name in sys.argv[2:]:
        print(f"{name}: {accuracy(name, minimal_pairs):.3f}", flush=True)
