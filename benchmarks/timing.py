"""Times a whole process, and the features of a real server."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

sys.path.insert(0, str(Path(__file__).parent.parent / "examples"))

from lsp_client import Client as Client
from lsp_client import Json as Json
from lsp_client import OpenText as OpenText

LM_LSP = [sys.executable, "-m", "lm_lsp"]
PULL: Json = {"textDocument": {"diagnostic": {}}}
VISIBLE = 3000  # characters


class Cost(NamedTuple):
    cpu_seconds: float
    megabytes: float


def cost_of(*command: object) -> Cost:
    """Its children's time counts too."""
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(list(map(str, command)), stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), command  # 1 is for findings
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def milliseconds(job: Callable[..., object], *arguments: Any, **named: Any) -> float:
    started = time.perf_counter()
    job(*arguments, **named)
    return 1000 * (time.perf_counter() - started)


def percentile(times: Iterable[float], share: int = 50) -> float:
    return float(np.percentile(list(times), share))


def places(text: str, count: int) -> list[int]:
    """The starts of some seven-letter words, from all over a text."""
    starts = [word.start() for word in re.finditer(r"(?<=[a-z] )[a-z]{7}(?= [a-z])", text)]
    return starts[:: max(len(starts) // count, 1)][:count]


def slip(text: str, at: int) -> tuple[int, int, str]:
    """An edit that swaps two letters of the word there."""
    return at + 2, at + 4, text[at + 3] + text[at + 2]


def server(**settings: object) -> Client:
    client = Client(timeout=3600)
    client.initialize(PULL, settings)
    return client


def typing_times(document: OpenText, at: int, text: str) -> Iterator[float]:
    """From each keystroke to its menu. The client's own sums on a long text are left out."""
    line, column = document.position(at).values()
    for typed, letter in enumerate(text):
        here, after = ({"line": line, "character": column + typed + n} for n in (0, 1))
        started = time.perf_counter()
        document.send_change({"start": here, "end": here}, letter)
        document.request("textDocument/completion", position=after)
        yield 1000 * (time.perf_counter() - started)
        time.sleep(0.02)
    document.text = document.text[:at] + text + document.text[at:]


def edit_time(document: OpenText, at: int) -> float:
    start, end, new = slip(document.text, at)
    where, document.text = (
        document.range(start, end),
        document.text[:start] + new + document.text[end:],
    )
    return milliseconds(document.send_change, where, new) + milliseconds(document.diagnostics)


def resident_megabytes(client: Client) -> float:
    return psutil.Process(client.process.pid).memory_info().rss / 2**20
