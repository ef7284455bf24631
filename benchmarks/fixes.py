"""Measures the near-certain fixes that `check --fix` applies.

python benchmarks/fixes.py EVAL_FOLDER
"""

import sys
from pathlib import Path

from lm_lsp import Assistant
from lm_lsp.training.judge.examples import read_suite

assistant = Assistant()
for suite in ("typos", "clean"):
    examples = read_suite(Path(sys.argv[1]) / f"{suite}.dev.jsonl")
    verdicts = [
        example.changed(found.start, found.end, found.fixes[0]) in example.right_texts()
        for example in examples
        for found in assistant.check(example.text)
        if found.near_certain and not example.ignores(found.start, found.end)
    ]
    words = sum(len(example.text.split()) for example in examples)
    rate = 1000 * len(verdicts) / words
    print(f"{suite}: {len(verdicts)} fixes ({rate:.2f} per 1,000 words), {sum(verdicts)} right")
