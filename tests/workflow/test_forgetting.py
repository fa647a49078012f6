"""After `forget`, no file in the folder holds the student, and nobody else's marks have changed."""

import io
import json
import shutil
import sqlite3
import zipfile
import zlib
from contextlib import closing, suppress

import pytest
from typer.testing import CliRunner

from grader.cli import app
from grader.lms.moodle.web.receipts import Receipt, Receipts
from grader.marking.marks.journal import Journal
from grader.marking.store.database import Store
from grader.workflow import forgetting
from grader.workflow.forgotten import forgotten
from tests.desk.course import NIM, RENAMED, RIGHT, SETTINGS, done, refused
from tests.fixtures.downloads import SUBMITTED, as_csv, read_csv, worksheet_rows, write
from tests.helpers import ROOT, students

ID, NAME, EMAIL = "7654321", "Zoë Placeholder", "zoe@example.org"
OWN = ("first_upload", "second_upload", "resubmitted_code", "own_report", "reason_undone", "reason_standing")
TRACES = (ID, "Placeholder", EMAIL, *OWN)
BY = "--by", "Staff"
# This is long enough for `similarity` to match.
LONG = "".join(
    f"def f{n}(a, b):\n    return [a[i] {op} b for i in range({n}) if i]\n" for n, op in enumerate("+-*/%&|")
)
pytestmark = pytest.mark.slow


def contents(path):
    """A file's bytes, and all that can be decompressed from them: even a record in a store's free page."""
    data = path.read_bytes()
    yield data
    if zipfile.is_zipfile(io.BytesIO(data)):
        with zipfile.ZipFile(path) as archive:
            yield from map(archive.read, archive.namelist())
    start = -1
    while (start := data.find(b"\x78\x9c", start + 1)) >= 0:
        with suppress(zlib.error):
            yield zlib.decompressobj().decompress(data[start : start + 900])
    if path.suffix == ".sqlite":  # A long record lies in several pages.
        with suppress(sqlite3.Error), closing(sqlite3.connect(f"file:{path}?immutable=1", uri=True)) as store:
            yield from (zlib.decompress(row) for (row,) in store.execute("SELECT data FROM items"))


def found(folder, traces=TRACES):
    files = {path: b"".join(contents(path)) for path in folder.rglob("*") if path.is_file()}
    return {
        (str(path.relative_to(folder)), trace)
        for path, data in files.items()
        for trace in traces
        if trace.encode() in data or trace in path.name
    }


def others(out, id=ID):
    """Everything that is said of the others, with the name as `forget` leaves it."""
    text = json.dumps({key: each for key, each in students(out).items() if key != id}, ensure_ascii=False)
    return json.loads(text.replace(NAME, "[erased]").replace(ID, "[erased]"))


def code(word):
    return RIGHT | {"p2.py": f"def choose_move(*given):\n    raise ValueError({word!r})\n{LONG}"}


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """A folder that has been through all that leaves a trace of a student."""
    course = tmp_path_factory.mktemp("forget")
    out, own = course / "out", course / "download" / f"{NAME}_{ID}_assignsubmission_file"
    rows = worksheet_rows((11, "Ann", SUBMITTED), (12, "Bo", SUBMITTED), (ID, NAME, SUBMITTED))
    rows[3][2], rows[3][6] = EMAIL, "No"  # A locked grade puts the name in the notes.
    write(course, {"sheet.csv": as_csv(rows), "settings.toml": SETTINGS})
    write(course / "download/Ann_11_assignsubmission_file", RIGHT | {"report.txt": "It wins."})
    write(course / "download/Bo_12_assignsubmission_file", RENAMED)
    options = "--worksheet", course / "sheet.csv", "--settings", course / "settings.toml", "--assignment", NIM
    for upload in OWN[:2]:
        write(own, code(upload) | {"report.txt": "own_report"})
        done("mark", course / "download", "--out", out, *options)
    done("remark", out, ID, "--files", write(course / "again", code("resubmitted_code")))
    done("remark", out, 12, "--files", write(course / "bo", RIGHT | {"p3.py": "", "report.txt": "Late."}))
    done("adjust", out, ID, "--bonus", 1, "--reason", "reason_undone", *BY)
    done("undo", out, Journal(out).read().entries[-1].id, *BY)
    for id, reason in ((ID, "reason_standing"), (11, f"As good as that of {NAME} ({ID})."), (12, "Read.")):
        done("override", out, id, "--problem", "report", "--points", 7, "--reason", reason, *BY)
    done("override", out, ID, "--points", 50, "--reason", "reason_standing", *BY)
    with (out / "overrides.toml").open("a", encoding="utf-8") as file:
        file.write(
            f'\n# For {NAME}\n[[override]]\nstudent = "{NAME}"\npoints = 1\nreason = "reason_standing"\n'
        )
        file.write('\n[[override]]\nstudent = 12\nproblem = "p1"\npoints = 30\nreason = "Typed."\n')
    done("review", out)
    done("similarity", "--out", out, "--against", write(course / "last-term", {"old": code("old")}))
    done("questions", out, "--out", course / "interviews")
    for id in (ID, "11"):
        Receipts(out).keep("https://example.org/1", {f"{id}/0": Receipt(time=1)})
    shutil.copy(out / "store.sqlite", out / "backup/damaged-1.sqlite")
    write(out / "feedback" / f".{ID}.txt.none.pacgrade-draft", NAME)
    with closing(sqlite3.connect(out / "store.sqlite")) as store, store:  # Not every SQLite wipes free pages.
        store.execute("PRAGMA secure_delete = OFF")
        store.execute(
            "INSERT INTO items VALUES ('files', 'old', ?)", [zlib.compress(NAME.encode() * 9999, 0)]
        )
        store.execute("DELETE FROM items WHERE key = 'old'")
    return course


