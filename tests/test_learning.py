import json
from itertools import product

import pytest
from test_cli import run
from test_server_features import flagged

PROBE = "We ran the quorbler again. The quorlber is slow. It depends from the weather. We need more informations."


@pytest.fixture
def project(root):
    sentences = [
        sentence
        for who, when in product(
            ("We", "They", "You", "The others"), ("today", "at night", "each week", "in May")
        )
        for sentence in (
            f"{who} restart the quorbler gasket {when}.",
            f"{who} know that the result depends from the weather {when}.",
            f"{who} send more informations {when}.",
        )
    ]
    (root / "notes.md").write_text("\n\n".join(sentences))
    return root


def test_learning_and_forgetting_on_the_command_line(project, user):
    def marked():
        found = json.loads(
            run("check", "--format", "json", "-", stdin=PROBE.encode(), cwd=project)[1]
        )
        return {item["text"]: item["fixes"][0] for item in found}

    before = marked()
    assert run("learn", project)[0] == 0
    assert sorted(path.name for path in project.iterdir()) == [".git", "notes.md"]
    assert marked() == {"quorlber": "quorbler", "from": "on", "informations": "information"}
    assert run("predict", "Now restart the", "-n", "1", cwd=project)[1].endswith("\tquorbler\n")
    assert not run("predict", "The result depends", "-n", "3", cwd=project)[1].count("\tfrom")
    assert "informations" not in run("predict", "We send more", cwd=project)[1]
    assert "Forgot" in run("forget", cwd=project)[1]
    assert marked() == before
    assert not list((user.dismissed.parent / "learned").iterdir())


def test_learning_in_the_server(project, start_server):
    client = start_server()
    document = client.open(
        "The quorlber is slow. Restart the quor", uri=(project / "new.txt").as_uri()
    )

    def command(name):
        return client.request(
            "workspace/executeCommand", {"command": name, "arguments": [document.uri]}
        )

    assert "Learned" in command("lm-lsp.learn")
    assert "quorlber" in flagged(document)
    assert document.completions()[0]["label"] == "quorbler"
    assert "Forgot" in command("lm-lsp.forget")
    assert "quorbler" not in [item["label"] for item in document.completions()]


def test_too_little_to_learn_from(root):
    status, _, errors = run("learn", root)
    assert status == 2 and "too little prose" in errors
