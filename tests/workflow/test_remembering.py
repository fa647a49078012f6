"""The results folder is the marking: an option that is left out changes nothing."""

import os
import shutil
import stat

import pytest

from grader.appeals import open_results
from grader.course_files import LABS, TEST_CASES, model_answer
from grader.marking.settings import read_settings
from grader.workflow import marking
from tests.desk.course import CLASS, NIM, RIGHT, SETTINGS, done, queue, refused, total
from tests.fixtures.downloads import SUBMITTED, as_csv, read_csv, worksheet_rows, write
from tests.helpers import ROOT, run_python, students

P1 = {name: model_answer()[name] for name in ("parse.py", "p1.py")}


@pytest.fixture
def settled(out):
    done("override", out, 12, "--problem", "p2", "--keep", "--reason", "Misnamed.", "--same-cause")
    for id in (11, 12, 13, 14):
        done("override", out, id, "--problem", "report", "--points", 10, "--reason", "Read.")
    return out


def upload(out):
    return (out / "moodle/worksheet.csv").read_bytes()


@pytest.mark.parametrize("options", [[], ["download"], ["download", "--only", "p1"]])
def test_an_option_that_is_left_out_changes_nothing(course, settled, monkeypatch, options):
    before = upload(settled)
    monkeypatch.chdir(course)
    assert "No earlier mark changes" in done("mark", "--out", "out", *options)
    assert (upload(settled), total(settled, "14")) == (before, 88)


def test_a_colleague_needs_neither_the_download_nor_the_cases(tmp_path):
    cases = shutil.copytree(TEST_CASES, tmp_path / "mine/cases", ignore=shutil.ignore_patterns("[3-9].*"))
    settings = write(tmp_path / "mine/s.toml", 'course.problems = ["p1"]')
    options = "--cases", cases, "--settings", settings
    done("mark", write(tmp_path / "mine/s", P1), "--out", tmp_path / "mine/out", *options)
    copy = shutil.move(tmp_path / "mine/out", tmp_path / "copy")
    shutil.rmtree(tmp_path / "mine")
    assert "the work that the folder holds" in done("mark", "--out", copy)
    done("remark", copy, "s")
    assert "2 of 2 public" in students(copy)["s"]["problems"]["p1"]["findings"][0]["message"]
    assert "needs the submissions" in refused(
        "mark", "--out", copy, "--settings", write(copy / "s", SETTINGS)
    )


@pytest.mark.slow
def test_a_colleague_does_not_need_the_courses_own_lab(tmp_path):
    lab = shutil.copytree(NIM, tmp_path / "mine/nim")
    command = "import site; site.main(); from grader.cli import app; app()", "mark", "--out", tmp_path / "out"
    run_python("-c", *command, lab / "solutions", "--assignment", lab)
    shutil.rmtree(tmp_path / "mine")
    assert "No earlier mark changes" in run_python("-c", *command).stdout
    assert students(tmp_path / "out")["solutions"]["total"] == 100


def test_an_option_that_differs_says_what_changes_before_it_is_written(course, settled):
    said, written = [], (settled / "results.json").read_bytes()

    def announce(line):
        said.append(line)
        assert (settled / "results.json").read_bytes() == written

    changed = write(course / "other.toml", SETTINGS.replace("per_day = 10", "per_day = 5"))
    marking.mark(None, settled, settings=read_settings(changed), announce=announce)
    assert said[1:] == [
        "Settings: late.percent_per_day was 10, and is now 5.",
        "The marks change for 1 of 5 students:\n  14 (total 88 to 99)",
    ]


def test_an_interrupted_first_marking_keeps_its_options(course):
    def interrupt(fraction):
        raise KeyboardInterrupt

    given = {
        "assignment": str(NIM),
        "worksheet": course / "sheet.csv",
        "settings": read_settings(course / "settings.toml"),
    }
    with pytest.raises(KeyboardInterrupt):
        marking.mark(course / "download", course / "new", progress=interrupt, **given)
    done("mark", "--out", course / "new")
    assert [each["out_of"] for each in students(course / "new").values()] == [110] * 5


def test_an_old_worksheet_does_not_vouch_for_new_work(course, settled):
    write(course / "download/Ann_11_assignsubmission_file", {"own.py": ""})
    for _ in range(2):
        done("mark", "--out", settled)
        assert queue(settled) == {("11", None, "late")}
    done("mark", "--out", settled, "--worksheet", course / "sheet.csv")
    assert queue(settled) == set()


