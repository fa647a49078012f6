"""Hidden ghosts: the acceptance lines, the thesis's sweeps, and the marks of right and wrong answers.

    python -m benchmarks.labs.hidden_ghosts [--quick] [acceptance] [sweeps] [escapes] [marks]

With no part named, all run.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from random import Random
from statistics import stdev
from types import SimpleNamespace
from typing import Any

from benchmarks.labs.figures import (
    Bar,
    is_quick,
    mean,
    print_bars,
    print_marks,
    print_table,
    rate,
    ratio,
    run_parts,
)
from grader.lab.trying import model_answer, scores
from labs.arcade import Observation
from labs.hidden_ghosts.game import load_mazes, play
from labs.hidden_ghosts.glue import Seat
from labs.hidden_ghosts.memory import BeliefUpdate, Memory
from labs.hidden_ghosts.private import baselines
from labs.hidden_ghosts.private.spots import marked_spots
from labs.hidden_ghosts.simulation import THESIS, Settings, Weights
from labs.hidden_ghosts.solutions import p1, p2, p3, p4
from tests.fixtures.hidden_ghosts_answers import AGENTS, agent

NAME = "hidden-ghosts"
GAMES, BASELINE_GAMES, SWEEP_GAMES = (2, 10, 2) if is_quick() else (100, 1000, 16)

# The thesis's mean scores, initial and adapted. Its depths are in steps, four to a cell.
BY_DEPTHS = {
    (30, 150): (1918, 2317),
    (30, 200): (1984, 1950),
    (30, 250): (2116, 2334),
    (40, 150): (2069, 1928),
    (40, 200): (1918, 2140),
    (40, 250): (1904, 2079),
    (50, 150): (1788, 2021),
    (50, 200): (2097, 2044),
    (50, 250): (1785, 2244),
}
BY_WEIGHTS = {
    Weights(1, 1, 1000): (2116, 2334),
    Weights(1, 0.5, 2000): (2199, 2287),
    Weights(1, 0.2, 5000): (2130, 1891),
    Weights(20, 1, 5000): (2049, 2069),
    Weights(50, 0.1, 5000): (2033, 1978),
    Weights(50, 0.01, 10_000): (2232, 2152),
    Weights(0, 1, 5000): (1538, 1896),
    Weights(1, 0, 5000): (1229, 2101),
    Weights(1, 1, 0): (1892, 2109),
    Weights(50, 1, 100_000): (2196, 2366),
    Weights(1, 0, 0): (1033, 1952),
    Weights(0, 1, 0): (1850, 1793),
    Weights(0, 0, 1000): (760, 1860),
}

Player = Callable[[Random], Callable[[Observation], Any]]  # Made afresh for each game.


@dataclass(frozen=True)
class Result:
    scores: list[int]
    second_mazes: int
    cpu_seconds: float


def run(player: Player, games: int) -> Result:
    started, finals = time.process_time(), []
    for number in range(games):
        *_, final = play(load_mazes(), player(Random(f"player {number}")), Random(f"ghosts {number}"))
        finals.append(final)
    seconds = time.process_time() - started
    return Result([state.score for state in finals], sum(state.level > 0 for state in finals), seconds)


def remembering(move: Callable[[Observation, Memory, Random], str], update: BeliefUpdate | None) -> Player:
    def player(rng: Random) -> Callable[[Observation], str]:
        memory = Memory(load_mazes(), update)

        def choose(obs: Observation) -> str:
            memory.update(obs)
            return move(obs, memory, rng)

        return choose

    return player


def reference(rng: Random) -> Callable[[Observation], object]:
    return Seat(SimpleNamespace(p1=p1, p2=p2, p4=p4), rng).move


@cache
def thesis_agent(adapted: bool, settings: Settings, games: int) -> Result:
    return run(
        remembering(partial(p3.paper_move, adapted=adapted, settings=settings), p1.update_belief), games
    )


def acceptance() -> bool:
    results = {
        "random": run(remembering(baselines.random_move, None), BASELINE_GAMES),
        "one-junction": run(remembering(baselines.one_junction_move, None), BASELINE_GAMES),
        "starter": run(remembering(baselines.starter_move, None), BASELINE_GAMES),
        "initial": thesis_agent(False, THESIS, GAMES),
        "adapted": thesis_agent(True, THESIS, GAMES),
        "initial, level only": thesis_agent(False, Settings(weights=Weights(0, 0, 1000)), GAMES),
        "initial, score only": thesis_agent(False, Settings(weights=Weights(1, 0, 0)), GAMES),
        "reference": run(reference, GAMES),
    }
    print_table(
        ["Player", "Games", "Mean score", "SD", "Second maze", "CPU seconds a game"],
        (_row(name, result) for name, result in results.items()),
    )

    def bar(one: str, other: str, at_least: float | None = None, at_most: float | None = None) -> Bar:
        return Bar(f"{one} / {other}", ratio(results[one].scores, results[other].scores), at_least, at_most)

    return print_bars(
        [
            *(bar(agent, "random", 1.2) for agent in ("initial", "adapted")),
            *(bar(agent, "one-junction", 1.05) for agent in ("initial", "adapted")),
            bar("initial, level only", "initial", at_most=0.85),
            bar("reference", "adapted", 2.5),
            bar("reference", "starter", 1.3),
            Bar("reference, second maze", rate(results["reference"].second_mazes, GAMES), 0.55, format=".0%"),
            bar("adapted", "initial"),
            bar("initial, score only", "initial"),
        ]
    )


def _row(name: str, result: Result) -> list[str]:
    games = len(result.scores)
    figures = [f"{games:,}", f"{mean(result.scores):,.0f}", f"{stdev(result.scores):,.0f}"]
    return [name, *figures, f"{result.second_mazes / games:.0%}", f"{result.cpu_seconds / games:.2f}"]


def sweeps() -> None:
    def row(label: tuple[float, ...], settings: Settings, thesis: tuple[int, int]) -> list[str]:
        cells = [", ".join(f"{number:g}" for number in label)]
        for adapted in (False, True):
            ours = mean(thesis_agent(adapted, settings, SWEEP_GAMES).scores)
            cells += [f"{thesis[adapted]:,}", f"{ours.value:,.0f} ± {ours.high - ours.value:,.0f}"]
        return cells

    columns = ["Initial: thesis", "ours", "Adapted: thesis", "ours"]
    print_table(
        ["Tree, playout", *columns],
        (row(steps, Settings(round(steps[0] / 4), steps[1] // 4), BY_DEPTHS[steps]) for steps in BY_DEPTHS),
    )
    print_table(
        ["Score, time, level", *columns],
        (row(weights, Settings(weights=weights), thesis) for weights, thesis in BY_WEIGHTS.items()),
    )


def escapes() -> None:
    """Every marked spot, once."""
    spots = 4 if is_quick() else len(marked_spots(Random(0)))
    players = {"model answer": model_answer(NAME)} | {name: agent(name) for name in list(AGENTS)[:-1]}
    print_table(
        ["Player", "Escapes"],
        (
            [name, f"{rate(sum(scores(NAME, 'p4', 'escapes', spots, files)), spots):.0%}"]
            for name, files in players.items()
        ),
    )


def marks() -> None:
    print_marks(NAME, AGENTS, quick_games=2)


if __name__ == "__main__":
    run_parts(acceptance, sweeps, escapes, marks)
