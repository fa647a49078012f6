"""How the checks call your code. This runs beside it, at home and at marking."""

from __future__ import annotations

from itertools import islice
from random import Random
from typing import Any

from labs.arcade import GHOST_NAMES, State, load_maze
from labs.fuzzy import drills
from labs.fuzzy.actions import filled_table
from labs.fuzzy.baselines import RandomActions
from labs.fuzzy.game import MAZE, RULES, new_game
from labs.fuzzy.runs import TEST_GAMES, TRAINING_GAMES, Coach, Played, play_run, run_score
from labs.fuzzy.senses import Inputs
from labs.fuzzy.transcript import follow, transcribe, transcribe_again

Case = dict[str, Any]


def memberships(student: Any, case: Case) -> Any:
    return student.p1.memberships(case["x"], case["peaks"])


def active_states(student: Any, case: Case) -> Any:
    return student.p1.active_states(case["distances"], case["peaks"])


def ghost_behaviour(student: Any, case: Case) -> Any:
    return student.p2.ghost_behaviour(Inputs(**case))


def ghost_moves(student: Any, case: Case) -> list[str]:
    """The start of a game against a Pac-Man who takes random actions, with a generator of her own."""
    state = new_game(case["maze"])
    pacman = RandomActions(state.maze, Random(case["seed"] + 1))
    lines = transcribe(state, lambda obs: pacman.act(obs, False), student.p2, Random(case["seed"]))
    return list(islice(lines, case["ticks"]))


def show_game(case: Case) -> str:
    return f"Up to {case['ticks']} ticks in maze '{case['maze']}'. The ghosts' rng is Random({case['seed']})."


def first_wrong_ghost(case: Case, expected: tuple[str, ...], got: tuple[str, ...]) -> str | None:
    start = new_game(case["maze"])
    for (_, right), (_, yours) in zip(follow(start, expected), follow(start, got)):
        for i, decision in right.items():
            if yours[i].behaviour != decision.behaviour:
                return f"the rules. Ghost {GHOST_NAMES[i]} had {decision.inputs}."
            if yours[i].move != decision.move:
                return (
                    f"ghost {GHOST_NAMES[i]} chose '{decision.behaviour}', which is right. Check its move. "
                    "If the move is random, you may call rng too often or too little, here or earlier."
                )
    return None


def q_value(student: Any, case: Case) -> Any:
    return student.p3.q_value(filled_table(0) | case["q"], dict(case["active"]), case["a"])


def updates(student: Any, case: Case) -> list[dict[str, Any]]:
    """For each step, the entries that it changed."""
    tables = {"q": filled_table(case["initial q"]), "counts": filled_table(0)}
    changes = []
    for active, a, r, next_active, next_actions in case["steps"]:
        before = {name: dict(table) for name, table in tables.items()}
        student.p3.update(*tables.values(), dict(active), a, r, dict(next_active), list(next_actions))
        changes.append(
            {
                f"{name}[{entry[0]}, {entry[1]!r}]": table[entry]
                for name, table in tables.items()
                for entry, old in before[name].items()
                if (entry[0] in active and entry[1] == a) or table[entry] != old
            }
        )
    return changes


def show_steps(case: Case) -> str:
    return (
        f"Every q starts at {case['initial q']} and every count at 0. "
        f"Each of the {len(case['steps'])} turns is one call of update()."
    )


def first_wrong_step(case: Case, expected: tuple[Case, ...], got: tuple[Case, ...]) -> str | None:
    for step, right, yours in zip(case["steps"], expected, got):
        if right.keys() != yours.keys() or any(abs(right[key] - yours[key]) > 1e-9 for key in right):
            return "work this step by hand: active={}, a={!r}, r={}, next_active={}, next_actions={}".format(
                *step
            )
    return None


class Seat:
    """One learner, for one run."""

    def __init__(self, student: Any, rng: Random) -> None:
        self._p2 = student.p2
        self._ghosts_rng = Random(rng.getrandbits(64))
        self._mazes = [load_maze(MAZE)]
        self._coach = Coach(student.p4.Learner(self._mazes[0], rng))

    def train(self) -> None:
        """Training games are not scored, so they are played here, which is several times quicker."""
        self._play(test_games=0)

    def move(self, data: dict[str, Any]) -> str:
        """In a marked test game, the game and the ghosts are the marker's. Only the state comes here."""
        return self._coach.show(State.from_data(data, self._mazes, RULES), False)

    def practise(self) -> tuple[float, list[str]]:
        """A whole run: its score, and the transcript of its last game."""
        games = self._play(TEST_GAMES)
        return run_score(games), transcribe_again(games[-1], self._p2)

    def _play(self, test_games: int) -> list[Played]:
        return list(
            play_run(self._coach.show, self._p2.ghost_move, self._ghosts_rng, TRAINING_GAMES, test_games)
        )


class Twin:
    """One learner, for its drills."""

    def __init__(self, student: Any, rng: Random) -> None:
        self._rng = rng
        self._mazes = [load_maze(MAZE)]
        self._coach = Coach(student.p4.Learner(self._mazes[0], rng))

    def train(self, prices: tuple[int, int, int], seed: int) -> None:
        """The seed decides the drills, and her luck in them."""
        self._rng.seed(f"luck {seed}")
        for _ in drills.play_drills(self._coach.show, Random(seed), drills.Prices(*prices)):
            pass  # Keeping the states would only make work for the garbage collector.

    def quiz(self, seed: int) -> list[list[str]]:
        return drills.quiz(self._coach.show, Random(seed))

    def move(self, data: dict[str, Any]) -> str:
        return self._coach.show(State.from_data(data, self._mazes, drills.RULES), False)
