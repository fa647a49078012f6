"""Slips are found, proved and charged. `benchmarks.fairness` measures the same at length."""

import random
import re

import pytest

from grader.kits.sources import Edit, edited
from grader.marking.limits import Limits
from grader.repair import proof
from tests.fixtures.catalogue.correct import MODEL, PLAIN, TEXTBOOK, plain_endings
from tests.fixtures.catalogue.machine_slips import make_slip
from tests.fixtures.catalogue.repairs import (
    as_mended,
    assert_commands_show_the_faults,
    edits_shown,
    is_mended_at,
)
from tests.fixtures.catalogue.wrong import COUNTS_DOTS_ON_SHOW, WRONG
from tests.helpers import ROOT, findings, mark

SEARCHING = Limits(search_for_slips=True)
UNSORTED = Edit("parse.py", "return sorted(moves)", "return moves")
FINAL_NEWLINE = Edit("parse.py", 'f"WIN: {winner(game)}"', 'f"WIN: {winner(game)}\\n"')
ROUND_SHORT = Edit("p6.py", "x(problem, k)\n", "x(problem, max(1, k - 1))\n")


def plain(old, new):
    return PLAIN, Edit("parse.py", old, new)


def wrong(problem, name):
    return next(each.files for each in WRONG if (each.problem, each.name) == (problem, name))


SLIPS = {
    "a round short": ("p6", PLAIN, ROUND_SHORT),
    "turns for rounds": ("p5", TEXTBOOK, Edit("p5.py", "turns = k * len(state.cells)", "turns = k")),
    "a missing sort": ("p1", PLAIN, UNSORTED),
    "a stray newline": ("p3", PLAIN, FINAL_NEWLINE),
    "a missing int": ("p1", *plain("int(lines[0][6:])", "lines[0][6:]")),
    "a scoring term": ("p1", *plain('game["score"] += 10', 'game["score"] += 5')),
    "an index": ("p3", *plain('in game["order"][1:]]', 'in game["order"][2:]]')),
    "a comparison": ("p2", *plain('[r][c] != "%" and', '[r][c] == "%" and')),
    "a name": ("p4", *plain("abs(c - column)", "abs(c - colum)")),
    "another move in the transcript": ("p2", *plain("{name} moving {move}", "{name} moving {name}")),
    "a wait": (
        "p4",
        edited(PLAIN, Edit("parse.py", "random.random() / 99", "random.random()")),
        Edit("parse.py", 'max(legal(game, "P"), key', 'max(legal(game, "P") + [""], key'),
    ),
    "a stuck ghost": ("p3", *plain(' if legal(game, name) else ""', "")),
    "indentation": ("p1", *plain('            game["score"] += 10', '        game["score"] += 10')),
    "syntax": ("p2", *plain("    while not winner(game):", "    while not winner(game)")),
}
# These can as well be mended where the value is used.
MENDED_IN_EITHER_PLACE = {"a missing sort": "sorted(", "a missing int": "int("}


@pytest.mark.slow
@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_shown_at_its_line_and_costs_a_fifth(name, tmp_path):
    problem, right, slip = SLIPS[name]
    files = edited(right, slip)
    line = right[slip.file].partition(slip.old)[0].count("\n") + 1
    result = mark(files, problem, limits=SEARCHING)
    (finding,) = (each for each in result.problems[problem].findings if each.points_lost)
    if name in MENDED_IN_EITHER_PLACE:
        assert MENDED_IN_EITHER_PLACE[name] in finding.edits[0].new
    else:
        assert is_mended_at(result, slip.file, line)
    assert not result.review
    assert f"+{finding.edits[0].new}" in finding.message
    assert result.total == pytest.approx(max(0.8 * result.out_of, mark(files, problem).total), abs=0.02)
    assert mark(as_mended(files, result), problem, secret="another").total == result.out_of
    assert_commands_show_the_faults(files, result, tmp_path)


