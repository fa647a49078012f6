"""A loss names its line, its reason and its next step."""

import pytest

from grader.kits.sources import Edit, edited
from grader.marking.limits import Limits
from grader.student.core.finding import Finding
from grader.student.pacman.diagnosis import weak_play
from grader.student.pacman.moves import check_moves, spell_rounds, written_up_to
from grader.student.pacman.outcome import Ending, Outcome
from tests.fixtures.catalogue.correct import PLAIN, TEXTBOOK
from tests.fixtures.catalogue.repairs import assert_commands_show_the_faults, edits_shown
from tests.helpers import board, findings, mark

# One grid that is changed in place, and a transcript that grows as a list.
ONE_GRID = """
import random
STEPS = {"E": (0, 1), "N": (-1, 0), "S": (1, 0), "W": (0, -1)}

def read_layout_problem(path):
    seed, *rows = open(path).read().split("\\n")
    return int(seed[6:]), [list(row) for row in rows]

def find(grid, name):
    return next((r, row.index(name)) for r, row in enumerate(grid) if name in row)

def pick(grid, r, c):
    moves = [move for move, (dr, dc) in STEPS.items() if grid[r + dr][c + dc] != "%"]
    return random.choice(moves) if moves else None

def play(problem):
    seed, grid = problem
    random.seed(seed, version=1)
    lines = [f"seed: {seed}", "0", *map("".join, grid)]
    score, turn, on_food, winner = 0, 0, False, ""
    while not winner:
        name = "PW"[turn % 2]
        turn += 1
        r, c = find(grid, name)
        move = pick(grid, r, c)
        dr, dc = STEPS.get(move, (0, 0))
        there = grid[r + dr][c + dc]
        grid[r][c] = " "
        if name == "W" and move:
            if on_food:
                grid[r][c] = "."
            on_food = there == "."
        grid[r + dr][c + dc] = "W" if there == "W" else name
        if name == "P":
            score += 9 if there == "." else -1
        if there in "PW" and move:
            score, winner = score - 500, "Ghost"
        elif not on_food and not any("." in row for row in grid):
            score, winner = score + 500, "Pacman"
        lines.append(f"{turn}: {name} moving {move or ''}")
        for row in grid:
            lines.append("".join(row))
        lines.append(f"score: {score}")
    return "\\n".join([*lines, f"WIN: {winner}"]), winner
"""
GRID = {
    "parse.py": ONE_GRID,
    "p1.py": "from parse import *\ndef random_play_single_ghost(problem):\n    return play(problem)[0]\n",
}


def with_edit(files, old, new, file="parse.py"):
    return edited(files, Edit(file, old, new))


def worst(files, problem):
    return max(mark(files, problem).problems[problem].findings, key=lambda finding: finding.points_lost)


def lines_named(finding):
    return [part.text.partition(":  ")[2] for part in finding.parts if part.kind == "place"]


