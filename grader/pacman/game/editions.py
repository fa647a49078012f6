"""The editions of the assignment: each problem's function, points and kind of check."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from grader.marking.errors import SetupError
from grader.student.pacman.checks.referee import Signature


class Task(Enum):
    RANDOM = auto()
    REFLEX = auto()
    MINIMAX = auto()
    EXPECTIMAX = auto()


@dataclass(frozen=True)
class ProblemSpec:
    id: str
    task: Task
    most_ghosts: int
    points: float
    function: str
    takes_verbose: bool = False

    @property
    def title(self) -> str:
        ghosts = "one ghost" if self.most_ghosts == 1 else "up to four ghosts"
        return f"{self.task.name.capitalize()} play, {ghosts}"

    @property
    def signature(self) -> Signature:
        return Signature(k=self.task in (Task.MINIMAX, Task.EXPECTIMAX), verbose=self.takes_verbose)

    @property
    def spellings(self) -> tuple[str, ...]:
        """The names that are accepted for the function: the 2022 starters have `mulitple`."""
        return tuple(dict.fromkeys((self.function, self.function.replace("multiple", "mulitple"))))


EDITIONS = {
    "pacman": (
        ProblemSpec("p1", Task.RANDOM, 1, 15, "random_play_single_ghost"),
        ProblemSpec("p2", Task.REFLEX, 1, 15, "better_play_single_ghosts"),
        ProblemSpec("p3", Task.RANDOM, 4, 15, "random_play_multiple_ghosts"),
        ProblemSpec("p4", Task.REFLEX, 4, 15, "better_play_multiple_ghosts"),
        ProblemSpec("p5", Task.MINIMAX, 4, 20, "min_max_multiple_ghosts"),
        ProblemSpec("p6", Task.EXPECTIMAX, 4, 20, "expecti_max_multiple_ghosts"),
    ),
    "pacman-2023": (
        ProblemSpec("p1", Task.RANDOM, 1, 20, "random_play_single_ghost"),
        ProblemSpec("p2", Task.REFLEX, 1, 20, "reflex_play_single_ghost", takes_verbose=True),
        ProblemSpec("p3", Task.RANDOM, 4, 10, "random_play_multiple_ghosts"),
        ProblemSpec("p4", Task.REFLEX, 4, 20, "reflex_play_multiple_ghosts", takes_verbose=True),
        ProblemSpec("p5", Task.EXPECTIMAX, 1, 15, "expectimax_single_ghost", takes_verbose=True),
        ProblemSpec("p6", Task.EXPECTIMAX, 4, 15, "expectimax_multiple_ghost", takes_verbose=True),
    ),
}


def edition(name: str) -> tuple[ProblemSpec, ...]:
    if name not in EDITIONS:
        raise SetupError(f"There is no assignment '{name}'. Choose from: {', '.join(EDITIONS)}.")
    return EDITIONS[name]


def submitted_files(problems: Iterable[str]) -> tuple[str, ...]:
    return ("parse.py", *(f"{problem}.py" for problem in problems))


def default_points(name: str) -> dict[str, float]:
    return {spec.id: spec.points for spec in edition(name)}
