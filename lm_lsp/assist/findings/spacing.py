"""Slips of spacing and punctuation that need no model."""

import re
from collections.abc import Iterator

from lm_lsp.assist.findings.finding import Finding
from lm_lsp.kinds import Kind

CONFIDENCE = 0.9
# Each pattern comes with its fix, its kind and its reason.
_RULES = [
    (re.compile(pattern), fix, kind, reason)
    for pattern, fix, kind, reason in (
        (
            r" (?<=[^\W\d_]{2} ) ?([,;!?]|\.(?!\s?\.))(?=\s|\Z)",
            r"\1",
            Kind.SPACING,
            "No space goes before this punctuation mark.",
        ),
        (
            r" (?<=[a-z]{2} )([,;])(?=[A-Za-z])",
            r"\1 ",
            Kind.SPACING,
            "The space goes after the mark.",
        ),
        (
            r"([,;?!])(?<=[a-z]{2}.)(?=(?:[a-z]{2}|[A-Z][a-z]|[aI] ))(?![^\s,;]*[,;=]\S)",
            r"\1 ",
            Kind.SPACING,
            "A space goes after this punctuation mark.",
        ),
        (
            r"\.(?<=[a-z]{2}\.)(?=(?:I|A|The|Th[eia][yst]e?|There|It|We|He|She|You|But|So)[ '’])",
            ". ",
            Kind.SPACING,
            "A space goes between sentences.",
        ),
        (
            r"\.(?:(?<=\b(?:Mr|Ms|Dr|St|Mt|Ft)\.)|(?<=\b(?:Mrs|Inc)\.))(?=[A-Z][a-z])",
            ". ",
            Kind.SPACING,
            "A space goes after this abbreviation.",
        ),
        (r" (?<=[a-z,] ) (?=[a-z])", " ", Kind.SPACING, "One space between words is enough."),
        (r"\((?<= \() (?=[a-z]{2})", "(", Kind.SPACING, "No space goes inside a bracket."),
        (r" (?<=[a-z]{2} )\)(?=[\s.,]|\Z)", ")", Kind.SPACING, "No space goes inside a bracket."),
        (
            r"([,;.])(?<=[a-z]{2}.)\1(?:\Z|(?<!\.)(?=\s)|(?=\s+[A-Z]))",
            r"\1",
            Kind.PUNCTUATION,
            "This punctuation mark is doubled.",
        ),
        (r",(?<=[a-z],)\.(?=\s|\Z)", ".", Kind.PUNCTUATION, "A comma and a full stop clash here."),
        (
            r"[`´;](?<=[A-Za-z].)(?=(?:s|t|m|d|ll|re|ve)\b)",
            "'",
            Kind.APOSTROPHE,
            "This mark stands where an apostrophe belongs.",
        ),
    )
]
# Most sentences hold nothing that any rule could match.
_SUSPECT = re.compile(r" [ ,;.!?)]|[,;.!?`´][^\s\d]|\( ")


def spacing_findings(prose: str) -> Iterator[Finding]:
    if _SUSPECT.search(prose):
        for pattern, fix, kind, reason in _RULES:
            for match in pattern.finditer(prose):
                yield Finding(*match.span(), kind.code, reason, (match.expand(fix),), CONFIDENCE)
