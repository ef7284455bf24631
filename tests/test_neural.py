import json
import math
import random
import signal
import subprocess
import sys
import time
from dataclasses import replace

import numpy as np
import pytest
import torch
from test_cli import run
from test_own_models import ENGLISH, assert_works

from lm_lsp import Assistant, LmLspError, Rewriter, Settings
from lm_lsp.assist.models import SHIPPED
from lm_lsp.cli.main import main
from lm_lsp.cli.train_neural import ARCHITECTURES
from lm_lsp.lm.backends import TorchBackend
from lm_lsp.lm.interface import as_passage
from lm_lsp.lm.loading import open_model
from lm_lsp.storage import ModelFolder
from lm_lsp.training.neural import checkpoint, runner
from lm_lsp.training.neural.jobs import Design, new_model, new_rewriter, tuned_model
from lm_lsp.training.neural.pairs import pair_tokens
from lm_lsp.training.text_ids import Source

SOUNDS = {"cat": "purrs", "dog": "barks", "cow": "moos"}
GAP = "very very very very very"
SMALL = ("--width", 32, "--dropout", 0, "--learning-rate", 0.02)
DEVICES = [
    pytest.param(name, marks=pytest.mark.skipif(not here, reason=f"no {name} device"))
    for name, here in (
        ("cpu", True),
        ("cuda", torch.cuda.is_available()),
        ("mps", torch.mps.is_available()),
    )
]


def command(*arguments):
    return main(list(map(str, arguments)))


def facts(model):
    return json.loads((model / "manifest.json").read_text())["facts"]


@pytest.fixture(scope="module")
def text(tmp_path_factory):
    """An animal's sound comes up to six words after it."""
    rng, path = random.Random(0), tmp_path_factory.mktemp("neural") / "text.txt"
    animals = [
        f"The {a} {'very ' * rng.randint(0, 5)}{SOUNDS[a]}."
        for a in rng.choices(list(SOUNDS), k=600)
    ]
    lines = animals + ENGLISH * 10
    path.write_text("\n".join(rng.sample(lines, len(lines))))
    return path


@pytest.fixture(scope="module", params=ARCHITECTURES)
def model(request, text):
    path = text.with_name(request.param)
    options = ("--arch", request.param, "--epochs", 8, *SMALL)
    options += ("--learning-rate", 0.0015, "--width", 192) * (request.param == "rnn")
    assert command("train", "neural", text, "-o", path, *options) == 0
    return path


def test_only_a_recurrent_network_sees_past_the_window(model):
    loaded = open_model(model)
    sounds = loaded.vocabulary.ids(SOUNDS.values())
    probs = np.array([loaded.next_word(["The", a, *GAP.split()])[sounds] for a in SOUNDS])
    chances = probs.diagonal() / probs.sum(1)
    if model.name == "feedforward":
        assert sum(chances) == pytest.approx(1, abs=1e-3)
    else:
        assert min(chances) > 0.8


def test_each_architecture_works_through_the_one_interface(model, text):
    assert_works(model)
    assistant = Assistant(Settings(model=str(model)))
    assert next(assistant.generate("The cat", temperature=0)).startswith("The cat very")
    assert (model / "learning-curve.png").read_bytes().startswith(b"\x89PNG")
    assert not runner.run_folder(model).exists()
    result = json.loads(run("perplexity", text, "--model", model, "--json")[1])
    assert result["perplexity"] == pytest.approx(
        facts(model)["training"]["validation_perplexity"], rel=0.2
    )
    assert result["perplexity"] < 2


@pytest.mark.parametrize("device", DEVICES)
def test_the_export_agrees_with_torch(model, device):
    exported, live = open_model(model), open_model(model)
    live.backend = TorchBackend(ModelFolder(model, "neural"), device)
    sentences = [["We", "polish", "the", "anchor"], [], ["We", "polish", "quux", "."], ["The"]]
    together = exported.log_probs(sentences)
    assert together == pytest.approx(live.log_probs(sentences), abs=2e-3)
    assert together == pytest.approx(
        np.concatenate([live.log_probs([forms]) for forms in sentences]), abs=2e-3
    )
    probs = exported.next_word(["We", "polish", "the"])
    assert probs.sum() == pytest.approx(1, abs=1e-4)
    assert math.log(probs[exported.vocabulary.index["anchor"]]) == pytest.approx(
        together[3], abs=1e-3
    )


