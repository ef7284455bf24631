"""Seeded properties of the whole product."""

import contextlib
import json
import os
import shutil
import subprocess
import sys
import zlib

import psutil
import pytest
from conftest import PULL
from hypothesis import given, settings
from hypothesis import strategies as st
from lsp_client import SERVER, Client, ResponseError
from soak import Soak
from test_cli import run
from test_own_models import ARPA

from lm_lsp import LmLspError
from lm_lsp.lexicon.word_list import WordList, read_lines
from lm_lsp.lm.arpa import read_arpa
from lm_lsp.lm.loading import open_model
from lm_lsp.prose.formats import LANGUAGES
from lm_lsp.training.judge.planting import Planter

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "25"))
CLEAN = [
    "She walked to the station, and then she took a train to London.",
    "I don't think that their children have finished the homework.",
    "We are looking for an answer to a well-known question.",
    "However, the results of these tests depend on the weather in the north.",
    "If it's too late, you can stay at our house until Monday.",
]
PIECES = ["\n", "\n\n", "\r\n", "\r", " ", "é", "🎉", "\u2028", "`", "*", "teh ", ". ", *CLEAN[:2]]
texts = st.lists(st.sampled_from([*PIECES, "We recieve a apple. "]), max_size=10).map("".join)


@pytest.fixture(scope="module", params=["utf-8", "utf-16", "utf-32"])
def client(request):
    started = Client()
    started.initialize({**PULL, "general": {"positionEncodings": [request.param]}})
    yield started
    started.close()


@settings(max_examples=EXAMPLES)
@given(
    text=texts,
    edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 9), texts), max_size=6),
    language=st.sampled_from(["plaintext", "markdown", "html"]),
)
def test_edits_end_where_a_fresh_open_starts(client, text, edits, language):
    document = client.open(text, language)
    for where, length, new in edits:
        start = int(where * len(document.text))
        start, end = (
            at - (document.text[at - 1 : at + 1] == "\r\n")  # no position lies between those two
            for at in (start, min(start + length, len(document.text)))
        )
        document.edit(start, end, new)
        if length % 2:
            document.diagnostics()
    # No keystroke, so nothing is held back; and it is found only where the two texts agree.
    ending = "\n\n```\n```\n\nIt was a seperate room."
    document.edit(len(document.text), len(document.text), ending)
    found, fresh = document.diagnostics(), client.open(document.text, language)
    assert found == fresh.diagnostics()
    everything = document.range(0, len(document.text))
    assert document.request("lm-lsp/surprise", range=everything) == fresh.request(
        "lm-lsp/surprise", range=everything
    )
    for diagnostic in found:
        for action in document.actions(diagnostic["range"], only=["quickfix"]):
            if action["title"].startswith(("Change to", "Remove", "Fix")):
                (edit,) = action["edit"]["changes"][document.uri]
                assert edit["range"] == action["diagnostics"][0]["range"]
                assert edit["newText"] != document.at(edit["range"])


def test_fixes_never_undo_each_other(assistant):
    for example in Planter(assistant.models.lexicon).examples(CLEAN * (EXAMPLES * 2)):
        seen, text = set(), example.text
        while fixable := [finding for finding in assistant.check(text) if finding.fixes]:
            assert text not in seen and len(seen) < 20
            seen.add(text)
            text = text[: fixable[0].start] + fixable[0].fixes[0] + text[fixable[0].end :]


