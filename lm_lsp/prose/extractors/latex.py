"""LaTeX. The `latex` setting gives a role to any command or environment."""

import re
from collections.abc import Iterator
from functools import lru_cache

from lm_lsp.prose.blocks import Extracted, Format
from lm_lsp.prose.containers import LINE_START, Container, SectionScanner
from lm_lsp.prose.extractors.latex_commands import (
    COMMANDS,
    IGNORED_ENVIRONMENTS,
    MATH_ENVIRONMENTS,
    Role,
)
from lm_lsp.prose.painting import (
    BREAK,
    COMMENT,
    EXTRA_SPACES,
    ITEM,
    Canvas,
    Rule,
    blocks_of,
    painted,
    primed,
)
from lm_lsp.prose.tokens import MARKUP, PLACEHOLDER

_UNESCAPED = r"(?<!(?<!\\)\\)"
_IN_PARAGRAPH = r"(?:\\(?s:.)|[^\n{}]|\n(?![ \t\r]*+\n))"  # with the closers put into the class
_PREAMBLE = Container(rf"{LINE_START}[ \t]*+\\documentclass\b", r"\\begin\{document\}")
_PREAMBLE_BUT_TITLE = Rule(
    rf"{_PREAMBLE.opener}(?s:(?!\\begin\{{document).){{0,50000}}?(?P<keep>\\title\b.*+){_PREAMBLE.closed}",
    BREAK,
)
_FIRST_RULES = (
    Rule(
        r"\\(?:verb\*?|lstinline|mintinline\{\w++\})(?P<edge>[^\w\s{\[]).{0,500}?(?P=edge)",
        PLACEHOLDER,
    ),
    Rule(r"\\(?:url|path)\{[^{}\n]{0,2000}+\}", PLACEHOLDER),
    Rule(r"(?P<keep>\\href\{)[^{}\n]{0,2000}+", MARKUP),
    Rule(rf"{_UNESCAPED}%.*", COMMENT),
)
_MATH = Rule(
    rf"{_UNESCAPED}(?:\$\${_IN_PARAGRAPH.format('$')}{{1,5000}}+\$\$"
    rf"|\${_IN_PARAGRAPH.format('$')}{{1,2000}}+\$"
    r"|\\\((?s:.{1,2000}?)\\\)|\\\[(?s:.{1,5000}?)\\\])",
    PLACEHOLDER,
)
_ACCENTS = frozenset("c u v H r k i o O l L ss ae AE oe aa".split())
# A letter that is a command, with its accent and braces: \'{\i}, {\o}.
_MARK = r"""(?:\\["'^`~=.])?"""
_LETTER = rf"{_MARK}(?:\{{{_MARK}\\(?:{'|'.join(sorted(_ACCENTS))})\}}|\\i\b ?)"
_TOKEN = re.compile(
    rf"(?P<letter>{_LETTER})|"
    r"\\(?P<name>[A-Za-z@]++)\*?|\\\\\*?(?:\[[^\]\n]{0,20}+\])?|\\(?s:.)|[{}~&$]|``|''|`|#\d"
)
_BRACE = re.compile(r"\\(?s:.)|[{}]")
_OPTION = re.compile(r"\[(?:[^\[\]{}]|\{[^{}]{0,300}+\}){0,300}+\]|<[\d+,-]{1,20}+>")
_WORDS = re.compile(r"(?<![\w\\=/:.-])[A-Za-z]++[,.;:]?\s++[A-Za-z]++(?![\w=/(])")
_SYMBOLS = {"~": " ", "``": "“", "''": "”", "`": "‘", "\\ ": " ", "\\,": " ", "\\\n": "\n"}
_SYMBOLS |= {f"\\{mark}": mark for mark in "%&$#"} | {"\\dots": "…", "\\ldots": "…"}


