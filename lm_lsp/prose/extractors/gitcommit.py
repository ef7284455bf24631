"""A git commit message, without its comments, trailers and diff."""

from lm_lsp.prose.blocks import Extracted, Format, Register
from lm_lsp.prose.extractors.plain import FENCED_CODE, extract_lines
from lm_lsp.prose.painting import BREAK, COMMENT, Rule, painted, primed

_RULES = (
    Rule(r"^(?:\S -{5,} >8 -{5,}|diff --git )(?s:.*)", BREAK),
    Rule(r"^#.*", COMMENT),
    FENCED_CODE,
    Rule(r"\A[\s\x03]*+(?:(?:fixup|squash|amend)! |[^\s:]{1,60}: |\[[^\]\n]{1,40}\] )++", " "),
    Rule(r"\A\s*+(?:Merge (?:branch|pull|remote|tag)|Revert \").*", BREAK),
    Rule(r"^(?:[A-Z][a-z]++(?:-[A-Za-z]++)++|Fixes|Closes|Refs|Link|Cc|Bug): .*", BREAK),
    Rule(r"(?P<keep>\n[ \t\r]*\n)(?:(?: {4}|\t).*+\n?)++", BREAK),  # pasted code or output
    Rule(r"\A(?P<keep>\s*+.++)\n", BREAK),  # the subject
)


def _extract(text: str) -> Extracted:
    return extract_lines(text, painted(primed(text), _RULES), Register.TERSE)


FORMAT = Format("gitcommit", _extract)
