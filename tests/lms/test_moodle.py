import zipfile
from dataclasses import replace

import pytest

from grader.marking.errors import SetupError
from grader.marking.results import Explanation, ReviewItem
from grader.marking.submission import Status
from grader.workflow.platforms import without_student
from tests.fixtures.downloads import (
    SUBMITTED,
    as_csv,
    codes,
    read,
    read_csv,
    results_for,
    upload,
    work,
    worksheet_rows,
    write,
    zipped,
)

CLASS = [
    (11, "Ann O'Place_Holder", SUBMITTED),
    (12, "Same Name", "Submitted for grading - 2 days 5 hours late -  - "),
    (13, "Same Name", "Draft (not submitted) -  - "),
    (14, "Sent Nothing", "No submission - Assignment is overdue by: 3 days -  - "),
]
SENDERS = ["Ann OPlace Holder_11", "Same Name_12", "Same Name_13"]
GROUPS = [
    (11, "Ann", SUBMITTED, "Red_Team"),
    (12, "Bo", SUBMITTED, "Red_Team"),
    (13, "Cy", SUBMITTED, "Default group"),
    (14, "Di", "No submission -  - ", "Idle"),
]


def download(senders, joint="/"):
    return {f"{each}_assignsubmission_file{joint}a2.zip": zipped(work(text=each)) for each in senders}


@pytest.fixture
def joined(tmp_path):
    def join(students=CLASS, senders=SENDERS, extra=(), **sheet):
        worksheet = write(tmp_path / "sheet.csv", as_csv(worksheet_rows(*students, **sheet)))
        return read(write(tmp_path / "d.zip", download(senders) | dict(extra)), worksheet=worksheet)

    return join


def rows(folder):
    return {row["Identifier"]: row for row in read_csv(folder / "moodle" / "worksheet.csv")}


def recipients(folder):
    with zipfile.ZipFile(folder / "moodle" / "feedback.zip") as archive:
        return {name.split("/")[0].removesuffix("_assignsubmission_file") for name in archive.namelist()}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("示例", "gbk"), ("範例", "cp950"), ("Пример", "cp1251"), ("Zoë O'Placeholder", "cp1252")],
)
def test_the_downloads_name_beats_a_guessed_spelling_and_the_guess_is_noted(tmp_path, name, encoding):
    sheet = write(tmp_path / "sheet.csv", as_csv(worksheet_rows((11, name, SUBMITTED))).encode(encoding))
    sender = name.replace("'", "") + "_11"
    intake = read(write(tmp_path / "d.zip", download([sender])), worksheet=sheet)
    assert intake.submissions[0].name == name
    assert "sheet.csv is not Unicode" in intake.notes[0] and "Line 2 then has: Participant" in intake.notes[0]


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
@pytest.mark.parametrize(
    ("path", "source"), [("d.zip", "d.zip"), ("d", "d"), ("outer/d", "outer"), ("saved/d.zip", "saved")]
)
def test_every_form_of_download_is_joined_by_id(tmp_path, joint, path, source):
    write(tmp_path / path, download(SENDERS, joint))
    intake = read(tmp_path / source, worksheet=write(tmp_path / "w.csv", as_csv(worksheet_rows(*CLASS))))
    assert [(s.id, s.name, s.files.get("p1.py"), s.status, s.seconds_late) for s in intake.submissions] == [
        ("11", "Ann O'Place_Holder", b"Ann OPlace Holder_11", Status.SUBMITTED, 0),
        ("12", "Same Name", b"Same Name_12", Status.SUBMITTED, 53 * 3600),
        ("13", "Same Name", b"Same Name_13", Status.DRAFT, 0),
        ("14", "Sent Nothing", None, Status.MISSING, 0),
    ]
    assert intake.notes == [] and not any(s.findings for s in intake.submissions)


