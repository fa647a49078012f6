"""Preparing a course runs no student's code, and so needs no containment."""

import pytest

from tests.desk.course import NIM, done, refused
from tests.fixtures.downloads import write


@pytest.mark.slow
@pytest.mark.parametrize(
    "command", [("kit",), ("kit", "--assignment", NIM), ("gradescope", "--assignment", NIM)]
)
def test_it_is_built_on_a_machine_that_may_not_mark(tmp_path, monkeypatch, command):
    monkeypatch.setenv("PACGRADE_CONTAINMENT", "wasm")
    settings = "--settings", write(tmp_path / "s.toml", 'limits.require_containment = "bubblewrap"')
    assert "bubblewrap" in refused("mark", NIM / "solutions", "--out", tmp_path / "out", *settings)
    done(*command, "--out", tmp_path / "a.zip", *settings)
    assert (tmp_path / "a.zip").is_file()
