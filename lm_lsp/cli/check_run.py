"""One run of `lm-lsp check`."""

import argparse
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from lm_lsp.cli import fixing
from lm_lsp.cli.common import CLEAN, ERROR, FINDINGS, complain, given_settings
from lm_lsp.cli.jobs import Job, Result, run_jobs
from lm_lsp.cli.output import Output, locate
from lm_lsp.errors import LmLspError
from lm_lsp.files import Binary, cause
from lm_lsp.project.project import Project
from lm_lsp.project.walk import walk
from lm_lsp.prose.formats import language_of

STDIN = "-"


class CheckRun:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.output, self.status = options, Output(options.format), CLEAN
        self.tell = cache(complain)  # each message once
        self.project_of = cache(self._project)
        self.named = set(map(Path, options.paths))
        self.found = self.fixed = 0

    def _project(self, folder: Path) -> Project:
        project = Project(folder, command=given_settings(self.options))
        for problem in project.problems:
            self.tell(problem)
        return project

    def fail(self, path: object, error: Exception) -> None:
        self.tell(f"{path}: {cause(error)}")
        self.status = ERROR

    def run(self) -> int:
        options = self.options
        if options.fix and STDIN in options.paths:
            raise LmLspError("--fix needs files; use --diff with standard input")
        if options.diff and options.format != "text":
            raise LmLspError("--diff prints a diff, so it takes no --format")
        jobs = list({job.path and os.path.realpath(job.path): job for job in self._jobs()}.values())
        for job, result in zip(
            jobs, _with_progress(jobs, run_jobs(jobs, options.jobs)), strict=True
        ):
            try:
                self._report(job, result)
            except BrokenPipeError:
                raise
            except (OSError, LmLspError) as error:
                self.fail(job.path or "standard input", error)
        self.output.finish()
        if options.format == "text" and not options.diff and (self.found or self.fixed):
            print(f"{self.found} found" + f", {self.fixed} fixed" * options.fix + ".")
        return self.status

    def _jobs(self) -> Iterator[Job]:
        for name in self.options.paths:
            if name == STDIN:
                preferences = self.project_of(Path.cwd()).preferences
                yield Job(None, self.options.language or "text", preferences, 0)
                continue
            paths = (
                walk(Path(name), self.project_of, self.fail)
                if os.path.isdir(name)
                else [Path(name)]
            )
            for path in paths:
                absolute = Path(os.path.abspath(path))
                project = self.project_of(absolute.parent)
                if project.preferences.settings.diagnostics and not project.excludes(absolute):
                    language = self.options.language or language_of(path.name) or "text"
                    size = os.path.getsize(path) if os.path.isfile(path) else 0
                    yield Job(path, language, project.preferences, size)

    def _report(self, job: Job, result: Result) -> None:
        name = str(job.path or "<stdin>")
        # A file that was asked for as prose is not skipped in silence.
        asked = not job.path or (job.path in self.named and language_of(job.path.name))
        if isinstance(result.error, Binary) and not asked:
            return self.tell(f"{name}: skipped, as {result.error}")
        if result.error:
            raise result.error
        if result.model_problem:
            self.tell(result.model_problem)
        if not result.models_complete:  # then "no findings" would not mean "clean"
            self.status = ERROR
        text, findings = result.file.text, list(result.findings)
        new, left = fixing.fixed(text, findings)
        if self.options.diff:
            sys.stdout.writelines(fixing.diff(name, text, new))
            self.status = max(self.status, FINDINGS if new != text else CLEAN)
            return None
        if self.options.fix and job.path and new != text:
            fixing.write(job.path, result.file, new)
            self.fixed += len(findings) - len(left)
            text, findings = new, left
        self.output.add(locate(name, text, findings))
        self.found += len(findings)
        self.status = max(self.status, FINDINGS if findings else CLEAN)
        return None


def _with_progress(jobs: list[Job], results: Iterator[Result]) -> Iterator[Result]:
    if not sys.stderr.isatty():
        yield from results
        return
    from tqdm import tqdm

    total = sum(job.size for job in jobs)
    with tqdm(
        total=total, unit="B", unit_scale=True, desc="Checking", delay=0.5, leave=False
    ) as bar:
        for job, result in zip(jobs, results, strict=True):
            bar.clear()
            yield result
            sys.stdout.flush()
            bar.update(job.size)
            bar.refresh()
