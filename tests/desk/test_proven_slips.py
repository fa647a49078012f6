"""A fix that the staff try, on code in which the marker has already proved one slip of two."""

import html
import re
from dataclasses import replace

import pytest

from grader.appeals import open_results
from grader.desk.fixes import Fix, mended_files
from grader.marking.verdict import Verdict
from grader.student.core.finding import Change, Finding, Place
from grader.workflow import deciding
from tests.desk.course import RIGHT, SETTINGS, done, feedback, mark, refused
from tests.fixtures.desk import signed_in
from tests.fixtures.downloads import write
from tests.helpers import students

ONE_SLIP = RIGHT["p2.py"].replace("if not p1", "if p1")
TWO_SLIPS = ONE_SLIP.replace("rng.choice", "rng.chose")
PROVEN = Change("p2.py", 13, TWO_SLIPS.split("\n")[12], ONE_SLIP.split("\n")[12])


def prove(marked, edit):
    """Labs have no search for slips, so the verdict is put in: mended, the code would earn 30 of 60."""
    entry = marked.find("12")
    slip = Finding("crashed", "It crashed.", 0.5, place=Place("p2.py", 13, edit.old), edits=(edit,))
    marked.ledger.keep_job(entry.jobs["p2"], Verdict([slip, Finding("win-rate", "It plays badly.", 0.5)]), [])
    return entry


@pytest.fixture(autouse=True)
def one_slip_proven(course, out):
    write(course / "download" / "Bo_12_assignsubmission_file" / "p2.py", TWO_SLIPS)
    mark(course)
    with open_results(out) as marked:
        prove(marked, PROVEN)


def points(out):
    return students(out)["12"]["problems"]["p2"]["points"]


def test_a_fix_starts_from_the_mended_code_and_each_slip_is_charged_once(course, out, serve):
    item = "?student=12&problem=p2"
    with signed_in(serve(out), "Ann") as client:
        page = client.get(f"/item{item}").text
        assert html.unescape(re.search('(?s)<textarea name="text".*?>\n(.*?)<', page)[1]) == ONE_SLIP
        form = {
            "page_version": re.search('data-page-version="(.*?)"', page)[1],
            "file": "p2.py",
            "text": RIGHT["p2.py"],
        }
        client.post(f"/try{item}", data=form)
        page = client.get(f"/item{item}").text
        assert "It has 24. As 2 slips: <b>38.4</b>" in page
        assert ">1 slip: P2 gets 48<" in page
        fix = re.search('data-fix="(.*?)"', page)[1]
        client.post(f"/slip{item}", data=form | {"fix": fix, "slips": "", "reason": "A missing `not`."})
    done("review", out)
    assert points(out) == 38.4
    assert "gets 60. We take off 20% for each of 2 mistakes" in feedback(out, "12")
    write(course / "settings.toml", "slips.cost = 0.1\n" + SETTINGS)
    mark(course)
    assert points(out) == 48.6


@pytest.mark.slow
def test_a_command_says_when_its_edit_leaves_a_proven_slip_and_can_count_for_itself(out, tmp_path):
    fixed = write(tmp_path / "p2.py", TWO_SLIPS.replace("if p1", "if not p1"))
    assert "a proven slip at p2.py, line 13, which this edit does not mend" in done("try", out, 12, fixed)
    write(fixed, ONE_SLIP)
    assert "raises no mark" in refused("try", out, 12, fixed, "--slip", "The same again.")
    write(
        fixed, RIGHT["p2.py"].replace("rng.choice(winning or moves(heaps))", "(winning or moves(heaps))[0]")
    )
    assert "As 2 slips: 38.4." in done("try", out, 12, fixed, "--problem", "p2")
    done("try", out, 12, fixed, "--problem", "p2", "--slip", "One idea.", "--slips", 1)
    assert points(out) == 48


@pytest.mark.slow
@pytest.mark.parametrize("proven", [PROVEN.new, "    "], ids=["changed", "removed"])
@pytest.mark.parametrize(
    ("old", "new", "slips"),
    [
        ("", "", 1),
        ("if p1", "if not p1", 2),
        ("def choose", "import os\ndef choose", 2),
        ("def ", "\ndef ", 1),
    ],
)
def test_a_proven_slip_is_counted_beside_any_other_edit(out, proven, old, new, slips):
    with open_results(out) as marked:
        entry = prove(marked, replace(PROVEN, new=proven))
        start = mended_files(marked, entry, "p2")["p2.py"].decode()
        fix = Fix(marked, entry, {"p2.py": start.replace(old, new).encode()}, ["p2"])
    assert (fix.slips("p2"), fix.cautions) == (slips, [])


@pytest.mark.slow
def test_a_counted_fix_is_where_the_next_one_starts(out):
    lines = RIGHT["p2.py"].split("\n")
    edited = "\n".join(["import os", "import sys", *lines[1:], "# The end.", ""]).encode()
    with open_results(out) as marked:
        fix = Fix(marked, entry := marked.find("12"), {"p2.py": edited}, ["p2"])
        fix.run(1)
        deciding.decide(marked, fix.decisions(marked, "Two slips."))
        assert mended_files(marked, entry, "p2")["p2.py"].rstrip() == edited.rstrip()
