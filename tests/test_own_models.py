import gzip
import json
import math
import sys
from itertools import islice, product
from pathlib import Path

import pytest
from test_cli import run

from lm_lsp import Assistant, Settings
from lm_lsp.cli import train_ngram
from lm_lsp.cli.main import main
from lm_lsp.training.ngram.smoothing import SMOOTHINGS

# Both were made from ENGLISH, in lower case and with "n't" split off: see data/README.md.
KLM = Path(__file__).parent / "data" / "toy.klm"
ARPA = KLM.with_suffix(".arpa")
ENGLISH = [
    f"{who} {verb} the {thing} {when}."
    for who, verb, thing, when in product(
        ("We", "They", "You"),
        ("polish", "don't receive"),
        ("lantern", "anchor"),
        ("with care", "at dawn"),
    )
]
GERMAN = [
    f"{who} trinken {what} im Garten." for who in ("Wir", "Sie") for what in ("Kaffee", "Tee")
] * 3


@pytest.fixture
def trained(tmp_path):
    def make(lines, *options, name="model"):
        (tmp_path / "text.txt.gz").write_bytes(gzip.compress("\n".join(lines).encode()))
        assert (
            main(
                [
                    "train",
                    "ngram",
                    str(tmp_path / "text.txt.gz"),
                    "-o",
                    str(tmp_path / name),
                    *map(str, options),
                ]
            )
            == 0
        )
        return str(tmp_path / name)

    return make


def assert_works(model):
    assistant = Assistant(Settings(model=str(model)))
    assert assistant.problem is None
    assert assistant.complete("We polish the la")[0].text == "lantern"
    good, bad = "We don't receive the anchor at dawn.", "We don't anchor the receive at dawn."
    assert assistant.rank([bad, good])[0].text == good
    assert assistant.check("We don't recieve the anchor at dawn.")[0].fixes[0] == "receive"
    assert "lantern" in [
        a.word for a in assistant.alternatives("We polish the anchor at dawn.", 15)
    ]
    assert len(assistant.surprises("We polish it.")) == 3


def test_the_command_offers_every_smoothing():
    assert set(train_ngram.SMOOTHINGS) == set(SMOOTHINGS)


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
def test_every_smoothing_works_in_the_assistant(trained, smoothing):
    assert_works(trained(ENGLISH * 2, "--smoothing", smoothing))


@pytest.mark.parametrize(
    "model", [KLM, ARPA, f"0.7*{KLM} + shipped-lstm", f"{ARPA} + shipped"], ids=str
)
def test_foreign_files_work_alone_and_mixed(model):
    assert_works(model)


def test_a_character_model_works_and_cannot_be_mixed(trained):
    assert_works(model := trained(ENGLISH, "--unit", "char", "--order", 6))
    assert next(Assistant(Settings(model=model)).generate("We pol", temperature=0)).startswith(
        "We polish the"
    )
    assert "can be mixed" in Assistant(Settings(model=f"{model} + shipped")).problem


def test_a_binary_scores_as_its_arpa_does_and_follows_the_writers_case():
    binary, text = (Assistant(Settings(model=str(path))) for path in (KLM, ARPA))
    lines = ["we do n't receive the anchor", "", "a new one ."]
    assert binary.log_probabilities(lines) == pytest.approx(text.log_probabilities(lines), abs=1e-4)
    assert {s.text for s in binary.complete("")[:3]} == {"We", "They", "You"}


def test_another_language_in_the_server(trained, start_server):
    client = start_server(options={"model": trained(GERMAN)})
    document = client.open("Wir recieve , it. Wir trinken Ka")
    assert document.diagnostics() == []
    assert document.completions()[0]["label"] == "Kaffee"
    other = client.open("Wir trinken Tee im Garten.")
    assert other.actions(other.range(13, 13))[0]["data"]["word"] == "Kaffee"


def test_perplexity(trained, tmp_path):
    (text := tmp_path / "test.txt").write_text("a b\n\nz\n")
    uniform = trained(["a b", "", "<unk>"], "--pretokenized", "--order", 1, "--smoothing", "mle")
    result = json.loads(run("perplexity", text, "--model", uniform, "--pretokenized", "--json")[1])
    # Three ends at 1/2 each, and a, b and the unknown word at 1/6.
    assert (result["perplexity"], result["tokens"]) == (pytest.approx(math.sqrt(12)), 6)
    assert (result["cross_entropy"], result["unknown_rate"]) == pytest.approx(
        (math.log2(12) / 2, 1 / 6)
    )
    zero = trained(["a"], "--smoothing", "mle", name="zero")
    assert "perplexity inf" in run("perplexity", text, "--model", zero)[1]
    assert (
        "no perplexity"
        in run("perplexity", text, "--model", trained(["a"], "--smoothing", "stupid"))[2]
    )


