"""The real commands, from the pull to the gradebook."""

import pytest
from typer.testing import CliRunner

from grader import workflow
from grader.cli import app
from grader.commands.moodle import TOKEN_VARIABLE
from grader.course_files import model_answer
from grader.marking.errors import SetupError
from grader.reports.overview import Overview
from grader.workflow.platforms import pulled_class
from tests.desk.course import NIM, RIGHT, SETTINGS
from tests.fixtures.downloads import write
from tests.lms.web.stand_in import DUE, FAR_AHEAD, TOKEN


def run(*arguments, status=0, typed="", **environment):
    result = CliRunner().invoke(app, list(map(str, arguments)), typed, {TOKEN_VARIABLE: None} | environment)
    assert result.exit_code == status, result.output
    assert TOKEN not in result.output
    return result.output


def test_pull_mark_and_push(moodle, tmp_path):
    pulled, out, token = tmp_path / "class", tmp_path / "results", {TOKEN_VARIABLE: TOKEN}
    work = {name: model_answer()[name].encode() for name in ("parse.py", "p1.py")}
    moodle.submit(9001, work | {"p2.py": b"import os; raise ValueError(str(os.environb.values()))"}, DUE + 1)
    moodle.flags[9003]["extensionduedate"] = FAR_AHEAD
    rules = write(
        tmp_path / "s.toml", 'slips.search = false\nlate.percent_per_day = 10\npolicy.no_submission = "zero"'
    )

    said = run("moodle", "pull", moodle.address, "--out", pulled, typed=TOKEN + "\n")
    assert "Pac-Man: 1 submitted, 0 in draft, 2 sent nothing. 3 new or changed." in said
    assert "Add --settings" in said
    said = run("mark", pulled, "--out", out, "--settings", rules, "--secret", "test", "--jobs", 1, **token)
    assert "pacgrade moodle push" in said

    said = run("moodle", "pull", moodle.address, "--out", pulled, **token)
    assert said.endswith(f"0 new or changed.\nNext: pacgrade mark {pulled} --out {out}\n")

    run("override", out, "u9001", "--problem", "p2", "--keep", "--reason", "It only raises an error.")
    said = run("moodle", "push", out, typed="n\n", status=1, **token)
    assert "u9001 Ann Placeholder: to send, 5.4." in said and moodle.grades == {}
    assert "1 saved." in run("moodle", "push", out, "--student", "Bo Placeholder", typed="y\n", **token)
    assert "1 saved, 1 already in Moodle, 1 with no grade." in run("moodle", "push", out, "--yes", **token)
    assert moodle.gradebook == {9001: 5.4, 9002: 0}
    assert b"ValueError: ValuesView" in moodle.grades[9001, 0].files["feedback.txt"]

    moodle.grade_by_hand(9002, grade=3)
    assert "held back, 0 in place of 3" in run("moodle", "push", out, status=1, **token)
    run("moodle", "push", out, "--overwrite", "--yes", **token)
    assert [
        path for path in tmp_path.rglob("*") if path.is_file() and TOKEN.encode() in path.read_bytes()
    ] == []


def test_no_grade_is_pushed_without_its_part_and_adjustments_reach_it(moodle, tmp_path):
    pulled, out, token = tmp_path / "class", tmp_path / "results", {TOKEN_VARIABLE: TOKEN}
    moodle.submit(9001, {name: text.encode() for name, text in RIGHT.items()}, DUE + 1)
    run("moodle", "pull", moodle.address, "--out", pulled, **token)
    mark = "mark", pulled, "--out", out, "--assignment", NIM, "--settings", write(tmp_path / "s", SETTINGS)
    push = "moodle", "push", out, "--yes", "--in-review"

    run(*mark, "--only", "p1")
    assert "leaves out the hand-marked parts" in run(*push, status=2, **token)
    run(*mark)
    run("override", out, "u9001", "--points", 55, "--reason", "A total does not mark the report.")
    assert "1 waiting for a hand-marked part." in run(*push, status=1, **token)
    assert moodle.grades == {}

    run("undo", out)
    run("override", out, "u9001", "--problem", "report", "--rubric", "no-results", "--reason", "")
    for adjustment, total in (("--points=-7.4", 88), ("--extension=1", 98.6), ("--bonus=20", 110)):
        run("adjust", out, "u9001", adjustment, "--reason", "As agreed.")
        run(*push, **token)
        assert moodle.gradebook == {9001: pytest.approx(total * 40 / 110, abs=1e-5)}


def test_a_practice_round_is_not_held_up_and_reaches_only_those_with_work(moodle, tmp_path):
    pulled, out, token = tmp_path / "class", tmp_path / "practice", {TOKEN_VARIABLE: TOKEN}
    moodle.submit(9001, {name: text.encode() for name, text in RIGHT.items()}, status="draft")
    moodle.flags[9003]["extensionduedate"] = FAR_AHEAD
    run("moodle", "pull", moodle.address, "--out", pulled, **token)
    settings = write(tmp_path / "s", SETTINGS)
    run("mark", pulled, "--out", out, "--practice", "--assignment", NIM, "--settings", settings)
    said = run("moodle", "push", out, "--yes", "--in-review", "--overwrite", **token)
    assert "1 saved, 2 with no marked work." in said
    assert ([record.grade for record in moodle.grades.values()], moodle.gradebook) == ([-1], {})
    assert b"practice estimate, 100" in moodle.grades[9001, 0].files["practice-feedback.txt"]
    assert "--out results" in run("moodle", "pull", moodle.address, "--out", pulled, **token)


def test_a_marking_of_a_download_cannot_be_pushed(tmp_path):
    with pytest.raises(SetupError, match="was not marked from `pacgrade moodle pull`"):
        pulled_class({"format": 1, "platform": "Moodle"}, tmp_path)


def test_before_the_deadline_a_draft_gets_practice_feedback_but_no_grade(moodle, tmp_path):
    pulled, token = tmp_path / "class", {TOKEN_VARIABLE: TOKEN}
    moodle.settings["duedate"] = FAR_AHEAD
    moodle.submit(9001, {name: text.encode() for name, text in RIGHT.items()}, status="draft")
    moodle.submit(9002, {"work.zip": b"damaged"}, status="draft")
    run("moodle", "pull", moodle.address, "--out", pulled, **token)
    for kind, said in (("practice", "2 saved, 1 with no marked work."), ("final", "2 with no grade")):
        run("mark", pulled, "--out", tmp_path / kind, "--assignment", NIM, f"--{kind}")
        assert said in run("moodle", "push", tmp_path / kind, "--yes", status=int(kind == "final"), **token)
    ann, bo = (moodle.grades[user, 0].files["practice-feedback.txt"] for user in (9001, 9002))
    assert b"100 out of 100" in ann and b"Nothing" not in ann and b"could not be read" in bo
    assert moodle.gradebook == {}


def test_work_that_has_not_arrived_is_in_none_of_the_class_figures(moodle, tmp_path):
    moodle.submit(9001, {name: text.encode() for name, text in RIGHT.items()})
    moodle.submit(9002, {"lost.py": b""})
    del moodle.served[next(path for path in moodle.served if path.endswith("lost.py"))]
    moodle.flags[9003]["extensionduedate"] = FAR_AHEAD
    run("moodle", "pull", moodle.address, "--out", tmp_path / "class", status=1, **{TOKEN_VARIABLE: TOKEN})
    published = workflow.mark(tmp_path / "class", tmp_path / "out", assignment=str(NIM))
    figures = Overview(published.results.students)
    assert (figures.submitted, figures.mistakes, figures.problems["p1"].none) == (1, [], 0)