def test_one_students_folder_from_a_download_keeps_its_id(tmp_path):
    (found,) = read(write(tmp_path / "Ann_11_assignsubmission_file", work())).submissions
    assert (found.id, found.name, len(found.files)) == ("11", "Ann", 7)


@pytest.mark.parametrize(
    ("listed", "shown"), [("示例\u3000王", "示例\u3000王"), ("??", "示例"), ("a\x1b", "a\\x1b")]
)
def test_the_worksheets_name_is_shown_unless_it_was_lost(joined, listed, shown):
    assert joined([(11, listed, SUBMITTED)], ["示例_11"]).submissions[0].name == shown


def test_online_text_alone_goes_to_review(joined):
    intake = joined(extra={"Sent Nothing_14_assignsubmission_onlinetext/onlinetext.html": "my code"})
    assert codes(intake.submissions[3]) == {"unreadable-submission": True, "unclear-status": True}


def test_grades_are_scaled_and_ungraded_rows_are_left_out(joined, tmp_path):
    intake = joined(maximum="15,00")
    steps = upload(intake, results_for(intake, {"11": 80, "12": 33.33, "14": 0}), tmp_path)
    assert {id: row["Grade"] for id, row in rows(tmp_path).items()} == {
        "Participant 11": "15.00",
        "Participant 12": "6.24937",
        "Participant 14": "0.00",
    }
    assert rows(tmp_path)["Participant 11"]["Status"] == SUBMITTED
    assert recipients(tmp_path) == {"Ann OPlace Holder_11", "Same Name_12", "Sent Nothing_14"}
    assert steps.index("Upload grading worksheet") < steps.index("Upload feedback files")
    assert "No grade is uploaded for Same Name." in steps


def test_the_feedback_zip_does_not_depend_on_the_clock(joined, tmp_path):
    intake = joined()
    upload(intake, results_for(intake, {"11": 80}), tmp_path)
    with zipfile.ZipFile(tmp_path / "moodle" / "feedback.zip") as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}


def test_no_grade_of_a_partial_marking_is_uploaded(joined, tmp_path):
    intake = joined(CLASS[:1], SENDERS[:1])
    steps = upload(intake, results_for(intake, {"11": 80}, partial=True), tmp_path)
    assert steps == "Held back from the upload: 1 marked for only some problems."
    assert (rows(tmp_path), recipients(tmp_path)) == ({}, set())


def test_a_grade_that_waits_for_a_person_is_not_uploaded(joined, tmp_path):
    intake = joined()
    results = results_for(intake, {"11": 80, "12": 0, "13": None, "14": 0})
    assert "Held back" not in upload(intake, results, tmp_path)
    results.students[1].review.append(ReviewItem("p1", "other-file", "Is p1_final.py their p1.py?"))
    results.students[2].review.append(ReviewItem("report", "unmarked-part", "What does it earn?"))
    steps = upload(intake, results, tmp_path).splitlines()
    assert steps[0] == "Held back from the upload: 1 waiting for a hand-marked part, 1 in review."
    assert list(rows(tmp_path)) == ["Participant 11", "Participant 14"]
    assert recipients(tmp_path) == {"Ann OPlace Holder_11", "Sent Nothing_14"}


def test_names_and_output_stay_text(joined, tmp_path):
    intake = joined([(11, '=HYPERLINK("x")\\', SUBMITTED), (12, "../a_b", "No submission")], ["X_11"])
    results = results_for(intake, {"11": 80, "12": 0})
    finding = Explanation("note", "<class 'int'> \\\"\nnext", 0)
    results.students[0] = replace(results.students[0], findings=[finding])
    upload(intake, results, tmp_path)
    row = rows(tmp_path)["Participant 11"]
    assert row["Full name"].startswith("'=")
    assert "&lt;class 'int'&gt; &#92;\"<br>next" in row["Feedback comments"]
    assert b"\\" not in (tmp_path / "moodle" / "worksheet.csv").read_bytes()
    assert recipients(tmp_path) == {"X_11", "a b_12"}


