"""Each sample's prose is given as its sentences, with X for a placeholder."""

import pytest
from test_findings import assert_findings

from lm_lsp import Assistant, Settings
from lm_lsp.prose.document import Document
from lm_lsp.prose.formats import PROGRAMMING_LANGUAGES, format_named
from lm_lsp.prose.tokens import PLACEHOLDER, tokenise

SAMPLES = [
    ("latex", "\\documentclass{a}\n\n\\title{My title}\n\\def\\a{no no}\n\\begin{document}\nText.", "My title|Text ."),
    ("latex", "\\section{A head}\\label{a}\nLet $x$ be ``this'' \\emph{one}~\\ref{a}. % no", "A head|Let X be “ this ” one X ."),
    ("latex", "One\\footnote{A note.} and \\revised{new words} in \\gls{key}.", "One and new words in X .|A note ."),
    ("latex", "We get\n\\begin{align}\nx\n\ny\n\\end{align}\nwhere 5\\% is na\\\"ive.", "We get X where 5 % is X ."),
    ("latex", r"Ask Mart\'{\i}nez, Bj{\o}rn, na\"\i ve and na{\"\i}ve.", "Ask X , X , X and X ."),
    ("latex", "\\begin{figure}[t]\\includegraphics{a}\\caption{A map.}\\end{figure}", "A map ."),
    ("latex", "\\begin{tabular}{ll}a b & c\\\\ d & \\verb|%}|\\end{tabular}", "a b|c|d"),
    ("rst", "A head\n======\n\nSome *more words*, ``code``, :func:`f` and `a link <u>`_.", "A head|Some more words , X , X and a link ."),
    ("rst", "- Run::\n\n    no no\n\n  Then stop.\n\n.. code-block:: sh\n\n   no\n\n.. no\n", "Run :|Then stop ."),
    ("rst", ".. note:: It goes\n   on.\n\n.. figure:: a.png\n   :alt: no\n\n   A map.", "It goes on .|A map ."),
    ("rst", "==== ===\na b  c\n==== ===\n\n>>> no\nno\n\n:param x: the size", "a b|c|the size"),
    ("asciidoc", "= Title\nA Name\n\n== Head\nSome *bold* `c` link:a[text] {at}.", "Title|Head|Some bold X text X ."),
    ("asciidoc", "A head\n------\nText.\n\nMore\n----\nterm::\n\tIts text.\n\n----\nno\n----", "A head|Text .|More|term|Its text ."),
    ("asciidoc", "[source]\n----\nno\n\nno\n----\n// no\nNOTE: Care.\n\n* one\n** two", "Care .|one|two"),
    ("typst", '#set text(size: 1pt)\n= Head <a>\nSome *bold* $x$ #emph[inner] words#footnote[A note.]. // no', "Head|Some bold X inner words .|A note ."),
    ("typst", '#figure(image("no no"), caption: [A map.])\n#let f(x) = {\n  no no\n}\n- one', "A map .|one"),
    ("org", "* TODO Head :tag:\n:PROPERTIES:\n:ID: no\n:END:\nSome /em/ =v= [[u][text]].", "Head|Some em X text ."),
    ("org", "#+begin_src sh\nno\n\nno\n#+end_src\n# no\n| a b | c |\n- one", "a b|c|one"),
    ("html", '<h1>Head</h1><p id="a>b">Some <b>bold</b>,\n  <code>c d</code> &amp; more.</p>', "Head|Some bold , X & more ."),
    ("html", '<style>no</style><!-- no --><img alt="A map"><ul><li>one<li>two</ul>', "A map|one|two"),
    ("markdown", 'import A from "b"\n\n::: {.note}\nA [span]{.x} and {a.b} {{< v >}}.\n:::', "A span and X X ."),
    ("markdown", '(my-label)=\n\n<details><summary>More</summary>\n\n!!! note "No"\n    Take care.', "More|Take care ."),
    ("gitcommit", "fix(no): do it\n\nIt was\nwrong.\n\nSigned-off-by: No <a@b>\n# no", "do it|It was wrong ."),
    ("mail", "From: a@b\nSubject: no\n\nHi Sam,\n\nOn Monday, A wrote:\n> no\nYes.\n\n-- \nno", "Hi Sam ,|Yes ."),
    ("python", '#!/bin/no\n# A comment that is wrapped over\n# two lines.\n# x = no(1)\nx = "no" # one\n', "A comment that is wrapped over two lines .|one"),
    ("python", 'def f():\n    """Sum.\n\n    Args:\n        a (int): The `b` size.\n\n    >>> no\n    """', "Sum .|The X size ."),
    ("javascript", "/**\n * Does a {@link X} thing.\n * @param {int} a - the size\n */\nf('// no'); // eslint-no\n// no(no);", "Does a X thing .|the size"),
    ("rust", "/// Some docs.\n/// ```\n/// no no\n/// ```\n#[derive(No)]\nfn a() {}", "Some docs ."),
    ("c", "#include <no>\n#if 0\nno no\n#endif\n/* A comment that goes on\n   here. */", "A comment that goes on here ."),
]  # fmt: skip
UNCLOSED = [
    ("markdown", "```\nno = 1"),
    ("markdown", "$$\nx"),
    ("markdown", "<!-- no"),
    ("markdown", "> " * 3000 + "[" * 3000),
    ("text", "```\nno = 1"),
    ("latex", "$x \\emph{" * 3000),
    ("latex", "\\footnote{" * 3000 + "}" * 3000),
    ("latex", "\\begin{verbatim}\nno"),
    ("latex", "\\begin{equation}\nx"),
    ("rst", "``a *b " * 3000),
    ("asciidoc", "----\nno"),
    ("typst", "#f(" * 3000),
    ("typst", "/* $x"),
    ("org", "#+begin_src\nno"),
    ("html", "<script>no"),
    ("html", '<a href="' * 3000),
    ("html", "<code>" + "<div>" * 3000),
]