# The submission, its problem, and how the lines start that wrote the text and set its value.
WRONG_LINES = {
    "a missed penalty": (
        with_edit(GRID, 'score - 500, "Ghost"', 'score, "Ghost"'),
        "p1",
        ['lines.append(f"score', "score += 9"],
    ),
    "a stale flag that redraws food": (
        with_edit(GRID, 'on_food = there == "."', 'if there == ".":\n                on_food = True'),
        "p1",
        ['lines.append("".join(row))', 'grid[r][c] = "."', "on_food = True"],
    ),
    "a score in a dictionary": (
        with_edit(PLAIN, 'game["score"] += 10', 'game["score"] += 15'),
        "p3",
        ["text +=", 'game["score"] += 15'],
    ),
    "None for a stuck ghost": (
        with_edit(PLAIN, 'if legal(game, name) else ""', "if legal(game, name) else None"),
        "p3",
        ["text +=", "return random.choice"],
    ),
    "a wait": (
        with_edit(PLAIN, 'max(legal(game, "P"), key=rating)', 'max([""], key=rating)'),
        "p4",
        ["text +=", 'return max([""]'],
    ),
    "a win with food left": (
        with_edit(PLAIN, '"" if game["food"] else', '"" if game["food"][1:] else'),
        "p2",
        ["return text +", 'return "" if game["food"][1:]'],
    ),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", WRONG_LINES)
def test_a_wrong_transcript_gets_its_lines(name):
    files, problem, starts = WRONG_LINES[name]
    named = lines_named(worst(files, problem))
    assert [line[: len(start)] for line, start in zip(named, starts, strict=True)] == starts


def test_a_value_is_followed_through_states_that_are_never_changed():
    files = with_edit(TEXTBOOK, "else EAT_FOOD_SCORE + PACMAN_WIN", "else PACMAN_WIN")
    assert "score" in worst(files, "p1").place.source.lower() and len(lines_named(worst(files, "p1"))) == 2


@pytest.mark.slow
def test_the_wrong_name_in_a_move_line_is_mended():
    files = edited(
        PLAIN,
        Edit(
            "parse.py",
            "        game = moved(game, name, move)\n",
            "        game = moved(game, name, move)\n        own = move if name == 'P' else own\n",
        ),
        Edit("parse.py", "moving {move}", "moving {own}"),
    )
    result = mark(files, "p2", limits=Limits(search_for_slips=True))
    assert result.total == 12 and len(edits_shown(result)) == 1


@pytest.mark.parametrize(
    ("old", "new", "loop"),
    [
        ('        text += f"{turn}', '        # text += f"{turn}', ["while not winner(game):"]),
        ("    while not winner(game):", "    if False:", ["return text +"]),
    ],
)
@pytest.mark.parametrize("problem", ["p1", pytest.param("p2", marks=pytest.mark.slow)])
def test_a_transcript_with_no_moves_says_whether_the_loop_is_there(problem, old, new, loop):
    finding = worst(with_edit(PLAIN, old, new), problem)
    assert [line[: len(loop[0])] for line in lines_named(finding)] == loop
    assert "remedy" in [part.kind for part in finding.parts]


@pytest.mark.parametrize("edition", ["pacman", "pacman-2023"])
def test_an_untouched_starter_of_any_edition_is_blank(edition):
    files = {
        "parse.py": "def read_layout_problem(file_path):\n    problem = ''\n    return problem\n",
        "p2.py": "def reflex_play_single_ghost(problem, verbose):\n    return '', 'Ghost'\n",
        "p3.py": "def random_play_multiple_ghosts(problem):\n    solution = ''\n    return solution\n",
    }
    result = mark(files, "p2", "p3", name=edition)
    assert result.review == [] and [*findings(result, "p2"), *findings(result, "p3")] == ["not-written"] * 2


def test_work_for_another_edition_is_told_the_arguments_and_the_task():
    source = "def expectimax_single_ghost(problem, k, verbose):\n    return play(problem)\n"
    message = worst(PLAIN | {"p5.py": source}, "p5").message
    assert "def min_max_multiple_ghosts(problem, k):" in message and "The task is new: minimax" in message


def lost(moves, *rows):
    layout = board(*rows)
    assert check_moves(layout, list(moves)).winner == "Ghost"
    return Outcome(layout, Ending.LOST, moves=tuple(moves))


CORRIDOR = "%%%%%%%%%%%%", "%. P   W   %", "%%%%%%%%%%%%"
LOSSES = [
    (lost("E", "%%%%%%", "%. PW%", "%%%%%%"), [weak_play.ONTO_GHOST]),
    (lost("EWEW", *CORRIDOR), [weak_play.WITHIN_REACH]),
    (lost("WWEW", "%%%%%%%", "% P W.%", "%%%%%%%"), [weak_play.TRAPPED]),
    (lost("EEWW" * 4 + "EWEW", *CORRIDOR), [weak_play.WITHIN_REACH, weak_play.DITHERS]),
    (
        lost("EEWW" * 2 + "EWEW", "%%%%%%%%%%%%", "% .P   W   %", "%%%%%%%%%%%%"),
        [weak_play.WITHIN_REACH, weak_play.IGNORES_FOOD],
    ),
]


@pytest.mark.parametrize(("game", "weaknesses"), LOSSES)
def test_a_lost_game_shows_its_weaknesses(game, weaknesses):
    assert [each.weakness for each in weak_play.sightings(game)] == weaknesses


def test_the_commonest_weakness_is_counted_and_shown_on_its_shortest_game():
    finding = weak_play.with_reasons(
        Finding("win-rate", ""), [game for game, _ in LOSSES[::-1]], searches=False
    )
    assert finding.title == weak_play.WITHIN_REACH.title
    assert "In 3 of 5 lost games" in finding.message and "before turn 3:" in finding.message


@pytest.mark.slow
def test_a_weak_player_gets_its_line_and_the_markers_own_game_again(tmp_path):
    files = with_edit(PLAIN, " - danger", " + danger")
    result = mark(files, "p4")
    rate = findings(result, "p4")["win-rate"]
    assert rate.title == weak_play.WITHIN_REACH.title and rate.place.source.startswith("return max(legal")
    assert "--seed" in rate.message and "interval" not in rate.message
    assert_commands_show_the_faults(files, result, tmp_path)


@pytest.mark.slow
def test_each_line_that_crashes_is_reported_with_its_command(tmp_path):
    files = edited(
        PLAIN,
        Edit("parse.py", "    turn = 0\n", '    turn = 0\n    assert "Y" not in game["at"]\n'),
        Edit("parse.py", "    return text + ", '    assert winner(game) == "Pacman"\n    return text + '),
        Edit("parse.py", " - danger", ""),
    )
    result = mark(files, "p4")
    assert len({each.place for each in result.problems["p4"].findings if each.code == "crashed"}) == 2
    assert_commands_show_the_faults(files, result, tmp_path)


@pytest.mark.slow
def test_a_crash_outside_the_marked_games_is_reported_and_costs_nothing():
    files = with_edit(PLAIN, "    turn = 0\n", '    turn = 0\n    assert game["grid"][1] != "%P .WX%"\n')
    crash = findings(mark(files, "p5"), "p5")["also-crashed"]
    assert (
        crash.place.source.startswith("assert")
        and "show p5 short1" in crash.message
        and not crash.points_lost
    )


def test_a_turn_is_found_though_a_stuck_ghosts_line_is_left_out():
    layout = board("%%%%%%%%", "%P  .%W%", "%%%%%%%%")
    assert written_up_to(layout, "1: P moving E\n2: P moving W\n3: P moving E", 2).endswith("2: P moving W")
    assert spell_rounds(layout, ["E", "", "W"]) == ["1. Pac-Man: E. Ghost W: stays.", "2. Pac-Man: W."]