def test_someone_who_submitted_after_the_download_is_not_sent_a_zero(joined, tmp_path):
    intake = joined(senders=SENDERS[1:])
    assert codes(intake.submissions[0]) == {"not-in-download": True}
    assert intake.submissions[0].status == Status.NOT_RECEIVED  # for which the policy gives no total
    upload(intake, results_for(intake, {"11": None, "12": 0}), tmp_path)
    assert (list(rows(tmp_path)), recipients(tmp_path)) == (["Participant 12"], {"Same Name_12"})


def test_work_with_no_row_is_marked_and_goes_to_review(joined, tmp_path):
    intake = joined(senders=[*SENDERS, "New_15"], extra={"14.zip": zipped(work())})
    assert [(s.id, len(s.files), codes(s)) for s in intake.submissions[3:]] == [
        ("14", 0, {}),
        ("15", 7, {"not-on-worksheet": True}),
        ("stray 14", 7, {"stray-submission": True}),
    ]


def test_another_assignments_worksheet_is_refused(joined):
    with pytest.raises(SetupError, match="Nobody in the download is on the worksheet"):
        joined(senders=["Ann_91"])


def test_a_worksheet_without_a_download_is_refused(tmp_path):
    with pytest.raises(SetupError, match="--worksheet goes with a download from Moodle"):
        read(write(tmp_path, {"alex.zip": work()}), worksheet=tmp_path / "w.csv")


def test_in_another_language_a_rare_status_goes_to_review(joined):
    statuses = ["Rendu - ", "Rendu - 2 jours en retard - ", "Brouillon - ", "Rien - ", "Rendu - "]
    intake = joined([(11 + n, "A", status) for n, status in enumerate(statuses)])
    assert [(s.status, s.seconds_late, codes(s)) for s in intake.submissions] == [
        (Status.SUBMITTED, 0, {}),
        (Status.SUBMITTED, None, {}),
        (Status.SUBMITTED, None, {"unclear-status": True}),
        (Status.MISSING, 0, {}),
        (Status.NOT_RECEIVED, 0, {"not-in-download": True}),
    ]


def test_a_group_gets_one_file_and_a_row_for_each_member(joined, tmp_path):
    intake = joined(GROUPS, ["Red Team_13", "Default group"])
    assert [(s.files.get("p1.py"), codes(s)) for s in intake.submissions] == [
        (b"Red Team_13", {}),
        (b"Red Team_13", {}),
        (b"Default group", {"default-group": True}),
        (None, {}),
    ]
    assert [s.group for s in intake.submissions] == ["13", "13", "", ""]
    results = results_for(intake, {"11": 40, "12": 40, "13": 8})
    results.students[2].review.clear()
    upload(intake, results, tmp_path)
    assert [row["Grade"] for row in rows(tmp_path).values()] == ["50.00", "50.00", "10.00"]
    assert recipients(tmp_path) == {"Red Team_13"}
    assert ">Cy: 8 out of 80" in rows(tmp_path)["Participant 13"]["Feedback comments"]


def test_members_whose_marks_differ_do_not_see_each_others(joined, tmp_path):
    intake = joined(GROUPS, ["Red Team_7"])
    upload(intake, results_for(intake, {"11": 40, "12": 20}), tmp_path)
    assert recipients(tmp_path) == set()
    assert ">Bo: 20 out of 80" in rows(tmp_path)["Participant 12"]["Feedback comments"]


def test_groups_that_the_download_cannot_tell_apart_are_not_guessed(joined):
    intake = joined(
        [*GROUPS, (15, "Ed", SUBMITTED, "Red Team")], ["Red Team_7", "Red Team_8", "Default group"]
    )
    assert {s.id for s in intake.submissions if s.files} == {"13", "group 7", "group 8"}
    assert codes(intake.submissions[0]) == {"not-in-download": True}


