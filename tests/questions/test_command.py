"""`pacgrade questions`, its sheets, and the interview at the desk."""

import json
import os

import pytest

from grader.questions.kept import path_of
from grader.workflow import interviews
from tests.desk.course import SETTINGS, done, feedback, mark, refused
from tests.fixtures.desk import signed_in
from tests.fixtures.downloads import write
from tests.fixtures.page_samples import MARKUP
from tests.helpers import ROOT, students

CODE = f"""\
import random
def worth(lines, row):  # {MARKUP}
    food = lines[row].count(".") * 7
    walls = lines[row].count("%") - 1
    return food + 3 * walls
def search(lines, depth):
    if depth == 0:
        return worth(lines, 2)
    first = search(lines, depth - 1)
    return first + search(lines[:2] + lines[:1:-1], depth - 1)
def random_play_single_ghost(lines):
    search(lines, 2)
    return random.choice(lines)
"""
FILES = {
    "parse.py": "def read_layout_problem(path):\n    return open(path).read().split('\\n')\n",
    "p1.py": CODE,
}


def made(results, folder):
    said = done("questions", results, "--out", folder)
    return said, {
        each["id"]: each for each in json.loads((folder / "questions.json").read_bytes())["students"]
    }


@pytest.mark.slow
def test_each_student_gets_their_own_repeatable_sheet_without_answers(tmp_path):
    for name, files in {"ann": FILES, "bo": FILES, "cy": {"p1.py": "def (:"}}.items():
        write(tmp_path / "class" / name, files)
    results, folder = tmp_path / "results", tmp_path / "sheets"
    done("mark", tmp_path / "class", "--out", results, "--secret", "s", "--only", "p1", "--jobs", 1)
    marks = (results / "results.json").read_bytes()
    said, first = made(results, folder)
    assert [len(first[id]["questions"]) >= 4 for id in first] == [True, True, False]
    assert first["ann"]["questions"] != first["bo"]["questions"]
    assert "Too few questions for cy" in said
    assert (results / "results.json").read_bytes() == marks

    (folder / "sheets/gone.html").write_bytes((folder / "sheets/ann.html").read_bytes())
    assert made(results, folder)[1] == first
    assert sorted(path.name for path in folder.glob("sheets/*")) == ["ann.html", "bo.html", "cy.html"]
    answer = first["ann"]["questions"][0]["answer"].partition(".")[0]
    for page in folder.rglob("*.html"):
        text = page.read_text("utf-8")
        assert (answer in text) == (page.name == "answers.html")
        assert "<img" not in text
    assert "&lt;img" in (folder / "sheets/ann.html").read_text("utf-8")
    assert os.name != "posix" or folder.stat().st_mode & 0o077 == 0

    done("forget", results, "ann", "--yes")
    assert {json.loads(path.read_bytes())["id"] for path in results.glob("questions/*")} == {"bo", "cy"}


def test_the_sheets_stay_out_of_the_results_folder(out):
    assert "outside" in refused("questions", out, "--out", out / "sheets")


@pytest.mark.slow
def test_a_lab_is_asked_about_on_public_cases_alone(out, tmp_path, monkeypatch):
    hidden, ask = [], interviews.SteppedLink.ask

    def noting(link, request, seconds, is_hidden=False):
        hidden.append(is_hidden)
        return ask(link, request, seconds, is_hidden)

    monkeypatch.setattr(interviews.SteppedLink, "ask", noting)
    _, asked = made(out, tmp_path / "sheets")
    assert asked["11"]["questions"]
    assert set(hidden) == {False}
    assert (asked["15"]["questions"], asked["15"]["reason"]) == ([], "No code was received.")


@pytest.mark.slow
def test_the_desk_shows_a_stored_interview_and_passes_over_a_damaged_one(course, out, serve):
    write(course / "settings.toml", SETTINGS + "questions = true\n")
    assert mark(course).exit_code == 0
    stored = (ROOT / "tests/released/format3/interview.json").read_text("utf-8")
    with signed_in(serve(out), "Ann") as client:
        for text, shown in ((stored, "<b>3.5</b>"), (stored[:50], "no questions yet")):
            write(path_of(out, "11"), text)
            assert shown in client.get("/item?student=11&problem=report").text


@pytest.mark.slow
def test_ticks_at_the_desk_fill_in_points_that_count_once_saved(course, out, serve, sit_down):
    write(course / "settings.toml", SETTINGS + "questions = true\n")
    assert mark(course).exit_code == 0
    tab = sit_down(serve(out))
    tab.goto("/item?student=11&problem=report")
    assert "no questions yet" in tab.inner_text("#interview")
    questions = made(out, course / "sheets")[1]["11"]["questions"]
    tab.reload()
    assert tab.locator("#interview label b").all_inner_texts() == [each["answer"] for each in questions]
    assert questions
    tab.locator("[name=answered]").first.check()
    assert students(out)["11"]["problems"]["report"]["points"] is None
    with tab.expect_navigation():
        tab.click("#save")
    tab.get_by_text("Grades up to date").wait_for()
    assert students(out)["11"]["problems"]["report"]["points"] == round(10 / len(questions), 2)
    assert f"You got 1 of {len(questions)} questions right." in feedback(out, 11)
