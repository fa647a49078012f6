import pytest

from grader.course_files import TEST_CASES
from grader.pacman import stored_lines
from grader.pacman.cases import load_layouts


@pytest.mark.slow
def test_the_stored_lines_are_what_measuring_gives():
    assert stored_lines.PATH.read_text() == stored_lines.measure_own_cases(), (
        "run: python -m grader.pacman.stored_lines"
    )


def test_they_are_used_for_those_very_layouts_alone():
    layouts = load_layouts(TEST_CASES, "p2", most_ghosts=1)
    assert stored_lines.stored_calibration(layouts, searching=False)
    assert not stored_lines.stored_calibration(layouts, searching=True)
    assert not stored_lines.stored_calibration({**layouts, 1: layouts[2]}, searching=False)
