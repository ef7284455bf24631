import json

import pytest
from test_cli import run
from test_server_delivery import pushed
from test_server_features import flagged

from lm_lsp.project.places import project_dictionary

TEXT = "We recieve it today. Then we beleive it."


def act(document, word, title):
    at = document.text.index(word)
    document.apply(next(a for a in document.actions(document.range(at, at)) if title in a["title"]))


@pytest.mark.parametrize("whose", ["your", "the project's"])
def test_adding_a_word_clears_it_in_every_open_file(start_server, root, user, whose):
    client = start_server({})
    first = client.open(TEXT, uri=(root / "a.txt").as_uri())
    assert pushed(first) == ["recieve", "beleive"]
    second = client.open("She recieves it.", uri=(root / "b.txt").as_uri())
    assert pushed(second) == ["recieves"]
    act(first, "recieve", f"to {whose} dictionary")
    reports = [client.wait_for("textDocument/publishDiagnostics") for _ in range(2)]
    assert {r["uri"]: len(r["diagnostics"]) for r in reports} == {first.uri: 1, second.uri: 0}
    assert (
        user.dictionary if whose == "your" else project_dictionary(root)
    ).read_text() == "recieve\n"


def test_files_edited_by_hand_are_picked_up(start_server, root, user):
    document = start_server({}).open(TEXT, uri=(root / "a.txt").as_uri())
    assert pushed(document) == ["recieve", "beleive"]
    user.dictionary.write_text("beleive")
    assert pushed(document) == ["recieve"]
    (root / "lm-lsp.toml").write_text('exclude = ["*.txt"]')
    assert pushed(document) == document.completions() == []


def test_a_dismissal_outlives_edits_elsewhere_and_restarts(start_server, root, user):
    document = start_server().open(TEXT, uri=(root / "a.txt").as_uri())
    act(document, "recieve", "Dismiss")
    assert flagged(document) == ["beleive"]
    assert "recieve" not in user.dismissed.read_text()
    (root / "a.txt").write_text(edited := f"A new start.\n\n{TEXT} They recieve mail.")
    again = start_server().open(edited, uri=(root / "a.txt").as_uri())
    assert flagged(again) == ["beleive", "recieve"]
    assert len(json.loads(run("check", "--format", "json", root / "a.txt")[1])) == 2


def test_switching_a_kind_off_rewrites_no_config(start_server, root, user):
    document = start_server().open(f"{TEXT} It took a hour.")
    act(document, "recieve", "Switch off")
    assert flagged(document) == ["a"]
    assert (user.kinds_off.read_text(), user.config.exists()) == ("spelling\n", False)


def test_fixing_every_occurrence(server):
    document = server.open("We recieve it.\n\nRecieve it now. They beleive and recieve it.")
    document.diagnostics()
    act(document, "recieve", "Change all 3")
    assert document.text == "We receive it.\n\nReceive it now. They beleive and receive it."


def test_the_editor_and_the_command_line_agree(start_server, root):
    (root / "lm-lsp.toml").write_text(
        'dialect = "GB"\nseverity.dialect = "error"\nkinds.a-an = false'
    )
    (path := root / "a.tex").write_text("The \\emph{color} took a hour to recieve.")
    seen = start_server().open(path.read_text(), "tex", path.as_uri()).diagnostics()
    listed = json.loads(run("check", "--format", "json", path)[1])
    assert [(d["code"], d["severity"]) for d in seen] == [("dialect", 1), ("spelling", 2)]
    assert [(d["message"], d["range"]["start"]["character"] + 1) for d in seen] == [
        (item["message"], item["column"]) for item in listed
    ]


def test_source_files_get_completion_only_when_asked(start_server):
    for options, words in ((None, []), ({"completeInCode": True}, ["much"])):
        document = start_server(options=options).open(
            "# We recieve it. Thank you very mu", "python"
        )
        assert "recieve" in flagged(document)
        assert [item["label"] for item in document.completions()[:1]] == words
