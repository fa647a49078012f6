"""The snake lab's figures: `python -m benchmarks.labs.snake [games | marks] [--quick]`.

`games` repeats the paper's experiment and measures the acceptance lines. `marks` marks the model answer,
the starters and the wrong answers. By default it does both.
"""

import time
from dataclasses import dataclass
from random import Random
from statistics import stdev

from benchmarks.labs.figures import (
    Bar,
    Estimate,
    is_quick,
    mean,
    print_bars,
    print_marks,
    print_table,
    rate,
    run_parts,
)
from grader.lab import Edit
from labs.snake import game
from labs.snake.model import SnakeModel
from labs.snake.paper import PaperAgent, Player
from labs.snake.solutions import p1, p2, p3, p4

QUICK_GAMES = 2
WIN, LOSS, DRAW = 1, -1, 0


def reference(state: game.State, me: int, rng: Random) -> str:
    return p4.choose_move(state, me, SnakeModel(state), rng)


def plain_search(state: game.State, me: int, rng: Random) -> str:
    """A student's likely first try: the given model as it is, with its random playouts."""
    table = p2.search(SnakeModel(state), p4.ITERATIONS, rng, p4.EXPLORATION, len(game.CELLS))[me]
    return max(table, key=table.__getitem__)


PLAYERS: dict[str, Player] = {
    "random": p1.random_move,
    "scripted": p1.scripted_move,
    "paper": PaperAgent(p2.search, p3.make_model),
    "MCTS-10": PaperAgent(p2.search, p3.make_model, iterations=10),
    "MCTS-1,000": PaperAgent(p2.search, p3.make_model, iterations=1000),
    "joint": PaperAgent(p2.search, p3.make_model, "joint"),
    "draw fix": PaperAgent(p2.search, p3.make_model, "alternating_draw"),
    "plain search": plain_search,
    "reference": reference,
}
GAMES = {
    ("paper", "random"): 200,
    ("paper", "scripted"): 200,
    ("paper", "MCTS-10"): 100,
    ("paper", "paper"): 200,
    ("paper", "MCTS-1,000"): 30,  # in place of the paper's MCTS-10,000, which costs ten times as much
    ("joint", "random"): 60,
    ("draw fix", "random"): 60,
    ("draw fix", "paper"): 60,
    ("plain search", "paper"): 60,
    ("reference", "random"): 200,
    ("reference", "scripted"): 200,
    ("reference", "paper"): 200,
    ("random", "random"): 2000,
    ("random", "scripted"): 2000,
}
ACCEPTANCE = (  # player, opponent, outcome, at least, at most
    ("paper", "random", WIN, 0.30, None),
    ("paper", "random", LOSS, None, 0.08),
    ("paper", "scripted", WIN, 0.30, None),
    ("paper", "scripted", LOSS, None, 0.08),
    ("paper", "paper", DRAW, 0.65, None),
    ("reference", "random", WIN, 0.90, None),
    ("reference", "scripted", WIN, 0.85, None),
    ("reference", "paper", WIN, 0.45, None),
    ("reference", "paper", LOSS, None, 0.18),
)

CHOICE = "table = search(Territory(model, me), ITERATIONS, rng, EXPLORATION, max_depth=len(BOARD))[me]"
WRONG_PLAYERS = {
    "the paper's agent": Edit(
        "p4.py",
        CHOICE,
        'import p3; table = search(p3.make_model(state, me, "alternating"), 100, rng, 2**0.5, 100)[me]',
    ),
    "least visited move": Edit("p4.py", "return max(moves", "return min(moves"),
    "over budget": Edit("p4.py", "ITERATIONS = 100", "ITERATIONS = 1000"),
}


@dataclass(frozen=True)
class Pairing:
    outcomes: list[int]
    head_on: int  # draws in which both snakes entered one cell
    cpu_seconds: float

    def share(self, outcome: int) -> Estimate:
        return rate(self.outcomes.count(outcome), len(self.outcomes))


def play(player: str, opponent: str, games: int) -> Pairing:
    """Each start is played from both seats, and every pairing gets the same starts."""
    outcomes, head_on, began = [], 0, time.process_time()
    for number in range(games):
        me, rng = number % 2, Random(f"{player} {opponent} {number}")
        seats = {me: PLAYERS[player], 1 - me: PLAYERS[opponent]}
        state = game.random_start(Random(number // 2))
        while not state.result:
            state = game.step(state, tuple(seats[seat](state, seat, rng) for seat in (0, 1)))
        outcomes.append(round(state.result[me] - state.result[1 - me]))
        head_on += state.heads[0] == state.heads[1]
    return Pairing(outcomes, head_on, time.process_time() - began)


def games() -> bool:
    played: dict[tuple[str, str], Pairing] = {}

    def row(pair: tuple[str, str]) -> list[object]:
        count = QUICK_GAMES if is_quick() else GAMES[pair]
        found = played[pair] = play(*pair, count)
        shares = [f"{found.share(outcome):.0%}" for outcome in (WIN, LOSS, DRAW)]
        net = f"{mean(found.outcomes):.3f}, sd {stdev(found.outcomes):.2f}"
        return [
            *pair,
            count,
            *shares,
            f"{found.head_on / count:.0%}",
            net,
            f"{found.cpu_seconds / count:.2f}",
        ]

    header = ["Player", "Opponent", "Games", "Win", "Loss", "Draw", "Head-on", "Win - loss", "CPU s a game"]
    print_table(header, map(row, GAMES))
    words = {WIN: "wins", LOSS: "losses", DRAW: "draws"}
    return print_bars(
        [
            Bar(f"{a} v {b}, {words[outcome]}", played[a, b].share(outcome), least, most, ".1%")
            for a, b, outcome, least, most in ACCEPTANCE
        ]
    )


def marks() -> None:
    print_marks("snake", {label: [edit] for label, edit in WRONG_PLAYERS.items()}, QUICK_GAMES)


if __name__ == "__main__":
    run_parts(games, marks)
