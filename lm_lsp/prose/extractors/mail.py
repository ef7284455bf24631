"""Mail: only the writer's own words, without headers, quotations, signature or attachments."""

from lm_lsp.prose.blocks import Extracted, Format
from lm_lsp.prose.extractors.plain import DIRECTIVE_LINE, FENCED_CODE, extract_lines
from lm_lsp.prose.painting import BREAK, Rule, painted, primed
from lm_lsp.prose.tokens import MARKUP, PLACEHOLDER

_HEADER = r"(?:[A-Za-z][\w-]*+:.*+\n?(?:[ \t]++\S.*+\n?)*+)"
_FIRST_HEADER = (
    r"(?i:From|To|Cc|Date|Subject|Received|Return-Path|Delivered-To|Message-ID|MIME-Version|"
    r"Reply-To|In-Reply-To|Content-[\w-]++|X-[\w-]++|[\w-]++-Signature):"
)
_RULES = (
    # A MIME part that is not plain text, and then the headers of those that are.
    Rule(
        rf"^--\S++\r?\n{_HEADER}{{0,9}}?(?i:Content-Type: *+(?!text/plain|multi)).*+(?:\n(?!--\S).*+)*+",
        BREAK,
    ),
    Rule(rf"^--[\w=][\w=.+/-]{{7,}}+\r?$\n?{_HEADER}*+", BREAK),
    Rule(rf"\A\s*+(?:From \S++ .*+\n)?(?={_FIRST_HEADER}){_HEADER}++", BREAK),
    Rule(r"^(?:-- ?\r?$|-{3,} ?(?i:Original|Forwarded) [Mm]essage|_{20,}\r?\nFrom:)(?s:.*)", BREAK),
    Rule(r"^(?:On .{5,150}\n)?.{0,200}\b(?:wrote|writes):[ \t\r]*+$", BREAK),
    Rule(r"^[ \t]*+[>|].*", BREAK),
    FENCED_CODE,
    DIRECTIVE_LINE,
    # Quoted-printable: a soft line break, and bytes outside ASCII.
    Rule(r"(?<!=)=\r?\n", MARKUP),
    Rule(r"(?:=[0-9A-F]{2})++", PLACEHOLDER),
)


def _extract(text: str) -> Extracted:
    return extract_lines(text, painted(primed(text), _RULES))


FORMAT = Format("mail", _extract)
