import pytest
from hypothesis import given
from hypothesis import strategies as st

from lm_lsp.prose.sentences import LONGEST_SENTENCE, sentence_spans
from lm_lsp.prose.tokens import PLACEHOLDER, tokenise


@pytest.mark.parametrize(
    ("text", "forms"),
    [
        ('It isn’t "here."', "It isn't “ here . ”"),
        ("Dr. Lee, e.g. in the U.S. army", "Dr. Lee , e.g. in the U.S. army"),
        ("a well-known one -- or not", "a well - known one — or not"),
        ("3 of 1,200 in 1999, the 2nd", "3 of <number> in <year> , the <ordinal>"),
        ("the dogs' bowls and/or 'cups'", "the dogs ’ bowls and / or ‘ cups ’"),
        ("cafe\u0301 \ufb01ne soft\xadware", "café fine software"),
        ("🎉 Done 👩‍👩‍👧", "Done"),
        ("a \0\0bold\0\0 word", "a bold word"),
    ],
)
def test_forms(text, forms):
    assert tokenise(text).forms == forms.split()


@pytest.mark.parametrize(
    "code",
    [
        *("https://example.org/a?b=c", "www.example.org", "me@example.org", "@someone"),
        *("src/main.py", "/usr/bin", r"C:\Users\me", "os.path.join(a)", "run()", "snake_case"),
        *("--force", "$HOME", "`two words`", "$x + y$", "<br/>", "{name}", "un\0believ\0able"),
    ],
)
def test_code_is_one_placeholder(code):
    assert tokenise(f"See {code}, then stop.").forms == [
        "See",
        PLACEHOLDER,
        ",",
        "then",
        "stop",
        ".",
    ]


@pytest.mark.parametrize(
    "marked",
    [
        "One ends.| Two ends!| does three?",
        'She said, "Stop."| Then "Why?" he asked.',
        "Mr. Lee and J. K. Smith saw No. 5 at 3 p.m. today.| Good.",
        "Pens, ink, etc. are here, and so on, etc.| Next.",
        "Well... maybe . . . or not.",
    ],
)
def test_sentences(marked):
    text = marked.replace("|", "")
    assert [text[a:b] for a, b in sentence_spans(text)] == marked.split("| ")


@pytest.mark.parametrize("unit", ["word ", "x", "a-", ". ", "((", "a.", "'"])
def test_a_huge_line_is_cut_into_bounded_sentences(unit):
    text = unit * 20_000
    spans = list(sentence_spans(text))
    assert max(end - start for start, end in spans) <= LONGEST_SENTENCE
    assert "".join(text[a:b] for a, b in spans).replace(" ", "") == text.replace(" ", "")


@given(st.text(st.sampled_from("ab I'’.,-_/@\"$`\0\n\ufffc1é🎉") | st.characters(), max_size=40))
def test_tokens_are_ordered_and_lose_no_letter(text):
    forms, spans = tokenise(text)
    edges = [edge for span in spans for edge in span]
    assert edges == sorted(edges)
    assert all(form and not any(map(str.isspace, form)) for form in forms)
    covered = {at for start, end in spans for at in range(start, end)}
    assert all(at in covered for at, c in enumerate(text) if c.isascii() and c.isalpha())
