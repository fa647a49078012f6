import json
import shlex
from dataclasses import asdict, replace

import pytest

from grader.marking.results import student_result
from grader.marking.submission import Submission
from grader.marking.verdict import ProblemHeading, Verdict
from grader.reports import files as report_files
from grader.reports.class_page import class_page, review_queue
from grader.reports.feedback import feedback_files
from grader.reports.files import write_reports
from grader.reports.overview import Overview
from grader.reports.wording import unindented
from grader.student.core.finding import Change, Finding, Part, as_text, free_text, picture
from grader.student.pacman.replay import record
from tests.fixtures.page_samples import SMALL_GAME, lost, marked, student


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_the_figures_leave_out_students_with_no_submission_or_no_grade():
    figures = Overview(
        [
            student("full"),
            student("edge", p1=[lost("a", 10)]),
            student("under", p1=[lost("a", 10.5)]),
            student("zero", p1=[lost("b", 40)], p4=[lost("b", 60)]),
            student("draft", graded=False),
            student("absent", p1=[lost("c", 40)], p4=[lost("c", 60)], findings=[lost("no-submission", 0)]),
        ]
    )
    assert (figures.graded, figures.median, figures.mean, figures.full_marks) == (4, 89.75, 69.9, 1)
    bands = {band.low: [s.id for s in band.students] for band in figures.bands if band.students}
    assert bands == {0: ["zero"], 80: ["under"], 90: ["full", "edge"]}
    assert [(p.mean, p.full, p.some, p.none) for p in figures.problems.values()] == [
        (27.9, 2, 2, 1),
        (48, 4, 0, 1),
    ]


def test_a_common_mistake_is_a_cause_of_lost_points_counted_once_over_all_problems():
    mistakes = Overview(
        [
            student("a", p1=[lost("crashed", 1), lost("crashed", 2)], p4=[lost("crashed", 50)]),
            student(
                "b", p1=[lost("crashed", 5), lost("advice", 0)], p4=[lost("override", 9), lost("win-rate", 9)]
            ),
        ]
    ).mistakes
    assert [(m.problems, m.title, len(m.students), m.points_lost) for m in mistakes] == [
        ({"p1", "p4"}, "Crashed", 2, 58)
    ]


def test_a_slip_is_one_mistake_whatever_its_symptom():
    def slip(code):
        return replace(lost(code, 3), title="A slip: a wrong name", edits=[Change("parse.py", 1, "a", "b")])

    (mistake,) = Overview([student("a", p1=[slip("crashed")], p4=[slip("win-rate")])]).mistakes
    assert (mistake.problems, mistake.points_lost) == ({"p1", "p4"}, 6)


def test_a_diff_loses_only_the_indentation_that_its_lines_share():
    assert unindented("-        x = 1\n+            x = 1\n+") == ["-x = 1", "+    x = 1", "+"]


@pytest.mark.parametrize("id", ["48201", "O'Example $(date); `x` *"])
def test_the_review_commands_quote_the_id(id):
    problem, whole = review_queue([student(id, review=[("p4", "one"), (None, "rar"), ("p4", "two")])])
    assert [item.code for item in problem.items] == ["one", "two"]
    assert shlex.split(problem.arguments("--points N")) == [
        id,
        "--problem",
        "p4",
        "--points",
        "N",
        "--reason",
        "...",
    ]
    assert shlex.split(whole.arguments("--keep")) == [id, "--keep", "--reason", "..."]


def test_an_id_with_a_leading_dash_is_not_taken_for_an_option():
    (entry,) = review_queue([student("-x", review=[(None, "rar")])])
    assert shlex.split(entry.arguments("--keep"))[-2:] == ["--", "-x"]


def test_feedback_shows_gains_and_losses_and_nothing_meant_for_the_staff():
    one = student("a", p4=[lost("win-rate", 30), lost("override", -20)], review=[("p4", "suspect")])
    files = feedback_files(marked(one, student("classmate"), notes=["A note for the staff."]), one)
    assert sorted(files) == ["feedback.html", "feedback.txt"]
    for text in files.values():
        assert all(words in text for words in ("-30", "+20", "90 out of 100", "your mark may change"))
        assert not any(words in text for words in ("suspect", "for the staff", "classmate"))


def test_the_summary_lists_only_what_is_still_lost_after_a_decision():
    one = student("a", p4=[lost("win-rate", 30), lost("override", -20)])
    assert "What cost the most\n    -10  P4" in feedback_files(marked(one), one)["feedback.txt"]


