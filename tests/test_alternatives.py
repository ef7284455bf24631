import pytest


def offered(assistant, marked, format="text"):
    """The text after each alternative for the word at |, by that alternative."""
    text = marked.replace("|", "")
    found = assistant.alternatives(text, marked.index("|"), format)
    return {text[: a.start] + a.text + text[a.end :]: a for a in found}


@pytest.mark.parametrize(
    ("marked", "result", "origin"),
    [
        ("They |bought two cars.", "They purchased two cars.", "synonym"),
        ("The |children are playing.", "The kids are playing.", "synonym"),
        ("It was a bi|g mistake.", "It was an enormous mistake.", "synonym"),
        ("An enormous| dog barked.", "A huge dog barked.", "synonym"),
        ("|Big dogs bark.", "Large dogs bark.", "synonym"),
        ("It is over |their now.", "It is over there now.", "confusable"),
        ("I am going |house.", "I am going home.", "synonym"),
        ("We met on |Monday morning.", "We met on Tuesday morning.", "guess"),
    ],
)
def test_alternatives(assistant, marked, result, origin):
    assert offered(assistant, marked)[result].origin == origin


def test_they_are_ranked_and_synonyms_are_defined(assistant):
    found = list(offered(assistant, "We live in a |big house.").values())
    assert [a.fit for a in found] == sorted((a.fit for a in found), reverse=True)
    assert sum(a.fit for a in found) < 1
    assert all(a.definition for a in found if a.origin == "synonym")
    assert "big" not in [a.word for a in found]


def test_markup_between_the_article_and_the_word_is_kept(assistant):
    assert "It was an **enormous** error." in offered(
        assistant, "It was a **|big** error.", "markdown"
    )


@pytest.mark.parametrize("marked", ["|", "One. | Two.", "Use `bi|g` here."])
def test_only_words_have_alternatives(assistant, marked):
    assert offered(assistant, marked, "markdown") == {}
