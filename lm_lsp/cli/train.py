"""Train a language model on your own text."""

import argparse
import sys
from collections import Counter
from itertools import chain
from pathlib import Path

from lm_lsp.cli.common import CLEAN, positive, positive_number, printable

SMOOTHINGS = ("mle", "additive", "katz", "stupid", "interpolated", "kneser-ney")
BYTES_PER_NGRAM = 16  # at most: a word, a probability, a back-off and its children


def add_arguments(parser: argparse.ArgumentParser) -> None:
    families = parser.add_subparsers(required=True, metavar="FAMILY")
    add = families.add_parser("ngram", help="an n-gram model").add_argument
    add("texts", nargs="+", type=Path, metavar="TEXT", help="UTF-8, plain or .gz, .bz2 or .xz")
    add("-o", "--output", type=Path, required=True, metavar="DIR")
    add("--order", type=int, choices=range(1, 7), default=3, metavar="N", help="1 to 6 (3)")
    add("--smoothing", choices=SMOOTHINGS, default="kneser-ney")
    add("--unit", choices=("word", "char"), default="word")
    add("--pretokenized", action="store_true", help="one sentence a line, split at spaces")
    add("--vocabulary", type=positive, metavar="N", help="keep N words; the rest become <unk>")
    add("--max-mb", type=positive_number, metavar="MB", help="prune the n-grams to this size")
    add("--alpha", type=positive_number, default=1.0, help="what 'additive' adds to each count (1)")
    add("--valid", type=Path, metavar="TEXT", help="fit the lambdas of 'interpolated' on this")
    add("--arpa", type=Path, metavar="FILE", help="also write the model in the ARPA format")


def run(options: argparse.Namespace) -> int:
    from tqdm import tqdm

    from lm_lsp.lm.adapters import SPELLED_WORDS
    from lm_lsp.lm.arpa import write_arpa
    from lm_lsp.lm.texts import line_chunks
    from lm_lsp.prose.tokens import is_word, tokenise
    from lm_lsp.storage import check_replaceable
    from lm_lsp.training.ngram.estimation import estimate
    from lm_lsp.training.text_ids import file_tokens, number_tokens

    def tell(step: str) -> None:
        print(step, file=sys.stderr)

    check_replaceable(options.output)
    reading = options.unit, options.pretokenized
    chunks = (chunk for path in options.texts for chunk in file_tokens(path, *reading))
    with tqdm(desc="Reading", unit=" tokens", unit_scale=True, leave=False, disable=None) as bar:
        ids, vocabulary = number_tokens(chunks, options.vocabulary, bar.update)
    held_out = options.valid and vocabulary.ids(
        chain.from_iterable(file_tokens(options.valid, *reading))
    )
    limit = options.max_mb and max(int(options.max_mb * 1e6 / BYTES_PER_NGRAM), 1)
    model = estimate(
        ids, vocabulary, options.order, limit, options.smoothing, options.alpha, held_out, tell
    )
    facts = {"unit": options.unit, "pretokenized": options.pretokenized}
    if options.unit == "char":  # it cannot list words itself, and completion needs some
        lines = (
            line
            for path in options.texts
            if str(path) != "-"
            for line in next(line_chunks(path), ())
        )
        words = Counter(form for line in lines for form in tokenise(line).forms if is_word(form))
        facts["words"] = [word for word, _ in words.most_common(SPELLED_WORDS)]
    model.save(options.output, facts)
    if options.arpa:
        write_arpa(model, options.arpa)
    sizes = ", ".join(f"{len(level.words):,}" for level in model.levels)
    tell(printable(f"Wrote {options.output}; its n-grams by order: {sizes}"))
    return CLEAN
