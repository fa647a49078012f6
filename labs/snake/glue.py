"""How the grader calls your functions. All of this runs in the same process as your code."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

from labs.snake import board, game
from labs.snake.model import SnakeModel
from labs.snake.paper import PaperAgent, Player
from labs.snake.toys import TOYS

Case = dict[str, Any]
Line = tuple[str, ...]  # actions, one after another


def position(case: Case) -> game.State:
    return board.read("\n".join(case["board"]))


def show_position(case: Case) -> str:
    return "\n".join([*case["board"], _keywords({key: case[key] for key in case if key != "board"})])


def show_search(case: Case) -> str:
    call = "search({toy}({}), {iterations}, Random({seed}), c={c}, max_depth={max_depth})"
    return call.format(_keywords(case["settings"]), **case)


def _keywords(values: Case) -> str:
    return ", ".join(f"{key}={value!r}" for key, value in values.items())


def simple_moves(student: Any, case: Case) -> dict[str, Any]:
    """Problem 1: what each simple player does in one position, from each seat."""
    return {
        f"{name}(state, {me}, Random({case['seed']}))": getattr(student.p1, name)(
            position(case), me, Random(case["seed"])
        )
        for name in ("random_move", "scripted_move")
        for me in (0, 1)
    }


def transcript(student: Any, case: Case) -> Any:
    """Problem 1: a whole game."""
    return student.p1.play(game.Problem(position(case), case["seed"]))


class Watched:
    """A toy that notes the actions that led to each playout, to show where two searches part."""

    def __init__(self, toy: Any) -> None:
        self.toy = toy
        self.descents: list[str] = []

    def sample(self, rng: Random) -> tuple[Any, Line]:
        return self.toy.sample(rng), ()

    def players(self, state: tuple[Any, Line]) -> Any:
        return self.toy.players(state[0])

    def actions(self, state: tuple[Any, Line], player: int) -> Any:
        return self.toy.actions(state[0], player)

    def step(self, state: tuple[Any, Line], joint: tuple[str, ...], rng: Random) -> tuple[Any, Line]:
        return self.toy.step(state[0], joint, rng), (*state[1], "+".join(joint))

    def playout(self, state: tuple[Any, Line], depth: int, rng: Random) -> Any:
        self.descents.append(", ".join(state[1]))
        return self.toy.playout(state[0], depth, rng)


def toy_search(student: Any, case: Case) -> dict[str, Any]:
    """Problem 2: the actions of each iteration, and then what the search returns."""
    model = Watched(TOYS[case["toy"]](**case["settings"]))
    root = student.p2.search(model, case["iterations"], Random(case["seed"]), case["c"], case["max_depth"])
    if isinstance(root, dict):  # an empty table for a player who does not move there is harmless
        root = {player: table for player, table in root.items() if table != {}}
    descents = {f"actions of iteration {number}": line for number, line in enumerate(model.descents, 1)}
    return {**descents, "returned": root}


def model_tour(student: Any, case: Case) -> dict[str, Any]:
    """Problem 3: what the model says along every first turn, and along one second turn after each."""
    model = student.p3.make_model(position(case), case["me"], case["kind"])
    steps_per_turn = 1 if case["kind"] == "joint" else 2

    def tour(line: Line) -> Iterator[tuple[str, Any]]:
        seen = _look(model, line, case["seed"])
        yield f"after {', '.join(line)}" if line else "at the start", seen
        actions = seen["actions"]
        if len(line) >= steps_per_turn:
            actions = [actions[case["seed"] % len(actions)]] if actions else []
        if len(line) < 2 * steps_per_turn:
            for action in actions:
                yield from tour((*line, action))

    return dict(tour(()))


def _look(model: Any, line: Line, seed: int) -> dict[str, Any]:
    """Each line starts from a new sample, as in a search, so a model may change its states in place."""
    rng = Random(seed)
    state = model.sample(rng)
    for action in line:
        state = model.step(state, (action,), rng)
    players: Sequence[int] = list(model.players(state))
    actions = sorted(model.actions(state, players[0])) if players else []
    values = model.playout(state, len(line), Random(seed))
    return {"players": players, "actions": actions, "playout": [values[0], values[1]]}


def opponent(answers: Any, name: str) -> Player:
    """An opponent made from somebody's p1, p2 and p3: yours at home, the model answer's at marking."""
    if name == "paper":
        return PaperAgent(answers.p2.search, answers.p3.make_model)
    simple: Player = getattr(answers.p1, f"{name}_move")
    return simple


class Seat:
    """Problem 4: your side of one game."""

    def __init__(self, student: Any, rng: Random, me: int) -> None:
        self.student, self.rng, self.me = student, rng, me

    def choose_move(self, state: game.State) -> Any:
        return self.student.p4.choose_move(state, self.me, SnakeModel(state), self.rng)

    def practice_opponent(self, state: game.State, name: str, seed: int) -> Any:
        return opponent(self.student, name)(state, 1 - self.me, Random(seed))
