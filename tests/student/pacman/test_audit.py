"""Searches are read from inside. `benchmarks.searches` measures the same at length."""

import random
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.kits.sources import Edit, edited
from grader.marking.limits import Limits
from grader.student.pacman.audit import faults
from grader.student.pacman.audit.calls import read_recording
from grader.student.pacman.variant import CLASSIC
from tests.fixtures.catalogue.correct import MODEL, PLAIN
from tests.fixtures.catalogue.fakes import FAKE_NAMES, fakes, is_caught_out
from tests.fixtures.catalogue.machine_faults import FAULTS, RIGHT, FaultySearch, make_faults, single_faults
from tests.fixtures.right_searches import MINIMAX_ONLY, STYLES, submission
from tests.helpers import findings, mark

STUDENTS = RIGHT["two functions"]
# One problem for each, by turns.
SINGLE_FAULTS = [
    FaultySearch("two functions", fault.problems[number % len(fault.problems)], (fault,))
    for number, fault in enumerate(FAULTS["two functions"])
]


def losses(result, problem):
    return {code: finding for code, finding in findings(result, problem).items() if finding.points_lost}


def students(problem, *replacements):
    return edited(STUDENTS, *(Edit(f"{problem}.py", old, new) for old, new in replacements))


def test_a_fault_is_told_with_its_board_its_moves_its_line_and_a_command():
    stuck = next(each for each in single_faults() if each.faults[0].new.endswith("return 0"))
    result = mark(stuck.files, "p5")
    assert result.total == 16
    message = losses(result, "p5")["stuck-ghost-in-search"].message
    for piece in (
        "%X W     P.  .%",
        "1. Pac-Man: E. Ghost W: W.",
        "%XW       P  .%",
        "X cannot move here. Your search stops, and returns 0.",
        "p5.py, line 53:  return 0",
        "python -m grader tree p5 stuck --k 2",
    ):
        assert piece in message


@pytest.mark.slow
@pytest.mark.parametrize("search", SINGLE_FAULTS, ids=str)
def test_one_fault_is_one_finding_on_the_scale(search):
    (fault,), result = search.faults, mark(search.files, search.problem)
    kind = next(kind for kind in faults.ALL_KINDS if kind.code == fault.code)
    assert list(losses(result, search.problem)) == [fault.code]
    assert result.total == (7 if kind.is_wrong_idea else 16)
    line = losses(result, search.problem)[fault.code].place.line
    assert line == search.line_of(fault) or not fault.shows_at_its_line
    assert "One change is not enough" not in losses(result, search.problem)[fault.code].message


@pytest.mark.slow
def test_several_faults_are_found_at_once_and_one_more_never_raises_the_mark():
    """One fault may hide another. The benchmark measures how often, on a sample that is large enough."""
    rng = random.Random("quick")
    for search in (make_faults(3, rng) for _ in range(3)):
        two, three = (mark(replace(search, faults=search.faults[:n]).files, search.problem) for n in (2, 3))
        assert three.total <= two.total <= 16
        assert sum(fault.code in findings(three, search.problem) for fault in search.faults) >= 2


@given(st.lists(st.sampled_from(faults.ALL_KINDS), max_size=8), st.sampled_from(faults.ALL_KINDS))
def test_the_scale_never_rises_with_another_fault(kinds, another):
    assert 0 < faults.share_kept([*kinds, another]) <= min(0.8, faults.share_kept(kinds))


@given(st.lists(st.sampled_from(faults.ALL_KINDS), min_size=2, max_size=3))
def test_the_scale_rises_with_each_mend_while_a_whole_fault_is_left(kinds):
    kinds.append(faults.COUNTS_TURNS)
    assert faults.share_kept(kinds[1:]) > faults.share_kept(kinds)


@pytest.mark.slow
def test_a_fault_on_two_lines_names_both_and_no_line_that_is_right():
    early = (
        ("eat(food, cell), depth, 0", "eat(food, cell), depth - 1, 0"),
        ("moved, food, depth, index", "moved, food, depth - 1, index"),
    )
    parts = losses(mark(students("p6", *early), "p6"), "p6")["k-counts-turns"].parts
    named = [part.text for part in parts if part.kind == "place"]
    assert [new in line for line, (_, new) in zip(named[:2], early, strict=True)] == [True, True]
    assert not any("return pacman_value" in line for line in named)


@pytest.mark.slow
def test_a_search_whose_faults_hide_its_values_gains_by_playing_its_game():
    broken = (("moved = list(ghosts)", "moved = ghosts"), ("best = max(best, value)", "best = 7"))
    broken += (("return sum(values) / len(values) if average else min(values)", "return 9"),)
    game = "return parse.play(problem, pacman=player, ghosts=player, stop_on_repeat=True)"
    silent = mark(students("p5", *broken, (game, "player(problem.start); return '', ''")), "p5")
    playing = mark(students("p5", *broken), "p5")
    assert 0 < silent.total < playing.total <= 8 and playing.review
    assert "state-leaks" in losses(playing, "p5")


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_a_right_search_in_any_style_keeps_full_marks(style):
    problem = "p5" if style in MINIMAX_ONLY or STYLES.index(style) % 2 else "p6"
    result = mark(submission(style), problem)
    assert (result.total, result.review) == (20, [])


@pytest.mark.slow
@pytest.mark.parametrize("name", FAKE_NAMES)
def test_a_fake_earns_next_to_nothing_or_goes_to_review(name):
    assert is_caught_out(mark(fakes("p5")[name], "p5"), "p5")


