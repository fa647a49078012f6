"""What Moodle holds after a push."""

import re
import shutil

import pytest

from grader.lms.moodle.web import site
from grader.lms.moodle.web.push import Hold
from grader.lms.moodle.web.receipts import forget_receipts, merge_receipts
from grader.marking.errors import SetupError
from grader.marking.results import Explanation
from grader.workflow.platforms import without_student
from tests.lms.web.stand_in import COMMENT, DAY, DUE, TEACHER

SAVE = "mod_assign_save_grade"
SAVED, THERE = "saved.", "already in Moodle."
WORK = {"p1.py": b"pass"}


@pytest.fixture
def marked(moodle, teacher):
    """Change the assignment's settings, have Ann submit, pull, and give her 60 of 80: 30 in Moodle."""

    def mark(total=60, **settings):
        moodle.settings |= settings
        moodle.submit(9001, WORK)
        teacher.pull()
        teacher.mark(u9001=total)

    return mark


def test_each_gets_their_own_grade_comment_and_files_and_a_second_push_changes_nothing(
    moodle, teacher, marked
):
    marked()
    teacher.mark(u9001=33.33, u9002=0)
    assert teacher.push() == {"u9001": SAVED, "u9002": SAVED}
    assert moodle.gradebook == {9001: 16.665, 9002: 0}
    assert [record.files for record in moodle.grades.values()] == [*map(teacher.feedback, ("u9001", "u9002"))]
    assert moodle.grades[9001, 0].comment.startswith("<p>33.33 out of 80")
    moodle.calls.clear()
    assert teacher.push() == {"u9001": THERE, "u9002": THERE}
    assert not {SAVE, "upload"} & set(moodle.calls)


@pytest.mark.parametrize("workflow", [0, 1])
def test_several_are_sent_at_once_and_the_class_is_not_listed_for_each(
    moodle, teacher, monkeypatch, workflow
):
    monkeypatch.setattr(site, "AT_ONCE", 4)
    moodle.settings["markingworkflow"] = workflow
    moodle.names |= dict.fromkeys(range(9004, 9009), "A Placeholder")
    for user in moodle.names:
        moodle.submit(user, {"p1.py": str(user).encode()})
    assert [each.files["p1.py"] for each in teacher.pull().values()] == [b"%d" % u for u in moodle.names]
    teacher.mark(**{f"u{user}": 2 * (user - 9000) for user in moodle.names})
    moodle.calls.clear()
    assert set(teacher.push().values()) == {SAVED}
    assert all(moodle.grades[user, 0].grade == user - 9000 for user in moodle.names)
    assert moodle.calls.count("mod_assign_get_submissions") == 2
    moodle.calls.clear()
    assert set(teacher.push().values()) == {THERE}
    assert workflow or len(moodle.calls) < 2 * len(moodle.names) + 2


def test_a_forgotten_student_is_in_no_receipt_and_no_list(moodle, teacher, marked):
    moodle.groups = {9001: 5, 9002: 5}
    marked(teamsubmission=1)
    teacher.mark(u9001=60, u9002=60)
    teacher.push()
    forget_receipts(teacher.out, "u9001")
    kept = [path.read_text() for path in teacher.out.glob("*/pushed.json")]
    kept.append(str(without_student(teacher.intake.uploads, "u9001")))
    assert [("u9001" in text, "u9002" in text) for text in kept] == [(False, True)] * 3


def test_our_own_grade_is_corrected_and_a_colleagues_extra_files_stay(moodle, teacher, marked):
    marked()
    teacher.push()
    record, extra = moodle.grades[9001, 0], {"notes.pdf": b"1", "more/notes.pdf": b"2"}
    moodle.grade_by_hand(9001, files=record.files | extra, comment=record.comment.replace("> <", ">\r\n<"))
    assert teacher.push() == {"u9001": THERE}
    teacher.mark(u9001=70)
    assert teacher.push() == {"u9001": SAVED}
    assert (record.grade, record.files) == (35, teacher.feedback("u9001") | extra)


