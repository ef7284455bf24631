"""In these texts, | is the cursor."""

import pytest

from lm_lsp import LmLspError


def words(assistant, marked, format="text"):
    found = assistant.complete(marked.replace("|", ""), marked.index("|"), format)
    return [suggestion.text for suggestion in found]


@pytest.mark.parametrize(
    ("marked", "first"),
    [
        ("Thank you very |", "much"),
        ("She drank a cup of co|", "coffee"),
        ("He wrote a line of co|", "code"),
        ("It rained. Unfortun|", "Unfortunately"),
        ("THANK YOU VERY MU|", "MUCH"),
        ("the President of the United |", "States"),
        ("We met on wednes|", "Wednesday"),
        ("It’s late and we didn|", "didn’t"),
        ("I don’|", "don’t"),
        ("It's late and we didn|", "didn't"),
        ("the art of gerrymanderi|", "gerrymandering"),
        ("Thank you very mu| and goodbye.", "much"),
    ],
)
def test_the_first_word(assistant, marked, first):
    assert words(assistant, marked)[0] == first


def test_a_sentence_runs_on_through_markup(assistant):
    assert words(assistant, "> **Thank you**\n> very |", "markdown")[0] == "much"


def test_the_documents_own_terms_and_phrases(assistant):
    text = "The Zorblat manifold is smooth.\n\nWe study it.\n\n"
    assert words(assistant, f"{text}Take the Zo|")[0] == "Zorblat"
    assert words(assistant, f"{text}Take the Zorblat |")[0] == "manifold"


def test_a_word_that_was_typed_past_makes_room(assistant):
    draft = assistant.draft("She drank a cup of ")
    before = [suggestion.text for suggestion in assistant.complete(draft)]
    fresh = words(assistant, "She drank a cup of w|")
    draft.document.replace(19, 19, "w")
    after = [suggestion.text for suggestion in assistant.complete(draft)]
    assert "water" in before[:3] and fresh[0] == "water" != after[0] and "water" in after


def test_the_sentence_before_counts(assistant):
    def chance(opening):
        return {s.text: s.probability for s in assistant.complete(f"{opening} Then ", count=30)}

    assert chance("My sister came home.")["she"] > 1.3 * chance("My brother came home.")["she"]


def test_neither_misspellings_nor_insults_are_offered(assistant):
    assert "recieve" not in words(assistant, "We recieve mail. They recieve mail. You rec|")
    assert not any("fuck" in word for word in words(assistant, "What the fu|"))


@pytest.mark.parametrize(
    "marked",
    [
        *("```\nthe |\n```", "```\nthe wor|", "Use `the wor|` here", "Use `the wor|"),
        *("So $x + the|$ holds", "So $x + the|", "$$\nthe |\n$$", "See https://example.org/wor|"),
        *("A [link](the|)", "A [link](the|", "---\ntitle: the |\n---", "    the wor|"),
        *("Call my_fun|", "The end.|", "<!-- the wor| -->"),
    ],
)
def test_silent_outside_prose(assistant, marked):
    assert words(assistant, marked, "markdown") == []


def test_ghost_text_shows_only_when_confident(assistant):
    assert assistant.ghost_text("Thank you very ").text.startswith("much")
    assert assistant.ghost_text("She is looking forw").text.startswith("forward to")
    assert assistant.ghost_text("Yesterday I saw a ") is None
    assert assistant.ghost_text("") is None
    assert assistant.ghost_text("Thank you very  indeed", 15) is None


def test_predict_offers_things_to_sit_on(assistant):
    offered = {suggestion.text for suggestion in assistant.predict("The cat sat on the", 10)}
    assert len(offered & {"floor", "bed", "sofa", "couch", "table", "ground", "bench", "chair"}) > 2


def test_rank_prefers_good_english(assistant):
    worse = [
        "I am going house",
        "je vais a la maison",
        "я иду домой",
        "Ես տուն եմ գնում",
        "xq zzkw",
    ]
    ranked = assistant.rank([*worse, "I am going home"])
    assert [item.text for item in ranked[:1]] == ["I am going home"]
    assert [item.log_probability for item in ranked] == sorted((r[1] for r in ranked), reverse=True)
    assert assistant.rank([]) == []


def test_bad_arguments_are_named(assistant):
    with pytest.raises(LmLspError, match="offset 9"):
        assistant.complete("abc", 9)
    with pytest.raises(LmLspError, match="'word' is not a format"):
        assistant.check("abc", "word")
