"""The right searches really are right: each of their moves is a best move by a brute force of the rules."""

import math
import random
import sys
import zlib
from functools import cache
from types import ModuleType

import pytest

from tests.fixtures.model_modules import parse
from tests.fixtures.right_searches import MINIMAX_ONLY, STYLES, submission
from tests.helpers import board, model_reads

WIN = 10**10
BONUSES = 1000  # No style adds more than this to a value, for the score or for haste.
STEPS = {"E": (0, 1), "N": (-1, 0), "S": (1, 0), "W": (0, -1)}

# In the first, W starts stuck and Pac-Man can step on a ghost that stands on the last food.
DRAWN = [("%%%%%%%", "%WX.P %", "%%%% %%", "%%%%%%"), ("%%%%%%%", "%W%P. %", "%%% .X%", "%%%%%%%")]


def noise(food_steps, ghost_steps):
    """An evaluation with few ties, so that a wrong step anywhere in a tree tends to change the move."""
    return zlib.crc32(repr((food_steps, ghost_steps)).encode())


def random_rows(rng, ghosts):
    """A room of 3 by 4 cells with two walls in it, which are too few to shut Pac-Man in."""
    marks = list(("WXYZ"[:ghosts] + "%%" + "." * rng.randint(1, 3)).ljust(11))
    rng.shuffle(marks)
    marks.insert(rng.choice([1, 2, 4, 5, 6, 7, 9, 10]), "P")
    return ("%" * 6, *(f"%{''.join(marks[i : i + 4])}%" for i in (0, 4, 8)), "%" * 6)


@cache
def games(boards_each=6):
    rng = random.Random(0)
    sizes = [(1, 1), (1, 2), (1, 3), (2, 1), (2, 2), (2, 3), (3, 1), (3, 2), (4, 1), (4, 2)]
    drawn = [(rows, k) for rows in DRAWN for k in (1, 2, 3)]
    made = [(random_rows(rng, ghosts), k) for ghosts, k in sizes for _ in range(boards_each)]
    return [(rows, model_reads(board(*rows, seed=1)), k) for rows, k in drawn + made]


def beside(rows, cell):
    cells = {move: (cell[0] + down, cell[1] + right) for move, (down, right) in STEPS.items()}
    return {move: (r, c) for move, (r, c) in cells.items() if rows[r][c] != "%"}


def children(rows, cells, food, actor):
    targets = {m: to for m, to in beside(rows, cells[actor]).items() if actor == 0 or to not in cells[1:]}
    return {
        move: ((*cells[:actor], to, *cells[actor + 1 :]), food if actor or to in cells[1:] else food - {to})
        for move, to in (targets or {"": cells[actor]}).items()
    }


@cache
def distances(rows, start):
    steps, ring = {}, {start}
    for distance in range(20):
        steps |= dict.fromkeys(ring, distance)
        ring = {near for cell in ring for near in beside(rows, cell).values()} - set(steps)
    return steps


@cache
def value(rows, cells, food, turn, horizon, average):
    if cells[0] in cells[1:] or not food:
        return -WIN if food else WIN
    if turn == horizon:
        steps = distances(rows, cells[0])
        return noise(*(sorted(steps.get(cell, 99) for cell in group) for group in (food, cells[1:])))
    actor = turn % len(cells)
    options = children(rows, cells, food, actor).values()
    values = [value(rows, *child, turn + 1, horizon, average) for child in options]
    return max(values) if actor == 0 else math.fsum(values) / len(values) if average else min(values)


def wrong_moves(play, average, ghosts_count_from_own_turn=False):
    wrong = []
    for rows, problem, k in games():
        cells, food = problem.start.cells, problem.start.food
        lines = [line for line in play(problem, k)[0].split("\n") if " moving " in line]
        for turn, line in enumerate(lines):
            actor, move = turn % len(cells), line.split(" ")[-1]
            horizon = k * len(cells) + actor * ghosts_count_from_own_turn
            options = children(rows, cells, food, actor)
            if actor == 0 or not average:
                values = {m: value(rows, *child, actor + 1, horizon, average) for m, child in options.items()}
                if abs(values[move] - (min if actor else max)(values.values())) > BONUSES:
                    wrong.append((rows, k, line))
            cells, food = options[move]
    return wrong


@pytest.fixture
def load(monkeypatch):
    """Import a style's file, with the noise for its evaluation, to play games of three rounds."""

    def run(name, source):
        monkeypatch.setitem(sys.modules, name, module := ModuleType(name))
        exec(source, vars(module))
        return module

    def load(files, name):
        common = run("common", files["common.py"])
        common.WIN, common.rate = WIN, noise
        return run(name, files[f"{name}.py"])

    monkeypatch.setitem(sys.modules, "parse", parse)
    monkeypatch.setattr(parse, "MAX_ROUNDS", 3)
    return load


def plays_minimax(p5):
    return not all(wrong_moves(p5.min_max_multiple_ghosts, False, own_turn) for own_turn in (False, True))


@pytest.mark.slow
@pytest.mark.parametrize("style", STYLES)
def test_every_move_is_a_minimax_move(load, style):
    assert plays_minimax(load(submission(style), "p5"))


@pytest.mark.slow
@pytest.mark.parametrize("style", [style for style in STYLES if style not in MINIMAX_ONLY])
def test_every_move_of_pacman_is_an_expectimax_move(load, style):
    assert wrong_moves(load(submission(style), "p6").expecti_max_multiple_ghosts, average=True) == []


@pytest.mark.parametrize(
    ("right", "faulty"),
    [
        ("agent, depth = 0, depth + 1", "agent, depth = 0, k"),
        ("return value(state, agent + 1, depth, k, ghost_value)", "return 0"),
        ('food=set(state["food"]))', 'food=state["food"])'),
        ('if agent > len(state["ghosts"]):', "if agent > 1:"),
    ],
)
def test_the_brute_force_notices_a_fault(load, right, faulty):
    files = submission("max_and_min_functions")
    assert not plays_minimax(load(files | {"p5.py": files["p5.py"].replace(right, faulty)}, "p5"))
