"""The comments and docstrings of source code, found by Pygments."""

import re
from functools import cache
from typing import Any

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String

from lm_lsp.prose.blocks import Extracted, Format, Register
from lm_lsp.prose.extractors import rst
from lm_lsp.prose.extractors.code_sections import section_finder
from lm_lsp.prose.extractors.plain import FENCED_CODE, line_blocks
from lm_lsp.prose.painting import BREAK, DIRECTIVE, ITEM, Rule, directives, painted, primed
from lm_lsp.prose.tokens import MARKUP, PLACEHOLDER

_NOT_PROSE = (Comment.Preproc, Comment.PreprocFile, Comment.Hashbang)
_OPENER = re.compile(
    r"""[ \t]*+(?:[rRuU]{0,2}("{3}|'{3}|["'])|(/\*|\(\*|\{-|--\[=*\[|<!--|<#|=begin|#=)[*!|<]*+)"""
)
_BLOCK_MARKERS = Rule(r"^[ \t]*+\*++(?!/)|(?:\*++[/)]|-\}|\]=*\]|-->|#>|=end|=#)\s*+\Z", " ")
_LINE_MARKERS = Rule(
    r"^[ \t]*+(?://++[!<]?|\#++[:'!]?|--++ ?[|\^]?|;++|%++|!++|'|\"|(?i:rem)\b)", " "
)
_CODE = Rule(r"\S.*+", BREAK)
_TOOLS = (
    r"noqa|type: ?ignore|(?:pylint|mypy|pyright|ruff|flake8|isort|fmt|pragma|nolint|rubocop|go|"
    r"shellcheck|cspell|vim|SPDX-[\w-]++|coding)[:=]|-\*-|eslint|prettier-|@ts-|NOLINT|nosec|"
    r"clang-format|shellcheck |istanbul |\+build|Copyright\b|(?:end)?region\b"
)
_CODE_LINE = (
    r"(?:\$ |\#include|(?:import|from|def|class|return|if|for|while|elif|else|let|const|var|fn|func|use)\b"
    r"(?=.*(?:[:;{]\s*+$)(?<![a-z]{3} [a-z]{3}:)|.* import |[ ][\w.]++\s*+$)(?!(?:.*? [a-z]++){5})"
    r"|[\w.\[\]\"' ,*]{1,60}?[ ]?(?:[-+*/|:]?=|<-)[ ]|[\w.:>-]++\(.*\)[;,]?\s*+$"
    r"|.*(?:[{}]|\);|\w;(?<=[^a-z].;))\s*+$)"
)
_RULES = (
    Rule(rf"(?i:{DIRECTIVE.pattern})|(?<![\w-])(?:{_TOOLS}).*", BREAK),
    FENCED_CODE,
    Rule(
        r"<pre>(?s:.{0,5000}?)</pre>|[@\\]code\b(?s:.{0,5000}?)[@\\]endcode|@example\b[^@\x01]*+",
        BREAK,
    ),
    *rst.CODE_RULES,
    Rule(
        r"\{@\w++[^{}]{0,300}+\}|<(?P<tag>code|tt|c)>[^<]{0,300}+</(?P=tag)>|\[`[^`\]\n]++`\]",
        PLACEHOLDER,
    ),
    *rst.INLINE_RULES,
    Rule(
        r"\[(?P<keep>[^\[\]\n]{1,200}+)\]\([^()\s]{1,500}+\)|</?(?:[abi]|em|strong)\b[^<>\n]*+>",
        MARKUP,
    ),
    Rule(r"</?(?:p|li|[uo]l|br|summary|param|returns|remarks)\b[^<>\n]*+>", ITEM),
    rst.FIELD,
    Rule(
        r"^[ \t]*+[@\\](?:(?:t?param|arg|throws|exception|property|typedef)\b(?:\[\w++\])?"
        r"(?: ++\{.*?\})? ++\S++(?: -)?|(?:author|see|since|type|version)\b.*|\w++(?: ++\{.*?\})?)",
        ITEM,
    ),
    # Arguments in NumPy's style, then in Google's, and labels such as "TODO(name):".
    Rule(r"^[ \t]*+[\w*\ufffc]++(?:, \w++)*+ : .*", BREAK),
    Rule(r"^[ \t]*+[\w*.\ufffc]++(?: ?\([^()\n]*+\))?(?::| --?)(?=\s)", ITEM),
    Rule(rf"^[ \t]*+{_CODE_LINE}.*", BREAK),
    Rule(r"(?<=\S) {3,}+(?=\S)", ITEM),  # columns
    # A comment is often not a sentence, and then the next line starts another.
    Rule(
        r"(?<=[a-z)])(?<!\bthe)(?<!\bof)(?<!\ba)(?<!\bin)(?<!\bto)\r?\n(?=[ \t]*+[A-Z][a-z]++ )",
        ITEM,
    ),
)


@cache
def _is_prose(kind: Any) -> bool:
    return (kind in Comment and kind not in _NOT_PROSE) or kind in String.Doc


def _without_markers(comment: str) -> str:
    opener = _OPENER.match(comment)
    if not opener or (opener[1] and not comment.rstrip().endswith(opener[1], opener.end())):
        bare = _LINE_MARKERS(comment)
        return (
            bare if bare != comment and not comment.startswith("#!/") else BREAK * len(comment)
        )  # such as code under "#if 0"
    body = comment[opener.end() :]
    if opener[1]:
        text = body.rstrip().removesuffix(opener[1])
        return " " * opener.end() + text + BREAK * (len(body) - len(text))
    return " " * opener.end() + _BLOCK_MARKERS(body)


@cache
def comment_format(language: str) -> Format:
    lexer = get_lexer_by_name(language)

    def extract(source: str) -> Extracted:
        text = primed(source)
        spans: list[list[int]] = []
        for start, kind, value in lexer.get_tokens_unprocessed(text + "\n"):
            if _is_prose(kind):
                if spans and spans[-1][1] == start and text[start - 1] != "\n":
                    spans[-1][1] += len(value)  # one comment may come as several tokens
                else:
                    spans.append([start, start + len(value)])
        pieces, at = [], 0
        for start, end in spans:
            between, comment = text[at:start], _without_markers(text[start:end])
            between = _CODE(between)
            if text[text.rfind("\n", 0, start) + 1 : start].strip() and "\n" not in comment[:-1]:
                comment = re.sub(r"\A ", ITEM, comment)  # it trails a line of code
            pieces += [between, comment]
            at = end
            yield from directives(source, start, end)
        yield from line_blocks(painted("".join(pieces), _RULES), Register.TERSE)

    return Format(language, extract, section_finder(language), is_code=True)
