import random

import numpy as np
import pytest
import torch

from lm_lsp.assist.findings.judge import panel_logits, probabilities
from lm_lsp.assist.models import SHIPPED
from lm_lsp.lm.backends import TorchBackend
from lm_lsp.lm.encoding import Encoder, Flaw
from lm_lsp.lm.lstm import LEFTWARD, RIGHTWARD, Lstm
from lm_lsp.lm.networks.reader import Size
from lm_lsp.lm.networks.stored import stored_network
from lm_lsp.lm.vocabulary import END
from lm_lsp.storage import ModelFolder
from lm_lsp.training.corpus import Corpus, read_corpus
from lm_lsp.training.judge.examples import proposals
from lm_lsp.training.judge.fitting import Rows, fit
from lm_lsp.training.judge.planting import Planter
from lm_lsp.training.neural.noise import NO_FLAW, Column, Noise
from lm_lsp.training.neural.reader_task import ReaderTask, choose_words
from lm_lsp.training.neural.runner import train
from lm_lsp.training.neural.task import Plan
from lm_lsp.training.neural.texts import Texts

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


def sides_of(lstm, forms):
    text, starts = lstm.embed(forms), np.array([0, len(forms)])
    return [lstm.sweep(way, text, starts).sides for way in (RIGHTWARD, LEFTWARD)]


def test_the_served_steps_are_torchs_lstm(assistant):
    lstm, network = assistant.models.lstm, stored_network(ModelFolder(SHIPPED / "lstm", "lstm"))
    forms = [END, "We", "walked", "to", "the", "old", "harbour", END]
    text = lstm.embed(forms)
    with torch.no_grad():
        states, _ = network.reader.rightward(torch.tensor(text.vectors[text.types[:-1]]))
        wanted = network.reader.left_side(states).numpy()
    assert np.abs(sides_of(lstm, forms)[0][:-1] - wanted).mean() < 0.03 * np.abs(wanted).mean()


def test_a_corpus_holds_some_text_back(corpus):
    assert (len(corpus.ids), len(corpus.held_back)) == (6000 * 6, 40)


def test_a_tiny_reader_learns_both_directions_and_exports(assistant, corpus, tmp_path):
    size, words = Size(width=16, hidden=16, joint=16), choose_words(corpus, 100)
    texts = Texts.held_back(corpus.forms, 0, np.asarray(corpus.ids))
    task = ReaderTask(texts, words, assistant.models.lexicon, size)
    train(task, Plan(3, 0.03, patience=None), tmp_path / "lstm")
    lstm = Lstm(ModelFolder(tmp_path / "lstm", "lstm"))
    for animal, sound in PAIRS:
        assert words[lstm.next_word(["The", animal, "never"]).argmax()] == sound
        sides = sides_of(lstm, [END, "The", "pig", "often", sound, ".", END])
        slots = lstm.slots(sides, np.array([2, 2]), np.array([3, 2]))
        assert words[lstm.fit_all(slots.guesses)[0].argmax()] == animal
        assert slots.nothing[0] < -1


def test_planted_noise_is_labelled_as_what_it_is(assistant):
    encoder = Encoder(assistant.models.lstm.encoder.words)
    forms = ["The", "children", "walk", "to", "the", "shops", ",", "in", "London", ".", END]
    tokens = np.array([encoder.token(form) for form in forms] * 3000)
    noise, careless = Noise(encoder, assistant.models.lexicon), np.arange(len(tokens)) >= 110
    rows, sources = noise.plant(tokens, 2.0 * careless, np.random.default_rng(0))
    assert (rows[:110, :3] == tokens[:110]).all()
    flaws, changed = rows[:, Column.FLAW], rows[:, Column.WORD] != rows[:, Column.MEANT]
    assert set(flaws) == {NO_FLAW, *Flaw} and changed[flaws == Flaw.WORD].all()
    assert (flaws[1:][np.diff(sources) > 1] == Flaw.GAP).mean() > 0.95
    assert (flaws[:-1][np.diff(sources) == 0] == Flaw.EXTRA).all()
    assert (rows[:, Column.WORD] == 0).sum() == 3000


@pytest.mark.parametrize("device", ["cpu", "cuda", "mps"])
def test_torch_agrees_with_the_export(assistant, device):
    if device != "cpu" and not getattr(torch, device).is_available():
        pytest.skip(f"no {device} device")
    exported, live = assistant.models.lstm, Lstm(folder := ModelFolder(SHIPPED / "lstm", "lstm"))
    live.backend = TorchBackend(folder, device)
    forms = [END, "She", "walked", "to", "Zorbington", "slowly", ".", END]
    assert live.next_word(forms[1:4]) == pytest.approx(exported.next_word(forms[1:4]), abs=0.02)
    fits = []
    for lstm in (exported, live):
        sides, at = sides_of(lstm, forms), np.arange(1, len(forms) - 1)
        fits.append(lstm.fit(lstm.slots(sides, at, at + 1), lstm.embed(forms).words[at]))
        fits[-1] = np.append(fits[-1], lstm.flaws(sides)[at])
    assert fits[0] == pytest.approx(fits[1], abs=0.15, rel=0.03)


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
    chosen = probabilities(logits, rows.groups) > 0.5
    assert chosen[rows.right].mean() > 0.7 > 0.1 > chosen[~rows.right].mean()
