"""The `lm-lsp` command."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from lm_lsp import __version__
from lm_lsp.cli import (
    check,
    convert,
    doctor,
    download,
    forget,
    generate,
    learn,
    perplexity,
    predict,
    rank,
    rewrite,
    serve,
    train,
)
from lm_lsp.cli.common import ERROR, add_commands, complain
from lm_lsp.errors import LmLspError

INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    # The products here are small: more BLAS threads would only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    parser = argparse.ArgumentParser(
        prog="lm-lsp", description="Completes, checks and ranks English prose, offline."
    )
    parser.add_argument("--version", action="version", version=f"lm-lsp {__version__}")
    writing = serve, check, learn, forget, predict, rank, generate
    add_commands(parser, "COMMAND", *writing, perplexity, train, rewrite, convert, download, doctor)
    options = parser.parse_args(arguments)
    # Imports and checks make many objects and few cycles, so the collector may run seldom.
    gc.set_threshold(50_000, 5, 20)
    atexit.register(gc.freeze)  # or its last round would be a tenth of a short run
    try:
        status: int = options.run(options)
        if not sys.stdout.closed:
            sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (LmLspError, OSError) as error:
        complain(str(error))
    except MemoryError:
        complain("out of memory")
    except Exception as error:
        complain(f"internal error, please report it: {type(error).__name__}: {error}")
    return ERROR
