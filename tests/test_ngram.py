import random

import kenlm
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lm_lsp import ModelError
from lm_lsp.lm.arpa import read_arpa, write_arpa
from lm_lsp.lm.blend import Blend
from lm_lsp.lm.ngram import NgramModel
from lm_lsp.lm.vocabulary import END
from lm_lsp.training.ngram import counting
from lm_lsp.training.ngram.estimation import estimate, fit_lambdas, quantise
from lm_lsp.training.ngram.smoothing import SMOOTHINGS
from lm_lsp.training.text_ids import number_tokens

sentences = st.lists(st.sampled_from("abcde"), max_size=6)
texts = st.lists(sentences, min_size=1, max_size=25).filter(any)
TOY = [["a", "b"], ["a", "a"]]


def numbered(text):
    return number_tokens([[word for sentence in text for word in (*sentence, END)]])


def train(text, order, limit=None, smoothing="kneser-ney"):
    return estimate(*numbered(text), order, limit, smoothing)


def random_text(size, seed=0):
    rng, words = random.Random(seed), [f"w{n}" for n in range(40)]
    return [rng.choices(words, range(40, 0, -1), k=rng.randrange(9)) for _ in range(size)]


# After "a" come a, b and the end, once each. The columns are: the end, <unk>, a, b.
@pytest.mark.parametrize(
    ("smoothing", "expected"),
    [
        ("mle", [1 / 3, 0, 1 / 3, 1 / 3]),
        ("additive", [2 / 7, 1 / 7, 2 / 7, 2 / 7]),
        ("stupid", [1 / 3, 0.4 / 6, 1 / 3, 1 / 3]),
        # Good-Turing keeps 2 * 1 / 4 of a count of one; the rest goes to the only unseen word.
        ("katz", [1 / 6, 1 / 2, 1 / 6, 1 / 6]),
        # Discounts fall back to 0.5 and 1. Distinct predecessors: the end 2, a 2, b 1.
        (
            "kneser-ney",
            [
                1 / 6 + (0.2 + 1 / 8) / 2,
                1 / 16,
                1 / 6 + (0.2 + 1 / 8) / 2,
                1 / 6 + (0.1 + 1 / 8) / 2,
            ],
        ),
    ],
)
def test_a_toy_corpus_worked_by_hand(smoothing, expected):
    assert train(TOY, 2, None, smoothing).next_word(["a"]) == pytest.approx(expected, abs=1e-6)


def test_interpolation_uses_lambdas_that_follow_the_held_out_text():
    ids, vocabulary = numbered(TOY)
    alike, unlike = (
        fit_lambdas(ids, vocabulary.ids([*held, END] * 20), vocabulary, 2) for held in ("ab", "bba")
    )
    assert alike[1] > 0.9 > 0.5 > unlike[1]
    model = estimate(
        ids, vocabulary, 2, None, "interpolated", held_out=vocabulary.ids([*"ab", END] * 20)
    )
    unigram = alike[0] * np.array([2, 0, 3, 1]) / 6 + (1 - alike[0]) / 4
    assert model.next_word(["a"]) == pytest.approx(
        alike[1] * np.array([1, 0, 1, 1]) / 3 + (1 - alike[1]) * unigram, abs=1e-6
    )


@pytest.mark.parametrize("smoothing", [name for name in SMOOTHINGS if name != "stupid"])
@settings(max_examples=40)
@given(texts, st.integers(1, 6), st.none() | st.integers(1, 30), sentences)
def test_distributions_sum_to_one_and_agree_with_scores(smoothing, text, order, limit, sentence):
    model = train(text, order, limit, smoothing)
    assert sum(len(level.words) for level in model.levels[1:]) <= (limit or np.inf)
    for words in (text[0], sentence):
        scores = model.log_probs([text[-1], words])[len(text[-1]) + 1 :]
        for at, word in enumerate(model.vocabulary.ids([*words, END])):
            probs = model.next_word(words[:at])
            assert probs.sum() == pytest.approx(1, abs=1e-4)
            assert probs[word] == pytest.approx(np.exp(scores[at]), abs=1e-5)


def test_large_batches_and_small_chunks_change_nothing(monkeypatch):
    text = random_text(6000)
    whole = train(text, 4)
    monkeypatch.setattr(counting, "CHUNK", 50)
    in_parts = np.concatenate([whole.log_probs(text[at : at + 500]) for at in range(0, 6000, 500)])
    assert (train(text, 4).log_probs(text) == in_parts).all()


def test_pruning_keeps_what_predicts():
    rng = random.Random(0)
    model = train([[*rng.choices("abcdefgh", k=4), "x", "y"] for _ in range(300)], 3, limit=6)
    assert model.vocabulary.words[model.next_word(["a", "x"]).argmax()] == "y"


def test_quantising_saving_and_loading(tmp_path):
    text, model = random_text(50), train(random_text(200), 3)
    exact = model.log_probs(text)
    quantise(model)
    model.save(tmp_path / "model", {})
    assert NgramModel.load(tmp_path / "model").log_probs(text) == pytest.approx(exact, abs=0.06)


@pytest.mark.parametrize("smoothing", ["kneser-ney", "katz", "interpolated", "additive"])
@pytest.mark.parametrize(("order", "limit"), [(2, None), (5, None), (4, 300)])
def test_kenlm_and_our_reader_agree_with_our_arpa(tmp_path, smoothing, order, limit):
    model, text = (
        train(random_text(300), order, limit, smoothing),
        [*random_text(60, 1), ["new", "w1"]],
    )
    write_arpa(model, tmp_path / "model.arpa")
    oracle = kenlm.Model(str(tmp_path / "model.arpa"))
    theirs = [score for words in text for score, *_ in oracle.full_scores(" ".join(words))]
    assert model.log_probs(text) / np.log(10) == pytest.approx(theirs, abs=1e-4)
    assert read_arpa(tmp_path / "model.arpa").log_probs(text) == pytest.approx(
        model.log_probs(text), abs=1e-4
    )


def test_any_truncated_arpa_is_refused(tmp_path):
    write_arpa(train(TOY, 3), path := tmp_path / "model.arpa")
    whole = path.read_bytes()
    for length in range(len(whole) - 2):
        path.write_bytes(whole[:length])
        with pytest.raises(ModelError, match="not a valid ARPA file"):
            read_arpa(path)


def test_a_blend_is_normalised_over_all_words_and_fits_its_weights():
    blend = Blend([train(TOY, 2), train([["c", "a"]] * 3, 2)], [1, 1])
    probs = blend.next_word([])
    assert probs.sum() == pytest.approx(1)
    assert np.exp(blend.log_probs([["c"]])[0]) == pytest.approx(probs[blend.vocabulary.index["c"]])
    blend.fit([["c", "a"]] * 5)
    assert blend.weights[1] > 0.9
