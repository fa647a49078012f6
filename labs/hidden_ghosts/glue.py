"""How the checks call the student's functions. Every case is what Pac-Man observed, never a real state."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stderr, redirect_stdout
from importlib import import_module
from io import StringIO
from random import Random
from traceback import walk_tb
from typing import Any

from labs.arcade import GHOST_NAMES, Observation, State, new_game
from labs.hidden_ghosts.game import load_mazes
from labs.hidden_ghosts.memory import Belief, Memory, heat
from labs.hidden_ghosts.simulation import IMAGINED_RULES, Model, Settings, Weights
from labs.snake.toys import Dice

Case = dict[str, Any]
DRAWS = 3  # States drawn in a row from one memory, in Problem 2.
SEARCH_FILE = "labs/snake/solutions/p2.py"
TEST_THE_SEARCH = "To test it, go to that folder and run: python p2.py"
DICE_TABLE = {"double": (38, 18.21875), "roll": (15, 4.8125), "stop": (7, 0.65625)}  # From a right search.


def observations(case: Case) -> list[Observation]:
    return [Observation.from_data(data) for data in case["observations"]]


def remembered(case: Case, update_belief: Any = None) -> Iterator[tuple[Observation, Memory]]:
    """Each of the case's observations, with the memory brought up to that tick."""
    memory = Memory(load_mazes(case["mazes"]), update_belief)
    if before := case.get("memory"):
        memory.maze = memory.mazes[before["level"]]
        memory.pills, memory.power_pills = before["pills"], before["power_pills"]
        memory.belief, memory.edible = [dict(ghost) for ghost in before["belief"]], list(before["edible"])
    for obs in observations(case):
        memory.update(obs)
        yield obs, memory


def beliefs(student: Any, case: Case) -> object:
    return {
        f"tick {obs.tick}": dict(zip(GHOST_NAMES, memory.belief))
        for obs, memory in remembered(case, student.p1.update_belief)
    }


def guesses(student: Any, case: Case) -> object:
    def as_recorded(*_: object) -> Belief:
        return list(case["belief"])

    obs, memory = next(remembered(case, as_recorded))
    rng = Random(case["seed"])
    states = [student.p2.determinise(obs, memory, rng) for _ in range(DRAWS)]
    return {f"call {number}": _described(state) for number, state in enumerate(states, 1)}


def _described(state: State) -> object:
    if not isinstance(state, State):
        raise TypeError(f"determinise must return a State, not {type(state).__name__}")
    return {
        **vars(state),
        "rules": "IMAGINED_RULES" if state.rules == IMAGINED_RULES else "other rules",
        "mazes": [maze.name for maze in state.mazes],
        "maze": state.maze.name,
        "ghosts": dict(zip(GHOST_NAMES, state.ghosts)) if len(state.ghosts) == 4 else state.ghosts,
        "pills": frozenset(state.pills),
        "power_pills": frozenset(state.power_pills),
        "events": (),  # The next tick overwrites them, so they cannot matter.
    }


def worth(student: Any, case: Case) -> object:
    state = new_game(load_mazes(), IMAGINED_RULES)
    state.score, state.tick, state.level = case["score"], case["tick"], case["level"]
    return student.p2.value(state, Weights(*case["weights"]))


@contextmanager
def _own_search() -> Iterator[None]:
    """The kit's tree search is a blank, in a second p2.py. "Not written yet" would point at the wrong one."""
    try:
        yield
    except NotImplementedError as error:
        *_, (frame, _line) = walk_tb(error.__traceback__)
        if frame.f_globals["__name__"] != "labs.snake.solutions.p2":
            raise
        raise LookupError(
            f"There is no tree search yet. Copy your p2.py from the snake lab over {SEARCH_FILE}, "
            f"or write it there. {TEST_THE_SEARCH}"
        ) from None


def _try_the_search() -> None:
    """A wrong search gives wrong moves, for which p3.py would be blamed."""
    search = import_module("labs.snake.solutions.p2").search
    try:
        table = search(Dice(target=9), 60, Random(1), 0.8, 3)[0]
        is_right = {action: tuple(pair) for action, pair in table.items()} == DICE_TABLE
    except NotImplementedError:
        raise
    except Exception:
        is_right = False
    if not is_right:
        raise LookupError(f"The fault is in your tree search, {SEARCH_FILE}. {TEST_THE_SEARCH}")


def settings_of(case: Case) -> Settings:
    tree_depth, playout_depth, weights = case["settings"]
    return Settings(tree_depth, playout_depth, Weights(*weights))


@_own_search()
def moves(student: Any, case: Case) -> object:
    """Each tick has its own rng, so a search whose result is not needed does no harm."""
    _try_the_search()
    chosen = {}
    for obs, memory in remembered(case, student.p1.update_belief):
        rng = Random(case["seed"] + obs.tick)
        chosen[f"tick {obs.tick}"] = student.p3.paper_move(
            obs, memory, rng, case["adapted"], settings_of(case)
        )
    return chosen


@contextmanager
def _quietly() -> Iterator[None]:
    """A replay shows the agent its game again. What it prints was seen the first time."""
    with redirect_stdout(StringIO()), redirect_stderr(StringIO()):
        yield


class Seat:
    """The student's agent, with its memory and its budget."""

    def __init__(self, student: Any, rng: Random, is_replay: bool = False) -> None:
        self.memory = Memory(load_mazes(), student.p1.update_belief)
        self.determinise = student.p2.determinise
        with _quietly() if is_replay else nullcontext():
            self.agent = student.p4.Agent(self.memory.maze, rng)

    @_own_search()
    def move(self, obs: Observation) -> object:
        self.memory.update(obs)
        return self.agent.move(obs, Model(obs, self.memory, self.determinise))

    def heat_after(self, obs: Observation) -> object:
        """What the agent believes after this move, for a replay."""
        with _quietly():
            self.move(obs)
        try:
            return [heat(ghost) for ghost in self.memory.belief]
        except (AttributeError, TypeError, ValueError):  # The memory is the agent's, to fill as it likes.
            return []


class EscapeSeat(Seat):
    def __init__(self, student: Any, rng: Random) -> None:
        super().__init__(student, rng)
        self.memory.power_pills = frozenset()
