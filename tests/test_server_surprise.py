import json
import re
from dataclasses import fields
from pathlib import Path
from typing import Literal, get_args, get_origin

import pytest
from conftest import PULL
from lsp_client import ResponseError

from lm_lsp import Settings, __version__
from lm_lsp.kinds import CODES
from lm_lsp.prose.formats import BY_EDITOR_ID, LANGUAGES
from lm_lsp.settings import default_of, json_name

EDITORS = Path(__file__).parent.parent / "editors"


def choices(kind):
    return get_args(kind) if get_origin(kind) is Literal else ()


def hover(document, word):
    position = document.position(document.text.index(word) + 1)
    found = document.request("textDocument/hover", position=position)
    return found and found["contents"]["value"]


def test_the_map_shades_the_improbable_words_of_a_range(server):
    document = server.open("Zebra.\n🎉 We drank a cup of trombone.\nZebra.", "markdown")
    words = document.request("lm-lsp/surprise", range=document.range(7, 37))
    levels = {document.at(word["range"]): word["level"] for word in words}
    assert levels["trombone"] >= 3
    assert not {"Zebra", "a", "of"} & levels.keys()
    with pytest.raises(ResponseError, match="takes a textDocument and a range"):
        document.request("lm-lsp/surprise")


def test_hover_explains_findings_only_while_the_map_is_off(server):
    document = server.open("We did not recieve the parcel.")
    assert "misspelling of 'receive'. Fix: 'receive'" in hover(document, "recieve")
    assert hover(document, "parcel") is None


def test_hover_gives_probabilities_and_escapes_text(start_server):
    markdown = {"textDocument": {"hover": {"contentFormat": ["markdown"]}}}
    document = start_server(markdown, {"surpriseMap": True}).open("A cup of trombone. We don`t go.")
    assert "'trombone' has a probability of 1 in " in hover(document, "trombone")
    assert "Expected: " in hover(document, "trombone")
    assert "`" not in hover(document, "n`t").replace("\\`", "")


def test_status_goes_to_clients_that_ask_for_it(start_server):
    client = start_server({**PULL, "experimental": {"lmLspStatus": True}})
    status = {"model": "english (4-gram + LSTM)", "device": "cpu", "problem": None}
    assert client.wait_for("lm-lsp/status") == status
    client.notify("workspace/didChangeConfiguration", {"settings": {"model": "/no/such/folder"}})
    assert "cannot be read" in client.wait_for("lm-lsp/status")["problem"]


def test_a_long_check_shows_progress(start_server):
    client = start_server({"window": {"workDoneProgress": True}})
    client.open("\n\n".join(f"Room {n} was empty when we came in." for n in range(20_000)))
    while (work := client.wait_for("$/progress")["value"]).get("title") != "Checking prose":
        pass
    assert work["kind"] == "begin"
    assert client.wait_for("$/progress")["value"]["percentage"] > 0


def test_the_editors_know_the_servers_settings():
    manifest = json.loads((EDITORS / "vscode" / "package.json").read_text("utf-8"))
    assert manifest["version"] == __version__
    declared = manifest["contributes"]["configuration"]["properties"]
    assert declared.pop("lm-lsp.serverPath")["scope"] == "machine"
    assert {
        name: (entry["default"], tuple(entry.get("enum", ())), entry["description"])
        for name, entry in declared.items()
    } == {
        f"lm-lsp.{json_name(s.name)}": (
            json.loads(json.dumps(default_of(s))),
            choices(s.type),
            s.metadata["description"],
        )
        for s in fields(Settings)
    }
    assert declared["lm-lsp.kinds"]["propertyNames"]["enum"] == list(CODES)


def test_the_editors_attach_to_every_language():
    manifest = json.loads((EDITORS / "vscode" / "package.json").read_text("utf-8"))
    vscode = [event.removeprefix("onLanguage:") for event in manifest["activationEvents"]]
    config = (EDITORS / "nvim" / "lsp" / "lm_lsp.lua").read_text("utf-8")
    neovim = re.findall(r'"(.+?)"', re.search(r"filetypes = \{(.*?)\}", config, re.DOTALL)[1])
    assert {BY_EDITOR_ID[name] for name in neovim} == set(LANGUAGES)
    assert {BY_EDITOR_ID[name] for name in vscode} == set(LANGUAGES) - {"mail"}  # plain text there
