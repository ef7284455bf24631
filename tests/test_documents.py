import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lm_lsp.errors import LmLspError
from lm_lsp.prose.document import LONGEST_DOCUMENT, Document, Section
from lm_lsp.prose.formats import MARKUP_LANGUAGES, format_named, language_of
from lm_lsp.prose.lines import Lines
from lm_lsp.prose.tokens import MARKUP, PLACEHOLDER, tokenise

FORMATS = {name: format_named(name) for name in [*MARKUP_LANGUAGES, "python", "c", "rust", "lua"]}
PIECES = [
    *("\n", "\n", "\n\n", "\r\n", "\r", " ", "    ", "One ", "two. ", "é🎉", "\ufeff", "\ud83c"),
    *("```", "~~~", "$$", "---", "a: b", "- ", "> ", "# ", "*", "`", "<!--", "-->", "[x](y)"),
    *("<pre>", "</pre>", "&amp;", "\\*", "|", "\f", "\u2028", "{{", "}}", "![", "]", "<a@b.c>"),
    *(
        "\\begin{verbatim}",
        "\\end{verbatim}",
        "\\footnote{",
        "\\emph{",
        "}",
        "%",
        "$",
        "#f(",
        "[",
        ")",
    ),
    *(
        ".. note::",
        "::",
        "----",
        "#+begin_src",
        "#+end_src",
        "/*",
        "*/",
        "//",
        '"""',
        "<b>",
        "\x01",
    ),
]
texts = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)
edits = st.lists(
    st.tuples(st.floats(0, 1), st.integers(0, 6), texts.map(lambda t: t[:6])), max_size=6
)


def read(text, name="markdown"):
    placed = Document(text, FORMATS[name]).sentences_between(0, len(text))
    return [" ".join(tokenise(s.prose).forms).replace(PLACEHOLDER, "X") for _, s in placed]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("---\ntitle: no\n\nmore: no\n---\n# Title\nText.", ["Title", "Text ."]),
        ("\ufeff+++\na = 1\n+++\nText.", ["Text ."]),
        ("A *bold* [link](to/here) and `code`.", ["A bold link and X ."]),
        ("See [the list][ref].\n\n[ref]: https://example.org", ["See the list ."]),
        ("> One line\n> and more.", ["One line and more ."]),
        ("- one\n- [x] two\n\n  more", ["one", "two", "more"]),
        ("```\ncode\n\nmore code\n```\n\nText.", ["Text ."]),
        ("    code\n\nText.", ["Text ."]),
        ("$$\nx\n\ny\n$$\n\nLet $x$ be.", ["Let X be ."]),
        ("<!-- a\n\nb -->\n\nText[^1] <kbd>Ctrl</kbd> &amp; more.", ["Text X & more ."]),
        ("| a | b |\n|---|---|\n| c | d |", ["a", "b", "c", "d"]),
        ("![A map](map.png) <https://example.org>", ["A map", "X"]),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_markdown(text, sentences, line_end):
    assert read(text.replace("\n", line_end)) == sentences


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("A line that was wrapped by hand at about\nMonday's width.", 1),
        ("Shopping list\nWe need milk.", 2),
        ("Dear Sam,\nThank you.", 2),
        ("Items:\n- one thing\n- another thing", 3),
        ("Title\n=====\nText.\n```\ncode here\n```", 2),
    ],
)
def test_plain_text_lines(text, sentences):
    assert len(read(text, "text")) == sentences


def test_format_is_chosen_by_language_and_then_by_name():
    assert language_of("untitled:1", "markdown") == language_of("NOTES.MD") == "markdown"
    assert language_of("a.eml", "plaintext") == "mail"
    assert language_of(".git/COMMIT_EDITMSG") == "gitcommit"
    assert language_of("notes") is language_of("requirements.txt") is None


@pytest.mark.parametrize("name", FORMATS)
@given(text=texts)
def test_prose_lines_up_with_its_source(name, text):
    for start, sentence in Document(text, FORMATS[name]).sentences_between(0, len(text)):
        source = text[start : start + len(sentence.prose)]
        assert len(source) == len(sentence.prose)
        for seen, written in zip(sentence.prose, source, strict=True):
            assert seen == written or seen in f"{MARKUP}{PLACEHOLDER}\n \ufffd&‘“%$#"


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=50)
@given(text=texts, changes=edits)
def test_edits_give_what_a_fresh_open_gives(name, text, changes):
    document, lines = Document(text, FORMATS[name]), Lines(text)
    for where, length, new in changes:
        start = int(where * len(text))
        end = min(start + length, len(text))
        text = text[:start] + new + text[end:]
        document.replace(start, end, new)
        lines.edited(text, start, end)
        fresh = Document(text, FORMATS[name])
        assert (document.text, document.starts) == (text, fresh.starts)
        assert [s.text for s in document.sections] == [s.text for s in fresh.sections]
        every = range(len(text) + 1)
        assert lines.positions(every) == Lines(text).positions(every)


@pytest.mark.parametrize(
    ("name", "text", "sections"),
    [
        ("python", 'a = 1\n\nb = """\n\nc # no\n"""  # it\'s\n\ndef f():\n\n    "x"', 4),
        ("c", 'int a; // /*\n\n/* One.\n\nTwo. */\n\nchar *b = "/*";\n\nint c;', 4),
        ("rust", 'let a = "x\n\n// no";\n\n// Yes.', 2),
        ("html", "<p>One</p><pre></p></pre><!-- </p> --><li>Two</li>", 2),
    ],
)
def test_sections_end_only_outside_strings_and_comments(name, text, sections):
    cut, whole = Document(text, FORMATS[name]), Section(text, FORMATS[name])
    assert len(cut.sections) == sections
    assert list(cut.sentences_between(0, len(text))) == whole.sentences


def test_an_edit_keeps_the_other_sections():
    document = Document("One.\n\nTwo.\n\nThree.\n\nFour.", FORMATS["markdown"])
    before = list(document.sections)
    document.replace(13, 13, "x")
    assert [a is b for a, b in zip(before, document.sections, strict=True)] == [1, 1, 0, 1]


@pytest.mark.parametrize(
    ("units", "codec", "size"), [("utf-8", "utf-8", 1), ("utf-16", "utf-16-le", 2)]
)
@given(text=texts)
def test_positions_round_trip(units, codec, size, text):
    lines = Lines(text, units)
    offsets = [at for at in range(len(text) + 1) if text[at - 1 : at + 1] != "\r\n"]
    for offset, position in zip(offsets, lines.positions(offsets), strict=True):
        rows = re.split("\r\n?|\n", text[:offset])
        assert position == (len(rows) - 1, len(rows[-1].encode(codec, "surrogatepass")) // size)
        assert lines.offset(*position) == offset


def test_a_position_past_the_end_is_the_end():
    lines = Lines("abc\r\nde")
    assert [lines.offset(0, 99), lines.offset(1, 99), lines.offset(9, 0)] == [3, 7, 7]


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(LmLspError, match="20,000,000 characters"):
        Document("x" * (LONGEST_DOCUMENT + 1), FORMATS["text"])
