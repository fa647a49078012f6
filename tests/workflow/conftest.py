import pytest

from tests.desk.conftest import course, marked_once  # noqa: F401
from tests.desk.course import done


@pytest.fixture
def out(course):  # noqa: F811
    """The desk's class, whose results folder remembers this test's own copy of the download."""
    done("mark", course / "download", "--out", course / "out")
    return course / "out"
