from dataclasses import replace

import pytest

from grader.lms.canvas import parse_gradebook
from grader.marking.errors import SetupError
from grader.marking.submission import Status
from grader.workflow.platforms import activity_of, without_student
from tests.fixtures.downloads import as_csv, codes, read, read_csv, results_for, upload, work, write, zipped

EXPORT = [
    ["Student", "ID", "SIS User ID", "Section", "Pac-Man (77)", "Current Score"],
    ["", "", "", "", "Manual Posting", ""],
    ["    Points Possible", "", "", "", "20,00", "(read only)"],
    ["Placeholder, Ann", "11", "u11", "A", "", ""],
    ["Place_Holder, Bo", "12", "u12", "A", "", ""],
    ["Placeholder, Cy", "13", "u13", "A", "EX", ""],
    ["=Placeholder, Di", "14", "u14", "A", "", ""],
]
DOWNLOAD = {
    "placeholderann_11_9001_3035_123_a2.zip": zipped(work(text="ann")),
    "place_holderbo_LATE_12_9002_p1-1.py": "bo",
    "place_holderbo_LATE_12_9003_parse.py": "bo",
    "placeholdercy_13_text.html": "",
}


def joined(folder, files=DOWNLOAD, export=EXPORT):
    gradebook = export and write(folder / "g.csv", as_csv(export, delimiter=";"))
    return read(write(folder / "submissions.zip", files), gradebook=gradebook)


def test_the_download_is_joined_to_the_gradebook(tmp_path):
    assert [
        (s.id, s.name, s.files.get("p1.py"), s.status, s.seconds_late) for s in joined(tmp_path).submissions
    ] == [
        ("11", "Placeholder, Ann", b"ann", Status.SUBMITTED, 0),
        ("12", "Place_Holder, Bo", b"bo", Status.SUBMITTED, None),
        ("13", "Placeholder, Cy", None, Status.SUBMITTED, 0),
        ("14", "=Placeholder, Di", None, Status.MISSING, 0),
    ]


@pytest.mark.parametrize("separator", ",;\t")
def test_a_comma_in_a_name_is_no_separator(separator):
    book = parse_gradebook(as_csv(EXPORT, delimiter=separator))
    assert book.rows["11"] == EXPORT[3][:4]


def test_grades_are_scaled_and_an_excused_student_stays_excused(tmp_path):
    intake = joined(tmp_path)
    upload(intake, results_for(intake, {"11": 70, "13": 0, "14": 0}), tmp_path)
    rows = read_csv(tmp_path / "canvas" / "gradebook.csv")
    assert list(rows[0]) == EXPORT[0][:-1]
    assert [(row["Student"], row["ID"], row["Pac-Man (77)"]) for row in rows] == [
        ("Points Possible", "", "20.00"),
        ("Placeholder, Ann", "11", "17.50"),
        ("'=Placeholder, Di", "14", "0.00"),
    ]


def test_a_practice_round_writes_no_gradebook(tmp_path):
    intake = joined(tmp_path)
    assert "feedback" in upload(intake, replace(results_for(intake, {"11": 70}), practice=True), tmp_path)
    assert not (tmp_path / "canvas").exists()


def test_the_student_number_is_taken_and_a_login_if_it_is_an_email(tmp_path):
    logins = ["SIS Login ID", "", "", "ann@example.com", "bo", "", "di@example.com"]
    found = joined(tmp_path, export=[[*row, login] for row, login in zip(EXPORT, logins, strict=True)])
    assert [s.student_number for s in found.submissions] == ["u11", "u12", "u13", "u14"]
    assert [s.email for s in found.submissions] == ["ann@example.com", "", "", "di@example.com"]


def test_an_unlisted_sender_holds_back_the_zeros_unless_they_were_erased(tmp_path):
    data = without_student(joined(tmp_path).uploads, "13")["data"]
    assert (list(data["rows"]), data["excused"]) == (["11", "12", "14"], [])
    assert joined(tmp_path, export=[*EXPORT[:5], EXPORT[6]]).submissions[3].status == Status.NOT_RECEIVED
    again = read(tmp_path / "submissions.zip", gradebook=tmp_path / "g.csv", erased_among=lambda ids: ["13"])
    assert again.submissions[3].status == Status.MISSING


def test_a_grade_in_review_is_not_in_the_gradebook(tmp_path):
    intake = joined(tmp_path, export=None)
    assert "1 in review" in upload(intake, results_for(intake, {"11": 70, "13": 0}), tmp_path)
    assert [row["ID"] for row in read_csv(tmp_path / "canvas" / "gradebook.csv")] == ["", "11"]


def test_without_a_gradebook_the_grades_are_a_new_assignment(tmp_path):
    intake = joined(tmp_path, export=None)
    assert "new assignment" in upload(intake, results_for(intake, {"11": 70}), tmp_path)
    assert [row["pacman"] for row in read_csv(tmp_path / "canvas" / "gradebook.csv")] == ["80.00", "70.00"]