@pytest.fixture
def marked(term, tmp_path):
    return shutil.copytree(term / "out", tmp_path / "out")


def test_no_file_holds_the_student_and_the_others_marks_stand(marked):
    before = others(marked)
    assert {trace for _, trace in found(marked)} == set(TRACES)
    assert {"questions", "backup", "moodle", "similarity.html"} <= {f.split("/")[0] for f, _ in found(marked)}
    said = done("forget", marked, ID, "--yes")
    assert (found(marked), others(marked)) == (set(), before)
    assert all(words in said for words in ("download", "Moodle", "copies", "exported", "copies stay: 11; 12"))
    assert [row["Identifier"] for row in read_csv(marked / "moodle/worksheet.csv")] == [
        "Participant 11",
        "Participant 12",
    ]
    assert Receipts(marked).get("https://example.org/1", "11/0").time == 1
    assert "undid" not in done("history", marked)
    done("game", marked, 12, "p2")
    (marked / "store.sqlite").write_bytes(b"damaged")
    done("review", marked, "--mend")
    assert (found(marked), others(marked)) == (set(), before)


def test_a_later_marking_leaves_them_out_until_the_note_of_it_is_deleted(term, marked):
    before = others(marked)
    done("forget", marked, ID, "--yes")
    for options in ([], [term / "download", "--worksheet", term / "sheet.csv"]):
        assert "Left out 1" in done("mark", "--out", marked, *options)
        assert (found(marked), others(marked)) == (set(), before)
    assert "Run `pacgrade forget` on it first" in refused("merge", marked, term / "out")
    (marked / "forgotten.txt").unlink()
    done("mark", "--out", marked)
    assert ID in students(marked)


@pytest.mark.parametrize("answer", ["n\n", ""])
def test_without_a_yes_it_only_says_what_it_would_do(marked, answer):
    before = found(marked)
    run = CliRunner().invoke(app, ["forget", str(marked), ID], input=answer)
    assert (run.exit_code, found(marked)) == (1, before)
    assert f"{NAME} ({ID})" in run.stdout and "4 decisions" in run.stdout