@pytest.mark.parametrize("language", LANGUAGES)
@settings(max_examples=max(EXAMPLES // 5, 1))
@given(data=st.data())
def test_any_text_can_be_read_in_any_format(assistant, language, data):
    marks = st.sampled_from([*"\\{}[]<>#*/\"'$%&=-|:`", *PIECES, "\ud83c", "\x00"])
    text = "".join(data.draw(st.lists(marks | st.text(max_size=3), max_size=30)))
    for finding in assistant.check(text, language):
        assert 0 <= finding.start < finding.end <= len(text)
    offset = data.draw(st.integers(0, len(text)))
    assert all(0 <= s.start <= offset for s in assistant.complete(text, offset, language))
    assert all(a.start < a.end <= len(text) for a in assistant.alternatives(text, offset, language))


damage = st.lists(
    st.tuples(
        st.floats(0, 1),
        st.integers(0, 12),
        st.binary(max_size=3)
        | st.sampled_from([b"\n", b"9", b"-", b"null", b"[]", b"1e999", b"nan"]),
    ),
    min_size=1,
    max_size=3,
)


def damaged(data, changes):
    for where, length, new in changes:
        at = int(where * len(data))
        data = data[:at] + new + data[at + length :]
    return data


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fuzz")
    read_arpa(ARPA).save(folder / "whole", {})
    return folder


@settings(max_examples=EXAMPLES * 4)
@given(changes=damage)
def test_a_damaged_arpa_file_works_or_is_refused(scratch, changes):
    (scratch / "model.arpa").write_bytes(damaged(ARPA.read_bytes(), changes))
    with contextlib.suppress(LmLspError):
        model = open_model(scratch / "model.arpa")
        assert len(model.log_probs([["we", "polish", "x"]])) == 4
        assert len(model.next_word(["we"])) == len(model.vocabulary)


@settings(max_examples=EXAMPLES * 4)
@given(changes=damage, which=st.floats(0, 0.999), vouched=st.booleans())
def test_a_damaged_model_folder_opens_or_is_refused(scratch, changes, which, vouched):
    folder = shutil.copytree(scratch / "whole", scratch / "copy", dirs_exist_ok=True)
    files, manifest = sorted(folder.iterdir()), json.loads((folder / "manifest.json").read_text())
    file = files[int(which * len(files))]
    whole = file.read_bytes()
    file.write_bytes(data := damaged(whole, changes))
    if vouched and file.name != "manifest.json":
        manifest["files"][file.name] = zlib.crc32(data)
        (folder / "manifest.json").write_text(json.dumps(manifest))
    try:
        open_model(folder)
    except LmLspError:
        return
    assert vouched or data == whole or file.name == "manifest.json"


@pytest.mark.parametrize("name", ["words.txt", "cspell.json"])
@settings(max_examples=EXAMPLES * 4)
@given(changes=damage)
def test_a_damaged_dictionary_is_read_or_refused(scratch, name, changes):
    lists = b'{"words": ["Kubelet", "a/b"], "flagWords": ["bad->good"]} // x'
    whole = lists if name.endswith("json") else b"# note\nKubelet\n!bad -> good\nfoo/=!\n"
    (scratch / name).write_bytes(damaged(whole, changes))
    with contextlib.suppress(LmLspError):
        words = WordList.of([read_lines(scratch / name)], {})
        assert all(words.accepted) and all(phrase.split() for phrase in words.forbidden)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces these limits")
def test_a_huge_input_is_refused_under_a_cap_on_memory_and_time(tmp_path):
    with (tmp_path / "huge.txt").open("wb") as file:
        file.write(b"Some words. ")
        file.truncate(50 * 2**30)  # sparse
    capped = ["sh", "-c", 'ulimit -v 1500000 && ulimit -t 20 && exec "$@"', "sh", *SERVER[:-1]]
    done = subprocess.run([*capped, "check", "-j1", tmp_path / "huge.txt"], capture_output=True)
    (tmp_path / "huge.txt").unlink()
    assert done.returncode == 2 and b"over the limit of 20 MB" in done.stderr
    client = Client([*capped, "serve"])
    client.initialize()
    client.process.stdin.write(b"Content-Length: 50000000000\r\n\r\n" + b"x" * 100_000)
    client.process.stdin.flush()
    with pytest.raises(ResponseError, match="over the limit of 200 MB"):
        client.reply(None)
    assert client.request("shutdown", None) is None and client.close() == 0


def test_a_short_soak():
    assert len(Soak(documents=12).run(edits=1500)) == 10


def test_the_server_dies_with_its_editor(start_server):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as editor:
        client = start_server(capabilities=None)
        client.request("initialize", {"processId": editor.pid, "capabilities": {}})
        client.request("shutdown", None)
        editor.kill()
    assert client.process.wait(30) == 1


SPY = """
import os, sys
def spy(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        if os.name != "nt":  # there, asyncio connects to itself
            os._exit(99)
sys.addaudithook(spy)
from lm_lsp.assist import assistant
assistant.Assistant.ghost_text = lambda self, draft, offset: {}[draft.document.text]
from lm_lsp.cli.main import main
sys.exit(main(["serve"]))
"""


def test_no_connection_is_opened_and_no_text_is_logged(capfd):
    client = Client([sys.executable, "-c", SPY])
    client.initialize(PULL)
    document = client.open("Zanzibarish secrets are not recieved. Thank y")
    assert document.diagnostics() and document.completions()
    assert document.actions(document.range(13, 13))
    with pytest.raises(Exception, match="KeyError") as failure:
        document.ghost_text()
    client.notify("textDocument/didOpen", {"textDocument": {"text": document.text}})
    client.send_bytes(document.text.encode())
    document.diagnostics()
    assert psutil.Process(client.process.pid).net_connections("inet") == []
    assert client.close() == 0
    assert "Zanzibarish" not in f"{client.received} {failure.value} {capfd.readouterr()}"


def test_doctor_reports_what_is_in_force(root):
    (root / "lm-lsp.toml").write_text('dialect = "GB"')
    status, output, _ = run("doctor", cwd=root)
    assert status == 0 and 'dialect: "GB"\n' in output and "device: cpu" in output
    assert "4-gram + LSTM" in output and "misspelling of 'receive'" in output
    (root / "lm-lsp.toml").write_text('dialekt = "GB"')
    status, output, _ = run("doctor", cwd=root)
    assert status == 2 and "did you mean 'dialect'" in output
