"""A practice round reaches the student and changes nothing else. The final push then takes its place."""

import copy

import pytest

from tests.lms.web.stand_in import DUE

SAVED, THERE = "saved.", "already in Moodle."
NOT_PLAIN = {
    "workflow": lambda moodle: moodle.settings.update(markingworkflow=1),
    "until pass": lambda moodle: moodle.settings.update(maxattempts=3),
    "automatic": lambda moodle: moodle.settings.update(maxattempts=-1, attemptreopenmethod="automatic"),
    "no files": lambda moodle: moodle.feedback_types.remove("file"),
    "hidden": lambda moodle: setattr(moodle, "is_hidden", True),
    "rubric": lambda moodle: setattr(moodle, "rubric", "rubric"),
    "graded": lambda moodle: moodle.grade_by_hand(9001, grade=12),
    "commented": lambda moodle: moodle.grade_by_hand(9001, comment="See me"),
    "overridden": lambda moodle: moodle.overridden.add(9001),
    "second attempt": lambda moodle: (moodle.gradebook.update({9001: 12}), moodle.reopen(9001)),
}


def practise(teacher, **totals):
    teacher.pull()
    teacher.mark(practice=True, **totals)
    return teacher.push()


def finish(teacher, **totals):
    teacher.out = teacher.out.with_name("final")
    teacher.mark(**totals)
    return teacher.push()


def test_files_go_to_those_whose_work_changed_and_the_final_ones_replace_them(moodle, teacher):
    for user in (9001, 9002):
        moodle.submit(user, {"p1.py": b"first"})
    moodle.grade_by_hand(9001, files={"hint.pdf": b"1"})
    assert practise(teacher, u9001=10, u9002=20) == {"u9001": SAVED, "u9002": SAVED}
    moodle.submit(9001, {"p1.py": b"second"}, DUE)
    assert practise(teacher, u9001=60, u9002=30) == {"u9001": SAVED, "u9002": THERE}
    ann, bo = (moodle.grades[user, 0] for user in (9001, 9002))
    assert (
        b"60 out of" in ann.files["practice-feedback.txt"] and b"20 out" in bo.files["practice-feedback.txt"]
    )
    assert (moodle.gradebook, ann.grade, len(moodle.grades), teacher.notes) == ({}, -1, 2, "")

    assert finish(teacher, u9001=60, u9002=20) == {"u9001": SAVED, "u9002": SAVED}
    assert moodle.gradebook == {9001: 30, 9002: 10}
    assert ann.files == teacher.feedback("u9001") | {"hint.pdf": b"1"}


@pytest.mark.parametrize("set_up", NOT_PLAIN)
def test_where_a_grading_would_do_harm_or_go_unseen_it_is_a_comment_on_the_work(moodle, teacher, set_up):
    NOT_PLAIN[set_up](moodle)
    before = copy.deepcopy((moodle.grades, moodle.gradebook))
    for total in (10, 60):
        moodle.submit(9001, {"p1.py": b"work"}, DUE - total)
        assert practise(teacher, u9001=total) == {"u9001": SAVED}
    ((item, text),) = moodle.comments.values()
    assert item == moodle.attempts[9001, 0][-1]["id"] and "60 out of 80" in text
    assert (moodle.grades, moodle.gradebook) == before and "mod_assign_save_grade" not in moodle.calls


def test_a_comment_sent_twice_stands_once_and_the_final_push_deletes_only_ours(moodle, teacher):
    moodle.settings["markingworkflow"] = 1
    moodle.submit(9001, {"p1.py": b"work"})
    moodle.comments[1] = moodle.attempts[9001, 0][0]["id"], "Thank you"
    add = "core_comment_add_comments"
    moodle.hang_up = lambda kind: kind == add and moodle.calls.count(add) == 1
    practise(teacher, u9001=10)
    assert (moodle.calls.count(add), len(moodle.comments)) == (2, 2)
    assert (finish(teacher, u9001=10), list(moodle.comments)) == ({"u9001": SAVED}, [1])


def test_what_happens_at_the_prompt_is_seen(moodle, teacher):
    for user in (9001, 9002):
        moodle.submit(user, {"p1.py": b"first"})
    teacher.pull()
    teacher.mark(practice=True, u9001=10, u9002=10)
    fates = teacher.push(
        meanwhile=lambda: (moodle.grade_by_hand(9001, grade=3), moodle.submit(9002, {}, DUE))
    )
    assert fates["u9002"].startswith("held back") and len(moodle.comments) == 1
    assert [record.grade for record in moodle.grades.values()] == [3]


def test_a_site_without_comments_takes_grades_and_says_why_it_takes_no_practice(moodle, teacher):
    moodle.settings["markingworkflow"] = 1
    moodle.submit(9001, {"p1.py": b"work"})
    refusal = {"errorcode": "commentsnotenabled", "message": "Comments are off"}
    moodle.instead |= {f"core_comment_{verb}_comments": lambda form: refusal for verb in ("add", "get")}
    assert "Comments are off" in practise(teacher, u9001=10)["u9001"]
    assert finish(teacher, u9001=10) == {"u9001": SAVED}
