"""A small class of the Nim lab, from a Moodle download, with a report to mark by hand."""

import shutil
import threading
from contextlib import ExitStack

import pytest

from grader.desk.web.server import open_desk
from tests.desk.course import mark, write_course


@pytest.fixture(scope="session")
def marked_once(tmp_path_factory):
    course = write_course(tmp_path_factory.mktemp("course"))
    assert mark(course).exit_code == 0
    return course


@pytest.fixture
def course(marked_once, tmp_path):
    return shutil.copytree(marked_once, tmp_path / "course")


@pytest.fixture
def out(course):
    return course / "out"


@pytest.fixture
def serve():
    """Gives a function that opens the desk on a folder, in this process, and returns its address."""
    with ExitStack() as stack:

        def start(folder):
            server, address = stack.enter_context(open_desk(folder))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return address

        yield start
