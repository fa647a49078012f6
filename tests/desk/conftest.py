"""A small class of the Nim lab, from a Moodle download, with a report to mark by hand."""

import shutil
import threading
from contextlib import ExitStack

import pytest

from grader.desk.web.background import Background
from grader.desk.web.server import open_desk
from grader.student.pacman.replay import record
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
            server, address = stack.enter_context(open_desk(folder, replay_of=record))
            threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
            stack.callback(server.shutdown)
            return address

        yield start


@pytest.fixture
def sit_down(chromium):
    """Gives a function that opens the desk in a browser of its own, under a name."""
    tabs, faults = [], []

    def sit(address, name="Ann Assistant", **device):
        tabs.append(tab := chromium.new_page(base_url=address, **device))
        tab.set_default_timeout(60_000)
        tab.on("pageerror", lambda error: faults.append(error))
        tab.on(
            "console",
            lambda message: "Content Security Policy" in message.text and faults.append(message.text),
        )
        tab.goto(address)
        tab.get_by_label("Your name").fill(name)
        with tab.expect_navigation():
            tab.keyboard.press("Enter")
        return tab

    yield sit
    for tab in tabs:
        tab.close()
    assert faults == []


@pytest.fixture
def no_reports(monkeypatch):
    """Spares a test that reads no report the process that writes them."""
    monkeypatch.setattr(Background, "publish", lambda self: setattr(self, "reports", self.written))