def test_without_a_worksheet_no_maximum_is_guessed_and_only_the_feedback_is_written(tmp_path):
    intake = read(write(tmp_path / "d.zip", download(SENDERS)))
    assert "--worksheet" in intake.notes[0]
    assert "--worksheet" in upload(intake, results_for(intake, {"12": 40}), tmp_path)
    assert [path.name for path in (tmp_path / "moodle").iterdir()] == ["feedback.zip"]
    assert recipients(tmp_path) == {"Same Name_12"}


def test_nor_is_it_guessed_for_a_folder_that_stored_made_up_rows(tmp_path):
    intake = read(write(tmp_path / "d.zip", download(SENDERS)))
    intake.uploads["data"] |= {"header": ["Identifier", "Grade"], "rows": {"12": ["12", ""]}, "grade": 1}
    upload(intake, results_for(intake, {"12": 40}), tmp_path)
    assert not (tmp_path / "moodle" / "worksheet.csv").exists()


def test_a_practice_round_has_feedback_files_and_no_worksheet(joined, tmp_path):
    intake = joined()
    steps = upload(intake, replace(results_for(intake, {"11": 80, "13": 0}), practice=True), tmp_path)
    assert "no grade" in steps and not (tmp_path / "moodle" / "worksheet.csv").exists()
    assert recipients(tmp_path) == {"Ann OPlace Holder_11", "Same Name_13"}


@pytest.mark.parametrize("is_english", [True, False])
def test_the_student_number_and_email_are_taken_from_the_worksheet(tmp_path, is_english):
    header, *rest = worksheet_rows(CLASS[0], CLASS[3])
    header = ["Identifier" if is_english else "ID", header[1], "ID number", *header[2:]]
    sheet = write(tmp_path / "w.csv", as_csv([header, *([*row[:2], "007", *row[2:]] for row in rest)]))
    found = read(write(tmp_path / "d.zip", download(SENDERS[:1])), worksheet=sheet).submissions
    assert [(s.student_number, s.email) for s in found] == [("007" * is_english, "a@example.com")] * 2


def test_a_student_is_forgotten_and_their_group_is_not(joined):
    uploads = without_student(
        without_student(joined(GROUPS, ["Red Team_7", "Default group"]).uploads, "11"), "13"
    )
    assert list(uploads["data"]["rows"]) == ["12", "14"]
    assert uploads["data"]["recipients"] == [{"id": "7", "name": "Red Team", "members": ["12"]}]
    assert without_student(uploads, "99") == uploads


def test_a_groups_id_is_never_uploaded_as_a_participants(tmp_path):
    intake = read(write(tmp_path / "d.zip", download(["Red Team_7", "Default group"])))
    assert "--worksheet" in upload(intake, results_for(intake, {"7": 40}), tmp_path)
    assert not (tmp_path / "moodle" / "worksheet.csv").exists()


def test_an_earlier_markings_uploads_are_removed(joined, tmp_path):
    for intake in (joined(), read(write(tmp_path / "plain", work()))):
        steps = upload(intake, results_for(intake, {}), tmp_path)
    assert (steps, list((tmp_path / "moodle").iterdir())) == ("", [])


EXTENDED = "Extension granted until: Friday, 9 January 2026, 9:00 AM -  - "
OVERDUE = "No submission - Assignment is overdue by: 3 days - "
EARLY, LATE = "Montag, 5. Januar 2026, 09:00", "Freitag, 9. Januar 2026, 09:00"


