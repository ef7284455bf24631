import random

import pytest


def flagged(document):
    return [document.at(diagnostic["range"]) for diagnostic in document.diagnostics()]


@pytest.mark.parametrize(
    "before",
    [
        "",
        "🎉 é 中文 ",
        "One.\r\nTwo.\r\n",
        "One.\rTwo. ",
        "One.\f\u2028\x85Two. ",
        "\ud83c ",
        "\ufeff",
    ],
)
@pytest.mark.parametrize("language", ["plaintext", "markdown"])
def test_ranges_and_fixes(server, before, language):
    document = server.open(f"{before}We did not recieve the notice.", language)
    (diagnostic,) = document.diagnostics()
    assert (document.at(diagnostic["range"]), diagnostic["code"]) == ("recieve", "spelling")
    fix, *_ = document.actions(diagnostic["range"], diagnostics=[diagnostic])
    assert (fix["kind"], fix["isPreferred"], fix["diagnostics"]) == ("quickfix", True, [diagnostic])
    document.apply(fix)
    assert document.text == f"{before}We did not receive the notice."
    assert document.diagnostics() == []


def test_an_empty_document(server):
    document = server.open("")
    assert document.diagnostics() == document.actions(document.range(0, 0)) == []
    assert "The" in [item["label"] for item in document.completions()]


def test_a_megabyte_line(server):
    document = server.open(
        "The café 🎉 was open all day. " * 36_000 + "We did not recieve it. Thank y"
    )
    assert "recieve" in flagged(document)
    assert document.completions()[0]["label"] == "you"


def test_completion(server):
    assert "triggerCharacters" not in server.capabilities["completionProvider"]
    document = server.open("🎉 Thank you very mu")
    items = document.completions()
    assert items == sorted(items, key=lambda item: item["sortText"])
    assert (document.at(items[0]["textEdit"]["range"]), items[0]["label"]) == ("mu", "much")
    (ghost,) = document.ghost_text()
    assert (document.at(ghost["range"]), ghost["insertText"][:4]) == ("mu", "much")


def test_alternatives_are_worked_out_only_on_request(server):
    document = server.open("🎉 It was a big mistake.")
    cursor = document.range(12, 12)
    assert (
        document.actions(cursor, triggerKind=2) == document.actions(cursor, only=["quickfix"]) == []
    )
    actions = document.actions(cursor, triggerKind=1)
    assert {action["kind"] for action in actions} == {"refactor.rewrite"}
    document.apply(next(action for action in actions if action["title"].startswith("enormous (")))
    assert document.text == "🎉 It was an enormous mistake."


def test_a_fix_is_offered_before_any_pull(server):
    document = server.open("Fine.\n\n")
    document.type("We did not recieve it")
    at = document.text.index("recieve")
    assert document.actions(document.range(at, at))[0]["title"] == "Change to 'receive'"


def test_edits_give_the_findings_of_a_fresh_open(server):
    rng = random.Random(0)
    pieces = [
        "We recieve mail. ",
        "🎉",
        "\n\n",
        "\n",
        "He go home. ",
        "```\n",
        "é ",
        "*teh* ",
        "> ",
    ]
    document = server.open("".join(rng.choices(pieces, k=20)), "markdown")
    for _ in range(25):
        start = rng.randrange(len(document.text))
        document.edit(
            start, min(start + rng.randrange(4), len(document.text)), rng.choice(pieces) * 2
        )
        assert document.diagnostics() == server.open(document.text, "markdown").diagnostics()


def test_completion_does_not_wait_for_a_long_check(start_server):
    client = start_server()
    long = client.open("\n\n".join(f"Room {n} was empty when we came in." for n in range(8000)))
    pull = client.ask("textDocument/diagnostic", {"textDocument": {"uri": long.uri}})
    assert client.open("Thank y").completions()[0]["label"] == "you"
    assert not any(message.get("id") == pull for message in client.received)
    client.notify("$/cancelRequest", {"id": pull})
    with pytest.raises(Exception, match="cancel"):
        client.reply(pull)
