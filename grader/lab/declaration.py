"""How a lab declares its problems.

*Glue* runs beside the student's code. A *public* function is found by name in the kit, so it must stand at
the top level of a module that ships. Glue is public, and must not import `grader`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from grader.kits.sources import Edit
from grader.student.lab import Game
from grader.student.lab.lines import Mean, WinRate
from grader.student.runner.lab_calls import is_problem


@dataclass(frozen=True)
class Mistake:
    """A usual mistake, as edits of the model answer. Only digests of its wrong values reach the kit.

    `Mistake("adds-heaps", "You add the heaps. Combine them with ^.", [Edit("p1.py", "^=", "+=")])`
    """

    code: str
    message: str
    edits: Sequence[Edit]


@dataclass(frozen=True)
class Table:
    """Compares a probe's values with the model answer's: `Table("verdicts", glue.verdict, positions)`."""

    name: str
    probe: Callable[[Any, Any], object]  # glue
    cases: Callable[[Random], Iterable[object]]  # makes the public cases, and each course's hidden ones
    share: float = 1  # relative to the problem's other checks
    examples: Sequence[object] = ()  # public cases made by hand, which come first
    seconds: float = 2  # of CPU time, for one case
    tolerance: float = 1e-9
    mistakes: Sequence[Mistake] = ()
    hint: Callable[[Any, Any, Any], str | None] | None = None  # public: (case, expected, got)
    show: Callable[[Any], str] | None = None  # public: a case, as feedback should show it
    replay: Callable[[Any, Any], dict[str, Any] | None] | None = None  # public: (case, got) -> a recording
    # Where several answers are right: (case, expected, got) -> what is wrong with `got`, or None
    judge: Callable[[Any, Any, Any], str | None] | None = None


@dataclass(frozen=True)
class Trace(Table):
    """A table whose value has a line or an item for each turn: `Trace("games", glue.transcript, starts)`."""


@dataclass(frozen=True)
class Match:
    """Holds the scores of games against a pass line: `Match("random", glue.Seat, referee.play, LINE)`."""

    name: str
    seat: Callable[..., object]  # glue: (student, rng, *arguments) -> the object that the referee calls
    play: Callable[[Game], float]  # the referee
    line: WinRate | Mean
    share: float = 1
    seconds: float = 10  # of the student's CPU time, for one game
    forfeit: float = 0  # the score after an illegal answer, an exception or a timeout
    title: str = ""
    options: object = None  # plain data: game.options
    practice: Callable[[Game], float] | None = None  # public: the referee at home, if it is not `play`
    setup: Callable[[Random], object] | None = None  # game.setup: made once for a class and a problem
    practice_setup: Callable[[Random], object] | None = None  # public: the same at home, if it is not `setup`
    keep_seat: bool = False  # one object plays all the games
    seat_seconds: float = 10  # for making that object

    def __post_init__(self) -> None:
        if self.forfeit > self.line.floor:
            raise ValueError(f"in the match '{self.name}', a forfeit is above the floor, and so earns marks")


@dataclass(frozen=True)
class Problem:
    """One file to write, and its checks: `Problem("p1", "Who wins?", 40, ["is_winning"], [VERDICTS])`."""

    id: str
    title: str
    points: float
    functions: Sequence[str]  # every function and class that it asks for
    checks: Sequence[Table | Match]
    uses: Sequence[str] = ()  # earlier problems, whose functions the reference's replace at marking

    def __post_init__(self) -> None:
        names = [check.name for check in self.checks]
        if not is_problem(self.id):
            raise ValueError(f"a problem's id must be like p1, not '{self.id}'")
        if isinstance(self.functions, str) or isinstance(self.uses, str):
            raise ValueError(f"{self.id}: `functions` and `uses` are lists of names")
        if not names or len(set(names)) < len(names):
            raise ValueError(f"{self.id} needs at least one check, each with a name of its own")
        for check in self.checks:
            if not (check.name.replace("-", "_").isidentifier() and check.share > 0):
                raise ValueError(f"{self.id}: '{check.name}' needs a one-word name and a share above 0")


@dataclass(frozen=True)
class Lab:
    """A whole lab, as its lab.py declares it: `LAB = Lab("Nim", problems, ships=["game.py", "glue.py"])`."""

    title: str
    problems: Sequence[Problem]
    shares: Sequence[str] = ()  # packages or modules under `labs` that it needs, as "arcade"
    facts: Mapping[str, object] = field(default_factory=dict)  # for the handout's template
    # The files and folders that students get, besides __init__.py. A kit cannot be built without this
    ships: Sequence[str] | None = None

    def __post_init__(self) -> None:
        if isinstance(self.ships, str):
            raise ValueError("`ships` is a list of names")
        earlier: set[str] = set()
        for problem in self.problems:
            if problem.id in earlier or not set(problem.uses) <= earlier:
                raise ValueError(f"{problem.id} must be declared once, after the problems that it uses")
            earlier.add(problem.id)