def test_it_runs_without_onnx_runtime(model, monkeypatch):
    sentences = [["We", "polish", "it"], ["They"]]
    wanted = open_model(model).log_probs(sentences)
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert open_model(model).log_probs(sentences) == pytest.approx(wanted, abs=0.01)


def test_a_mixture_reads_a_passage_with_each_part_as_it_can(model):
    mixture = Assistant(Settings(model=f"{model} + shipped-ngram")).models.language_model
    sentences = [["We", "polish", "it", "."], ["They", "do", "."]]
    apart, together = mixture.log_probs(sentences), mixture.log_probs([as_passage(sentences)])
    assert together[:5] == pytest.approx(apart[:5], abs=1e-4)
    assert len(together) == len(apart)


def test_a_character_network_in_the_server(text, tmp_path, start_server):
    options = ("--unit", "char", "--arch", "gru", "--epochs", 4, *SMALL)
    assert command("train", "neural", text, "-o", tmp_path / "m", *options) == 0
    document = start_server(options={"model": str(tmp_path / "m")}).open("We polish the la")
    assert document.completions()[0]["label"] == "lantern"


def test_fine_tuning_keeps_the_vocabulary_and_learns_the_new_text(model, tmp_path):
    (new := tmp_path / "new.txt").write_text("We polish the old lantern near Zorbington.\n" * 200)
    options = ("--from", model, "--learning-rate", 0.01)
    assert command("train", "neural", new, "-o", tmp_path / "m", *options) == 0
    before, after = open_model(model), open_model(tmp_path / "m")
    assert after.vocabulary.words == before.vocabulary.words
    sentence = [["We", "polish", "the", "old", "lantern"]]
    assert after.log_probs(sentence)[:5].sum() > before.log_probs(sentence)[:5].sum() + 5


def test_the_fine_tuned_shipped_lstm_takes_its_originals_place(assistant, tmp_path):
    (new := tmp_path / "new.txt").write_text("\n".join(ENGLISH * 12))
    options = ("--from", "shipped-lstm")
    assert command("train", "neural", new, "-o", tmp_path / "m", *options) == 0
    tuned = Assistant(Settings(model=str(tmp_path / "m")))
    assert (tuned.problem, tuned.models.own, tuned.models.description) == (None, None, "m")
    assert tuned.predict("They polish the")[0].text in ("lantern", "anchor")
    assert assistant.predict("They polish the")[0].text not in ("lantern", "anchor")
    assert tuned.check("They polish teh lantern.")[0].fixes[0] == "the"


@pytest.fixture
def job(text):
    task, plan = new_model(Source([text]), Design(width=16, dropout=0))
    return task, replace(plan, epochs=3)


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("bf16", [False, True])
def test_training_in_each_precision(job, tmp_path, monkeypatch, device, bf16):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # it needs bf16 in hardware
    task, plan = job
    reached = runner.train(task, replace(plan, device=device, bf16=bf16), tmp_path / "m")
    assert reached.best_loss < reached.curve[0][2] < math.log(len(task.unigram))


@pytest.mark.parametrize("device", DEVICES)
def test_the_other_networks_take_a_step_in_bf16(text, tmp_path, monkeypatch, device):
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)
    (pairs := tmp_path / "pairs").write_text("ab\tba\n" * 20)
    for task, plan in (
        tuned_model(Source([text]), SHIPPED / "lstm"),
        new_rewriter(Source([pairs], "char"), "dot", Design(width=8)),
    ):
        plan = replace(plan, device=device, bf16=True, minutes=1e-9)
        assert runner.train(task, plan, tmp_path / "m").steps == 1