@pytest.mark.parametrize(
    ("submitted", "absent", "status"),
    [
        (SUBMITTED, f"No submission - {EXTENDED}", Status.NOT_RECEIVED),
        (SUBMITTED, f"No submission - Not marked - {EXTENDED}", Status.NOT_RECEIVED),
        (SUBMITTED, OVERDUE + EXTENDED, Status.MISSING),
        ("Abgegeben - ", f"Keine Abgabe - Verlängert bis: {LATE} - ", Status.NOT_RECEIVED),
        ("Abgegeben - ", f"Keine Abgabe - Überfällig: 3 Tage - Verlängert bis: {LATE} - ", Status.MISSING),
    ],
)
def test_an_extension_that_may_be_running_holds_back_the_zero(joined, tmp_path, submitted, absent, status):
    intake = joined([(11, "Ann", submitted), (12, "Bo", absent)], ["Ann_11"])
    assert intake.submissions[1].status == status
    steps = upload(intake, results_for(intake, {"11": 80}), tmp_path)
    assert ("No grade yet for Bo" in steps) == (status == Status.NOT_RECEIVED)


@pytest.mark.parametrize(("lateness", "seconds"), [("", 0), ("1 day 2 hours late - ", None)])
def test_lateness_after_an_extension_is_not_trusted_as_the_deadline_may_be_later(joined, lateness, seconds):
    intake = joined([(11, "Ann", f"Submitted for grading - {lateness}{EXTENDED}")], ["Ann_11"])
    assert intake.submissions[0].seconds_late == seconds


def test_one_members_extension_holds_back_the_groups_zero(joined):
    idle = [(14, "Di", f"No submission - {EXTENDED}", "Idle"), (15, "Ed", OVERDUE, "Idle")]
    intake = joined([*GROUPS[:2], *idle, (16, "Flo", OVERDUE, "Other")], ["Red Team_7"])
    assert [s.status for s in intake.submissions[2:]] == [*[Status.NOT_RECEIVED] * 2, Status.MISSING]


def test_a_draft_under_an_extension_goes_to_review(joined):
    intake = joined([(11, "Ann", f"Draft (not submitted) - {EXTENDED}")], ["Ann_11"])
    assert codes(intake.submissions[0]) == {"own-deadline": True}


@pytest.mark.parametrize(("name", "sent_as"), [("Équipe & 2", "Équipe amp; 2"), ("1 < 2", "1 lt; 2")])
def test_a_group_is_found_though_its_name_was_escaped(joined, name, sent_as):
    assert len(joined([(11, "Ann", SUBMITTED, name)], [f"{sent_as}_7"]).submissions[0].files) == 7


@pytest.mark.parametrize("has_dates", [False, True])
@pytest.mark.parametrize("has_groups", [False, True])
@pytest.mark.parametrize("marker", [None, "", "Tutor Placeholder"])
def test_in_another_language_columns_are_told_by_what_they_hold(tmp_path, has_dates, has_groups, marker):
    def row(id, name, status, due, group):
        state = ["Unbewertet"] * (marker is not None)
        between = ["", due, ""] * has_dates + [group] * has_groups + [marker] * len(state)
        status = " - ".join([status, *state, " - "])
        return [f"Teilnehmer/in{id}", name, status, *between, "", "20,00", *state, "Ja", "-", ""]

    rows = [row(11, "Ann", "Abgegeben", EARLY, "Rot"), row(12, "Bo", "Nichts", EARLY, "Blau")]
    rows.append(row(13, "Cy", "Nichts", LATE, "Gelb"))
    header = [*(f"Spalte {chr(65 + n)}" for n in range(len(rows[0]) - 2)), "Geändert (Bewertung)", "Text"]
    sheet = write(tmp_path / "w.csv", as_csv([header, *rows]))
    intake = read(
        write(tmp_path / "d.zip", download(["Rot_12" if has_groups else "Ann_11"])), worksheet=sheet
    )
    last = Status.NOT_RECEIVED if has_dates else Status.MISSING
    assert [s.status for s in intake.submissions] == [Status.SUBMITTED, Status.MISSING, last]
    assert ('"Released"' in upload(intake, results_for(intake, {"11": 80}), tmp_path)) == (marker is not None)


def test_reopening_is_mentioned_only_if_an_attempt_was_reopened(joined):
    assert joined().notes == []
    assert "moodle pull" in joined([*CLASS, (15, "Ed", "Reopened -  - ")]).notes[0]
