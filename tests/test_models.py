import json
import subprocess
import sys

import numpy as np
import pytest

from lm_lsp import Assistant, ModelError, Settings
from lm_lsp.assist.models import SHIPPED
from lm_lsp.lm.cache import adapt
from lm_lsp.lm.mixture import LstmAlone
from lm_lsp.storage import ModelFolder, write_model

SENTENCE = ["we", "went", "to", "the", "harbour", "."]


@pytest.mark.parametrize("name", ["ngram", "lstm", "mixture"])
def test_every_model_keeps_the_contract(assistant, name):
    models = assistant.models
    model = {"ngram": models.ngram, "lstm": LstmAlone(models.lstm)}.get(name, models.language_model)
    scores = model.log_probs([["Hello"], SENTENCE])[2:]
    assert len(scores) == len(SENTENCE) + 1
    for at, word in enumerate(SENTENCE):
        probs = model.next_word(SENTENCE[:at])
        assert probs.sum() == pytest.approx(1, abs=0.02)
        assert np.log(probs[model.vocabulary.index[word]]) == pytest.approx(scores[at], abs=0.1)


def test_the_cache_favours_the_documents_phrases_and_stays_normalised():
    uniform = np.full(5, 0.2, np.float32)
    probs = adapt(uniform, uniform, 0, np.array([1, 1, 2, 5, 3, 1, 2, 1]), 7)
    assert probs.sum() == pytest.approx(1)
    assert probs[5] > 0.1 and probs[3] > probs[4]  # 5 is its own word, after "1 2"; 4 is unused


def test_the_models_run_alike_without_onnx_runtime(assistant, monkeypatch):
    text = "She have a seperate room, and we want go there. Thank you very "
    wanted = assistant.check(text), assistant.complete(text)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    plain = Assistant()
    assert [f[:5] for f in plain.check(text)] == [f[:5] for f in wanted[0]]
    assert plain.complete(text)[0] == pytest.approx(wanted[1][0], abs=0.02)


def test_the_shipped_models_fit_their_budget():
    assert sum(path.stat().st_size for path in SHIPPED.parent.rglob("*")) <= 60_000_000


def test_a_plain_run_imports_neither_torch_nor_the_server():
    code = (
        "import sys, lm_lsp; a = lm_lsp.Assistant(); a.check('Teh end.'); a.predict('The');"
        "sys.exit(bool({'torch', 'lsprotocol'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("lost", ["lstm", "ngram", "characters", "lstm ngram"])
def test_spelling_survives_a_damaged_model(model_copy, lost):
    for name in lost.split():
        victim = max((model_copy / name).iterdir(), key=lambda path: path.stat().st_size)
        data = bytearray(victim.read_bytes())
        data[len(data) // 2] ^= 1
        victim.write_bytes(data)
    assistant = Assistant(Settings(model=str(model_copy)))
    assert "is damaged" in assistant.problem
    assert [f.fixes[0] for f in assistant.check("I did not recieve the letter.")] == ["receive"]
    assert assistant.alternatives("a big dog", 3)
    if lost == "lstm ngram":
        assert assistant.complete("Thank y") == []
        with pytest.raises(ModelError, match="damaged"):
            assistant.rank(["One."])
    else:
        assert assistant.complete("Thank y")[0].text == "you"


@pytest.mark.parametrize("lost", ["lexicon", "judge"])
def test_completion_survives_a_missing_checker(model_copy, lost):
    (model_copy / lost / "manifest.json").unlink()
    assistant = Assistant(Settings(model=str(model_copy)))
    assert lost in assistant.problem
    assert assistant.complete("Thank y")[0].text == "you"
    assert [finding.code for finding in assistant.check("Yes , please.")] == ["spacing"]


def test_a_missing_device_falls_back_to_the_cpu():
    import torch

    absent = "mps" if torch.cuda.is_available() else "cuda"
    assistant = Assistant(Settings(device=absent))
    assert f"'{absent}' is not available" in assistant.problem
    assert assistant.models.device == "cpu"
    assert assistant.predict("Thank")[0].text == "you"


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 2}, "another version"),
        ({"kind": "other"}, "kind 'other'"),
        ({"files": {"../outside": 0}}, "damaged"),
        ({"files": 3}, "manifest.json is damaged"),
    ],
)
def test_a_foreign_manifest_is_refused(tmp_path, change, cause):
    with write_model(tmp_path / "model", "toy", {}):
        pass
    manifest = tmp_path / "model" / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | change))
    with pytest.raises(ModelError, match=cause):
        ModelFolder(tmp_path / "model", "toy")


def test_an_interrupted_write_leaves_the_previous_model(tmp_path):
    with write_model(tmp_path / "model", "toy", {}) as draft:
        draft.lines("words", ["old"])
    with pytest.raises(KeyboardInterrupt), write_model(tmp_path / "model", "toy", {}) as draft:
        draft.lines("words", ["new"])
        raise KeyboardInterrupt
    assert ModelFolder(tmp_path / "model", "toy").lines("words") == ["old"]
    assert [path.name for path in tmp_path.iterdir()] == ["model"]