def test_it_stops_early_and_keeps_the_best_weights(tmp_path):
    rng, words = random.Random(0), [f"w{n}" for n in range(40)]
    (noise := tmp_path / "noise").write_text(
        "\n".join(" ".join(rng.choices(words, k=8)) for _ in range(100))
    )
    task, plan = new_model(Source([noise], pretokenized=True), Design(width=64, dropout=0))
    reached = runner.train(task, replace(plan, epochs=200, learning_rate=0.03), tmp_path / "m")
    assert len(reached.curve) < 50 and reached.curve[-1][2] > reached.best_loss
    task.begin()
    parts = [task(batch) for batch in task.validation_batches()]
    loss = sum(mean.item() * n for mean, n in parts) / sum(n for _, n in parts)
    assert loss == pytest.approx(reached.best_loss, abs=1e-4)


def test_a_time_budget_ends_the_run(job, tmp_path):
    task, plan = job
    reached = runner.train(task, replace(plan, minutes=1e-9), tmp_path / "m")
    assert reached.steps == 1 and open_model(tmp_path / "m")


@pytest.mark.skipif(sys.platform == "win32", reason="it has no such signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGKILL"])
def test_a_run_resumes(text, job, tmp_path, name):
    arguments = ("train", "neural", text, "-o", tmp_path / "m", "--width", 16)
    saved = runner.run_folder(tmp_path / "m") / runner.CHECKPOINT
    line = [sys.executable, "-m", "lm_lsp", *map(str, arguments), "--epochs", "1000"]
    with subprocess.Popen(line, stderr=subprocess.DEVNULL) as process:
        while not saved.exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(getattr(signal, name))
    assert process.returncode in (130, -signal.SIGKILL) and not (tmp_path / "m").exists()
    assert command(*arguments, "--arch", "gru") == 2
    assert command(*arguments, "--epochs", 0.01) == 0
    # A fresh run would have stopped after one batch.
    assert facts(tmp_path / "m")["training"]["tokens_seen"] > 0.9 * len(job[0].texts.training)


def test_two_processes_share_the_batches(text, job, tmp_path):
    torchrun = ("-m", "torch.distributed.run", "--nproc-per-node=2", "--master-addr=127.0.0.1")
    arguments = ("train", "neural", text, "-o", tmp_path / "m", "--epochs", 6, *SMALL)
    done = subprocess.run(
        [sys.executable, *torchrun, "-m", "lm_lsp", *map(str, arguments), "--device", "cpu"],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Epoch 1:") == 1
    training = facts(tmp_path / "m")["training"]
    assert training["tokens_seen"] == pytest.approx(6 * len(job[0].texts.training), rel=0.1)
    assert training["validation_perplexity"] < 2.2


def full_disk(*_):
    raise OSError(28, "No space left on device")


@pytest.mark.parametrize("fault", ["diverged", "No space left", "out of memory"])
def test_a_fault_keeps_the_last_good_checkpoint(text, tmp_path, monkeypatch, capsys, fault):
    saved, good, step = runner.run_folder(tmp_path / "m") / runner.CHECKPOINT, [], runner._Run._step

    def failing_step(self, batch):
        if saved.exists() and not good:
            good.append(saved.read_bytes())
            if fault == "diverged":
                self.task.network.bias.data[0] = math.nan
            elif fault == "out of memory":
                torch.empty(2**60, dtype=torch.uint8)
            else:
                monkeypatch.setattr(checkpoint, "replace_file", full_disk)
        return step(self, batch)

    monkeypatch.setattr(runner._Run, "_step", failing_step)
    arguments = ("train", "neural", text, "-o", tmp_path / "m", "--width", 8, "--epochs", 2)
    assert command(*arguments) == 2
    assert fault in capsys.readouterr().err.splitlines()[-1]
    assert saved.read_bytes() == good[0]
    monkeypatch.undo()
    assert command(*arguments) == 0
    assert "Resuming at epoch 1.00" in capsys.readouterr().err


def test_a_pickle_is_never_loaded(job, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    (folder := runner.run_folder(tmp_path / "m")).mkdir()
    torch.save(Trap(), folder / runner.CHECKPOINT)
    with pytest.raises(LmLspError, match="damaged"):
        runner.train(*job, tmp_path / "m")
    assert not (tmp_path / "sprung").exists()


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--from", "shipped-lstm", "--arch", "gru"), "--arch is fixed"),
        (("--from", "nowhere"), "cannot be read"),
        (("--window", 3), "does not apply"),
        (("--width", 10**13), "out of memory"),
    ],
)
def test_bad_options(text, tmp_path, capsys, options, cause):
    assert command("train", "neural", text, "-o", tmp_path / "m", *options) == 2
    assert cause in capsys.readouterr().err and not list(tmp_path.iterdir())


