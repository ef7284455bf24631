import json
import stat

import pytest
from test_cli import run

FLAWED = "We did not recieve the notice.\n"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


def test_walking_respects_ignores_and_excludes(root):
    checked = ["a.md", "docs/b.rst", "docs/keep.txt", "src/c.py"]
    skipped = ["build/d.md", "docs/drop.txt", "old/e.md", ".hidden/f.md", "data.bin"]
    write(root, dict.fromkeys(checked + skipped, f"# {FLAWED}"))
    rules = {
        ".gitignore": "build/\n*.txt",
        "docs/.gitignore": "!keep.txt",
        "lm-lsp.toml": "exclude = ['old']",
    }
    write(root, rules)
    (root / "loop").symlink_to(root)
    status, output, errors = run("check", "--format", "json", ".", "old/e.md", "a.md", cwd=root)
    assert (status, errors) == (1, "")
    assert sorted(item["path"] for item in json.loads(output)) == checked
    assert len(json.loads(run("check", "--format", "json", "docs", cwd=root)[1])) == 2


def test_several_processes_give_what_one_gives(root):
    filler = "The room was empty when we came in.\n\n"
    write(root, {"large.txt": filler * 4500 + FLAWED, "a.txt": FLAWED, "b.md": filler + FLAWED})
    one, two = (run("check", "--format", "compact", "-j", jobs, ".", cwd=root) for jobs in "12")
    assert one == two
    assert len(one[1].splitlines()) == 3


def test_the_text_format_marks_the_span():
    _, output, _ = run("check", "-", stdin=f"中 {FLAWED}".encode())
    assert output.splitlines()[1:3] == [f"    中 {FLAWED.strip()}", " " * 18 + "^" * 7]


@pytest.mark.parametrize("options", ["text", "compact", "json", "github", "sarif", "--diff"])
def test_names_and_text_stay_text(root, options):
    write(root, {"a\x1b[31m\n::b,%.txt": f"\x1b]0;x\x07 \x9b {FLAWED}"})
    status, output, _ = run(
        "check", *([options] if "-" in options else ["--format", options]), ".", cwd=root
    )
    assert status == 1
    assert not {"\x1b", "\x07", "\x9b"} & set(output)
    assert not any(line.startswith("::b") for line in output.splitlines())


def test_github_and_sarif(root):
    write(root, {"a, b.txt": FLAWED})
    assert run("check", "--format", "github", ".", cwd=root)[1].startswith(
        "::warning file=a%2C b.txt,line=1,endLine=1,col=12,endColumn=19,title=lm-lsp spelling::'recieve'"
    )
    (result,) = json.loads(run("check", "--format", "sarif", ".", cwd=root)[1])["runs"][0][
        "results"
    ]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%2C%20b.txt"},
        "region": {"startLine": 1, "startColumn": 12, "endLine": 1, "endColumn": 19},
    }
    assert run("check", "--format", "json", "-", stdin=b"Fine.") == (0, "[]\n", "")


def test_fix_keeps_every_other_byte_and_diff_changes_nothing(root):
    text = "Café  \r\n\r\nWe didn’t recieve it.\rI am going house."
    saved = {f"{name}.txt": name for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")}
    for name, encoding in saved.items():
        (root / name).write_bytes(text.encode(encoding))
        (root / name).chmod(0o640)
    (root / "big.txt").write_bytes(f"\ufeff{text}".encode("utf-16-be"))
    status, output, _ = run("check", "--diff", "utf-8.txt", cwd=root)
    assert status == 1 and "+We didn’t receive it." in output
    assert (root / "utf-8.txt").read_bytes() == text.encode()

    status, output, _ = run("check", "--fix", ".", cwd=root)
    assert status == 1 and output.endswith("5 found, 5 fixed.\n")
    text = text.replace("recieve", "receive")
    assert (root / "big.txt").read_bytes() == f"\ufeff{text}".encode("utf-16-be")
    for name, encoding in saved.items():
        assert (root / name).read_bytes() == text.encode(encoding)
        assert stat.S_IMODE((root / name).stat().st_mode) == 0o640
