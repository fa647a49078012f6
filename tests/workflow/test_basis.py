"""A decision records what it was made on. When that changes, it carries over or returns to review."""

import errno
import shutil

import pytest

from grader.workflow import folder as results_folder
from tests.desk.course import NIM, RIGHT, SETTINGS, done, feedback, queue, refused, total
from tests.fixtures.downloads import SUBMITTED, as_csv, read_csv, worksheet_rows, write
from tests.helpers import students

SLIP = RIGHT | {"p1.py": RIGHT["p1.py"].replace("total != 0", "total == 0")}
TYPED = '[[override]]\nstudent = "bob"\nproblem = "p1"\npoints = 35\nreason = "Typed."'
OLDER = "override-is-older"


def give(out, id, problem, *how):
    return done("override", out, id, "--problem", problem, *how, "--reason", "Agreed.")


def mark_with(out, settings):
    return done("mark", "--out", out, "--settings", write(out.parent / "new.toml", settings))


def points(out, problem):
    return [student["problems"][problem]["points"] for student in students(out).values()]


@pytest.fixture
def bob(tmp_path):
    """A class in which bob has a slip, and 32 of 40 for p1."""
    write(tmp_path / "class", {"ann": RIGHT, "bob": SLIP})
    done("mark", tmp_path / "class", "--out", tmp_path / "out", "--assignment", NIM, "--secret", "s")
    return tmp_path / "out"


@pytest.mark.parametrize("is_typed", [False, True], ids=["by command", "typed, or by an earlier release"])
def test_an_override_returns_to_review_when_the_automatic_mark_changes(bob, is_typed):
    if is_typed:
        write(bob / "overrides.toml", TYPED)
    else:
        give(bob, "bob", "p1", "--points", 35)
    mark_with(bob, "slips.cost = 0")
    assert queue(bob) == {("bob", "p1", OLDER)}
    assert "from 32 out of 40 to 40 out of 40" in done("review", bob)
    give(bob, "bob", "p1", "--keep")
    assert (queue(bob), points(bob, "p1")) == (set(), [40, 35])


def test_it_stands_if_the_automatic_mark_comes_to_agree_or_only_the_weight_changes(bob):
    give(bob, "bob", "p1", "--points", 36)
    for settings, expected in (("weights.p1 = 7", 6.3), ("slips.cost = 0.1", 36)):
        mark_with(bob, settings)
        assert (queue(bob), points(bob, "p1")[1]) == (set(), expected)


def test_typed_points_with_no_maximum_return_to_review_when_that_changes(bob):
    write(bob / "overrides.toml", TYPED)
    mark_with(bob, "weights.p1 = 80")
    assert queue(bob) == {("bob", "p1", OLDER)}


def test_a_total_that_was_set_returns_to_review_after_an_appeal(bob):
    done("override", bob, "bob", "--points", 70, "--reason", "Agreed.")
    give(bob, "bob", "p1", "--points", 40)
    assert queue(bob) == {("bob", None, OLDER)}


def test_points_taken_for_other_files_are_asked_about(bob):
    done("adjust", bob, "bob", "--points", -20, "--reason", "Copied.")
    done("remark", bob, "bob", "--files", write(bob.parent / "again", RIGHT))
    assert queue(bob) == {("bob", None, OLDER)}
    done("override", bob, "bob", "--keep", "--reason", "It stands.")
    assert (queue(bob), students(bob)["bob"]["total"]) == (set(), 80)


def test_a_new_id_does_not_shed_the_old_ones_decisions(bob):
    give(bob, "bob", "p1", "--points", 0)
    for old, new in (("bob", "bob_smith"), ("bob_smith", "smith")):
        (bob.parent / "class" / old).rename(bob.parent / "class" / new)
        done("mark", "--out", bob)
        assert queue(bob) == {(new, None, "decision-without-student")}
    done("override", bob, "smith", "--keep", "--reason", "Checked.")
    assert queue(bob) == set()


def test_every_kind_of_mark_for_a_part_scales_alike(out):
    done("rubric", out, "report", "vague", "--cost", 4, "--text", "It is vague.")
    give(out, 11, "report", "--rubric", "no-results")
    give(out, 12, "report", "--rubric", "vague")
    give(out, 13, "report", "--points", 6)
    doubled, said = SETTINGS.replace("points = 10", "points = 20"), ""
    for settings in (doubled, doubled, doubled.replace("cost = 4", "cost = 8")):
        said += mark_with(out, settings)
        give(out, 14, "report", "--rubric", "no-results")
        assert points(out, "report")[:4] == [12] * 4
    assert said.count("no-results costs 8 and not 4") == 1


def test_a_mark_by_a_rubric_item_in_conflict_is_held(out, tmp_path):
    give(out, 11, "report", "--rubric", "no-results")
    copy = shutil.copytree(out, tmp_path / "copy")
    for folder, cost in ((out, 1), (copy, 2)):
        done("rubric", folder, "report", "no-results", "--cost", cost)
    done("merge", out, copy)
    assert ("11", "report", "rubric-conflict") in queue(out)
    done("rubric", out, "report", "no-results", "--cost", 3)
    assert total(out, "11") == 107