def sentences(text, name):
    placed = Document(text, format_named(name)).sentences_between(0, len(text))
    return "|".join(" ".join(tokenise(s.prose).forms).replace(PLACEHOLDER, "X") for _, s in placed)


@pytest.mark.parametrize(("name", "text", "prose"), SAMPLES)
def test_prose_however_the_file_was_saved(name, text, prose):
    for saved in (
        text,
        text + "\n",
        "\ufeff" + text.replace("\n", "\r\n"),
        text.replace("\n", "\r"),
    ):
        assert sentences(saved, name) == prose


@pytest.mark.parametrize(("name", "start"), UNCLOSED, ids=lambda value: value[:20])
def test_unclosed_markup_does_not_silence_the_rest(name, start):
    assert sentences(f"{start}\n\nThis is still read here.", name).endswith("is still read here .")


@pytest.mark.parametrize("name", PROGRAMMING_LANGUAGES)
def test_every_programming_language_has_comments(name):
    comments = ("# {}\n", "// {}\n", "-- {}\n", "/* {} */\n", "<?php // {}\n")
    assert "Some words ." in [sentences(form.format("Some words."), name) for form in comments]


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        ("latex", "Let $x$ [denotes>denote:agreement] the length of the rod."),
        ("latex", "Both $a$ and $b$ are small, and we use an $n$-sided die and an \\gls{x}."),
        (
            "latex",
            "We stop\\footnote{It is [realy>really:spelling] late.} and go [hme>home:spelling].",
        ),
        ("latex", "Type the\n\\begin{verbatim}\nls\n\\end{verbatim}\ncommand to see the files."),
        ("rst", "Adding a page\n=============\n\nIt took [a>an:a-an] *hour* to write."),
        ("python", 'def f():\n    """Returns the [lenght>length:spelling] of list."""\n'),
        ("python", "# close the wrtr before we leave\nwrtr.close()\n"),
        ("c", "// We wait here until all of the\n// [the >:repeated-word]workers have stopped.\n"),
    ],
)
def test_findings(assistant, name, marked):
    assert_findings(assistant, marked, name)


def test_the_latex_setting_gives_roles():
    roles = {"\\todo": "ignore", "term": "prose", "sketch": "ignore", "emph": "placeholder"}
    text = (
        "We \\todo{recieve it}saw \\emph{teh} and a \\term{beleiver}.\n"
        "\\begin{sketch}\nWe recieve it.\n\nWe do.\n\\end{sketch}"
    )
    findings = Assistant(Settings(latex=roles)).check(text, "latex")
    assert [finding.word for finding in findings] == ["beleiver"]


@pytest.mark.parametrize(
    ("name", "comment"),
    [
        *(("text", "{}"), ("markdown", "<!-- {} -->"), ("markdown", "{{/* {} */}}")),
        *(("latex", "% {}"), ("rst", ".. {}"), ("asciidoc", "// {}"), ("typst", "// {}")),
        *(("org", "# {}"), ("html", "<!-- {} -->"), ("gitcommit", "# {}"), ("python", "# {}")),
    ],
)
def test_directives(assistant, name, comment):
    def flagged(*lines):
        prose = "# {}" if name == "python" else "{}"
        text = "\n\n".join(
            comment.format(f"lm-lsp: {line[1:]}")
            if line[0] == "!"
            else prose.format(f"We {line} it.")
            for line in lines
        )
        return [finding.word for finding in assistant.check(text, name)]

    assert flagged("recieve", "!off", "beleive", "!on", "acheive") == ["recieve", "acheive"]
    assert flagged("!ignore-next-line", "recieve", "beleive") == ["beleive"]
    assert flagged("recieve", "!ignore-file spelling, case") == []
    assert flagged("!off a-an", "recieve") == ["recieve"]


def test_a_directive_in_code_is_only_an_example(assistant):
    assert assistant.check("```\n<!-- lm-lsp: off -->\n```\n\nWe recieve it.", "markdown")


def test_completion_follows_the_prose(assistant):
    assert assistant.complete("\\emph{Thank you very mu}", 23, "latex")[0].text == "much"
    assert assistant.complete("Text % Thank you very mu", format="latex") == []
    assert assistant.complete("x = 1  # Thank you very mu", format="python")[0].text == "much"
    assert assistant.complete("thank = you_very + mu", format="python") == []