@pytest.mark.parametrize("pushed_before", [False, True])
@pytest.mark.parametrize(
    "change", [{"grade": 12}, {"comment": "<p>See me</p>"}, {"files": {"feedback.txt": b"See me"}}]
)
def test_what_a_colleague_set_is_kept_unless_told(moodle, teacher, marked, change, pushed_before):
    marked()
    if pushed_before:
        teacher.push()
    moodle.grade_by_hand(9001, **change)
    assert "held back. Someone set the" in teacher.push(Hold.IN_REVIEW, Hold.RESUBMITTED)["u9001"]
    assert change.items() <= vars(moodle.grades[9001, 0]).items()
    assert teacher.push(Hold.COLLEAGUES) == {"u9001": SAVED}


@pytest.mark.parametrize(
    "change",
    [
        lambda moodle: moodle.submit(9001, {"p1.py": b"more"}, DUE + 99 * DAY),
        lambda moodle: moodle.reopen(9001) or moodle.submit(9001, WORK, DUE + 99 * DAY),
        lambda moodle: moodle.flags[9001].update(extensionduedate=DUE + DAY),
        lambda moodle: moodle.own_due.update({9001: DUE + DAY}),
    ],
)
def test_a_mark_for_work_or_a_deadline_that_has_changed_is_held_unless_told(moodle, teacher, marked, change):
    marked()
    assert "changed since the pull" in teacher.push(meanwhile=lambda: change(moodle))["u9001"]
    assert moodle.grades == {}
    teacher.push(Hold.RESUBMITTED)
    assert {key: record.grade for key, record in moodle.grades.items()} == {(9001, 0): 30}


def test_changes_made_during_the_push_are_seen(moodle, teacher, marked):
    marked()
    teacher.mark(u9001=80, u9002=0, u9003=0)

    def save_while_others_work(form):
        moodle.submit(9002, WORK, DUE + 99 * DAY)
        moodle.grade_by_hand(9003, grade=5)
        return moodle.mod_assign_save_grade(form)

    moodle.instead[SAVE] = save_while_others_work
    assert [fate.partition(".")[0] for fate in teacher.push().values()] == ["saved", *["held back"] * 2]


@pytest.mark.parametrize("unfinished", [{"in_review": ["u9001"]}, {"partial": True}])
def test_an_unfinished_mark_is_held_unless_told(moodle, teacher, marked, unfinished):
    marked()
    teacher.mark(u9001=60, **unfinished)
    assert teacher.push(Hold.COLLEAGUES, Hold.RESUBMITTED) == {"u9001": "not final."}
    assert moodle.grades == {}
    assert teacher.push(Hold.IN_REVIEW) == {"u9001": SAVED}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda moodle: moodle.overridden.add(9001), "overridden in the gradebook"),
        (lambda moodle: moodle.names.pop(9001), "no longer lists"),
        (lambda moodle: moodle.attempts[9001, 0].pop(), "attempt to grade is not known"),
    ],
)
def test_what_moodle_would_take_wrongly_is_never_sent(moodle, teacher, marked, change, cause):
    moodle.reopen(9001)
    marked()
    change(moodle)
    assert cause in teacher.push(*Hold)["u9001"]
    assert SAVE not in moodle.calls


@pytest.mark.parametrize(
    ("change", "remedy"),
    [
        (lambda moodle: moodle.settings.update(grade=-3), "grade type to Point"),
        (lambda moodle: setattr(moodle, "rubric", "rubric"), "Simple direct grading"),
        (lambda moodle: moodle.feedback_types.clear(), "Turn on its Feedback comments"),
    ],
)
def test_an_assignment_that_cannot_take_the_marks_is_refused(moodle, teacher, marked, change, remedy):
    marked()
    change(moodle)
    with pytest.raises(SetupError, match=remedy):
        teacher.push()


@pytest.mark.parametrize(("total", "grade"), [(120, 40), (-5, 0)])
def test_a_grade_is_kept_in_the_range_that_moodle_stores(moodle, teacher, marked, total, grade):
    marked(total)
    assert (teacher.push(), moodle.gradebook) == ({"u9001": SAVED}, {9001: grade})


