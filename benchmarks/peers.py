"""Scores the real server on the evaluation suites, and times it beside its peers in one run.

python benchmarks/peers.py EVAL_FOLDER [--harper COMMAND] [--presage COMMAND]
"""

import argparse
import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Any

OURS = shlex.join([sys.executable, "-m", "lm_lsp", "serve"])
SUITES = ("typos", "native", "learner", "clean")


def score(folder: Path, job: str, server: str, suite: str, *options: str) -> Any:
    command = [sys.executable, "score_lsp.py", job, "--server", server, f"{suite}.dev.jsonl"]
    done = subprocess.run([*command, *options], cwd=folder, capture_output=True, check=True)
    return json.loads(done.stdout)


def row(name: str, ours: float, peer: float | None = None) -> None:
    print(f"{name:58}{ours:10g}" + (f"{peer:10g}{ours / peer:8.2f}x" if peer else ""), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the suites and their scorer")
    parser.add_argument("--harper", help="the command that serves Harper over LSP")
    parser.add_argument("--presage", help="the command that serves Presage over LSP")
    options = parser.parse_args()
    print(f"{'':58}{'lm-lsp':>10}{'peer':>10}{'ratio':>9}")

    for suite in SUITES:
        result = score(options.folder, "check", OURS, suite, "--settle", "0.01")
        if suite == "clean":
            hints = result["by_code"].get("unusual-wording", {}).get("alarms", 0)
            row("false alarms per 1,000 clean words", result["false_alarms_per_1000_words"])
            row("  of which hints of unusual wording", round(1000 * hints / result["words"], 2))
        else:
            row(f"{suite} correction F0.5", result["correction"]["f05"])

    typing = [
        score(options.folder, "complete", s, "complete") for s in (OURS, options.presage) if s
    ]
    row("keystrokes saved", *(result["keystroke_savings"] for result in typing))
    row("next word in the top 3", *(result["next_word_top3"] for result in typing))
    for percentile in ("p50", "p95"):
        row(f"completion {percentile}, ms", *(r["latency_ms"][percentile] for r in typing))

    sizes = ("--sizes", "1000,10000", "--timeout", "20")
    runs = [
        score(options.folder, "latency", s, "clean", *sizes) for s in (OURS, options.harper) if s
    ]
    for size in runs[0]["by_size"]:
        results = [run["by_size"][size] for run in runs]
        edits = (result["edit_to_diagnostics_ms"]["p50"] for result in results)
        row(f"edit to diagnostics, {size} words, ms", *edits)
        starts = (result["spawn_to_first_diagnostics_ms"] for result in results)
        row(f"start to first diagnostics, {size} words, ms", *starts)
        row(f"peak memory, {size} words, MB", *(result["peak_rss_mb"] for result in results))


if __name__ == "__main__":
    main()
