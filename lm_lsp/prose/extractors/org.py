"""Org mode."""

from lm_lsp.prose.blocks import Extracted, Format
from lm_lsp.prose.containers import LINE_START, Container, SectionScanner
from lm_lsp.prose.painting import BREAK, COMMENT, ITEM, Rule, blocks_of, painted, primed
from lm_lsp.prose.tokens import MARKUP, PLACEHOLDER

_CONTAINERS = (
    Container(
        rf"{LINE_START}[ \t]*+(?i:#\+begin_(?:src|example|export|comment))", r"(?i:#\+end_\w++)"
    ),
    Container(rf"{LINE_START}[ \t]*+(?i::(?:properties|logbook):)", "(?i::end:)"),
    Container(rf"{LINE_START}[ \t]*+\\begin\{{(?P<name>[\w*]++)\}}", r"\\end\{(?P=name)\}"),
)


def _emphasis(marks: str, inside: str) -> str:
    return (
        rf"(?<![^\s(\"'{{\x00-\x02-])(?P<mark>[{marks}])"
        rf"(?P<{inside}>[^\s](?:.{{0,300}}?(?:\n.{{0,300}}?)??[^\s])??)(?P=mark)(?![^\s.,;:!?'\")}}\[\x00-\x02-])"
    )


_RULES = (
    *(Rule(container.pattern, BREAK) for container in _CONTAINERS),
    Rule(r"^[ \t]*+#(?: .*)?$", COMMENT),
    Rule(r"^[ \t]*+(?i:#\+(?:title|subtitle|caption):)(?P<keep>.*+)\n?", ITEM, BREAK),
    Rule(
        r"^[ \t]*+(?:#\+|:(?: |$|[\w-]++:)|SCHEDULED:|DEADLINE:|CLOSED:|CLOCK:|\|-|-{5}).*+", BREAK
    ),
    Rule(
        r"^\*++ ++(?:(?:TODO|DONE|NEXT|WAITING|COMMENT) )?(?:\[#\w\] )?"
        r"(?P<keep>.*?)(?:(?<![ \t])[ \t]++:[\w@#%:]++(?<=:)[ \t]*+)?\r?(?:\n|\Z)",
        ITEM,
        BREAK,
    ),
    Rule(_emphasis("=~", "code"), PLACEHOLDER),
    Rule(r"\[\[[^\]\n]{1,500}+\]\[(?P<keep>[^\]]{1,500}+)\]\]", MARKUP),
    Rule(r"\[fn:[\w-]*+:(?P<keep>[^\]]{1,1000}+)\]", ITEM),
    Rule(
        r"\[(?:fn:[\w-]++|\d*+/\d*+|\d*+%)\]|<<[^>\n]{1,200}+>>>?|@@\w++:[^@\n]{0,300}+@@|\\\\",
        MARKUP,
    ),
    Rule(
        r"\[\[[^\]\n]{1,500}+\]\]|\[cite[^\]]{1,300}+\]|[<\[]\d{4}-\d\d-\d\d[^>\]\n]{0,40}+[>\]]"
        r"|\\\((?s:.{1,500}?)\\\)|\\\[(?s:.{1,2000}?)\\\]|\$\$[^$]{1,2000}+\$\$|\{{3}.{1,200}?\}{3}"
        r"|\bsrc_\w++(?:\[[^\]\n]*+\])?\{[^}\n]{0,300}+\}",
        PLACEHOLDER,
    ),
    Rule(r"^(?:[ \t]*+(?:[-+]|\d++[.)])|[ \t]++\*) (?:\[[ X-]\] )?| :: ", ITEM),
    Rule(r"^[ \t]*+\||(?<=\s)\|", ITEM),
    *[Rule(_emphasis("*/_+", "keep"), MARKUP)] * 2,  # twice, for one inside another
)


def _extract(text: str) -> Extracted:
    return blocks_of(text, painted(primed(text), _RULES))


FORMAT = Format("org", _extract, SectionScanner(*_CONTAINERS))