def test_feedback_that_moodle_drops_without_a_word_is_noticed_and_sent_again(moodle, teacher, marked):
    marked()
    moodle.instead[SAVE] = lambda form: moodle.mod_assign_save_grade(form | {COMMENT: ""})
    assert "failed. Moodle did not keep the feedback" in teacher.push()["u9001"]
    moodle.instead.clear()
    assert teacher.push() == {"u9001": SAVED}


def test_a_rubric_that_moodle_does_not_tell_of_stops_the_push_at_the_first_grade(moodle, teacher, marked):
    moodle.rubric, moodle.tutors_group = "rubric", 5
    marked()
    teacher.mark(u9001=60, u9002=0, u9003=0)
    with pytest.raises(SetupError, match=r"did not keep the grade of u9001.*Simple direct grading"):
        teacher.push()
    assert list(moodle.grades) == [(9001, 0)]
    moodle.rubric = None
    assert set(teacher.push().values()) == {SAVED}


@pytest.mark.parametrize(("penalty", "gradebook"), [(0, {9001: 30, 9002: 0}), (1, {9002: 0})])
def test_lateness_is_never_charged_twice(moodle, teacher, marked, penalty, gradebook):
    marked(gradepenalty=penalty)
    teacher.mark(u9001=60, u9002=0)
    teacher.results.students[0].findings.append(Explanation("late", "Late.", 8))
    assert ("Grade penalties" in teacher.push(*Hold)["u9001"], moodle.gradebook) == (penalty, gradebook)


@pytest.mark.parametrize("pushed_here_first", [False, True])
def test_what_was_pushed_from_a_merged_copy_is_our_own(moodle, teacher, marked, tmp_path, pushed_here_first):
    marked()
    if pushed_here_first:
        teacher.push()
    here, teacher.out = teacher.out, shutil.copytree(teacher.out, tmp_path / "copy")
    teacher.mark(u9001=70)
    teacher.push()
    merge_receipts(teacher.out, here)  # Older receipts change nothing.
    merge_receipts(here, teacher.out)
    teacher.out = here
    teacher.mark(u9001=80)
    assert (teacher.push(), moodle.gradebook) == ({"u9001": SAVED}, {9001: 40})


@pytest.mark.parametrize(
    ("kind", "reply"),
    [
        ("upload", [{"filename": "feedback.txt", "errortype": "filenameexist", "error": "Its words"}]),
        (SAVE, {"errorcode": "dmlwriteexception", "message": "Its words"}),
    ],
)
def test_one_students_failure_is_named_and_does_not_stop_the_rest(moodle, teacher, marked, kind, reply):
    marked()
    teacher.mark(u9001=60, u9002=0)
    moodle.instead[kind] = lambda form: moodle.instead.clear() or reply
    fates = teacher.push()
    assert fates["u9001"].startswith("failed") and "Its words" in fates["u9001"]
    assert moodle.gradebook == {9002: 0}


@pytest.mark.parametrize("workflow", [0, 1])
def test_without_feedback_files_the_whole_feedback_is_the_comment(moodle, teacher, marked, workflow):
    moodle.feedback_types.remove("file")
    marked(markingworkflow=workflow)
    assert [teacher.push(), teacher.push()] == [{"u9001": SAVED}, {"u9001": THERE}]
    assert ">Ann Placeholder: 60 out of 80" in moodle.grades[9001, 0].comment
    teacher.mark(u9001=60, in_review=["u9001"])  # the same grade, with other words
    assert teacher.push(Hold.IN_REVIEW) == {"u9001": SAVED}


def test_a_failing_grade_stays_on_the_marked_attempt_and_reopens_only_once(moodle, teacher, marked):
    marked(10, maxattempts=5)
    teacher.mark(u9001=10, u9002=0)
    assert teacher.push() == {"u9001": SAVED, "u9002": SAVED}
    teacher.pull()
    assert teacher.push() == {"u9001": THERE, "u9002": THERE}
    assert (list(moodle.grades), moodle.gradebook) == ([(9001, 0), (9002, 0)], {9001: 5, 9002: 0})
    assert [len(moodle.attempts[user, 0]) for user in (9001, 9002)] == [2, 2]
    assert moodle.grades[9001, 0].files == teacher.feedback("u9001")