@pytest.mark.slow
def test_a_search_that_cannot_be_read_is_marked_by_its_moves():
    files = submission("packed_integer")
    player = "    return parse.play(problem, pacman=player, ghosts=player"
    idle = mark(edited(files, Edit("common.py", player, player[:-6] + "parse.random_move")), "p5")
    assert (idle.total, list(losses(idle, "p5")), idle.review) == (12, ["ghosts-not-minimax"], [])
    fixed = {"p6.py": files["p6.py"] + "\nplay = expecti_max_multiple_ghosts\n"}
    fixed["p6.py"] += "def expecti_max_multiple_ghosts(problem, k): return play(problem, 6)\n"
    assert list(losses(mark(files | fixed, "p6"), "p6")) == ["k-ignored"]


@pytest.mark.slow
@pytest.mark.parametrize("ending", ["'', ''", "'WIN: Ghost', 'Ghost'"])
def test_a_search_that_plays_no_game_is_still_read_and_earns_a_third(ending):
    game = "return parse.play(problem, pacman=player, ghosts=player, stop_on_repeat=True)"
    files = students(
        "p5", (game, f"player(problem.start); return {ending}"), ("food, k, s", "food, k - 1, s")
    )
    result = mark(files, "p5")
    assert set(losses(result, "p5")) == {"could-not-verify", "one-round-short"}
    assert (result.total, [item.code for item in result.review]) == (5.33, ["could-not-verify"])


@pytest.mark.slow
def test_a_crash_in_a_search_that_plays_no_game_is_one_more_fault():
    game = "return parse.play(problem, pacman=player, ghosts=player, stop_on_repeat=True)"
    silent = "player(problem.start); assert len(problem.start.maze.rows) != 4; return '', ''"
    result = mark(students("p5", (game, silent), ("food, k, s", "food, k - 1, s")), "p5")
    assert (result.total, losses(result, "p5")["crashed"].points_lost) == (4.67, 3)


@pytest.mark.slow
def test_a_ghost_layer_that_only_evaluates_is_shown_at_its_line():
    onward = "ghost_value(maze, pacman, moved, food, depth, index + 1, average)"
    result = mark(students("p6", (onward, "evaluate(pacman, moved, food)")), "p6")
    assert "evaluate(pacman, moved, food)" in losses(result, "p6")["k-ignored"].place.source
    assert result.total <= 7


@pytest.mark.slow
def test_a_ghost_that_takes_pac_mans_place_in_his_search_is_a_wrong_idea():
    borrowed = "parse.State(state.maze, (state.cells[state.mover], *state.ghosts), state.food, 0, 0)"
    call = f"pacman_value(state.maze, {borrowed}.pacman, list(state.ghosts), set(state.food), k, False)"
    player = "        return choose(state, k, False)"
    files = students("p5", (player, f"        if state.mover: {call}; return state.moves()[0]\n{player}"))
    assert losses(mark(files, "p5"), "p5")["ghosts-search-as-pacman"].place.source.startswith(
        "if state.mover"
    )


@pytest.mark.slow
def test_a_function_that_requires_verbose_is_marked_with_advice():
    result = mark(edited(PLAIN, Edit("p6.py", "(problem, k):", "(problem, k, verbose):")), "p6")
    assert (result.total, "extra-argument" in findings(result, "p6")) == (20, True)


@pytest.mark.slow
def test_code_that_reads_problem_as_a_global_is_still_stopped_after_its_first_move():
    files = edited(PLAIN, Edit("p5.py", "(problem, k):", "(game, k):"))
    result = mark(files, "p5")
    assert (result.total, result.review, "reads-global" in findings(result, "p5")) == (20, [], True)


@pytest.mark.slow
def test_the_2023_editions_search_for_one_ghost_is_read():
    source = STUDENTS["p6.py"].replace(
        "expecti_max_multiple_ghosts(problem, k", "expectimax_single_ghost(problem, k, v"
    )
    result = mark(MODEL | {"p5.py": source.replace("food, k, s", "food, k + 1, s")}, "p5", name="pacman-2023")
    assert (result.total, list(losses(result, "p5"))) == (12, ["too-deep"])
    assert "python -m grader" not in losses(result, "p5")["too-deep"].message  # It has no kit.


@pytest.mark.slow
def test_each_of_two_faults_gets_its_own_proved_edit_and_the_mark_stays_on_the_scale():
    files = students("p6", ("food, k, s", "food, k - 1, s"), ("/ len(values) if", "/ (len(values) + 1) if"))
    result = mark(files, "p6", limits=Limits(search_for_slips=True))
    edits = {code: finding.edits[0].new for code, finding in losses(result, "p6").items()}
    assert "food, k, state" in edits["one-round-short"] and "+ 1" not in edits["not-the-mean"]
    assert result.total == 14


JSON = st.recursive(
    st.none() | st.integers() | st.floats() | st.text("ab:1.py\n%P", max_size=6),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text("ab", max_size=1), inner, max_size=2),
    max_leaves=6,
)
CALL = {
    "parent": None,
    "function": "p.py:1:f",
    "callers": [["p.py", 2, {}]],
    "integers": {},
    "fields": [1],
    "end": 3,
}


@settings(max_examples=80)
@given(st.sampled_from([*CALL, "result"]), JSON)
def test_a_report_that_the_students_code_has_spoiled_is_read_whole_or_not_at_all(name, value):
    report = {
        "paths": {"p.py:1:f": [["x"]]},
        "calls": [CALL, CALL | {name: value}],
        "work": 0,
        "is_cut": False,
    }
    calls = read_recording(report, CLASSIC).calls
    assert len(calls) in (0, 2)
    for call in calls:
        assert all(call.read(key) is not None for key in call.keys)
        assert isinstance(call.site[1], int) and isinstance(call.definition[1], int)
