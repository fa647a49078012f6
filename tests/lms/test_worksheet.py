"""The worksheet as teachers save it, and the laws of the parsers of names and sheets."""

import sys
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.lms.canvas import label_of, parse_gradebook
from grader.lms.download import Label, moodle_label
from grader.lms.moodle.status import read_status
from grader.lms.moodle.worksheet import as_in_file_names, parse_worksheet
from grader.lms.sheet import number, read_sheet, scaled
from grader.marking.errors import SetupError
from grader.marking.saved_text import decode_saved
from grader.marking.submission import Status
from tests.fixtures.downloads import HEADER, SUBMITTED, as_csv, worksheet_rows, write

ROWS = worksheet_rows((11, "Zoë Placeholder", SUBMITTED), (12, "Placeholder, Jr.", "No submission -  - "))
CLEAN = as_csv(ROWS)
SAVED = {
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.encode("cp1252"),
    "old Mac": as_csv(ROWS, lineterminator="\r").encode("mac_roman"),
    "Unicode text": as_csv(ROWS, delimiter="\t").encode("utf-16"),
    "UTF-16 without BOM": CLEAN.encode("utf-16-be"),
    "semicolons": ("sep=;\n" + as_csv(ROWS, delimiter=";")).encode(),
    "each line one cell": as_csv([[line] for line in CLEAN.splitlines()], delimiter=";").encode(),
    "title, gaps and total": as_csv([["Marks"], *ROWS[:2], [""] * 10, [], ROWS[2], ["Total", "0"]]).encode(),
    "empty columns": as_csv([["", *row, ""] for row in ROWS]).encode(),
    "short rows": CLEAN.replace(",\r\n", "\r\n").encode(),
    "comments first": as_csv([[row[-1], *row[:-1]] for row in ROWS]).encode(),
    "a row twice": as_csv([*ROWS, ROWS[1]]).encode(),
    "retyped headers": CLEAN.replace("Identifier", " identifier ").replace(",Grade,", ",GRADE,").encode(),
}


@pytest.fixture
def opened(tmp_path):
    return lambda data: read_sheet(write(tmp_path / "sheet.csv", data), "worksheet", parse_worksheet)


@pytest.mark.parametrize("how", SAVED)
def test_however_it_was_saved_it_reads_the_same(opened, how):
    sheet, notes = opened(SAVED[how])
    assert bool(notes) == (how in ("Windows", "old Mac"))
    assert ([sheet.header, *sheet.rows.values()], sheet.maximum) == (ROWS, 100)


@pytest.mark.parametrize("encoding", ["cp1252", "mac_roman"])
@pytest.mark.parametrize("students", [1, 300])
@pytest.mark.parametrize(
    "header",
    [
        "ID,Vollständiger Name,Status,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),Kommentar",
        "Identifiant,Nom complet,Statut,Note,Note maximale,Dernière modification (note),Commentaires",
    ],
)
def test_western_headers_keep_the_spelling_that_moodle_needs(opened, header, students, encoding):
    rows = [[f"Participant {n}", "Zoë Placeholder", "A - ", "", "20,00", "-", ""] for n in range(students)]
    sheet, (note,) = opened(as_csv([header.split(","), *rows], delimiter=";").encode(encoding))
    assert sheet.header == header.split(",")
    assert "sheet.csv is not Unicode" in note


@pytest.mark.parametrize("grade", ["", "20,00"])
@pytest.mark.parametrize("group", [[], ["Gruppe"]])
def test_in_another_language_columns_are_found_by_their_order(opened, grade, group):
    dates = ["Zuletzt geändert (Abgabe)", "Zuletzt geändert (Bewertung)"]
    header = ["ID", "Name", "Status", *group, "Bewertung", "Bestwertung", "Änderbar", *dates, "Kommentar"]
    row = ["Teilnehmer/in11", "A", "Abgegeben", *group, grade, "20,00", "Ja", "-", "-", ""]
    sheet, _ = opened(as_csv([header, row], delimiter=";").encode("cp1252"))
    columns = sheet.columns
    assert (sheet.header, sheet.rows, sheet.maximum) == (header, {"11": row}, 20)
    assert [header[c] for c in (columns.grade, columns.comments, columns.status, columns.group) if c] == [
        "Bewertung",
        "Kommentar",
        "Status",
        *group,
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no header"),
        (HEADER, "no header with rows"),
        ("PK\x03\x04", "workbook"),
        (CLEAN.replace("Last modified (grade)", "Date"), r'no column "Last modified \(grade\)"'),
        (CLEAN.replace("Maximum grade", "Scale"), "on a scale"),
        (CLEAN.replace("Participant 12", "12"), 'has "12" where Moodle needs'),
        (CLEAN.replace("Participant 12", "Participant 11"), "two different rows"),
        (CLEAN.replace("100.00", "50", 1), '"100.00" and "50"'),
        (CLEAN.replace("100.00", "1.000"), '"1.000"'),
        (CLEAN.replace("100.00", "100,00").replace(",\r", ",Good\r"), "decimal comma"),
        ("A,B,C,D,E\nDeelnemer 1,x,y,z,w", "not in English"),
    ],
)
def test_a_sheet_that_cannot_be_used_is_refused_with_the_cause(opened, text, cause):
    with pytest.raises(SetupError, match=cause):
        opened(text.encode())