def test_only_a_page_with_a_replay_carries_the_player():
    plain, watchable = student("a"), student("b", p1=[lost("x", 1, replay=record(SMALL_GAME))])
    pages = [feedback_files(marked(one), one)["feedback.html"] for one in (plain, watchable)]
    assert ["<script" in page for page in pages] == [False, True]


def test_free_text_keeps_a_transcript_as_one_picture():
    text = f"Won 50% of games. Look:\n{SMALL_GAME}\nTry again."
    assert free_text(text)[1:] == (picture(SMALL_GAME), Part("text", "Try again."))
    assert as_text(free_text(f"\n{text}\n\nDone.\n")) == f"\n{text}\n\nDone.\n"


def test_each_part_of_a_finding_is_set_by_its_kind_and_the_question_is_for_the_staff_alone():
    details = picture("a plain sentence."), Part("remedy", "Use `sorted`."), Part("command", "python p1.py 2")
    finding = Finding("odd", "Seen:   this.", 0.5, details, question="Is it a cheat?")
    submission = Submission("a", "a", findings=(Finding("stray", "", question="Whose is it?"),))
    one = student_result(submission, [(ProblemHeading("p1", "First", 100), Verdict([finding]))])
    files, staff = feedback_files(marked(one), one), class_page(marked(one), {"a": "a"})
    for markup in ("<p>Seen:", ">a plain sentence.</pre>", "<p>Use <code>sorted", '"typed">python p1'):
        assert markup in files["feedback.html"]
    for words in ("a cheat", "Whose is", "Stray"):
        assert words in staff and words not in "".join(files.values())


def test_every_id_gets_its_own_files_inside_the_feedback_folder(tmp_path):
    ids = ["Ab", "aB", "../up", "CON", "\xe9", "e\u0301", "x" * 300, "a\0b", "bad\udce9"]
    write_reports(marked(*map(student, ids)), tmp_path)
    assert names_in(tmp_path) == [".feedback.hashes", "feedback", "grades.csv", "index.html", "results.json"]
    stems = ["Ab", "aB_", "_._up", "_CON", "\xe9", "e\u0301_", "x" * 200, "a_b", "bad_"]
    assert names_in(tmp_path / "feedback") == sorted(s + end for s in stems for end in (".html", ".txt"))


def test_stale_feedback_goes_and_the_instructors_own_files_stay(tmp_path):
    write_reports(marked(student("stays"), student("left")), tmp_path)
    for name in ("notes.txt", "notes.html"):
        (tmp_path / "feedback" / name).write_text("mine")
    write_reports(marked(student("stays")), tmp_path)
    assert names_in(tmp_path / "feedback") == ["notes.html", "notes.txt", "stays.html", "stays.txt"]


def test_only_the_files_that_changed_are_written_again(tmp_path):
    def inodes():
        return {path.name: path.stat().st_ino for path in tmp_path.rglob("*.*")}

    results = marked(student("a"), student("b"))
    write_reports(results, tmp_path)
    before = inodes()
    results = replace(results, students=[student("a"), student("b", p1=[lost("x", 1)])])
    write_reports(results, tmp_path)
    assert {name for name, inode in inodes().items() if inode == before[name]} == {"a.html", "a.txt"}
    assert json.loads((tmp_path / "results.json").read_text()) == asdict(results)


def test_feedback_is_made_again_only_if_the_result_the_file_or_the_program_has_changed(tmp_path, monkeypatch):
    def made_for(results):
        made = []
        spy = lambda results, one: made.append(one.id) or feedback_files(results, one)  # noqa: E731
        monkeypatch.setattr(report_files, "feedback_files", spy)
        write_reports(results, tmp_path)
        return "".join(made)

    results = marked(*map(student, "abc"))
    assert [made_for(results), made_for(results)] == ["abc", ""]
    (tmp_path / "feedback/a.txt").write_text("Damaged.")
    (tmp_path / "feedback/b.html").unlink()
    assert made_for(results) == "ab"
    assert made_for(results := marked(*map(student, "ab"), student("c", "Renamed"))) == "c"
    assert made_for(results := replace(results, partial=True)) == "abc"
    monkeypatch.setattr(report_files, "_program", lambda: "another version")
    assert made_for(results) == "abc"
