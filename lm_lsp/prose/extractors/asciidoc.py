"""AsciiDoc."""

from lm_lsp.prose.blocks import Extracted, Format
from lm_lsp.prose.containers import FENCE, LINE_END, LINE_START, Container, SectionScanner
from lm_lsp.prose.extractors.plain import FENCED_CODE
from lm_lsp.prose.painting import BREAK, COMMENT, ITEM, Rule, blocks_of, painted, primed
from lm_lsp.prose.tokens import MARKUP, PLACEHOLDER

_VERBATIM = Container(
    rf"{LINE_START}(?P<rule>-{{4,}}+|\.{{4,}}+|\+{{4,}}+|/{{4,}}+){LINE_END}",
    rf"\n(?P=rule){LINE_END}",
)
# The older, underlined kind. Its underline would otherwise open a listing.
_TITLE = Container(
    rf"(?:\A\s?|(?<=\n\n)|(?<=\n\r\n))(?P<keep>\w[^\r\n]{{0,80}}+(?<![:.]))\r?\n[-=~\^+]{{3,}}+{LINE_END}",
    "",
)
_TEXT = r"(?P<keep>[^\]\n=]{1,500}?)\^?(?:,[^\]\n=]*+=[^\]\n]*+)?"
_TARGET = r"(?:(?:https?|ftp)://|(?:link|xref|mailto):)[^\s\[]{0,500}+"
_RULES = (
    Rule(rf"(?P<keep0>{_VERBATIM.opener}{_VERBATIM.closed})|{_TITLE.opener}", ITEM),
    Rule(_VERBATIM.pattern, BREAK),
    FENCED_CODE,
    Rule(r"^//.*", COMMENT),
    Rule(r"\A\s*+= (?P<keep>.*+)(?:\n\S.*+){0,2}", ITEM),  # the title, author and revision
    Rule(r"^\[(?:source|listing|literal|stem|latexmath)\b.*+(?:\n[^\s\x01].*+)*+", BREAK),
    Rule(r"(?:\A|(?<=\n\n)|(?<=\n\r\n))(?:[ \t]++[^\s*.-].*+\n?)++", BREAK),  # a literal paragraph
    Rule(
        r"^(?::!?[\w-]++!?:.*+|\[.*\]|[\w-]++::\S*\[.*\]|[=*_]{4,}+|--|\+|'{3}|<{3}|[|,:!]={3,}+)[ \t\r]*+$",
        BREAK,
    ),
    Rule(r"^(?:={1,6}+ |\.(?=[^\s.]))(?P<keep>.*+)\n?", ITEM, BREAK),
    Rule(r"``?[^`\n]{1,500}+``?|(?<![\w+])\+{1,3}+[^\s+][^+\n]{0,300}+\+{1,3}+", PLACEHOLDER),
    Rule(rf"{_TARGET}\[{_TEXT}\]|<<[^\s,>]{{1,200}}+, *+(?P<keep2>[^>\n]{{1,300}}+)>>", MARKUP),
    Rule(r"footnote:[\w-]*+\[(?P<keep>[^\]]{0,1000}+)\]", ITEM),
    Rule(
        r"\[\[[^\]\n]{1,200}+\]\]|\[[.#][^\]\n]{1,80}+\](?=[#*_])|\(\(\([^)\n]{1,200}+\)\)\)| \+\r?$",
        MARKUP,
    ),
    Rule(
        r"\b[a-z]{2,12}+:[^\s\[]{0,300}+\[[^\]\n]{0,500}+\]|<<[^>\n]{1,200}+>>|\{[\w:-]{1,80}+\}",
        PLACEHOLDER,
    ),
    Rule(
        r"^[ \t]*+(?:(?:\*++|-|\.++|\d++\.|<\d++>)(?: \[[ x*]\])?|NOTE:|TIP:|IMPORTANT:|WARNING:|CAUTION:) ",
        ITEM,
    ),
    Rule(r"(?<!\S)(?:[\d.+*<>\^]{0,6}+[adehlms]?)\||\||(?<=[^\s:])(?:::++|;;)(?!\S)", ITEM),
    *(
        Rule(
            rf"(?<![^\W_]){mark}{{1,2}}+(?P<keep>[^\s{mark}][^{mark}]{{0,500}}+)(?<!\s){mark}{{1,2}}+(?![^\W_])",
            MARKUP,
        )
        for mark in (r"\*", "_", "#")
    ),
)


def _extract(text: str) -> Extracted:
    return blocks_of(text, painted(primed(text), _RULES))


FORMAT = Format("asciidoc", _extract, SectionScanner(_TITLE, _VERBATIM, FENCE))
