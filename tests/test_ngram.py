import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lm_lsp.lm.ngram import NgramModel
from lm_lsp.lm.vocabulary import END, Vocabulary
from lm_lsp.training.kneser_ney import estimate

sentences = st.lists(st.sampled_from("abcde"), max_size=6)


def train(text, order, limit=None):
    vocabulary = Vocabulary.of(word for sentence in text for word in sentence)
    ids = vocabulary.ids(word for sentence in text for word in (*sentence, END))
    return estimate(ids, vocabulary, order, limit)


def test_a_toy_corpus_worked_by_hand():
    model = train([["a", "b"], ["a", "a"]], 2)
    # Discounts fall back to 0.5 and 1. Distinct predecessors: a 2, b 1, end 2; so 2.5 of 5 is
    # spread over the four words. After "a" come a, b and the end, once each.
    unigram = {"a": 1 / 5 + 1 / 8, "b": 0.5 / 5 + 1 / 8, END: 1 / 5 + 1 / 8, "<unk>": 1 / 8}
    expected = [
        (word != "<unk>") * 0.5 / 3 + 0.5 * unigram[word] for word in model.vocabulary.words
    ]
    assert model.next_word(["a"]) == pytest.approx(expected, rel=0.02)


@settings(max_examples=60)
@given(
    st.lists(sentences, min_size=1, max_size=25),
    st.integers(1, 5),
    st.none() | st.integers(1, 30),
    sentences,
)
def test_distributions_sum_to_one_and_agree_with_scores(text, order, limit, sentence):
    model = train(text, order, limit)
    assert sum(len(level.words) for level in model.levels[1:]) <= (limit or np.inf)
    scores = model.log_probs([text[0], sentence])[len(text[0]) + 1 :]
    for at, word in enumerate(model.vocabulary.ids([*sentence, END])):
        probs = model.next_word(sentence[:at])
        assert probs.sum() == pytest.approx(1, abs=0.02)
        assert np.log(probs[word]) == pytest.approx(scores[at], abs=1e-4)


def test_pruning_keeps_what_predicts():
    rng = random.Random(0)
    text = [[*rng.choices("abcdefgh", k=4), "x", "y"] for _ in range(300)]
    model = train(text, 3, limit=6)
    assert model.vocabulary.words[model.next_word(["a", "x"]).argmax()] == "y"


def test_saving_and_loading(tmp_path):
    model = train([["a", "b"], ["b", "c", "a"]], 3)
    model.save(tmp_path / "model", {})
    loaded = NgramModel.load(tmp_path / "model")
    assert (loaded.log_probs([["a", "z", "c"]]) == model.log_probs([["a", "z", "c"]])).all()
