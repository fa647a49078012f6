"""The files in format1/ are as `pull` and `push` first wrote them, and must go on opening."""

import json
from pathlib import Path

import pytest

from grader.lms.moodle.web.grading import Grading
from grader.lms.moodle.web.receipts import Receipt, Receipts
from grader.marking.errors import SetupError
from grader.marking.submission import Status
from grader.workflow.platforms import pulled_class
from tests.fixtures.downloads import read, write

STORED = Path(__file__).with_name("format1")
ADDRESS = "https://moodle.example/mod/assign/view.php?id=31"
LISTING = (STORED / "moodle-pull.json").read_text("utf-8")


def test_a_pull_opens_and_so_does_the_list_that_a_marking_keeps():
    intake = read(STORED)
    assert [(s.id, s.files.get("p1.py"), s.status, s.seconds_late) for s in intake.submissions] == [
        ("u9001", b"pass", Status.SUBMITTED, 7),
        ("u9002", None, Status.NOT_RECEIVED, 0),
        ("u9003", None, Status.MISSING, 0),
    ]
    kept = {"format": 1, "platform": "Moodle web services", "data": json.loads(LISTING)}
    assert pulled_class(kept, STORED) == pulled_class(intake.uploads, STORED)


def test_a_receipt_still_names_what_was_sent():
    sent = Grading("30.00", "<p>60 out of 80</p>", {"feedback.txt": b"60"})
    assert Receipts(STORED).get(ADDRESS, "u9001/0").sent == [sent.imprint]


@pytest.mark.parametrize("name", ["moodle/pushed.json", "backup/pushed.json"])
@pytest.mark.parametrize(
    "spoil",
    [lambda text: text[:90], lambda text: text.replace("30", "31"), None],
    ids=["cut", "flip", "gone"],
)
def test_receipts_survive_damage_to_either_copy(tmp_path, name, spoil):
    sent = Grading("30.00", "", {}).imprint
    Receipts(tmp_path).keep(ADDRESS, {"u9001/0": Receipt(sent=[sent], time=5)})
    text = (tmp_path / name).read_text()
    (tmp_path / name).unlink()
    if spoil:
        write(tmp_path / name, spoil(text))
    assert Receipts(tmp_path).get(ADDRESS, "u9001/0").sent == [sent]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (LISTING[:200], "is damaged"),
        (LISTING.replace('"zip": "', '"zip": "../'), "is damaged"),
        (LISTING.replace('"format": 1', '"format": 2'), "newer pacgrade"),
    ],
    ids=["cut short", "a zip elsewhere", "newer"],
)
def test_a_list_that_cannot_be_used_is_refused_with_the_cause(tmp_path, text, cause):
    with pytest.raises(SetupError, match=cause):
        read(write(tmp_path, {"moodle-pull.json": text}))
