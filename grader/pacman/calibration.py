"""Choose the layouts on which wins are counted, and set the pass line between a random and a baseline player.

Nothing here depends on the secret, so a course's lines are the same every term.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass
from statistics import fmean

from grader.pacman.game.rules import State, Strategy, Turn, play, random_player
from grader.pacman.probes.oracle import plain_search_size
from grader.student.core.pass_line import PassLine
from grader.student.pacman.checks.wins import SEARCH_DEPTH, Arena
from grader.student.pacman.layout import Layout, manhattan
from grader.student.pacman.variant import MAX_ROUNDS, Cell

_PILOT_GAMES = 60
_CALIBRATION_GAMES = 1200
_LEAST_GAP = 0.25
_LEAST_SHARE_OF_WIDEST_GAP = 0.6  # a duller layout would only blur the pooled evidence
_MOST_LAYOUTS = 4
_MOST_FOOD = 30
_MOST_BASELINE_ROUNDS = 60  # on average
_BASELINE_GIVES_UP_AFTER_ROUNDS = 200
_MOST_STATES_PER_GAME = 6000
_MOST_STATES_TO_SOLVE = 50_000

_SECONDS_PER_GAME = 2
_SECONDS_PER_STATE = 0.003


def baseline_player(rng: random.Random) -> Strategy:
    """Make a player that keeps out of the ghosts' reach, then heads for the nearest food, ignoring walls.

    It breaks ties at random. It sets the pass lines, so it is frozen: any change to it moves every line.
    """

    def choose(state: State) -> str:
        def drawback(cell: Cell) -> tuple[int, int]:
            nearest_ghost = min(manhattan(cell, ghost) for ghost in state.ghosts)
            return -min(nearest_ghost, 2), min(manhattan(cell, food) for food in state.food)

        drawbacks = {move: drawback(cell) for move, cell in state.layout.exits[state.pacman].items()}
        least = min(drawbacks.values())
        return rng.choice([move for move in drawbacks if drawbacks[move] == least])

    return choose


@dataclass(frozen=True)
class Calibration:
    """The layouts on which a problem's wins are counted, and its pass line."""

    arenas: tuple[Arena, ...]
    test: PassLine


def calibrate(layouts: dict[int, Layout], searching: bool) -> Calibration | None:
    """Choose layouts and a pass line. None if no layout tells the baseline from the random player cheaply."""
    pilots = {case: pilot for case, layout in layouts.items() if (pilot := _pilot(layout, searching))}
    if not pilots:
        return None
    widest = max(gap for gap, _ in pilots.values())
    telling = [case for case, (gap, _) in pilots.items() if gap >= _LEAST_SHARE_OF_WIDEST_GAP * widest]
    # Layouts with several ghosts come first, since they test more of the rules.
    ranked = sorted(telling, key=lambda case: (len(layouts[case].ghosts) == 1, -pilots[case][0], case))
    chosen = sorted(ranked[:_MOST_LAYOUTS])
    games_each = _CALIBRATION_GAMES // len(chosen)
    arenas = tuple(_measure(case, layouts[case], pilots[case][1], games_each) for case in chosen)
    test = PassLine.between(
        poor=fmean(arena.random_rate for arena in arenas),
        good=fmean(arena.baseline_rate for arena in arenas),
        measured_over=games_each * len(arenas),
        max_games=120 if searching else 300,
    )
    return Calibration(arenas, test) if test else None


def _pilot(layout: Layout, searching: bool) -> tuple[float, float] | None:
    """Try a layout: the gap in the players' win rates, and the states searched a game. None if unfit."""
    if len(layout.food) > _MOST_FOOD:
        return None
    games = _games(layout, baseline_player, _PILOT_GAMES, "pilot")
    decisions = [[turn.before for turn in game if turn.before.mover == 0] for game in games]
    rounds = fmean(map(len, decisions))
    if rounds > _MOST_BASELINE_ROUNDS:
        return None
    states = 0.0
    if searching:
        turns = SEARCH_DEPTH * (len(layout.ghosts) + 1)
        states = rounds * fmean(plain_search_size(game[len(game) // 2], turns) for game in decisions[:5])
        if states > _MOST_STATES_PER_GAME:
            return None
    gap = _win_rate(games) - _win_rate(_games(layout, random_player, _PILOT_GAMES, "pilot"))
    return (gap, states) if gap >= _LEAST_GAP else None


def _measure(case: int, layout: Layout, states: float, games: int) -> Arena:
    """Measure both players on new games, so that a layout chosen for a lucky pilot is not overrated."""
    from grader.pacman.solver import count_states, solve  # NumPy takes a while to import

    baseline_rate = _win_rate(_games(layout, baseline_player, games, "measure"))
    best = solve(layout).win_probability if count_states(layout) <= _MOST_STATES_TO_SOLVE else None
    return Arena(
        case=case,
        layout=layout,
        cpu_seconds=round(_SECONDS_PER_GAME + _SECONDS_PER_STATE * states, 1),
        random_rate=_win_rate(_games(layout, random_player, games, "measure")),
        baseline_rate=baseline_rate if best is None else min(baseline_rate, best),
        best_possible=best,
    )


def _games(
    layout: Layout, player: Callable[[random.Random], Strategy], count: int, stage: str
) -> list[list[Turn]]:
    rng = random.Random(f"{stage} {layout.rows}")
    rounds = _BASELINE_GIVES_UP_AFTER_ROUNDS if player is baseline_player else MAX_ROUNDS
    return [list(play(layout, player(rng), random_player(rng), rounds)) for _ in range(count)]


def _win_rate(games: list[list[Turn]]) -> float:
    return fmean(game[-1].after.winner == "Pacman" for game in games)
