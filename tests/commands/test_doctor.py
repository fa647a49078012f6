"""Choosing a level of containment, and saying why."""

import sys

import pytest
from typer.testing import CliRunner

from grader.cli import app
from grader.course_files import model_answer
from grader.marking.errors import SetupError
from grader.marking.levels import Level, describe
from grader.marking.limits import Limits
from grader.marking.sandbox.containment import choice, choose_level, launch
from tests.fixtures.contained import needs_linux, require
from tests.helpers import mark

pytestmark = needs_linux


@pytest.fixture
def untried():
    choice.try_level.cache_clear()
    yield
    choice.try_level.cache_clear()


@pytest.mark.slow
def test_a_broken_bubblewrap_gives_way_to_webassembly(untried, tmp_path, monkeypatch):
    (tmp_path / "bwrap").write_text(
        "#!/bin/sh\necho 'bwrap: No permissions to create a namespace' >&2; exit 1"
    )
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert choose_level() == Level.WASM
    with pytest.raises(SetupError, match=r"not available: bwrap: No permissions.*\nInstall the package"):
        choose_level(Level.BUBBLEWRAP)


def test_containment_that_does_not_hold_is_the_markers_fault(monkeypatch):
    require(Level.BUBBLEWRAP)
    monkeypatch.setattr(launch, "_bubblewrap", lambda python, folder: [])
    result = mark(model_answer(), "p1", limits=Limits(containment=Level.BUBBLEWRAP))
    assert result.total is None
    assert "can still be read" in result.review[0].message


@pytest.mark.slow
@pytest.mark.parametrize("level", Level)
def test_doctor_says_what_is_used_and_how_to_get_more(level, monkeypatch):
    monkeypatch.setenv("PACGRADE_CONTAINMENT", require(level))
    said = " ".join(CliRunner().invoke(app, ["doctor"]).output.split())
    assert f"Marking will use {level}. {describe(level)}" in said
    assert ("Unset PACGRADE_CONTAINMENT" in said) == (level != Level.BUBBLEWRAP)


@pytest.mark.slow
def test_other_systems_get_webassembly(untried, monkeypatch):
    require(Level.WASM)
    monkeypatch.setattr(sys, "platform", "darwin")
    said = " ".join(CliRunner().invoke(app, ["doctor"]).output.split())
    assert "Marking will use wasm" in said
    assert "To get bubblewrap, which is faster: Mark on Linux" in said


def test_a_misspelt_level_is_refused(monkeypatch):
    monkeypatch.setenv("PACGRADE_CONTAINMENT", "bwrap")
    with pytest.raises(SetupError, match="choose from: wasm, bubblewrap"):
        choose_level()
