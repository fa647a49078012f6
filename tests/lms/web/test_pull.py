"""What `mark` is given after a pull."""

import pytest

from grader.marking.errors import SetupError
from grader.marking.submission import Status
from tests.fixtures.downloads import codes, read, results_for, upload, work, write, zipped
from tests.lms.web.stand_in import DAY, DUE, FAR_AHEAD, SEPARATE, VISIBLE


def files(text):
    return {"作业 #1 100%.zip": zipped(work(text=text))}


def whose(submissions):
    return [each.files.get("p1.py") for each in submissions.values()]


def test_everyone_is_listed_with_their_files_and_status(moodle, teacher):
    moodle.submit(9001, files("ann"))
    moodle.submit(9002, dict.fromkeys(work("a2/"), b"bo") | {"notes.json": b'{"errorcode": 1}'}, DUE, "draft")
    assert [(s.id, s.name, s.files.get("p1.py"), s.status, codes(s)) for s in teacher.pull().values()] == [
        ("u9001", "Ann Placeholder", b"ann", Status.SUBMITTED, {}),
        ("u9002", "Bo Placeholder", b"bo", Status.DRAFT, {"enclosing-folder": False}),
        ("u9003", "Cy Placeholder", None, Status.MISSING, {}),
    ]


@pytest.mark.parametrize(
    ("due", "extension", "seconds"),
    [(DUE, 0, DAY + 1), (DUE + DAY, 0, 1), (DUE, DUE + DAY - 5, 6), (DUE + 2 * DAY, DUE + 5, 0), (0, 0, 0)],
)
def test_lateness_runs_to_the_second_from_the_students_own_deadline(moodle, teacher, due, extension, seconds):
    moodle.submit(9001, files("ann"), DUE + DAY + 1)
    moodle.own_due[9001], moodle.flags[9001]["extensionduedate"] = due, extension
    assert teacher.pull()["u9001"].seconds_late == seconds


def test_the_student_number_and_email_are_taken_if_moodle_shows_them(moodle, teacher):
    assert [(s.student_number, s.email) for s in teacher.pull().values()][2] == ("09003", "9003@example.com")
    moodle.instead["core_enrol_get_enrolled_users"] = lambda form: {"errorcode": "accessexception"}
    assert [s.email for s in teacher.pull().values()] == [""] * 3


def test_whoever_still_has_time_gets_no_grade_yet(moodle, teacher):
    moodle.flags[9001]["extensionduedate"] = moodle.own_due[9002] = FAR_AHEAD
    moodle.submit(9002, files("bo"), status="draft")
    moodle.flags[9003]["extensionduedate"] = DUE + DAY
    assert [s.status for s in teacher.pull().values()] == [*[Status.NOT_RECEIVED] * 2, Status.MISSING]
    results = results_for(teacher.intake, {})
    assert "No grade yet for Ann Placeholder; Bo Placeholder," in upload(teacher.intake, results, teacher.out)


def test_a_group_has_time_while_any_member_does(moodle, teacher):
    moodle.settings["teamsubmission"], moodle.groups = 1, {9001: 5, 9002: 5}
    moodle.flags[9001]["extensionduedate"] = FAR_AHEAD
    assert [s.status for s in teacher.pull().values()] == [*[Status.NOT_RECEIVED] * 2, Status.MISSING]


def test_a_groups_work_is_fetched_once_and_members_own_entries_are_ignored(moodle, teacher):
    moodle.settings["teamsubmission"], moodle.groups = 1, {9001: 5, 9002: 5}
    moodle.submit(9002, files("team"))
    moodle.submit(9003, files("alone"))
    pulled = teacher.pull()
    assert whose(pulled) == [b"team", b"team", b"alone"]
    assert [codes(s) for s in pulled.values()] == [{}, {}, {"default-group": True}]
    assert {s.status for s in pulled.values()} == {Status.SUBMITTED}
    assert [s.group for s in pulled.values()] == ["5", "5", ""]
    assert moodle.calls.count("download") == 2


def test_the_last_submitted_attempt_is_marked(moodle, teacher):
    for user in moodle.names:
        moodle.submit(user, files("first"))
        moodle.reopen(user)
    moodle.submit(9002, files("second"), status="draft")
    moodle.submit(9003, files("second"))
    pulled = teacher.pull()
    assert whose(pulled) == [b"first", b"first", b"second"]
    assert [codes(s) for s in pulled.values()] == [{}, {"later-draft": True}, {}]


