import json
import os
import shutil
import subprocess
import sys
from itertools import islice

import numpy as np
import pytest
from test_cli import run
from test_server_faults import pop_ups

from lm_lsp import Assistant, ModelError, Settings
from lm_lsp.assist.assistant import appeals
from lm_lsp.assist.findings.checker import check_sentences
from lm_lsp.assist.findings.finding import SURE
from lm_lsp.assist.findings.second_opinion import second_opinions
from lm_lsp.assist.report import report
from lm_lsp.lm.hub import locate
from lm_lsp.project.project import Project

NAME = "HuggingFaceTB/SmolLM2-135M"
# A plain slip, and an error too far from its subject for the shipped models to mark.
TEXT = "We did not recieve it.\n\nMy keys to the old garage was on the table."


@pytest.fixture(scope="module")
def folder():
    try:
        return locate(NAME)
    except ModelError:
        pytest.skip("run `make reranker` first")


@pytest.fixture(scope="module")
def reranking(folder):
    return Assistant(Settings(reranker=NAME))


def marked(text, findings):
    return [(text[f.start : f.end], f.fixes[0]) for f in findings]


def test_it_judges_the_suspects_again(assistant, reranking):
    assert marked(TEXT, reranking.check(TEXT)) == [("recieve", "receive"), ("was", "were")]
    assert marked(TEXT, assistant.check(TEXT)) == [("recieve", "receive")]
    assert reranking.check("The cat sat on the mat. We bought a big house last year.") == []


@pytest.mark.parametrize(
    "text, wrong, right",
    [("I am going house.", "house", "home"), ("He said me the truth.", "said", "told")],
)
def test_it_keeps_a_plain_error_of_word_choice(reranking, text, wrong, right):
    assert marked(text, reranking.check(text)) == [(wrong, right)]


def test_no_underline_comes_and_goes(reranking):
    draft, models = reranking.draft(TEXT), reranking.models

    def first_look():
        sentences = list(draft.unchecked())
        draft.verdicts.record(sentences, check_sentences(models, sentences))
        return report(draft)

    assert [f.confidence >= SURE for f in first_look()] == [True]
    for sentences, verdicts in appeals(draft):
        draft.verdicts.revise(sentences, second_opinions(models, sentences, verdicts))
    settled = report(draft)
    draft.document.replace(len(TEXT) - 1, len(TEXT) - 1, " today")
    assert [f[:5] for f in first_look()] == [f[:5] for f in settled] and len(settled) == 2


def test_alternatives_see_the_whole_paragraph(reranking):
    def best(opening):
        text = f"{opening} It took a long time. We saw that the animal was happy."
        found = reranking.alternatives(text, text.index("happy"))
        return {item.word: item.fit for item in found}

    one, other = best("The dog had won a prize."), best("The dog had been hit by a car.")
    assert one.keys() == other.keys() and one != pytest.approx(other, abs=0.01)
    assert list(one.values()) == sorted(one.values(), reverse=True)


def test_it_keeps_the_model_contract(reranking):
    model = reranking.models.reranker.model
    tokens, long = model.split("Thé cat <|endoftext|> sat"), model.split("la di da " * 300)
    assert model.join(tokens) == "Thé cat <|endoftext|> sat"
    scores = model.log_probs([tokens[:2], tokens, []])[3:-1]
    for place in (0, 1, 2, len(tokens)):
        probs = model.next_word(tokens[:place])
        assert probs.sum() == pytest.approx(1, abs=1e-3)
        wanted = model.vocabulary.index[[*tokens, "</s>"][place]]
        assert np.log(probs[wanted]) == pytest.approx(scores[place], abs=0.01)
    assert len(model.log_probs([long])) == len(long) + 1


def test_rank_generate_and_complete_take_it(reranking, tmp_path):
    best, _ = reranking.rank(["Paris is the capital of Spain.", "Paris is the capital of France."])
    assert "".join(piece for piece, _ in best.terms) == "Paris is the capital of France.</s>"
    own = Assistant(Settings(model=NAME))
    assert own.predict("Thank you very")[0].text == "much"
    (made,) = islice(own.generate("The capital of France is", temperature=0, max_tokens=4), 1)
    assert made.startswith("The capital of France is ") and "Ġ" not in made
    (text := tmp_path / "text").write_text("The capital of France is Paris.\n")
    assert json.loads(run("perplexity", text, "--model", NAME, "--json")[1])["perplexity"] < 60


def test_a_first_pull_waits_and_a_push_does_not(folder, start_server):
    assert len(start_server(options={"reranker": NAME}).open(TEXT).diagnostics()) == 2
    client = start_server({}, {"reranker": NAME})
    document = client.open(f"{TEXT} Thank you very ")
    assert len(client.wait_for("textDocument/publishDiagnostics")["diagnostics"]) == 1
    assert document.completions()[0]["label"] == "much"
    assert len(client.wait_for("textDocument/publishDiagnostics")["diagnostics"]) == 2


def test_a_missing_model_gets_one_message(start_server):
    client = start_server(options={"reranker": "nobody/nothing"})
    for _ in range(2):
        assert client.open("We did not recieve it.").diagnostics()
    (message,) = pop_ups(client)
    assert "lm-lsp download nobody/nothing" in message


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert "'transformers' extra" in Assistant(Settings(reranker=NAME)).problem


@pytest.mark.parametrize("fault", ["remote code", "pickle", "cut short"])
def test_a_folder_never_runs_code(folder, tmp_path, fault):
    shutil.copy(folder / "tokenizer.json", tmp_path)
    config = json.loads((folder / "config.json").read_text())
    (tmp_path / "trap.py").write_text(f"open({str(tmp_path / 'sprung')!r}, 'w')")
    if fault == "remote code":
        config |= {"model_type": "trap", "auto_map": {"AutoConfig": "trap.Config"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / ("pytorch_model.bin" if fault == "pickle" else "model.safetensors")).touch()
    assistant = Assistant(Settings(reranker=str(tmp_path)))
    assert marked(TEXT, assistant.check(TEXT))[0] == ("recieve", "receive")
    assert "carry on without it" in assistant.problem and not (tmp_path / "sprung").exists()


def test_a_project_may_name_a_hub_model_but_no_outside_folder(root):
    (root / "lm-lsp.toml").write_text(f'reranker = "{NAME}"')
    assert Project(root).preferences.settings.reranker == NAME
    (root / "lm-lsp.toml").write_text('reranker = "../elsewhere"')
    assert Project(root).preferences.settings.reranker == "" and Project(root).problems


@pytest.mark.parametrize(("name", "cause"), [("a/b", "not be downloaded"), ("../b", "not a name")])
def test_a_failed_download_gets_one_line(name, cause):
    command = [sys.executable, "-m", "lm_lsp", "download", name]
    offline = {**os.environ, "HF_HUB_OFFLINE": "1"}
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert done.returncode == 2 and cause in done.stderr and len(done.stderr.splitlines()) == 1
