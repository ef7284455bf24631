import os
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import pytest

from lm_lsp.errors import LmLspError
from lm_lsp.project.lists import add_line
from lm_lsp.project.places import project_dictionary
from lm_lsp.project.project import Project


def test_the_order_of_settings(root, user):
    user.config.write_text(
        'dialect = "gb"\nsensitivity = "low"\nghost-text = false\nkinds.case = false'
    )
    (root / "pyproject.toml").write_text('[tool.lm-lsp]\ndialect = "AU"\nkinds.a_an = false')
    (root / "docs").mkdir()
    project = Project(root / "docs", [{"dialect": "US", "sensitivity": "high"}])
    settings = project.preferences.settings
    assert (project.root, project.problems) == (root, [])
    assert (settings.dialect, settings.sensitivity, settings.ghost_text) == ("AU", "high", False)
    assert settings.kinds == {"case": False, "a-an": False}
    assert Project(root, command={"dialect": "CA"}).preferences.settings.dialect == "CA"


def test_a_config_above_the_repository_does_not_reach_into_it(root):
    (root.parent / "lm-lsp.toml").write_text('dialect = "GB"')
    assert Project(root).preferences.settings.dialect == "any"


def test_faults_are_named_and_the_rest_applies(root):
    config = 'dialect = "GB"\nsensitivty = 1\nkinds = {speling = false, case = false}\nseverity.case = "warn"'
    (root / "lm-lsp.toml").write_bytes(config.replace("\n", "\r\n").encode("utf-16"))
    project = Project(root)
    (problem,) = project.problems
    assert all(
        f"did you mean '{near}'" in problem for near in ("sensitivity", "spelling", "warning")
    )
    assert (project.preferences.settings.dialect, project.preferences.settings.kinds) == (
        "GB",
        {"case": False},
    )


def test_a_broken_config_names_its_line(root):
    (root / "lm-lsp.toml").write_text("\ndialect = GB")
    assert "line 2" in Project(root).problems[0]


def test_a_change_on_disk_is_noticed(root):
    project = Project(root)
    assert project.is_current()
    add_line(project_dictionary(root), "zorb", root)
    assert not project.is_current()
    assert Project(root).preferences.words.accepts("zorb")


def test_a_project_cannot_name_files_outside_it(root, tmp_path):
    (tmp_path / "secret.txt").write_text("hunter")
    (root / "link.txt").symlink_to(tmp_path / "secret.txt")
    (root / "lm-lsp.toml").write_text('word-files = ["../secret.txt", "link.txt"]\nmodel = "/"')
    project = Project(root)
    assert project.problems[0].count("is outside the project") == 3
    assert not project.preferences.words.accepted and not project.preferences.settings.model


def test_a_pipe_is_not_read(root):
    os.mkfifo(root / "lm-lsp.toml")
    assert "not a regular file" in Project(root).problems[0]


@pytest.mark.parametrize("linked", [".lm-lsp", ".lm-lsp/dictionary.txt"])
def test_no_link_leads_a_write_out_of_the_project(root, tmp_path, linked):
    (outside := tmp_path / "outside").mkdir()
    (root / linked).parent.mkdir(exist_ok=True)
    (root / linked).symlink_to(outside if linked == ".lm-lsp" else outside / "victim")
    with pytest.raises(LmLspError, match="symbolic link"):
        add_line(project_dictionary(root), "zorb", root)
    assert list(outside.iterdir()) == []


def test_adding_a_word_adds_one_line_and_keeps_every_other_byte(user):
    user.dictionary.write_bytes("# mine\r\nalpha\r\nZoë".encode("utf-16"))
    for word in ("middle", "zzz", "Middle"):
        add_line(user.dictionary, word)
    assert user.dictionary.read_bytes() == "# mine\r\nalpha\r\nmiddle\r\nZoë\r\nzzz\r\n".encode(
        "utf-16"
    )


def test_writers_at_the_same_time_lose_nothing(user):
    words = [f"word{number:02}" for number in range(60)]
    with ProcessPoolExecutor(3, get_context("spawn")) as pool:
        list(pool.map(add_line, [user.dictionary] * len(words), reversed(words)))
    assert user.dictionary.read_text().split() == words


def test_a_failed_write_leaves_the_list_whole(user, monkeypatch):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    user.dictionary.write_text("alpha\n")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(LmLspError, match="No space left"):
        add_line(user.dictionary, "beta")
    assert user.dictionary.read_text() == "alpha\n"
    assert not list(user.dictionary.parent.glob(".lm-lsp-*"))