@pytest.mark.parametrize(
    ("owner", "step"),
    [(forgetting, "remove_reports"), (Journal, "rewrite"), (Store, "delete"), (Store, "compact")],
)
def test_if_it_is_stopped_no_wrong_mark_is_written_and_the_same_command_ends_it(
    marked, monkeypatch, owner, step
):
    before = others(marked)
    with monkeypatch.context() as patch:
        patch.setattr(owner, step, lambda *_: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            done("forget", marked, ID, "--yes")
    assert not (marked / "moodle/worksheet.csv").exists()
    if step != "compact":
        assert "is to be erased" in refused("review", marked)
    done("forget", marked, ID, "--yes")
    assert (found(marked), others(marked)) == (set(), before)


def test_it_erases_nothing_for_an_unknown_id_or_after_decisions_have_vanished(marked):
    assert "No student has the id" in refused("forget", marked, "13", "--yes")
    (marked / "overrides.toml").write_text("format = 3\n")
    before = found(marked)
    assert "changed or lost" in refused("forget", marked, ID, "--yes")
    assert (found(marked), (marked / "forgotten.txt").exists()) == (before, False)


def test_a_groups_work_stays_until_its_last_member_goes(tmp_path):
    members = (11, "Ann", SUBMITTED, "Red"), (1234567, "Bo", SUBMITTED, "Blue"), (ID, NAME, SUBMITTED, "Blue")
    blue = code("first_upload") | {"p1.py": RIGHT["p1.py"] + f"# By Bo and {NAME}"}
    work = {"Red_1_assignsubmission_file": RIGHT, "Blue_2_assignsubmission_file": blue}
    sheet, out = write(tmp_path / "sheet.csv", as_csv(worksheet_rows(*members))), tmp_path / "out"
    done("mark", write(tmp_path / "download", work), "--out", out, "--worksheet", sheet, "--assignment", NIM)
    before = others(out)
    assert "named in others' files, which stay as they were marked: 1234567" in done(
        "forget", out, ID, "--yes"
    )
    assert (others(out), found(out, [ID])) == (before, set())
    done("forget", out, 1234567, "--yes")
    done("mark", "--out", out)
    assert (list(students(out)), found(out)) == (["11"], set())
    assert "only student" in refused("forget", out, 11, "--yes")


@pytest.mark.parametrize(("sender", "total"), [("redteam", None), ("cy", 0)])
def test_a_canvas_student_gets_a_zero_afterwards_only_if_they_had_one(tmp_path, sender, total):
    """Canvas files a group's work under one member, and does not say who the others are."""
    rows = [["Student", "ID", "Nim (77)"], ["Points Possible", "", "20"], ["Ann", "11", ""], ["Bo", "12", ""]]
    book, out = write(tmp_path / "book.csv", as_csv([*rows, ["Cy", ID, ""]])), tmp_path / "out"
    work = {f"{name}_9001_{file}": RIGHT[file] for name in ("ann_11", f"{sender}_{ID}") for file in RIGHT}
    rules = write(tmp_path / "s.toml", 'policy.no_submission = "zero"')
    options = "--gradebook", book, "--settings", rules, "--assignment", NIM
    done("mark", write(tmp_path / "download", work), "--out", out, *options)
    before = others(out)
    done("forget", out, ID, "--yes")
    for again in ((), options):
        done("mark", "--out", out, *again)
        assert (others(out), before["12"]["total"]) == (before, total)


def test_neither_a_comparison_of_the_download_nor_a_copy_that_they_left_brings_them_back(term, marked):
    copy = shutil.copytree(marked, marked.with_name("copy"))
    download = shutil.copytree(term / "download", marked.with_name("download"))
    shutil.rmtree(next(download.glob(f"*{ID}*")))
    sheet = write(copy / "s.csv", as_csv(worksheet_rows((11, "Ann", SUBMITTED), (12, "Bo", SUBMITTED))))
    done("mark", download, "--out", copy, "--worksheet", sheet, "--drop-missing")
    done("forget", marked, ID, "--yes")
    assert "Run `pacgrade forget` on it first" in refused("merge", marked, copy)
    done("similarity", term / "download", "--out", marked, "--against", term / "last-term")
    assert found(marked) == set()


def test_it_does_not_hide_that_an_older_folders_decisions_have_vanished(tmp_path):
    out = shutil.copytree(ROOT / "tests/released/format2/results", tmp_path / "out")
    (out / "overrides.toml").unlink()
    shutil.rmtree(out / "backup")
    assert "no longer gives the marks that were decided" in refused("forget", out, 21, "--yes")
    assert "21" in students(out)


def test_the_stored_note_of_an_erasure_still_names_its_student():
    assert forgotten(ROOT / "tests/released/format3", ["11", ID]) == [ID]


@pytest.mark.parametrize("format", ["format1", "format2", "format3"])
def test_a_folder_of_an_earlier_release_forgets_too(tmp_path, format):
    out = shutil.copytree(ROOT / "tests/released" / format / "results", tmp_path / "out")
    done("review", out)
    id = Journal(out).read().students()[0]
    before, traces = others(out, id), [students(out)[id]["name"], f"Participant {id}"]
    assert found(out, traces)
    done("forget", out, id, "--yes")
    assert (found(out, traces), others(out, id)) == (set(), before)
