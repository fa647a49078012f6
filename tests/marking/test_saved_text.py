"""Files that an instructor saves: a guessed encoding is pointed out, and never written back."""

import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.marking.errors import SetupError
from grader.marking.marks.decisions import Override
from grader.marking.marks.journal import FILE, Journal
from grader.marking.saved_text import decode_saved
from tests.helpers import ROOT

TYPED = '# Typed by hand\r\n[[override]]\r\nstudent = "a"\r\npoints = 3\r\nreason = "{}"'
NEW = Override(student="b", points=1, reason='Très bien: "好" \\ \x7f \U0001f600\nAgreed.', settles=["p1 a"])


def add_override(folder, override):
    with Journal(folder).adding() as entries:
        entries.append(override)


@given(st.text(st.characters(categories=["L", "N", "P", "S", "Zs"])), st.sampled_from(["utf-8", "utf-16"]))
def test_unicode_is_read_exactly_and_without_a_note(words, encoding):
    text, _, notes = decode_saved(TYPED.format(words).encode(encoding), FILE)
    assert (text, notes) == (TYPED.format(words).replace("\r", ""), [])


def test_a_note_shows_the_first_accent_however_far_in_it_is():
    data = ("plain\n" * 50_000 + "word " * 100 + "geändert\n").encode("cp1252")
    (note,) = decode_saved(data, "a.csv").notes
    assert "Line 50001" in note and "word geändert" in note


@pytest.mark.parametrize(
    ("reason", "encoding"), [("Plain", "ascii"), ("已复核", "utf-8"), ("已复核", "utf-8-sig")]
)
def test_an_entry_is_added_to_utf_8(tmp_path, reason, encoding):
    before = TYPED.format(reason).encode(encoding)
    (tmp_path / FILE).write_bytes(before)
    add_override(tmp_path, NEW)
    assert (tmp_path / FILE).read_bytes().startswith(before)
    assert [each.reason for each in Journal(tmp_path).read().entries] == [reason, NEW.reason]


@pytest.mark.parametrize(
    "before",
    [b"override = []\n", *(TYPED.format("Café").encode(each) for each in ("utf-16", "gbk", "cp1252"))],
)
def test_an_entry_that_would_spoil_the_file_is_refused(tmp_path, before):
    (tmp_path / FILE).write_bytes(before)
    with pytest.raises(SetupError, match=r"Nothing was added.*Save it as UTF-8"):
        add_override(tmp_path, NEW)
    assert (tmp_path / FILE).read_bytes() == before


@pytest.mark.slow
def test_a_guess_at_the_settings_encoding_reaches_the_terminal(tmp_path):
    (tmp_path / "s.toml").write_bytes("# Gewichte für die Prüfung\nweights.p1 = 5\n".encode("cp1252"))
    command = "from grader.cli import app; app()", "gradescope", "--settings", tmp_path / "s.toml"
    run = subprocess.run(
        [sys.executable, "-X", "utf8", "-c", *command, "--out", tmp_path / "a.zip"],
        cwd=ROOT,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert "was read as cp1252. Line 1 then has: # Gewichte für die Prüfung" in run.stderr
