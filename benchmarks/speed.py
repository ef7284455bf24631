"""Times every feature through each interface, at each size and in each format."""

import argparse
import os
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path

from fresh_text import FORMATS, document, paragraphs
from timing import (
    LM_LSP,
    VISIBLE,
    cost_of,
    edit_time,
    milliseconds,
    percentile,
    places,
    resident_megabytes,
    server,
    slip,
)

from lm_lsp import Assistant, Settings

TRIALS = 15
Times = Iterator[tuple[str, float]]


def lsp(path: Path, format: str) -> Times:
    text, started = path.read_text("utf-8"), time.perf_counter()
    client = server(completeInCode=True)
    opened = client.open(text, format)
    opened.diagnostics()
    yield "first diagnostics", 1000 * (time.perf_counter() - started)
    yield "MB", resident_megabytes(client)
    spots = places(text, TRIALS)
    yield "edit", percentile(edit_time(opened, at) for at in spots)

    def ask(method: str, **params: object) -> float:
        return milliseconds(opened.request, method, **params)

    points = [opened.range(at + 2, at + 2) for at in spots]
    for name in ("completion", "inlineCompletion", "hover"):
        timed = partial(ask, f"textDocument/{name}", context={"triggerKind": 1})
        yield name, percentile(timed(position=point["start"]) for point in points)
    for name, only in (("quick fixes", "quickfix"), ("alternatives", "refactor")):
        timed = partial(ask, "textDocument/codeAction", context={"diagnostics": [], "only": [only]})
        yield name, percentile(timed(range=point) for point in points)
    screens = [opened.range(at, min(at + VISIBLE, len(text))) for at in spots]
    yield "surprise", percentile(ask("lm-lsp/surprise", range=screen) for screen in screens)
    yield "MB at the end", resident_megabytes(client)
    client.close()


def python(path: Path, format: str) -> Times:
    assistant, text = Assistant(Settings()), path.read_text("utf-8")
    draft, spots = assistant.draft(text, format), places(text, TRIALS)
    yield "check", milliseconds(assistant.check, draft)

    def edit(at: int) -> None:
        draft.document.replace(*slip(text, at))
        assistant.check(draft)

    yield "edit", percentile(milliseconds(edit, at) for at in spots)
    for method in (assistant.complete, assistant.ghost_text, assistant.alternatives):
        yield method.__name__, percentile(milliseconds(method, draft, at + 2) for at in spots)
    surprises = partial(milliseconds, assistant.surprises, draft)
    yield "surprises", percentile(surprises(at, at + VISIBLE) for at in spots)
    if format == "text":
        yield "predict", milliseconds(assistant.predict, text)
        yield "rank", milliseconds(assistant.rank, text.split("\n\n"))
        yield "generate", milliseconds(next, assistant.generate("The", seed=0))


def cli(path: Path, format: str) -> Times:
    """CPU time, of the whole process."""
    cost = cost_of(*LM_LSP, "check", "--jobs", 1, path)
    yield from (("check", 1000 * cost.cpu_seconds), ("MB", cost.megabytes))
    commands: dict[str, tuple[object, ...]] = {"learn": (path,)}
    if format == "text":
        lines = filter(None, path.read_text("utf-8").split("\n"))
        (lists := path.with_name("lists")).write_text(
            "".join(f"1\t0\t{x}\n" for x in lines), "utf-8"
        )
        commands |= {
            "perplexity": (path,),
            "rank": ("--nbest", lists),
            "train": ("ngram", path, "-o", path.with_name("model")),
            "predict": ("The",),
            "generate": ("--seed", 0),
        }
    for name, arguments in commands.items():
        yield name, 1000 * cost_of(*LM_LSP, name, *arguments).cpu_seconds
    cost_of(*LM_LSP, "forget", path.parent)


def main() -> None:
    # Python is last: a child's peak memory starts at its parent's, which the models would raise.
    interfaces = {job.__name__: job for job in (lsp, cli, python)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the evaluation suites, with lm/wikitext2.*")
    parser.add_argument("--sizes", type=int, nargs="+", default=[10**n for n in range(3, 7)])
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--interfaces", nargs="+", choices=interfaces, default=list(interfaces))
    options = parser.parse_args()
    paragraphs(options.folder, max(options.sizes))
    print("Milliseconds; for a request, the median.")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_DATA_HOME"] = scratch
        for name, words, format in product(options.interfaces, options.sizes, options.formats):
            path = Path(scratch, FORMATS[format][0])
            path.write_text(document(options.folder, words, format), "utf-8")
            times = (f"{what} {ms:,.1f}" for what, ms in interfaces[name](path, format))
            print(f"{words:,} words, {format}, {name}:", "; ".join(times), flush=True)


if __name__ == "__main__":
    main()
