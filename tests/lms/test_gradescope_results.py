"""What Gradescope is told, given the marker's results."""

import json
from dataclasses import asdict

import pytest

from grader.lms.gradescope.results import main
from grader.marking.results import FORMAT, ProblemResult, Results, ReviewItem, StudentResult
from tests.fixtures.downloads import write

DUE = {"due_date": "2027-03-01T17:00:00.000000-08:00"}
EXTENDED = {"due_date": "2027-03-02T17:00:00.000000-08:00"}


@pytest.fixture
def told(tmp_path, monkeypatch):
    def convert(metadata, settings="late.percent_per_day = 10", review=()):
        student = StudentResult("s", "s", 15, 15, review, [], {"p1": ProblemResult("First", 15, 15, 0, [])})
        marked = json.dumps(asdict(Results(FORMAT, "pacman", False, [], [student])))
        write(tmp_path, {"submission_metadata.json": json.dumps(metadata), "source/marked.json": marked})
        monkeypatch.chdir(tmp_path / "source")
        if settings:
            write(tmp_path / "source" / "settings.toml", settings)
        main("marked.json", "out.json", "after_published")
        results = json.loads((tmp_path / "source" / "out.json").read_text())
        return results["score"], [test["name"] for test in results["tests"][1:]]

    return convert


@pytest.mark.parametrize(
    ("sent", "users", "score"),
    [
        ("2027-03-02T01:00:00+00:00", [{"assignment": DUE}], 15),
        ("2027-03-03T16:00:00.5-08:00", [{}], 12),
        ("2027-03-03T16:00:00.5-08:00", [{"assignment": DUE}, {"assignment": EXTENDED}], 13.5),
    ],
)
def test_lateness_is_charged_from_the_senders_own_due_date(told, sent, users, score):
    assert told({"created_at": sent, "assignment": DUE, "users": users}) == (score, ["P1 First"])


def test_lateness_that_is_not_known_matters_only_with_a_penalty(told):
    assert told({}, settings="") == (15, ["P1 First"])
    assert told({}) == (15, ["P1 First", "Provisional mark"])


def test_a_mark_in_review_is_called_provisional(told):
    review = [ReviewItem("p1", "doubt", "Is it right?")]
    assert told({}, "", review) == (15, ["P1 First (provisional)", "Provisional mark"])
