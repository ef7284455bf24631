"""When diagnostics are sent, and how settings arrive."""

import pytest
from conftest import PULL

from lm_lsp.assist.findings.finding import Finding
from lm_lsp.assist.typing_hold import still_being_typed
from lm_lsp.prose.document import Document
from lm_lsp.prose.formats import format_named
from lm_lsp.settings import Settings

PUBLISH = "textDocument/publishDiagnostics"
FLAWED = "We did not recieve it."


def pushed(document):
    while (params := document.client.wait_for(PUBLISH))["version"] != document.version:
        pass
    return [document.at(diagnostic["range"]) for diagnostic in params["diagnostics"]]


def test_a_client_that_does_not_pull_is_pushed_to(start_server):
    client = start_server({})
    assert "diagnosticProvider" not in client.capabilities
    document = client.open(FLAWED)
    assert pushed(document) == ["recieve"]
    client.notify("textDocument/didClose", {"textDocument": {"uri": document.uri}})
    assert pushed(document) == []


def test_a_client_that_pulls_is_never_pushed_to(server):
    document = server.open(FLAWED)
    assert document.diagnostics()
    server.notify("textDocument/didClose", {"textDocument": {"uri": document.uri}})
    assert server.open("").diagnostics() == []
    assert PUBLISH not in [message.get("method") for message in server.received]


def test_the_word_being_typed_is_pushed_after_a_pause(start_server):
    document = start_server({}).open("I beleive it. We did not ")
    assert pushed(document) == ["beleive"]
    document.type("recieve")
    assert pushed(document) == ["beleive"]
    assert pushed(document) == ["beleive", "recieve"]


def test_the_word_being_typed_is_released_by_a_refresh_or_by_moving_on(start_server):
    client = start_server()
    document = client.open("We did not ")
    assert document.diagnostics() == []
    document.type("recieve")
    assert document.diagnostics() == []
    client.wait_for("workspace/diagnostic/refresh")
    assert len(document.diagnostics()) == 1
    document.type(" the leter ")
    assert len(document.diagnostics()) == 2


def test_a_pasted_word_is_flagged_at_once(server):
    document = server.open("We did not ")
    document.edit(11, 11, "recieve")
    assert len(document.diagnostics()) == 1


@pytest.mark.parametrize(
    ("marked", "code", "held"),
    [
        ("We saw [teh]|", "spelling", True),
        ("We saw [teh]| dog.", "spelling", True),
        ("We saw [teh] |", "spelling", False),
        ("We saw [teh].|", "spelling", False),
        ("We saw [te|h] dog.", "spelling", False),
        ("We saw [a] e|", "a-an", True),
        ("We [was] there |", "agreement", True),
        ("We [was] there.|", "agreement", False),
        ("We [was] there. Then|", "agreement", False),
    ],
)
def test_what_is_held_back(marked, code, held):
    text = marked.replace("[", "").replace("]", "")
    bare = marked.replace("|", "")
    finding = Finding(bare.index("["), bare.index("]") - 1, code, "", (), 1)
    document = Document(text.replace("|", ""), format_named("text"))
    assert still_being_typed(document, text.index("|"))(finding) == held


def test_settings_from_initialization_and_live_changes(start_server):
    client = start_server(options={"ghostText": False})
    document = client.open(f"{FLAWED} Thank you very ")
    assert document.diagnostics() and document.completions() and not document.ghost_text()
    change = {"lm-lsp": {"diagnostics": False, "completion": False}}
    client.notify("workspace/didChangeConfiguration", {"settings": change})
    client.wait_for("workspace/diagnostic/refresh")
    assert document.diagnostics() == document.completions() == document.ghost_text() == []
    client.notify("workspace/didChangeConfiguration", {"settings": {"lm-lsp": {"ghostText": True}}})
    client.wait_for("workspace/diagnostic/refresh")
    assert document.diagnostics() and document.completions() and document.ghost_text()


def test_settings_are_fetched_from_a_client_that_waits_to_be_asked(start_server):
    capabilities = {**PULL, "workspace": {**PULL["workspace"], "configuration": True}}
    client = start_server(capabilities, configuration={"diagnostics": False})
    document = client.open(FLAWED)
    client.wait_for("workspace/diagnostic/refresh")
    assert document.diagnostics() == []
    client.configuration = {}
    client.notify("workspace/didChangeConfiguration", {"settings": None})
    client.wait_for("workspace/diagnostic/refresh")
    assert document.diagnostics()


def test_bad_settings_are_named_and_the_rest_applies():
    settings, faults = Settings().updated({"ghost-text": False, "devise": "cpu", "sensitivity": 3})
    assert settings == Settings(ghost_text=False)
    assert faults == [
        "'devise' is not a setting (did you mean 'device'?)",
        "'sensitivity' must be one of 'low', 'normal', 'high', not 3",
    ]
    with pytest.raises(ValueError, match="'device' must be one of"):
        Settings(device="tpu")
