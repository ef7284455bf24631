import pytest
from test_findings import assert_findings

from lm_lsp import Assistant, Settings
from lm_lsp.assist.preferences import Preferences
from lm_lsp.lexicon.word_list import WordList, read_lines


def drafted(assistant, text, *lines, **settings):
    preferences = Preferences(Settings(**settings), WordList.of([lines], {}))
    return assistant.draft(text, "text", preferences)


@pytest.mark.parametrize(
    ("dialect", "marked"),
    [
        ("any", "The colour is good, and we organize the center."),
        ("US", "The [colour>color:dialect] of the Labour Party is red."),
        ("GB", "[Colors>Colours:dialect] fade, whether we organize or realise it."),
        ("CA", "We [organise>organize:dialect] the [color>colour:dialect] charts."),
        ("AU", "We [organize>organise:dialect] the colour charts."),
        ("any", "We normalise it. They normalised it. You [normalize>normalise:consistency] it."),
        ("any", "It needs pre-training. The [pretraining>pre-training:consistency] is slow."),
        ("any", "They resign today, and we re-sign the lease. We set up a set-up and a setup."),
        ("any", "The harbour is grey, and it is my [favorit>favourite:spelling] place."),
        ("any", "The harbor is gray, and it is my [favourit>favorite:spelling] place."),
    ],
)
def test_dialects_and_consistency(dialect, marked):
    assert_findings(Assistant(Settings(dialect=dialect)), marked)


def test_completion_follows_the_dialect(assistant):
    for before, word in (("The harbour is grey.", "colour"), ("The harbor is gray.", "color")):
        offered = [s.text for s in assistant.complete(f"{before} It has a lovely col")]
        assert {"colour", "color"} & set(offered) == {word}


def test_a_listed_word_is_accepted_with_its_plural_and_possessive(assistant):
    text = "We recieve it. She recieves it. We beleive it."
    assert [f.word for f in assistant.check(drafted(assistant, text, "Recieve"))] == ["beleive"]
    words = WordList.of([["zorby", "flax"]], {})
    assert all(map(words.accepts, ["Zorby's", "zorbies", "flaxes"])) and not words.accepts("zorb")


def test_a_listed_word_is_completed(assistant):
    assert assistant.complete(drafted(assistant, "We use zorb", "ZorbNet"))[0].text == "ZorbNet"


def test_forbidden_words(assistant):
    rules = ("!utilize -> use", "!in order to -> to", "!synergy")
    text = "Utilize the synergy in order to win. We uti"
    findings = assistant.check(drafted(assistant, text[:-7], *rules))
    assert [(text[f.start : f.end], f.fixes) for f in findings] == [
        ("Utilize", ("Use",)),
        ("synergy", ()),
        ("in order to", ("to",)),
    ]
    assert "utilize" not in [s.text for s in assistant.complete(drafted(assistant, text, *rules))]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("harper.txt", "zorbé\r\n  Flax  \r\n\r\n!bad\r\n"),
        ("decomposed.txt", "zorbe\u0301\nflax\n!bad"),
        ("cspell.txt", "# mine\n~zorbé\nflax*  # a plant\n!bad"),
        ("en.utf-8.add", "/encoding=utf-8\nzorbé/=\n#undone\nflax\nbad/!"),
        ("cspell.json", '{"words": ["zorbé", "flax",], // mine\n"flagWords": ["bad"]}'),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_other_tools_lists(tmp_path, name, content, encoding):
    (tmp_path / name).write_bytes(content.encode(encoding))
    words = WordList.of([read_lines(tmp_path / name)], {})
    assert (set(words.accepted), words.forbidden) == ({"zorbé", "flax"}, {"bad": ""})