@pytest.mark.parametrize(
    ("cell", "status", "seconds"),
    [
        ("Submitted for grading", Status.SUBMITTED, 0),
        ("Submitted for grading - 1 min 5 secs late - Graded -  -", Status.SUBMITTED, 65),
        ("Submitted for grading - Extension granted until: 5 May 2026, 5:00 PM - ", Status.SUBMITTED, 0),
        ("Submitted for grading - 2 days late - Extension granted until: 5 May", Status.SUBMITTED, 172_800),
        ("Submitted for grading - 2 weeks late", Status.SUBMITTED, None),
        ("Draft (not submitted) \u2013", Status.DRAFT, 0),
        ("Reopened -  - ", None, 0),
        ("", None, None),
    ],
)
def test_status(cell, status, seconds):
    assert (read_status(cell).status, read_status(cell).seconds_late) == (status, seconds)


@given(st.floats(0, 100), st.floats(0.01, 10_000))
def test_a_grade_is_a_plain_number(total, maximum):
    grade = scaled(total, 100, maximum)
    assert grade.replace(".", "", 1).isdigit()
    assert float(grade) == pytest.approx(total * maximum / 100, abs=1e-5)


ids = st.integers(0, 10**12).map(str)
pieces = ["_", "12", "345", "_assignsubmission_", "file", "LATE", "anon", " - ", "1 day ", "late", "\n"]
jumbles = st.lists(st.sampled_from(pieces) | st.text(max_size=3), max_size=12).map("".join)


@pytest.mark.slow
@given(st.text(max_size=30), ids, jumbles)
def test_no_name_or_file_name_can_change_a_moodle_id(name, id, file):
    name = as_in_file_names(name)
    assert moodle_label(f"{name}_{id}_assignsubmission_file_{file}") == Label(id, name, file)


@given(st.from_regex(r"[a-zé]+(_[a-z]+)?", fullmatch=True), st.booleans(), ids, jumbles.filter(bool))
def test_no_file_name_can_change_a_canvas_id(name, late, id, file):
    assert label_of(f"{name}{'_LATE' * late}_{id}_4567_{file}", {id: name}) == Label(id, name, file, late)


@given(jumbles)
def test_no_name_or_status_ends_in_a_traceback(text):
    assert all(label is None or label.name in text for label in (moodle_label(text), label_of(text, {})))
    assert (read_status(text).seconds_late or 0) >= 0


@given(
    st.sampled_from([*SAVED.values(), b"Student,ID,A (1)\nPoints Possible,,10\nB,2,\n"]),
    st.lists(st.tuples(st.integers(0, 500), st.integers(0, 60), st.binary(max_size=3)), max_size=3),
)
def test_no_damage_to_a_sheet_ends_in_a_traceback(data, changes):
    for start, length, new in changes:
        data = data[:start] + new + data[start + length :]
    for parse in (parse_worksheet, parse_gradebook):
        with suppress(SetupError):
            sheet = parse(decode_saved(data, "sheet.csv").text)
            assert sheet.maximum > 0 and all(len(row) == len(sheet.header) for row in sheet.rows.values())


def steps_to_read(text):
    """Calls and lines run, which unlike time are the same on every machine."""
    steps = 0

    def count(*_):
        nonlocal steps
        steps += 1
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        parse_worksheet(text)
    finally:
        sys.settrace(before)
    return steps


@pytest.mark.parametrize("first_header", ["Identifier", "ID"])
@pytest.mark.parametrize("wide", [False, True])
def test_work_grows_linearly_with_the_sheet(first_header, wide):
    def sheet(size):
        header, *rows = worksheet_rows(*((n, "A", SUBMITTED) for n in range(2 if wide else size)))
        more = [f"x{n}" for n in range(size * wide)]
        return as_csv([[first_header, *header[1:], *more], *(row + more for row in rows)])

    assert steps_to_read(sheet(400)) < 4.2 * steps_to_read(sheet(100))


@pytest.mark.parametrize(
    ("cell", "value"), [("2E+00", 2), ("1,25e+01", 12.5), ("5E-1", 0.5), ("2E+400", None)]
)
def test_a_number_in_a_spreadsheets_scientific_format_is_read(cell, value):
    assert number(cell) == value
