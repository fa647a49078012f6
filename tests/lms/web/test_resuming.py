"""A connection that drops after a call has had its effect: once, or until the command is given again."""

import pytest

from grader.marking.errors import SetupError
from tests.fixtures.downloads import read

SAVE = "mod_assign_save_grade"
PULLING = [
    "core_course_get_course_module",
    "mod_assign_get_assignments",
    "mod_assign_get_submissions",
    "mod_assign_get_user_flags",
    "mod_assign_list_participants",
    "mod_assign_get_participant",
    "mod_assign_get_submission_status",
    "download",
]
SET_UPS = {
    "plain": {},
    "workflow": {"markingworkflow": 1},
    "group until pass": {"teamsubmission": 1, "maxattempts": 3},
}
# A set-up, a kind of call, and which call of that kind.
PUSHING = [
    *(("plain", kind, 1) for kind in [*PULLING, "gradereport_user_get_grade_items", "upload", SAVE]),
    *(
        ("workflow", kind, 1)
        for kind in ["mod_assign_get_grades", "core_course_get_contents", "download", SAVE]
    ),
    *(("group until pass", SAVE, count) for count in (1, 2, 3)),
]


def cut_off(moodle, command, kind, count, for_good):
    """Run a command, dropping the connection after one call. If that is `for_good`, run it again."""

    def hang_up(called):
        is_the_one = called == kind and moodle.calls.count(kind) == count
        moodle.is_down = is_the_one and for_good
        return is_the_one

    moodle.calls.clear()
    moodle.hang_up = hang_up
    if for_good:
        with pytest.raises(SetupError, match="give the same command"):
            command()
        moodle.is_down = False
    outcome = command()
    assert moodle.calls.count(kind) > count or (for_good and kind == SAVE)
    return outcome


@pytest.mark.parametrize("for_good", [False, True])
@pytest.mark.parametrize("kind", PULLING)
def test_a_pull_ends_whole(moodle, teacher, kind, for_good):
    moodle.submit(9001, {"p1.py": b"ann"})
    moodle.submit(9002, {"p1.py": b"bo"})
    moodle.reopen(9002)
    pulled = cut_off(moodle, teacher.pull, kind, 1, for_good)
    assert [each.files.get("p1.py") for each in pulled.values()] == [b"ann", b"bo", None]
    assert moodle.calls.count("download") == 2 + (kind == "download")


def test_half_a_pull_is_never_marked(moodle, teacher):
    moodle.submit(9001, {"p1.py": b"old"})
    moodle.hang_up = lambda kind: kind == "mod_assign_get_participant"
    with pytest.raises(SetupError, match="no answer"):
        teacher.pull()
    with pytest.raises(SetupError, match="has not finished"):
        read(teacher.folder)
    cut, moodle.hang_up = moodle.hang_up, lambda kind: False
    teacher.pull()
    moodle.submit(9001, {"p1.py": b"new"})
    moodle.hang_up = cut
    with pytest.raises(SetupError, match="no answer"):
        teacher.pull()
    assert read(teacher.folder).submissions[0].files["p1.py"] == b"old"


@pytest.mark.slow
@pytest.mark.parametrize("for_good", [False, True])
@pytest.mark.parametrize(("set_up", "kind", "count"), PUSHING)
def test_a_push_ends_whole(moodle, teacher, set_up, kind, count, for_good):
    moodle.settings |= SET_UPS[set_up]
    moodle.groups = {9001: 5, 9002: 5}
    moodle.submit(9001, {"p1.py": b"ann"})
    teacher.pull()
    teacher.mark(u9001=10, u9002=10)
    assert set(cut_off(moodle, teacher.push, kind, count, for_good).values()) <= {
        "saved.",
        "already in Moodle.",
    }
    assert {key: (record.grade, record.files) for key, record in moodle.grades.items()} == {
        (user, 0): (5, teacher.feedback(f"u{user}")) for user in (9001, 9002)
    }
    assert moodle.gradebook == ({} if set_up == "workflow" else {9001: 5, 9002: 5})
    assert max(map(len, moodle.attempts.values())) == 1 + (set_up == "group until pass")


@pytest.mark.parametrize("workflow", [0, 1])
def test_a_grade_whose_answer_was_lost_is_still_known_as_ours(moodle, teacher, workflow):
    moodle.settings["markingworkflow"] = workflow
    teacher.pull()
    teacher.mark(u9001=10)
    moodle.hang_up = lambda kind: kind == SAVE
    with pytest.raises(SetupError, match="no answer"):
        teacher.push()
    teacher.mark(u9001=20)
    lookup = "core_webservice_get_site_info"
    moodle.hang_up = lambda kind: kind == lookup and moodle.calls.count(lookup) == 1
    assert (teacher.push(), moodle.grades[9001, 0].grade) == ({"u9001": "saved."}, 10)
    assert moodle.calls.count(lookup) == 2 * workflow