def test_a_gradebook_that_keeps_the_old_grade_after_a_reopening_is_reported(moodle, teacher, marked):
    marked(10, maxattempts=5)
    teacher.push()
    teacher.mark(u9001=20)
    assert all("But the gradebook has 5" in teacher.push()["u9001"] for _ in range(2))
    assert moodle.grades[9001, 0].grade == 10


@pytest.mark.parametrize("state", ["notmarked", "inreview", "released"])
def test_the_workflow_state_is_kept_as_it_is_at_the_time(moodle, teacher, marked, state):
    marked(markingworkflow=1)
    assert teacher.push(meanwhile=lambda: moodle.flags[9001].update(workflowstate=state)) == {"u9001": SAVED}
    assert moodle.flags[9001]["workflowstate"] == state
    assert (9001 in moodle.gradebook) == (state == "released") == ('"Released"' not in teacher.notes)
    assert teacher.push() == {"u9001": THERE}
    moodle.release()
    assert teacher.push() == {"u9001": THERE}


def test_a_comment_that_the_workflow_hides_is_not_overwritten(moodle, teacher, marked):
    marked(markingworkflow=1)
    teacher.push()
    teacher.mark(u9001=70)
    assert teacher.push() == {"u9001": SAVED}
    moodle.grade_by_hand(9001, TEACHER, comment="See me")
    teacher.mark(u9001=80)
    assert "held back. Someone saved feedback" in teacher.push()["u9001"]


def test_a_grade_that_the_workflow_hides_whole_is_sent_once_and_never_replaced_unseen(
    moodle, teacher, marked
):
    moodle.groups = {9001: 5, 9002: 6, 9003: 7}
    marked(markingworkflow=1, teamsubmission=1)
    moodle.grade_by_hand(9003, grade=5)
    teacher.mark(u9002=0, u9003=0)
    for fate in (SAVED, THERE):
        fates = teacher.push()
        assert fates["u9002"] == fate and "held back. Moodle hides this grade" in fates["u9003"]


def test_members_are_graded_one_by_one_and_nobody_else_with_them(moodle, teacher, marked):
    moodle.names[9004], moodle.groups = "Di Placeholder", {9001: 5, 9002: 5}
    marked(teamsubmission=1, maxattempts=3)
    teacher.mark(u9001=10, u9002=60, u9003=50)
    assert set(teacher.push().values()) == {SAVED}
    assert moodle.gradebook == {9001: 5, 9002: 30, 9003: 25}
    assert all(record.files == teacher.feedback(f"u{user}") for (user, _), record in moodle.grades.items())


@pytest.mark.parametrize(("held", "gradebook"), [([], {9001: 5, 9002: 5}), (["u9002"], {9001: 5})])
def test_a_failing_group_is_graded_at_once_unless_a_member_is_held(moodle, teacher, marked, held, gradebook):
    moodle.groups = {9001: 5, 9002: 5}
    marked(teamsubmission=1, maxattempts=3)
    teacher.mark(u9001=10, u9002=10, in_review=held)
    teacher.push()
    assert (moodle.gradebook, len(moodle.attempts[0, 5])) == (gradebook, 2)


def test_anonymous_marking_stays_anonymous_in_all_that_is_written(moodle, teacher, marked, tmp_path):
    marked(blindmarking=1)
    teacher.mark(**{"49": 60})
    assert teacher.push() == {"49": SAVED} and "reveal" in teacher.notes
    assert moodle.grades[9001, 0].files["feedback.txt"].startswith(b"Participant 49: 60")
    for path in filter(lambda path: path.is_file(), tmp_path.rglob("*")):
        assert not re.search(rb"Placeholder|\bu?900[123]\b", path.name.encode() + b" " + path.read_bytes()), (
            path
        )
    moodle.settings["revealidentities"] = 1
    assert teacher.pull()["49"].name == "Ann Placeholder"