@pytest.mark.slow
def test_infinities_are_made_finite():
    result = mark(edited(PLAIN, plain_endings("float('inf')", "-float('inf')")), "p6", limits=SEARCHING)
    assert (result.total, result.review) == (16, [])
    assert "inf" not in findings(result, "p6")["infinite-values"].edits[0].new


def test_two_slips_are_each_charged():
    result = mark(edited(PLAIN, UNSORTED, FINAL_NEWLINE), "p1", limits=SEARCHING)
    assert (len(edits_shown(result)), result.total) == (2, pytest.approx(15 * 0.8**2))


@pytest.mark.slow
def test_the_secret_changes_neither_the_edit_nor_the_mark():
    first, second = (
        mark(edited(PLAIN, ROUND_SHORT), "p6", secret=s, limits=SEARCHING) for s in ("test", "b")
    )
    assert (first.total, edits_shown(first)) == (second.total, edits_shown(second))


@pytest.mark.slow
def test_slips_made_by_machine_are_mended_and_never_falsely():
    rng = random.Random("quick")
    slips = [make_slip(PLAIN, "p3", rng) for _ in range(12)]
    marked = [(slip, mark(slip.files, "p3", limits=SEARCHING)) for slip in slips]
    lost = [(slip, result) for slip, result in marked if result.total < result.out_of]
    assert sum(is_mended_at(result, slip.file, slip.line) for slip, result in lost) >= 0.75 * len(lost) > 2
    for slip, result in lost:
        assert mark(as_mended(slip.files, result), "p3", secret="another").total >= result.total - 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("problem", "name"),
    [
        ("p1", "public answers hard-coded"),
        ("p2", "ghosts always spare Pac-Man"),
        ("p6", "reflex player, no search"),
        ("p6", "min for mean"),
    ],
)
def test_no_edit_writes_the_answer_though_it_mends_a_typo_beside_it(problem, name):
    files = wrong(problem, name)
    alone = mark(files, problem, limits=SEARCHING)
    assert (alone.total, edits_shown(alone)) == (mark(files, problem).total, [])
    typo = {f"{problem}.py": re.sub(r"(?m)^(def .*):$", r"\1", files[f"{problem}.py"], count=1)}
    assert mark(files | typo, problem, limits=SEARCHING).total <= 0.8 * alone.total + 0.01


@pytest.mark.slow
def test_one_slip_that_breaks_a_rule_and_the_search_is_charged_once():
    result = mark(edited(MODEL, COUNTS_DOTS_ON_SHOW), "p5", limits=SEARCHING)
    (finding,) = (each for each in result.problems["p5"].findings if each.points_lost)
    assert finding.edits[0].new.endswith('None if food else "Pacman"')
    assert result.total == 16


@pytest.mark.slow
def test_blank_work_costs_no_search(monkeypatch):
    searches = []
    monkeypatch.setattr(proof, "SlipSearch", lambda *arguments: searches.append(arguments))
    blank = {
        "p2.py": (ROOT / "p2.py").read_text(encoding="utf-8"),
        "p4.py": "def better_play_multiple_ghosts(problem):\n    return '', 'Pacman'\n",
        "p5.py": "def min_max_multiple_ghosts(problem, k):\n    pass\n",
        "p6.py": MODEL["p6.py"] + "def expecti_max_multiple_ghosts(problem, k):\n    return '', 'Pacman'\n",
    }
    result = mark(MODEL | blank, "p2", "p4", "p5", "p6", limits=SEARCHING)
    assert (result.total, searches) == (0, [])
    assert "defined-twice" in [each.code for each in result.problems["p6"].findings]


@pytest.mark.slow
def test_one_fault_that_takes_everything_and_is_not_mended_goes_to_review():
    result = mark(edited(MODEL, Edit("p2.py", "return parse.play(", "return {}[0](")), "p2", limits=SEARCHING)
    assert (result.total, [item.code for item in result.review]) == (0, ["crashed"])
