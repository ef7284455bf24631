import subprocess
import sys

import pytest

FLAWED = "Café hours changed.\nWe didn’t recieve the notice.\n"
REPORT = ":2:11: spelling: 'recieve' looks like a misspelling of 'receive'."


def run(*arguments, stdin=b"", cwd=None):
    command = [sys.executable, "-m", "lm_lsp", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, cwd=cwd)
    assert b"Traceback" not in done.stderr
    return done.returncode, done.stdout.decode(), done.stderr.decode()


def test_clean_and_empty_input(tmp_path):
    (tmp_path / "empty.txt").touch()
    assert run("check", "-", tmp_path / "empty.txt", stdin=b"All is well.\n") == (0, "", "")


def test_files_as_people_save_them(tmp_path):
    encodings = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
    for encoding in encodings:
        (tmp_path / f"{encoding}.txt").write_bytes(FLAWED.replace("\n", "\r\n").encode(encoding))
    (tmp_path / "picture.png").write_bytes(b"\0teh")
    status, output, errors = run("check", "--format", "compact", tmp_path)
    assert (status, errors) == (1, "")
    assert [REPORT in line for line in output.splitlines()] == [True] * len(encodings)


def test_an_unreadable_path_is_named_and_the_rest_is_checked(tmp_path):
    (tmp_path / "binary.txt").write_bytes(bytes(range(256)))
    status, output, errors = run(
        "check", tmp_path / "absent.md", tmp_path / "binary.txt", "-", stdin=FLAWED.encode()
    )
    assert status == 2
    assert output.startswith(f"<stdin>{REPORT}")
    absent, binary = errors.splitlines()
    assert "absent.md: No such file" in absent
    assert "binary.txt: it is not text" in binary


def test_a_binary_file_in_a_folder_is_skipped(tmp_path):
    (tmp_path / "video.ts").write_bytes(bytes(range(256)))
    status, output, errors = run("check", tmp_path)
    assert (status, output) == (0, "")
    assert "video.ts: skipped" in errors


def test_markdown_is_known_by_name_or_by_option(tmp_path):
    code = b"~~~\nok\n~~~\n\n    We did not recieve it.\n"
    (tmp_path / "notes.md").write_bytes(code)
    assert run("check", tmp_path / "notes.md")[0] == 0
    assert run("check", "--language", "markdown", "-", stdin=code)[0] == 0


def test_a_damaged_model_is_not_reported_as_a_clean_text(model_copy):
    (model_copy / "lexicon" / "entries.trie").write_bytes(b"")
    status, _, errors = run("check", "--model", model_copy, "-", stdin=FLAWED.encode())
    assert status == 2
    assert len(errors.splitlines()) == 1
    assert "entries.trie is damaged" in errors


def test_predict():
    status, output, _ = run("predict", "Thank you very", "-n", "3")
    assert status == 0
    assert [line.split("\t")[1] for line in output.splitlines()][::3] == ["much"]


def test_rank_prints_one_safe_line_each():
    status, output, _ = run("rank", "going\nhouse \x1b[31m", "I am going home")
    best, worst = (line.split("\t") for line in output.splitlines())
    assert (status, best[1], worst[1]) == (0, "I am going home", r"going\nhouse \x1b[31m")
    assert float(worst[0]) < float(best[0]) < 0


@pytest.mark.parametrize("arguments", [[], ["check"], ["predict", "a", "--device", "tpu"]])
def test_usage_errors(arguments):
    status, _, errors = run(*arguments)
    assert status == 2
    assert "usage:" in errors


def test_serve_accepts_stdio_and_ends_with_its_input():
    assert run("serve", "--stdio") == (0, "", "")
