"""Times the real server and `check` beside their peers, in one run."""

import argparse
import json
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from fresh_text import document, paragraphs
from timing import LM_LSP, cost_of, percentile, server, typing_times

OURS = shlex.join([*LM_LSP, "serve"])
TYPED = (
    "We would like to thank everyone who helped with the long and difficult work of the survey. "
    * 2
)
IDLE_AFTER, IDLE_FOR = 25, 10  # seconds
TURNS = 3  # we and the peer take turns, so that a busy spell falls on both


def score(folder: Path, job: str, command: str, suite: Path, *options: str) -> Any:
    line = [sys.executable, "score_lsp.py", job, "--server", command, str(suite), *options]
    return json.loads(subprocess.run(line, cwd=folder, capture_output=True, check=True).stdout)


def row(name: str, ours: float, peer: float | None = None) -> None:
    print(
        f"{name:62}{ours:10.4g}" + (f"{peer:10.4g}{ours / peer:8.2f}x" if peer else ""), flush=True
    )


def command_line(options: argparse.Namespace, scratch: Path) -> None:
    commands = [[*LM_LSP, "check"], options.harper_cli and [options.harper_cli, "lint"]]
    for words, runs in ((1000, 5 * TURNS), (100_000, TURNS)):
        (path := scratch / "text.md").write_text(
            document(options.folder, words, "markdown"), "utf-8"
        )
        turns = [
            [cost_of(*c, "--format", "compact", path).cpu_seconds for c in filter(None, commands)]
            for _ in range(runs)
        ]
        times = np.median(turns, 0)
        row(f"check, {words:,} words, CPU seconds", *times)


def diagnostics(options: argparse.Namespace, scratch: Path) -> None:
    texts = re.split(r"(?<=[a-z]\.) ", " ".join(paragraphs(options.folder, 110_000)))
    (suite := scratch / "fresh.jsonl").write_text(
        "".join(json.dumps({"text": t}) + "\n" for t in texts)
    )

    def figures(command: str, longest: int) -> list[float]:
        """The peer's short text stands in for our longest."""
        sizes = ",".join(map(str, sorted({1000, 10_000, longest})))
        run = score(options.folder, "latency", command, suite, "--sizes", sizes, "--timeout", "60")
        middle = run["by_size"]["10000"]
        return [
            middle["spawn_to_first_diagnostics_ms"],
            *(
                run["by_size"][str(size)]["edit_to_diagnostics_ms"]["p50"]
                for size in (1000, 10_000, longest)
            ),
            middle["peak_rss_mb"],
        ]

    servers = [(OURS, 100_000), (options.harper, 1000)]
    turns = [[figures(*pair) for pair in servers if pair[0]] for _ in range(TURNS)]
    names = (
        "start to first diagnostics, 10,000 words, ms",
        "edit to diagnostics, 1,000 words, ms",
        "edit to diagnostics, 10,000 words, ms",
        "the same at 100,000 words, beside the peer at 1,000",
        "peak memory, 10,000 words, MB",
    )
    for name, medians in zip(names, np.median(turns, 0).T, strict=True):
        row(name, *medians)


def completion(options: argparse.Namespace, _: Path) -> None:
    suite = Path("complete.dev.jsonl")
    typing = [score(options.folder, "complete", s, suite) for s in (OURS, options.presage) if s]
    row("keystrokes saved", *(result["keystroke_savings"] for result in typing))
    row("next word in the top 3", *(result["next_word_top3"] for result in typing))
    for share in ("p50", "p95"):
        row(f"completion {share}, ms", *(result["latency_ms"][share] for result in typing))


def load(options: argparse.Namespace, _: Path) -> None:
    client, text = server(), document(options.folder, 100_000, "markdown")
    warm = client.open("The first request loads ")
    warm.completions()
    opened, at = client.open(text, "markdown"), text.index("\n\n", len(text) // 2)
    pull = client.ask("textDocument/diagnostic", {"textDocument": {"uri": opened.uri}})
    opened.completions(at)
    busy = list(typing_times(opened, at, f" {TYPED}"))
    assert not any(message.get("id") == pull for message in client.received), "it ended too soon"
    client.reply(pull)
    idle = typing_times(opened, at, f" {TYPED.replace('long', 'slow')}")
    row(
        "completion p95 during a check of 100,000 words; after it",
        percentile(busy, 95),
        percentile(idle, 95),
    )
    process = psutil.Process(client.process.pid)
    time.sleep(IDLE_AFTER)
    before = process.num_ctx_switches().voluntary, sum(process.cpu_times()[:2])
    time.sleep(IDLE_FOR)
    row(f"wake-ups in {IDLE_FOR} idle seconds", process.num_ctx_switches().voluntary - before[0])
    row("and CPU seconds", sum(process.cpu_times()[:2]) - before[1])
    client.close()


def main() -> None:
    jobs = {job.__name__: job for job in (command_line, diagnostics, completion, load)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the suites and their scorer")
    parser.add_argument("--harper", help="the command that serves Harper over LSP")
    parser.add_argument("--harper-cli", help="Harper's own program")
    parser.add_argument("--presage", help="the command that serves Presage over LSP")
    parser.add_argument("--only", nargs="+", choices=jobs, default=list(jobs))
    options = parser.parse_args()
    print(f"{'':62}{'lm-lsp':>10}{'peer':>10}{'ratio':>9}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.only:
            jobs[name](options, Path(scratch))


if __name__ == "__main__":
    main()