class _Painter:
    def __init__(self, text: str, roles: dict[str, Role]) -> None:
        self.text, self.roles, self.canvas = text, roles, Canvas(text)
        self.asides: list[tuple[int, int]] = []
        self.closers: dict[int, int] = {}
        self.endings: dict[int, str] = {}  # the paint for a closing brace, if not MARKUP
        opened = []
        for brace in _BRACE.finditer(text):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}" and opened:
                self.closers[opened.pop()] = brace.start()
        at = 0
        while token := _TOKEN.search(text, at):
            at = self.paint(token)

    def arguments(self, at: int) -> Iterator[tuple[int, int]]:
        """Each argument with its brackets. One that is never closed is none."""
        while end := self.closers.get(at, -1) + 1 or (
            (m := _OPTION.match(self.text, at)) and m.end()
        ):
            yield at, end
            at = end

    def paint(self, token: re.Match[str]) -> int:
        """Returns where to go on from."""
        start, end = token.span()
        if token[0] in _SYMBOLS:
            self.canvas.stand_for(start, end, _SYMBOLS[token[0]])
        elif token["letter"]:
            self.canvas.fill(start, end, PLACEHOLDER)
        elif token["name"] and token["name"] not in _ACCENTS:
            return self.command(token["name"], start, end)
        elif token[0] == "&" or token[0].startswith("\\\\"):
            self.canvas.fill(start, end, ITEM)
        elif token["name"] or token[0] in ("\\_", "\\{", "\\}") or token[0][0] in "#$":
            end += self.text.startswith(" ", end) and bool(token["name"])
            self.canvas.fill(start, end, PLACEHOLDER)
        else:
            self.canvas.fill(start, end, self.endings.get(start, MARKUP))
        return end

    def command(self, name: str, start: int, end: int) -> int:
        role = self.roles.get(name)
        if role is Role.SWITCH:
            self.canvas.fill(start, end, MARKUP)
            return end
        if name in ("def", "let"):  # up to the body, past its name and parameters
            end = re.compile(r"[^{\n]{0,80}").match(self.text, end).end()  # type: ignore[union-attr]
        arguments = list(self.arguments(end))
        last = arguments[-1][1] if arguments else end
        braced = [span for span in arguments if self.text[span[0]] == "{"]
        if role is None:  # the writer's own macro
            braced = [(a, b) for a, b in braced if _WORDS.search(self.text, a, min(b, a + 300))]
            role = Role.PROSE if braced or self.text.startswith("{", last) else Role.PLACEHOLDER
        if name in ("begin", "end") or role is Role.ITEM:
            self.canvas.fill(start, last, BREAK if name == "end" else ITEM)
            return last
        if role in (Role.PLACEHOLDER, Role.IGNORE) or not braced:
            self.canvas.fill(start, last, PLACEHOLDER if role is Role.PLACEHOLDER else MARKUP)
            return last
        opener, closer = braced[-1][0] + 1, braced[-1][1] - 1
        self.canvas.fill(start, opener, ITEM if role is Role.HEADING else MARKUP)
        if role is Role.HEADING:
            self.endings[closer] = BREAK
        elif role is Role.ASIDE:
            self.asides.append((opener, closer))
        return opener


def _environment(names: list[str], group: str) -> Container:
    choices = "|".join(map(re.escape, names))
    return Container(rf"\\begin\{{(?P<{group}>(?:{choices})\*?)\}}", rf"\\end\{{(?P={group})\}}")


@lru_cache(16)
def latex_format(overrides: tuple[tuple[str, str], ...] = ()) -> Format:
    """A name, with or without its backslash, is marked "prose", "placeholder" or "ignore"."""
    chosen = {name.strip().lstrip("\\").rstrip("*"): Role[role.upper()] for name, role in overrides}
    roles = COMMANDS | chosen
    kinds = dict.fromkeys(MATH_ENVIRONMENTS, Role.PLACEHOLDER)
    kinds |= dict.fromkeys(IGNORED_ENVIRONMENTS, Role.IGNORE) | chosen
    ignored, math = (
        _environment([name for name, kind in kinds.items() if kind is role] or ["-"], role.name)
        for role in (Role.IGNORE, Role.PLACEHOLDER)
    )
    rules = (
        *_FIRST_RULES,
        _PREAMBLE_BUT_TITLE,
        Rule(_PREAMBLE.pattern, BREAK),
        Rule(r"\\end\{document\}(?s:.*)", BREAK),
        Rule(ignored.pattern, BREAK),
        Rule(math.pattern, PLACEHOLDER),
        _MATH,
    )

    def extract(text: str) -> Extracted:
        painter = _Painter(painted(primed(text), rules), roles)
        return blocks_of(text, EXTRA_SPACES(str(painter.canvas)), painter.asides)

    return Format("latex", extract, SectionScanner(_PREAMBLE, ignored, math))


FORMAT = latex_format()
