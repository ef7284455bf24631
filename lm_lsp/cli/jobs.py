"""Checks files, on every core if there is enough text to be worth it."""

import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from lm_lsp.assist.assistant import Assistant, batches
from lm_lsp.assist.findings.checker import check_sentences
from lm_lsp.assist.findings.finding import Finding
from lm_lsp.assist.preferences import Preferences
from lm_lsp.errors import LmLspError
from lm_lsp.files import TextFile, read_stream
from lm_lsp.project.places import document_name
from lm_lsp.prose.document import Sentence

BYTES_PER_WORKER = 40_000  # less does not repay a process's start
LARGE_FILE = 150_000  # bytes; its sentences are shared out


class Job(NamedTuple):
    path: Path | None  # None is standard input
    language: str
    preferences: Preferences
    size: int


class Result(NamedTuple):
    file: TextFile = TextFile()
    findings: Iterable[Finding] = ()
    error: Exception | None = None
    model_problem: str | None = None
    models_complete: bool = True


_assistants: dict[object, Assistant] = {}


def _assistant(preferences: Preferences) -> Assistant:
    if preferences.models_key not in _assistants:
        _assistants[preferences.models_key] = Assistant(preferences.models)
    return _assistants[preferences.models_key]


def _check_batch(preferences: Preferences, batch: list[Sentence]) -> list[tuple[Finding, ...]]:
    return check_sentences(_assistant(preferences).models, batch)


def _run(job: Job, spread: Callable[..., Iterator[Any]] = map) -> Result:
    try:
        with job.path.open("rb") if job.path else nullcontext(sys.stdin.buffer) as stream:
            file = read_stream(stream)
        assistant = _assistant(job.preferences)
        name = document_name(job.path) if job.path else ""
        draft = assistant.draft(file.text, job.language, job.preferences, name)
    except (OSError, LmLspError) as error:
        return Result(error=error)
    work = list(batches(draft.unchecked()))
    verdicts = spread(partial(_check_batch, job.preferences.models), work)
    for batch, found in zip(work, verdicts, strict=True):
        draft.verdicts.record(batch, found)
    findings = assistant.check(draft)
    return Result(file, findings, None, assistant.problem, assistant.models.complete)


def run_jobs(jobs: list[Job], most_workers: int | None) -> Iterator[Result]:
    """One result for each job, in order."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    workers = min(most_workers or cores or 1, sum(job.size for job in jobs) // BYTES_PER_WORKER)
    if workers < 2:
        yield from map(_run, jobs)
        return
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Spawned, since a fork may inherit a lock that one of ONNX Runtime's threads holds.
    pool = ProcessPoolExecutor(
        workers, get_context("spawn"), signal.signal, (signal.SIGINT, signal.SIG_IGN)
    )
    try:
        # A pipe has no size, and stays here. So does a reranker, which uses every core itself.
        small = [0 < j.size < LARGE_FILE and not j.preferences.settings.reranker for j in jobs]
        results = pool.map(
            _run, [job for job, is_small in zip(jobs, small, strict=True) if is_small]
        )
        for job, is_small in zip(jobs, small, strict=True):
            yield next(results) if is_small else _run(job, pool.map)
    finally:
        pool.shutdown(cancel_futures=True)