def test_pulling_again_fetches_only_what_changed(moodle, teacher):
    for user in moodle.names:
        moodle.submit(user, files("old"))
    teacher.pull()
    moodle.submit(9002, files("new"), DUE)
    moodle.calls.clear()
    assert whose(teacher.pull()) == [b"old", b"new", b"old"]
    assert (moodle.calls.count("download"), teacher.changed) == (1, 1)
    assert len(list((teacher.folder / "work").iterdir())) == 3


@pytest.mark.parametrize(
    "reply",
    [
        (404, {}, b""),
        {"error": "No", "errorcode": "requireloginerror"},
        (200, {"Content-Disposition": "attachment"}, b"PK"),
    ],
)
def test_an_error_in_place_of_a_file_is_never_marked_as_the_students_work(moodle, teacher, reply):
    moodle.submit(9001, files("ann"))
    moodle.instead["download"] = lambda form: reply
    ann = teacher.pull()["u9001"]
    assert (ann.status, codes(ann)) == (Status.NOT_RECEIVED, {"not-in-download": True})
    moodle.instead.clear()
    assert teacher.pull()["u9001"].files["p1.py"] == b"ann"


def test_a_file_from_object_storage_is_taken_and_read_back(moodle, teacher):
    moodle.submit(9001, files("ann") | {"scores.json": b'{"won": 3}'})

    def without_headers(form):
        status, _, data = moodle.download(moodle.requests[-1][0])
        return status, {}, data

    moodle.instead["download"] = without_headers
    assert teacher.pull()["u9001"].files["p1.py"] == b"ann"
    teacher.mark(u9001=60)
    assert teacher.push() == {"u9001": "saved."}


@pytest.mark.parametrize(
    ("tutors_group", "mode", "pulled"), [(6, VISIBLE, 1), (6, SEPARATE, 1), (6, 0, 3), (None, VISIBLE, 3)]
)
def test_a_teacher_pulls_whom_they_may_see(moodle, teacher, tutors_group, mode, pulled):
    moodle.groups, moodle.tutors_group, moodle.group_mode = {9001: 5, 9002: 5, 9003: 6}, tutors_group, mode
    assert list(teacher.pull()) == ["u9001", "u9002", "u9003"][-pulled:]


def test_a_manager_need_not_be_enrolled(moodle, teacher):
    def only_if_asked(form):
        is_asked = form.get("includenotenrolledcourses") == "1"
        return moodle.mod_assign_get_assignments(form) if is_asked else {"courses": []}

    moodle.instead["mod_assign_get_assignments"] = only_if_asked
    assert len(teacher.pull()) == 3


def test_a_damaged_zip_is_no_fault_of_the_student_and_is_fetched_again(moodle, teacher):
    moodle.submit(9001, files("ann"))
    teacher.pull()
    next((teacher.folder / "work").iterdir()).write_bytes(b"PK")
    with pytest.raises(SetupError, match="Pull again"):
        read(teacher.folder)
    assert teacher.pull()["u9001"].files["p1.py"] == b"ann"


def test_a_files_name_cannot_lead_out_of_the_folder(moodle, teacher, tmp_path):
    moodle.submit(9001, files("ann") | {"notes.py": b""})
    moodle.attempts[9001, 0][0]["plugins"][0]["fileareas"][0]["files"][1]["filepath"] = "/../../"
    assert teacher.pull()["u9001"].files["p1.py"] == b"ann"
    assert list(tmp_path.rglob("notes.py")) == []


def test_a_folder_that_holds_anything_else_is_left_alone(moodle, teacher):
    other = write(teacher.folder / "thesis.txt", "mine")
    with pytest.raises(SetupError, match="holds other files"):
        teacher.pull()
    other.unlink()
    teacher.pull()
    listing = teacher.folder / "moodle-pull.json"
    listing.write_text(listing.read_text().replace("id=31", "id=32"))
    with pytest.raises(SetupError, match="id=32"):
        teacher.pull()
    with pytest.raises(SetupError, match="no --worksheet"):
        read(teacher.folder, worksheet=other)