def test_perplexity_tells_whose_writing_a_text_resembles(trained, tmp_path):
    (text := tmp_path / "test.txt").write_text("Sie trinken Tee im Garten.")
    english, german = trained(ENGLISH, name="english"), trained(GERMAN, name="german")
    assert run("perplexity", text, "--model", english, "--model", german)[1].startswith(german)


def test_rank_explains_and_reranks(tmp_path):
    total, *terms = (
        line.split("\t") for line in run("rank", "--explain", "Go home")[1].splitlines()
    )
    assert [term[2] for term in terms] == ["Go", "home", "</s>"]
    assert sum(float(term[1]) for term in terms) == pytest.approx(float(total[0]), abs=0.02)
    (nbest := tmp_path / "nbest").write_text(
        "7\t-1\tI scream cone\n7 ||| An ice cream cone ||| f ||| -2\n"
    )
    assert run("rank", "--nbest", nbest, "--weight", "0")[1].startswith("7\t-1.00\tI scream cone")
    assert run("rank", "--nbest", nbest)[1].splitlines()[0].endswith("An ice cream cone")
    nbest.write_text("7\t-1\tfine\n7\tbroken\n")
    assert "line 2" in run("rank", "--nbest", nbest)[2]


def test_generation_follows_its_seed(trained):
    assistant = Assistant(Settings(model=trained(ENGLISH, "--smoothing", "mle", "--order", 4)))
    first, again, other = (list(islice(assistant.generate(seed=seed), 6)) for seed in (1, 1, 2))
    assert first == again != other
    assert set(first) <= set(ENGLISH)
    assert len(set(islice(assistant.generate("They", top_k=1), 5))) == 1
    assert run("generate", "Thank you", "--seed", "1", "--top-k", "5")[1].startswith("Thank you")


def test_training_text_may_be_saved_as_a_document_is(tmp_path):
    saved = set()
    for encoding, line_end in [("utf-8", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r")]:
        (text := tmp_path / "text").write_bytes(
            f"The café is open.{line_end}So is ours.".encode(encoding)
        )
        assert main(["train", "ngram", str(text), "-o", str(tmp_path / "model")]) == 0
        saved.add((tmp_path / "model" / "manifest.json").read_text())
    assert len(saved) == 1


def test_limits_and_conversion(trained, tmp_path):
    model = trained(ENGLISH, "--vocabulary", 5, "--max-mb", 0.0001)
    assert main(["convert", model, str(tmp_path / "m.arpa.gz")]) == 0
    assert main(["convert", str(tmp_path / "m.arpa.gz"), str(tmp_path / "back")]) == 0
    unigrams, *higher = json.loads((tmp_path / "back" / "manifest.json").read_text())["facts"][
        "ngrams"
    ]
    assert unigrams == 5 + 2 and 0 < sum(higher) <= 6


@pytest.mark.parametrize(
    ("content", "output", "cause"),
    [
        (b" \n", "new", "no words"),
        (b"\x89PNG\0\0\0", "new", "not text in UTF-8"),
        (b"a", ".", "not a model's"),
    ],
)
def test_bad_training_input(tmp_path, content, output, cause):
    (tmp_path / "text").write_bytes(content)
    status, _, errors = run("train", "ngram", "text", "-o", output, cwd=tmp_path)
    assert status == 2 and cause in errors
    assert [path.name for path in tmp_path.iterdir()] == ["text"]


@pytest.mark.parametrize(
    "content", [KLM.read_bytes()[:600], KLM.read_bytes()[:-9], b"\x89PNG", b"hello"], ids=len
)
def test_a_bad_model_file_gets_one_line(tmp_path, content):
    (tmp_path / "bad.klm").write_bytes(content)
    status, output, errors = run("rank", "Go home", "--model", tmp_path / "bad.klm")
    assert (status, output, len(errors.splitlines())) == (2, "", 1)
    assert "again" in errors


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "kenlm", None)
    assert "'kenlm' extra" in Assistant(Settings(model=str(KLM))).problem