def test_a_groups_other_members_are_not_taken_to_have_sent_nothing(tmp_path):
    intake = joined(tmp_path, {"redteam_11_9001_a2.zip": zipped(work())})
    assert [codes(s) for s in intake.submissions] == [{}, *[{"not-in-download": True}] * 3]
    again = read(tmp_path / "submissions.zip", gradebook=tmp_path / "g.csv", erased_among=lambda ids: ["11"])
    assert again.submissions == intake.submissions


@pytest.mark.parametrize(
    ("sent_as", "others"),
    [("第一组", Status.NOT_RECEIVED), ("", Status.NOT_RECEIVED), ("示例甲", Status.MISSING)],
)
def test_a_group_is_told_from_a_student_in_any_script(tmp_path, sent_as, others):
    export = [*EXPORT[:3], ["示例, 甲", *EXPORT[3][1:]], ["示例, 乙", *EXPORT[4][1:]]]
    intake = joined(tmp_path, {f"{sent_as}_11_9001_a2.zip": zipped(work())}, export)
    assert [s.status for s in intake.submissions] == [Status.SUBMITTED, others]


@pytest.mark.parametrize(
    ("name", "id", "found"),
    [
        ("team_3_1234_9001_a2.zip", "1234", {}),
        ("team_3_LATE_1234_9001_a2.zip", "1234", {}),
        ("placeholderann_11_1234_9001_a2.zip", "11", {}),
        ("team_11_1234_9001_a2.zip", "11", {"unclear-sender": True}),
    ],
)
def test_the_gradebook_tells_which_number_is_the_senders(tmp_path, name, id, found):
    intake = joined(tmp_path, {name: zipped(work())}, [*EXPORT, ["Placeholder, Ed", "1234"]])
    assert [(s.id, codes(s)) for s in intake.submissions if s.files] == [(id, found)]


@pytest.mark.parametrize("added", ["", "-1", "-0a1b2c3d-0a1b-4c2d-8e3f-0a1b2c3d4e5f"])
def test_a_resubmissions_files_get_their_own_names_back(tmp_path, added):
    names = (
        f"p1{added}.py",
        f"helper{added}.py",
        f"report{added}.pdf",
        f"part-2{added}.pdf",
        "a-1.pdf",
        "a-2.pdf",
    )
    download = write(
        tmp_path / "d.zip", {f"placeholderann_11_900{n}_{name}": name for n, name in enumerate(names)}
    )
    (ann,) = read(download, documents=["report.pdf", "part-2.pdf", "a.pdf"]).submissions
    assert set(ann.files) == {"p1.py", "helper.py", "report.pdf", "part-2.pdf", "a-1.pdf", "a-2.pdf"}
    assert ann.findings == ()


def test_a_title_that_canvas_would_take_for_a_total_is_changed(tmp_path):
    intake = joined(
        tmp_path, export=[[*EXPORT[0][:4], "Pac-Man Final Score (77)", "Current Score"], *EXPORT[1:]]
    )
    upload(intake, results_for(intake, {"11": 80}), tmp_path)
    assert read_csv(tmp_path / "canvas" / "gradebook.csv")[1]["Pac-Man Final-Score (77)"] == "20.00"


def test_an_anonymous_download_is_marked_but_not_uploaded(tmp_path):
    intake = joined(tmp_path, {"LATE_anon_aB3xZ_9001_a2.zip": zipped(work())}, export=None)
    assert [(s.id, len(s.files), s.seconds_late) for s in intake.submissions] == [("anon_aB3xZ", 7, None)]
    assert "No grade is uploaded" in upload(intake, results_for(intake, {"anon_aB3xZ": 70}), tmp_path)


def test_the_export_names_the_assignment(tmp_path):
    assert activity_of(joined(tmp_path).uploads) == "Canvas assignment 77"
    assert activity_of(joined(tmp_path, export=None).uploads) == ""


def test_the_assignments_column_is_never_guessed(tmp_path):
    with pytest.raises(SetupError, match="2 assignments"):
        joined(tmp_path, export=[[*EXPORT[0], "Essay (78)"], *EXPORT[1:]])


def test_a_plain_class_with_dates_in_its_names_is_not_canvas(tmp_path):
    write(tmp_path, {"ann_2026_1218_a2.zip": work(), "bo_2026_1218_a2.zip": work()})
    assert [s.id for s in read(tmp_path).submissions] == ["ann_2026_1218_a2", "bo_2026_1218_a2"]


@pytest.mark.parametrize(
    ("name", "sent_as"), [("शर्मा, राहुल", "शर्माराहुल"), ("Örnek, İpek", "örneki\u0307pek")]
)
def test_a_name_with_combining_marks_is_recognised(tmp_path, name, sent_as):
    files = DOWNLOAD | {f"{sent_as}_14_9004_a2.zip": zipped(work(text="di"))}
    last = joined(tmp_path, files, [*EXPORT[:-1], [name, *EXPORT[-1][1:]]]).submissions[-1]
    assert (last.id, last.name, last.files.get("p1.py")) == ("14", name, b"di")


def test_an_export_with_last_and_first_names_apart_reads_the_same():
    rows = [[*row[0].partition(", ")[::2], *row[1:]] for row in EXPORT[1:]]
    apart = as_csv([["LastName", "FirstName", *EXPORT[0][1:]], *rows])
    assert parse_gradebook(apart) == parse_gradebook(as_csv(EXPORT))
