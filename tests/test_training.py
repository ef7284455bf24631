import random

import numpy as np
import pytest
import torch

from lm_lsp.assist.findings.judge import panel_logits
from lm_lsp.assist.models import SHIPPED
from lm_lsp.lm.backends import TorchBackend
from lm_lsp.lm.lstm import Lstm
from lm_lsp.lm.network import Size
from lm_lsp.lm.vocabulary import END
from lm_lsp.storage import ModelFolder
from lm_lsp.training import runner
from lm_lsp.training.corpus import Corpus, read_corpus
from lm_lsp.training.export import export
from lm_lsp.training.judge.examples import proposals
from lm_lsp.training.judge.fitting import Rows, fit
from lm_lsp.training.judge.planting import Planter

PAIRS = [("cat", "purrs"), ("dog", "barks"), ("cow", "moos")]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    rng, folder = random.Random(0), tmp_path_factory.mktemp("corpus")
    lines = [
        f"The {a} {rng.choice(['often', 'never'])} {b}." for a, b in rng.choices(PAIRS, k=6040)
    ]
    (folder / "text.txt").write_text("\n".join(lines))
    read_corpus([folder / "text.txt"]).save(folder)
    return Corpus.load(folder)


def test_a_corpus_holds_some_text_back(corpus):
    assert (len(corpus.ids), len(corpus.held_back)) == (6000 * 6, 40)


def test_a_tiny_network_learns_both_directions_resumes_and_exports(corpus, tmp_path):
    size = Size(width=16, hidden=16, joint=16)
    for epochs in (1, 2):
        runner.train(corpus, tmp_path, size, runner.Plan(epochs, 240, learning_rate=0.03))
    network, words, steps = runner.load_checkpoint(tmp_path)
    assert steps == 300
    export(network, words, tmp_path / "lstm", {})
    lstm = Lstm(tmp_path / "lstm")
    for animal, sound in PAIRS:
        assert words[lstm.next_word(["The", animal, "never"]).argmax()] == sound
        _, vectors = lstm.embed([END, "The", "pig", "often", sound, ".", END])
        left, right = lstm.sides(vectors, np.array([0, 7]))
        slots = lstm.slots(left[[1, 1]], right[[3, 2]])
        assert words[lstm.fit_all(slots.guesses)[0].argmax()] == animal
        assert slots.nothing[0] < -1


@pytest.mark.parametrize("device", ["cpu", "cuda", "mps"])
def test_torch_agrees_with_the_export(assistant, device):
    if device != "cpu" and not getattr(torch, device).is_available():
        pytest.skip(f"no {device} device")
    exported, live = assistant.models.lstm, Lstm(SHIPPED / "lstm")
    live.backend = TorchBackend(ModelFolder(SHIPPED / "lstm", "lstm"), device)
    forms = [END, "She", "walked", "to", "Zorbington", "slowly", ".", END]
    assert live.next_word(forms[1:4]) == pytest.approx(exported.next_word(forms[1:4]), abs=0.02)
    fits = []
    for lstm in (exported, live):
        words, vectors = lstm.embed(forms)
        left, right = lstm.sides(vectors, np.array([0, len(forms)]))
        fits.append(lstm.fit(lstm.slots(left[:-2], right[2:]), words[1:-1]))
    assert fits[0] == pytest.approx(fits[1], abs=0.05)


def test_a_judge_learns_from_planted_errors(assistant):
    clean = [
        "She walked to the station, and then she took a train to London.",
        "I don't think that their children have finished the homework.",
        "We are looking for an answer to a well-known question.",
    ]
    examples = list(Planter(assistant.models.lexicon).examples(clean * 150))
    single = [e for e in examples if len(e.corrections) == 1 and e.text.endswith(".")]
    assert sum(e.right_texts() <= set(clean) for e in single) > 0.95 * len(single) > 50
    rows = Rows.of(proposals(assistant.models, examples), 1)
    logits = panel_logits(fit(rows, members=1, epochs=60), rows.values)
    assert (logits[rows.right] > 0).mean() > 0.7 > 0.1 > (logits[~rows.right] > 0).mean()
