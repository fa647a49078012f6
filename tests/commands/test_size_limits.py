"""A file far past its limit is refused without being taken in, and one of mostly nothing is read."""

import tracemalloc
from contextlib import contextmanager

import pytest

from grader.lms.sheet import parse_sheet, read_sheet
from grader.marking.errors import SetupError
from grader.marking.marks import journal
from grader.marking.marks.decisions import Override
from grader.student.pacman.layout import LayoutError, layout_of
from tests.desk.course import refused
from tests.fixtures.downloads import write


@pytest.fixture(autouse=True)
def modules_loaded():
    """A command imports its modules when it is first given, and that is not the memory to be measured."""
    refused("solve", "absent.prob")


@contextmanager
def within_megabytes(most):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < most * 10**6
    finally:
        tracemalloc.stop()


def room(height, width):
    inside = ["PW.".ljust(width - 2), *[" " * (width - 2)] * (height - 3)]
    return ["%" * width, *(f"%{row}%" for row in inside), "%" * width]


def huge(path):
    with path.open("wb") as file:
        file.truncate(200 * 10**6)  # which takes no room on most disks
    return path


def rows_of(path):
    return read_sheet(path, "sheet", lambda text: parse_sheet(text, lambda rows: 0 if rows else None))[0].rows


@pytest.mark.parametrize(("height", "width"), [(1000, 1000), (3, 100_000), (201, 200)])
def test_a_large_layout_is_refused(tmp_path, height, width):
    path = write(tmp_path / "1.prob", "\n".join(["seed: 1", *room(height, width)]))
    with within_megabytes(5):
        assert "a layout may have at most 40,000 squares" in refused("solve", path)


def test_the_largest_layout_is_read():
    assert len(layout_of(room(200, 200)).rows) == 200
    with pytest.raises(LayoutError, match="has 40,200 squares"):
        layout_of(room(200, 201))


def test_huge_settings_sheets_and_decisions_are_refused(tmp_path):
    path = huge(tmp_path / journal.FILE)
    with within_megabytes(5):
        assert "at most 0.5 MB" in refused("solve", "1.prob", "--settings", path)
    for read in (lambda: rows_of(path), journal.Journal(tmp_path).read):
        with within_megabytes(25), pytest.raises(SetupError, match="at most 20 MB"):
            read()


def test_no_decision_is_added_that_would_make_the_rest_unreadable(tmp_path, monkeypatch):
    monkeypatch.setattr(journal, "_MOST_BYTES", 1000)
    with pytest.raises(SetupError, match="Nothing was added"), journal.Journal(tmp_path).adding() as entries:
        entries.append(Override(student="a", reason="long " * 200))
    assert not (tmp_path / journal.FILE).exists()


@pytest.mark.slow
@pytest.mark.parametrize(("empty", "rows"), [(",,\r\n", 1_048_570), ('"",""\n', 20_000), ("\n", 20_000)])
def test_empty_rows_are_passed_over(tmp_path, empty, rows):
    path = write(tmp_path / "s.csv", f'id,mark\n1,"two\n\nlines"\n{empty * rows}2,5\n')
    assert rows_of(path) == [["1", "two\n\nlines"], ["2", "5"]]


def test_empty_rows_and_columns_cost_memory_in_proportion(tmp_path):
    path = write(tmp_path / "s.csv", f"id,mark\n1,5{',' * 16_000}\n" + ",,,,,,,,,\n" * 50_000)
    rows_of(write(tmp_path / "first.csv", "id,mark"))  # chardet loads its tables
    with within_megabytes(25):  # 20 of them are the room for the largest file
        assert rows_of(path) == [["1", "5"]]