def test_keeping_a_mark_keeps_its_explanation_too(out):
    give(out, 12, "p2", "--points", 30)
    done("override", out, 12, "--problem", "p2", "--keep", "--reason", "Appeal refused.")
    assert "set this mark to 30: Agreed." in feedback(out, "12")
    assert "kept it: Appeal refused." in feedback(out, "12")


def test_a_decision_that_was_saved_says_so_and_leaves_no_stale_upload(out, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    give(out, 11, "report", "--points", 10)
    with monkeypatch.context() as patch:
        patch.setattr(results_folder, "write_reports", full)
        said = done("adjust", out, 11, "--points", -5, "--reason", "Agreed.")
    assert "That is saved, so do not repeat it" in said and "No space left" in said
    assert not (out / "moodle/worksheet.csv").exists()
    done("review", out)
    assert total(out, "11") == 105


def test_a_groups_part_is_one_item(tmp_path):
    write(tmp_path / "in/Team A_7_assignsubmission_file", RIGHT | {"report.txt": "."})
    header, *rows = worksheet_rows((11, "Ann", SUBMITTED), (12, "Bo", SUBMITTED))
    sheet = write(tmp_path / "sheet.csv", as_csv([[*header, "Group"], *([*row, "Team A"] for row in rows)]))
    out, options = tmp_path / "out", ("--worksheet", sheet, "--settings", write(tmp_path / "s", SETTINGS))
    assert "1 part to mark" in done("mark", tmp_path / "in", "--out", out, "--assignment", NIM, *options)
    for id, mark in ((11, 9), (12, 5)):
        give(out, id, "report", "--points", mark)
        assert (points(out, "report"), queue(out)) == ([mark, mark], set())
    marks = write(tmp_path / "marks.csv", "id,points,comment\n11,1,A.\n12,2,B.")
    assert "gets one mark" in refused("import-marks", out, "report", marks)
    with (out / "overrides.toml").open("a") as file:
        file.write('[[override]]\nstudent = 11\nproblem = "report"\npoints = 9\nreason = "Typed."\n')
    assert "1 item to review" in done("review", out)
    assert read_csv(out / "moodle/worksheet.csv") == []


def test_an_amount_out_of_range_is_explained(out):
    assert "must be at most 10,000" in refused("adjust", out, "11 ", "--bonus", 99999, "--reason", "Agreed.")


def test_right_work_under_another_name_is_held_and_no_zero_is_suggested(course, out):
    folder = course / "download/Ann_11_assignsubmission_file"
    (folder / "p1.py").rename(folder / "p1_final.py")
    done("mark", "--out", out, "--worksheet", course / "sheet.csv")
    give(out, 11, "report", "--points", 10)
    assert read_csv(out / "moodle/worksheet.csv") == []
    listed = done("review", out, "--cause", "similar-name")
    assert "p1_final.py" in listed and "Suggested" not in listed


def test_a_rubrics_mark_from_a_copy_is_asked_about_if_the_parts_points_changed_meanwhile(out, tmp_path):
    copy = shutil.copytree(out, tmp_path / "copy")
    give(copy, 11, "report", "--rubric", "no-results")
    mark_with(out, SETTINGS.replace("points = 10", "points = 20"))
    done("merge", out, copy)
    assert ("11", "report", OLDER) in queue(out)


def test_a_decision_typed_on_a_copy_keeps_its_basis(bob, tmp_path):
    copy = shutil.copytree(bob, tmp_path / "copy")
    write(copy / "overrides.toml", TYPED)
    done("remark", bob, "bob", "--files", write(tmp_path / "again", RIGHT))
    done("merge", bob, copy)
    listed = done("review", bob)
    assert "the files have changed, and earn 40 out of 40" in listed and "Suggested" not in listed


def test_typed_points_above_the_maximum_are_asked_about(bob):
    write(bob / "overrides.toml", TYPED)
    mark_with(bob, "weights.p1 = 8")
    assert (queue(bob), points(bob, "p1")) == ({("bob", "p1", OLDER)}, [8, 8])


def test_a_decision_typed_under_a_students_name_is_asked_about(out):
    write(out / "overrides.toml", TYPED.replace("bob", "Ann"))
    done("review", out)
    assert ("11", None, "decision-without-student") in queue(out)


def test_a_student_who_leaves_and_comes_back_under_another_id_is_asked_about(bob):
    give(bob, "bob", "p1", "--points", 0)
    shutil.rmtree(bob.parent / "class/bob")
    write(bob.parent / "class/cy", RIGHT)
    done("mark", "--out", bob, "--drop-missing")
    write(bob.parent / "class/bob_smith", SLIP)
    done("mark", "--out", bob)
    assert ("bob_smith", None, "decision-without-student") in queue(bob)
