"""reStructuredText, with Sphinx's directives and roles."""

from lm_lsp.prose.blocks import Extracted, Format
from lm_lsp.prose.containers import SectionScanner
from lm_lsp.prose.painting import BREAK, COMMENT, ITEM, Rule, blocks_of, painted, primed
from lm_lsp.prose.tokens import MARKUP, PLACEHOLDER

# The lines, blank or not, that are indented further than the group `indent`.
_BODY = r"(?:\n(?:[ \t\r]*+\n)*+(?P=indent)[ \t]++\S.*+)*+"
_CODE_DIRECTIVES = (
    "code|code-block|sourcecode|literalinclude|parsed-literal|math|raw|include|highlight|toctree|"
    "index|autosummary|doctest|test(?:code|output|setup|cleanup)|ipython|plot|graphviz|digraph|"
    "mermaid|uml|csv-table|productionlist|console|image|meta|jupyter-execute|program-output"
)
_PROSE_DIRECTIVES = (
    "note|warning|tip|hint|important|caution|danger|attention|error|admonition|seealso|todo|"
    "rubric|topic|sidebar|table|list-table"
)
_ADORNMENT = r"[ \t]*+(?P<mark>[-=~\^\"'`#*+_:.])(?P=mark){2,}+[ \t\r]*+$"
_OPEN = r"(?<![\w\\`*])"
_SPAN = r"(?:[^`\n]|\n(?![ \t\r]*+\n)){1,500}+"  # no inline markup crosses a blank line

CODE_RULES = (
    Rule(
        rf"^(?P<indent>[ \t]*+)\.\. ++(?:\|[^|\n]++\| ++\w++|{_CODE_DIRECTIVES}) ?::.*+{_BODY}",
        BREAK,
    ),
    Rule(rf"^(?P<indent>[ \t]*+)(?:\.\. ++_|__ ).*+{_BODY}", BREAK),
    Rule(rf"^(?P<indent>[ \t]*+)\.\.(?: (?!\[|[\w:.-]+ ?::).*+|\r?$){_BODY}", COMMENT),
    # A literal block.
    Rule(
        r"^(?P<keep>(?P<indent>[ \t]*+)(?!\.\. )(?:.*[^\s:]:(?=:)|.*?(?=(?<!\S)::)))::?[ \t\r]*+$"
        r"(?:(?:\n[ \t\r]*+(?=\n))*+\n(?P<inner>(?P=indent)[ \t]++).*+(?:\n(?:[ \t\r]*+\n)*+(?P=inner).*+)*+)?",
        BREAK,
    ),
    Rule(r"^[ \t]*+>>>.*+(?:\n[ \t]*+\S.*+)*+", BREAK),
    Rule(
        rf"^[ \t]*+\.\. ++(?:(?:{_PROSE_DIRECTIVES}) ?::(?P<keep>.*+)|[\w:.-]+ ?::.*+)"
        r"(?:\n[ \t]++:[\w-]++:(?!`).*+)*+",
        ITEM,
    ),
)
INLINE_RULES = (
    Rule(r"``(?:[^`\n]|`(?!`)|\n(?![ \t\r]*+\n)){1,500}+``++", PLACEHOLDER),
    Rule(rf"{_OPEN}:(?:emphasis|strong|dfn):`(?P<keep>{_SPAN})`", MARKUP),
    Rule(
        rf"{_OPEN}(?::(?:ref|doc|term):)?`(?P<keep>[^`<>\n]{{1,200}}?\w)\s++<[^`<>]{{1,500}}+>`_{{0,2}}",
        MARKUP,
    ),
    Rule(rf"{_OPEN}`(?P<keep>[^`<>\s]++\s[^`<>]{{1,200}}+)`__?", MARKUP),
    Rule(rf"{_OPEN}(?::[\w:.+-]{{1,60}}:)?`{_SPAN}`(?:__?|:[\w-]++:)?", PLACEHOLDER),
    Rule(r"(?<!\w)\[(?:\#[\w-]*+|\*|[\w.-]++)\]_|\\ ", MARKUP),
    Rule(
        r"(?<![\w|])\|[^\s|][^|\n]{0,80}+(?<!\s)\|_{0,2}|\b[\w.-]{1,80}+(?<=_)(?=\W|$)", PLACEHOLDER
    ),
    Rule(rf"{_OPEN}\*\*(?P<keep>[^\s*][^*]{{0,500}}+)(?<!\s)\*\*", MARKUP),
    # A letter or two in italics is the name of an argument.
    Rule(rf"{_OPEN}\*[a-z]{{1,2}}\*|{_OPEN}\*\*?(?:args|kwargs)\b\*?", PLACEHOLDER),
    Rule(rf"{_OPEN}\*(?P<keep>[^\s*][^*]{{0,500}}+)(?<!\s)\*", MARKUP),
    Rule(r"\\(?=\W)", MARKUP),
)
FIELD = Rule(r"^[ \t]*+:(?:(?:r?type|vartype)\b[^:\n]*+:.*+|[^:`\n]{1,80}+:(?=\s))", ITEM)
_RULES = (
    *CODE_RULES,
    *INLINE_RULES,
    Rule(r"^[ \t]*+(?:\+[-=+]{3,}+|={2,}+(?: ++={2,}+)++|-{2,}+(?: ++-{2,}+)++)[ \t\r]*+$", ITEM),
    Rule(rf"^{_ADORNMENT}", ITEM),
    FIELD,
    Rule(
        r"^[ \t]*+(?:\.\. ++\[[^\]\n]++\]|(?:[-*+•]|\(?(?:\d{1,3}|[a-z#])[.)])(?: ++[-*])?)(?=\s)",
        ITEM,
    ),
    # Table cells, line blocks, and the columns of simple tables and option lists.
    Rule(r"(?<!\S)\|(?!\S)|(?<=\S) {3,}+(?=\S)|(?<=[^\s.?!:;,])  (?=\S)", ITEM),
    # A term, before its indented definition.
    Rule(
        r"^(?P<keep>(?P<indent>[ \t]*+)[^\s\x01-\x03][^\n\x02]*+)\n(?=(?P=indent)[ \t]++\S)", ITEM
    ),
)


def _extract(text: str) -> Extracted:
    return blocks_of(text, painted(primed(text), _RULES))


FORMAT = Format("rst", _extract, SectionScanner())