def test_a_canvas_gradebook_is_remembered(tmp_path):
    write(
        tmp_path / "in",
        {f"placeholder{c}_{id}_4567_{n}": t for c, id in ("a1", "b2") for n, t in RIGHT.items()},
    )
    book = 'Student,ID,Nim (77)\nPoints Possible,,20\n"A, Placeholder",1,\n"B, Placeholder",2,EX\n'
    out, options = tmp_path / "out", ("--assignment", NIM, "--gradebook", write(tmp_path / "book.csv", book))
    done("mark", tmp_path / "in", "--out", out, *options)
    done("mark", "--out", out)
    assert [list(row.values())[1:] for row in read_csv(out / "canvas/gradebook.csv")] == [
        ["", "20.00"],
        ["1", "20.00"],
    ]
    write(tmp_path / "book.csv", book.replace("77", "78"))
    assert "choose another --out" in refused("mark", "--out", out, *options)


@pytest.mark.slow
def test_a_folder_of_an_earlier_release_is_marked_again_with_no_options(tmp_path):
    out = shutil.copytree(ROOT / "tests/released/format2/results", tmp_path / "out")
    assert "No earlier mark changes" in done("mark", "--out", out)
    assert read_csv(out / "grades.csv") == read_csv(ROOT / "tests/released/format2/results/grades.csv")


def test_another_assignment_or_activity_is_refused(course, settled):
    before, snake = upload(settled), LABS / "snake/solutions"
    assert "holds the marks for nim" in refused("mark", snake, "--out", settled, "--assignment", "snake")
    write(course / "next/Ann_91_assignsubmission_file", RIGHT)
    sheet = write(course / "next.csv", as_csv(worksheet_rows((91, "Ann", SUBMITTED))))
    for options in ([], ["--worksheet", sheet], ["--worksheet", sheet, "--drop-missing"]):
        assert "another --out" in refused("mark", course / "next", "--out", settled, *options)
    for folder in (course / "download").iterdir():
        write(folder, {path.name: path.read_bytes() for path in snake.glob("p*.py")})
    assert "seems to be for snake" in refused("mark", "--out", settled)
    assert upload(settled) == before


def test_work_for_another_assignment_gets_no_silent_zero(tmp_path):
    said = refused("mark", LABS / "snake/solutions", "--out", tmp_path / "out")
    assert "Give --assignment snake" in said and not (tmp_path / "out").exists()
    write(tmp_path / "class", {"a": P1, "b": P1, "c": RIGHT})
    done("mark", tmp_path / "class", "--out", tmp_path / "out", "--only", "p1")
    assert queue(tmp_path / "out") == {("c", None, "other-assignment")}


def test_similarity_uses_the_folders_assignment_and_work(course, out):
    shutil.rmtree(course / "download")
    done("similarity", "--out", out)
    assert (out / "similarity.html").is_file()
    assert "is not a results folder" in refused("similarity", "--out", course / "nothing")


@pytest.mark.skipif(os.name != "posix", reason="modes are POSIX's")
def test_results_are_private_until_they_are_shared(out, monkeypatch):
    assert stat.S_IMODE(out.stat().st_mode) == 0o700
    for path in (out, out / "store.sqlite"):
        path.chmod(path.stat().st_mode | 0o070)
    done("mark", "--out", out)
    assert stat.S_IMODE(out.stat().st_mode) == 0o770
    monkeypatch.setattr(os, "access", lambda path, mode: False)  # As for a colleague: root can read anything.
    for command in (["review", out], ["mark", "--out", out]):
        assert "chgrp -R GROUP" in refused(*command)


def test_the_grades_end_with_what_the_platform_says_of_who_a_student_is(course, tmp_path):
    header, *rows = worksheet_rows(*CLASS, maximum="110.00")
    sheet = write(tmp_path / "numbers.csv", as_csv([[*header, "ID number"], *([*r, "=007"] for r in rows)]))
    done("mark", "--out", course / "out", "--worksheet", sheet)
    first = read_csv(course / "out/grades.csv")[0]
    assert ",".join(first) == "id,name,p1,p2,report,total,out_of,review,note,student_number,email"
    assert (first["student_number"], first["email"]) == ("'=007", "a@example.com")


@pytest.mark.slow
def test_remembered_defaults_name_the_same_jobs_as_fresh_ones(tmp_path):
    jobs = []
    for source in (write(tmp_path / "s", {"p5.py": ""}), None):
        marking.mark(source, tmp_path / "out", only=["p5"])
        with open_results(tmp_path / "out") as marked:
            jobs.append(marked.marking.entries[0].jobs)
    assert jobs[0] == jobs[1] != {}
