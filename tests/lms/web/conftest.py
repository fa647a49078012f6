import functools
import ssl
import threading
from contextlib import closing
from dataclasses import replace
from http.server import ThreadingHTTPServer

import pytest

from grader.lms.moodle.web import site
from grader.lms.moodle.web.activity import Activity
from grader.lms.moodle.web.practice import PracticePush
from grader.lms.moodle.web.pull import pull
from grader.lms.moodle.web.push import Push
from grader.marking.results import ReviewItem
from grader.workflow.platforms import pulled_class
from tests.fixtures.downloads import read, results_for, upload
from tests.lms.web.stand_in import TOKEN, Handler, StandIn

_ONE_CONTEXT = functools.cache(ssl.create_default_context)  # making one takes longer than most tests


@pytest.fixture
def moodle(monkeypatch):
    monkeypatch.setattr(site, "PAUSES_SECONDS", (0, 0))
    monkeypatch.setattr(site, "AT_ONCE", 1)  # so that a test can count on the order of calls
    monkeypatch.setattr(ssl, "create_default_context", _ONE_CONTEXT)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.moodle = StandIn(f"http://127.0.0.1:{server.server_port}/lms")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server.moodle
        server.shutdown()


@pytest.fixture
def teacher(moodle, tmp_path):
    with closing(site.Site(moodle.site, TOKEN)) as connection:
        yield Teacher(connection, moodle.address, tmp_path)


class Teacher:
    """Pulls and pushes. The marks are made up, out of 80, so that no student's code need be run."""

    def __init__(self, connection, address, folder):
        self.site, self.address = connection, site.read_address(address)[1]
        self.folder, self.out = folder / "class", folder / "results"

    def pull(self):
        """Returns the submissions as `mark` would read them, by id."""
        _, self.changed = pull(Activity(self.site, self.address), self.folder, lambda fraction: None)
        self.intake = read(self.folder)
        return {each.id: each for each in self.intake.submissions}

    def mark(self, in_review=(), partial=False, practice=False, **totals):
        results = results_for(self.intake, totals, partial)
        item = ReviewItem("p1", "doubt", "Is it right?")
        students = [replace(each, review=[item] * (each.id in in_review)) for each in results.students]
        self.results = replace(results, students=students, practice=practice)
        upload(self.intake, self.results, self.out)

    def push(self, *despite, meanwhile=lambda: None):
        """Returns each graded student's fate and its reason, by id. `meanwhile` happens at the prompt."""
        pulled = pulled_class(self.intake.uploads, self.out)
        kind = PracticePush if self.results.practice else Push
        pushing = kind(Activity(self.site, self.address), pulled, self.results, self.out, despite)
        plan = pushing.plan(self.results.students, lambda fraction: None)
        meanwhile()
        items = pushing.send(plan, lambda fraction: None)
        self.notes = " ".join(pushing.notes(items))
        return {i.student.id: f"{i.fate}. {i.why}".strip() for i in items if i.student.total is not None}

    def feedback(self, id):
        return {
            f"feedback.{kind}": (self.out / f"feedback/{id}.{kind}").read_bytes() for kind in ("html", "txt")
        }
