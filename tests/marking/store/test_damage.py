"""Damage to a results folder is named and mended, and a read-only one can be read."""

import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from benchmarks import damage
from grader.appeals import open_results
from grader.marking.errors import SetupError
from grader.marking.judging import jobs
from tests.desk.course import done, refused
from tests.helpers import ROOT, students
from tests.marking.store.course import mark_command, write_and_mark

TOTALS = {"a": 24, "b": 12, "c": 22}


@pytest.fixture(scope="module")
def marked_once(tmp_path_factory):
    return write_and_mark(tmp_path_factory.mktemp("course"))


@pytest.fixture
def out(marked_once, tmp_path):
    return shutil.copytree(marked_once, tmp_path / "course") / "out"


@pytest.fixture
def ran(monkeypatch):
    ran, mark_problem = [], jobs.mark_problem
    monkeypatch.setattr(jobs, "mark_problem", lambda *job: ran.append(job) or mark_problem(*job))
    return ran


def totals(out):
    return {id: student["total"] for id, student in students(out).items()}


def entry(out, id):
    with open_results(out) as marked:
        return marked.find(id)


def flip(out, kind, key):
    """Flip a bit in the middle of one record."""
    with closing(sqlite3.connect(out / "store.sqlite")) as database, database:
        where = "WHERE kind = ? AND key = ?"
        data = bytearray(database.execute(f"SELECT data FROM items {where}", (kind, key)).fetchone()[0])
        data[len(data) // 2] ^= 4
        database.execute(f"UPDATE items SET data = ? {where}", (data, kind, key))


def change(path, old, new):
    assert old in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(old, new, 1))


@pytest.mark.slow
@pytest.mark.parametrize("format", damage.FOLDERS)
@pytest.mark.parametrize("name", ["store.sqlite", "overrides.toml"])
def test_a_file_cut_or_with_a_bit_flipped_gives_no_traceback_and_no_silent_change(format, name):
    seen = damage.outcomes(damage.FOLDERS[format], name, places=6)
    assert damage.REFUSED in seen and seen.keys() <= {damage.SAME, damage.REFUSED, damage.NAMED}


def test_a_store_cut_or_with_a_bit_flipped_is_put_back(out):
    assert damage.outcomes(out, "store.sqlite", places=6).keys() <= {damage.SAME, damage.REFUSED}


def test_the_smaller_backup_of_an_earlier_release_keeps_the_secret_and_a_resubmission(tmp_path):
    out = shutil.copytree(damage.FOLDERS["format2"], tmp_path / "out")
    flip(out, "marking", "latest")
    assert "give the `pacgrade mark` command again" in refused("review", out, "--mend")
    with open_results(out) as marked:
        assert (marked.ledger.secret(), "p2.py" in marked.code(marked.find("26"))) == ("fixture", True)


@pytest.mark.parametrize(
    ("kind", "reading"),
    [("verdict", ["review"]), ("calls", ["game", "a", "p1"]), ("document", ["export", "--out", "files"])],
)
def test_a_damaged_record_is_refused_until_the_backup_is_put_back(out, ran, monkeypatch, kind, reading):
    monkeypatch.chdir(out.parent)
    flip(
        out,
        kind,
        entry(out, "a").documents["report.txt"] if kind == "document" else entry(out, "a").jobs["p1"],
    )
    assert "--mend" in refused(reading[0], out, *reading[1:])
    assert "The backup was put in its place" in done("review", out, "--mend")
    assert (ran, totals(out)) == ([], TOTALS)
    done(reading[0], out, *reading[1:])


def test_damage_is_never_copied_into_the_backup(out):
    backup = (out / "backup/store.sqlite").read_bytes()
    flip(out, "calls", entry(out, "a").jobs["p1"])
    assert "is damaged" in refused("remark", out, "b")
    assert (out / "backup/store.sqlite").read_bytes() == backup


def test_a_verdict_under_a_damaged_key_is_not_taken_for_nothing_sent(out, ran):
    key = entry(out, "a").jobs["p1"].encode()
    change(out / "store.sqlite", b"verdict" + key, b"verdict!" + key[1:])
    assert "store.sqlite is damaged" in refused("review", out)
    assert "was damaged" in done(*mark_command(out.parent))
    assert (ran, totals(out)) == ([], TOTALS)


@pytest.mark.slow
@pytest.mark.parametrize(
    "spoil",
    [lambda path: os.truncate(path, 9000), lambda path: path.write_text("?" * 999), os.remove],
    ids=["cut", "overwritten", "deleted"],
)
def test_the_secret_the_decisions_and_a_resubmission_survive_the_store(out, spoil):
    decisions = (out / "overrides.toml").read_bytes()
    spoil(out / "store.sqlite")
    (out / "secret.txt").write_text("damaged too")
    assert "store.sqlite is damaged" in refused("history", out)
    said = done(*mark_command(out.parent))
    assert "The backup was put in its place" in said and "differ" not in said
    assert (totals(out), (out / "secret.txt").read_text()) == (TOTALS, "test\n")
    assert (out / "overrides.toml").read_bytes() == decisions


