import pytest
from lsp_client import ResponseError

ORIGIN = {"line": 0, "character": 0}


def code_of(call, *arguments):
    with pytest.raises(ResponseError) as caught:
        call(*arguments)
    assert "Traceback" not in str(caught.value)
    return caught.value.code


def pop_ups(client):
    return [m["params"]["message"] for m in client.received if m["method"] == "window/showMessage"]


def test_bad_messages_get_errors_and_no_pop_up(start_server):
    client = start_server()
    for body, code in [(b"{", -32700), (b"\xff\xfe{}", -32700), (b"[]", -32600), (b"{}", -32600)]:
        client.send_bytes(body)
        assert code_of(client.reply, None) == code
    client.send(id=900, method="no/such")
    assert code_of(client.reply, 900) == -32601
    unopened = {"textDocument": {"uri": "file:///unopened"}, "position": ORIGIN}
    for params in (None, [], {"position": 3}, unopened):
        assert code_of(client.request, "textDocument/completion", params) == -32602
    assert code_of(client.request, "textDocument/diagnostic", unopened) == -32602
    client.notify("textDocument/didOpen", {"textDocument": 3})
    identity = {"uri": "file:///unopened", "version": 2}
    client.notify("textDocument/didChange", {"textDocument": identity, "contentChanges": []})
    client.send(id="stray", result=None)
    assert client.open("We did not recieve it.").diagnostics()
    assert pop_ups(client) == []


def test_the_life_cycle(start_server):
    client = start_server(capabilities=None)
    assert code_of(client.request, "shutdown", None) == -32002
    client.initialize()
    assert client.request("shutdown", None) is None
    assert code_of(client.request, "shutdown", None) == -32600
    client.notify("exit", None)
    assert client.process.wait(30) == 0


def test_exit_without_shutdown_is_a_failure(start_server):
    client = start_server()
    client.notify("exit", None)
    assert client.process.wait(30) == 1


def test_a_missing_model_gives_one_message_and_the_rest_works(start_server, model_copy):
    (model_copy / "lstm" / "table.npy").unlink()
    client = start_server(options={"model": str(model_copy)})
    for _ in range(2):
        document = client.open("We did not recieve it. Thank y")
        assert document.diagnostics()[0]["code"] == "spelling"
        assert document.completions()[0]["label"] == "you"
    (message,) = pop_ups(client)
    assert "table.npy" in message and "Check the 'model' setting" in message


def test_a_document_past_the_limit_is_refused_until_it_shrinks(start_server):
    client = start_server()
    document = client.open("x" * 20_000_001 + " We did not recieve it.")
    assert document.diagnostics() == document.completions() == []
    assert "over the limit" in pop_ups(client)[0]
    document.edit(0, 20_000_002, "")
    assert len(document.diagnostics()) == 1


def test_requests_that_the_specification_names(start_server):
    client = start_server()
    assert code_of(client.request, "$/unknown", {}) == -32601
    assert code_of(client.request, "workspace/executeCommand", {"command": "none"}) == -32602
    client.send(id=None, method="shutdown")
    assert code_of(client.reply, None) == -32600
    client.notify("$/unknown", {})
    client.notify("$/cancelRequest", {"id": 12345})
    client.notify("$/setTrace", {"value": "verbose"})
    document = client.open("\n\n".join(f"Room {n} was empty." for n in range(20_000)))
    pull = client.ask("textDocument/diagnostic", {"textDocument": {"uri": document.uri}})
    client.notify("$/cancelRequest", {"id": pull})
    assert code_of(client.reply, pull) == -32800
    assert pop_ups(client) == []


@pytest.mark.parametrize(
    "uri",
    [
        "file:///c%3A/My%20Notes/a.md",
        "file:///C:/a.md",
        "git:/repo/a.md?%7B%22ref%22%3A%22x.py%22%7D",
        "vscode-notebook-cell:/a.md#W1",
    ],
)
def test_other_uris_are_read_by_their_names_and_echoed(server, uri):
    document = server.open("We did not recieve `teh` *it*.\n\n    teh code", uri=uri)
    (found,) = document.diagnostics()
    assert list(document.actions(found["range"])[0]["edit"]["changes"]) == [uri]


def test_a_client_without_action_literals_gets_commands(start_server):
    client = start_server({"textDocument": {"diagnostic": {}, "codeAction": {}}})
    document = client.open("We did not recieve it.")
    commands = document.actions(document.diagnostics()[0]["range"])
    assert all(isinstance(command["command"], str) for command in commands)
    client.request("workspace/executeCommand", commands[0])
    (edit,) = client.wait_for("workspace/applyEdit")["edit"]["changes"][document.uri]
    assert edit["newText"] == "receive"