def test_without_torch_one_line_names_the_extra(text, tmp_path, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    assert command("train", "neural", text, "-o", tmp_path / "m") == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "'torch' extra" in line


@pytest.fixture(scope="module", params=["none", "dot"])
def rewriter(request, tmp_path_factory):
    rng, folder = random.Random(0), tmp_path_factory.mktemp("pairs")
    words = ["".join(rng.choices("abcd", k=rng.randint(1, 4))) for _ in range(600)]
    (folder / "pairs.tsv").write_text("".join(f"{w}\t{w.upper()} !\r\n" for w in words))
    options = ("--attention", request.param, "--epochs", 6, *SMALL)
    assert command("train", "seq2seq", folder / "pairs.tsv", "-o", folder / "m", *options) == 0
    return folder / "m"


def test_seq2seq_learns_and_its_lists_feed_rank(rewriter):
    assert run("rewrite", "--model", rewriter, "abc", "dd")[:2] == (0, "ABC !\nDD !\n")
    status, lists, _ = run("rewrite", "--model", rewriter, "--nbest", 3, stdin=b"ab\ncad\n")
    assert (status, [line[0] for line in lists.splitlines()]) == (0, list("111222"))
    ranked = run("rank", "--nbest", "-", "--weight", 0, stdin=lists.encode())[1].splitlines()
    assert ranked[3].endswith("\tCAD !")


@pytest.mark.parametrize("device", DEVICES)
def test_the_beam_agrees_with_torch(rewriter, device):
    exported, live = Rewriter(rewriter), Rewriter(rewriter)
    live.backend = TorchBackend(ModelFolder(rewriter, "seq2seq"), device)
    assert dict(exported.rewrite("cab", 4)) == pytest.approx(dict(live.rewrite("cab", 4)), abs=0.01)
    assert sum(math.exp(score) for _, score in exported.rewrite("cab", 20)) <= 1.001


def test_it_rewrites_without_onnx_runtime(rewriter, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    assert Rewriter(rewriter).rewrite("cab")[0].text == "CAB !"


def test_a_line_that_could_only_be_garbled_is_kept(rewriter):
    status, output, errors = run(
        "rewrite", "--model", rewriter, stdin=f"é\n\n{'a' * 50}\nb\n".encode()
    )
    assert (status, output) == (2, f"é\n\n{'a' * 50}\nB !\n")
    assert "line 1" in errors and "line 3" in errors


@pytest.mark.parametrize("line", ['a, b\tsay "x"', '"a, b"\t"say ""x"""\t'])
def test_pairs_may_come_from_a_spreadsheet(tmp_path, line):
    (pairs := tmp_path / "pairs.tsv").write_text(f"{line}\r\n", "utf-16")
    assert list(pair_tokens(pairs, "word")) == [["a,", "b", "</s>", "say", '"x"', "</s>"]]


@pytest.mark.parametrize("line", ["no tab", "a\tb\tc", "\tb", f"a\t{'b' * 1001}"], ids=len)
def test_a_malformed_pair_names_its_line(tmp_path, capsys, line):
    (pairs := tmp_path / "pairs.tsv").write_text(f"a\tb\n\n{line}\n")
    assert command("train", "seq2seq", pairs, "-o", tmp_path / "m") == 2
    assert "line 3" in capsys.readouterr().err