def test_with_no_backup_the_secret_is_never_replaced_and_lost_marks_are_named(out):
    shutil.rmtree(out / "backup")
    os.truncate(out / "store.sqlite", 0)
    secret = (out / "secret.txt").rename(out.parent / "secret.txt")
    (out / "secret.txt").touch()
    assert "The secret was lost" in refused(*mark_command(out.parent))
    secret.replace(out / "secret.txt")
    assert "c (p1 15 to 0, total 22 to 7)" in done(*mark_command(out.parent))
    assert (out / "secret.txt").read_text() == "test\n"


def test_with_no_backup_a_damaged_store_is_left_as_it_is_until_it_is_marked_again(out):
    shutil.rmtree(out / "backup")
    flip(out, "resubmission", "c")
    assert "no sound backup" in refused("review", out, "--mend")
    assert "give any resubmission" in done(*mark_command(out.parent))
    assert (out / "backup/damaged-1.sqlite").is_file()


@pytest.mark.skipif(os.name == "nt", reason="Windows replaces no file that is open")
def test_an_open_desk_does_not_go_on_with_the_store_from_before_the_mending(out):
    flip(out, "secret", "")
    with open_results(out) as marked:
        done("review", out, "--mend")
        with pytest.raises(SetupError, match="was replaced while it was open"):
            marked.refresh()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: change(path, b"12.0", b"13.0"),
        lambda path: os.truncate(path, path.read_bytes().index(b"\n[[override]]")),
        os.remove,
    ],
    ids=["flipped", "cut", "deleted"],
)
def test_a_changed_decision_stops_the_reports_until_it_is_put_back(out, spoil):
    spoil(out / "overrides.toml")
    bonus = "adjust", out, "a", "--bonus", 1, "--reason", "Made since."
    for command in (("review", out), bonus, ("mark", "--out", out), ("remark", out, "b")):
        assert "b, p1: set to 12" in refused(*command)
    assert totals(out) == TOTALS
    shutil.copy(out / "backup/overrides.toml", out)
    done(*bonus)
    assert (done("review", out), totals(out)) == ("Nothing to review.\n", TOTALS | {"a": 25})


def test_an_edit_is_accepted_on_request_and_an_addition_needs_no_leave(out):
    with (out / "overrides.toml").open("a") as file:
        file.write('[[override]]\nstudent = "a"\npoints = 5\nreason = "Typed."')
    assert done("review", out) == "Nothing to review.\n"
    change(out / "overrides.toml", b"points = 5", b"points = 6")
    assert "a, total: set to 5" in refused("history", out)
    assert done("review", out, "--accept-edits") == done("review", out) == "Nothing to review.\n"
    assert totals(out)["a"] == 6


def test_decisions_that_cannot_be_read_are_named_with_their_copy(out):
    change(out / "overrides.toml", b"points", b"poinus")
    assert str(out / "backup" / "overrides.toml") in refused("review", out)


def test_an_older_folders_decisions_are_checked_against_its_last_results(tmp_path):
    out = shutil.copytree(damage.FOLDERS["format1"], tmp_path / "out")
    change(out / "overrides.toml", b"17.0", b"16.0")
    assert "12 (p5 17 to 16" in refused("override", out, "11", "--keep", "--reason", "Another student.")
    done("review", out, "--accept-edits")


READING_AND_WRITING = """
import sys, threading
from pathlib import Path
from grader.desk.web.server import open_desk
from tests.desk.course import done, refused
from tests.fixtures.desk import signed_in
from tests.marking.store.course import mark_command

out = Path(sys.argv[1])
assert "is read-only" in done("review", out) and "Agreed." in done("history", out)
assert "right" in done("game", out, "a", "p1") and "WIN" in done("game", out, "a", "p1", 1)
done("export", out, "--out", out.parent / "exported")
for command in (mark_command(out.parent), ("remark", out, "a"), ("undo", out, "--by", "Placeholder")):
    assert "is read-only" in refused(*command), command
with open_desk(out) as (server, address):
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    with signed_in(address, "Placeholder") as client:
        assert "It wins." in client.get("/item?student=a&problem=report").text
        decision = done("history", out).split()[0]
        assert "is read-only" in client.post("/undo", data={"decision": decision}).text
    server.shutdown()
"""


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="a folder's mode does not bind on Windows")
@pytest.mark.parametrize("patterns", [["**/*", "**"], ["**/*.*"]], ids=["folder", "files alone"])
def test_a_read_only_folder_can_be_read_and_a_write_names_the_cause(out, patterns):
    bound_by_modes = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if bound_by_modes and not shutil.which("setpriv"):
        pytest.skip("root can write anywhere")
    paths = {path for pattern in patterns for path in out.glob(pattern)}
    for path in paths:
        path.chmod(path.stat().st_mode & 0o555)
    command = [*bound_by_modes, sys.executable, "-c", READING_AND_WRITING, out]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    for path in paths:
        path.chmod(path.stat().st_mode | 0o200)
    assert run.returncode == 0, run.stderr
