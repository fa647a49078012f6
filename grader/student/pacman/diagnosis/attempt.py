"""A failed case, and the diagnosis of it that the student's commands and the marker both give."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from grader.student.core.finding import Part, words
from grader.student.core.tracebacks import describe_value
from grader.student.pacman.diagnosis.draws import RandomGame, explain_draws, game_from
from grader.student.pacman.diagnosis.mistakes import Mistake
from grader.student.pacman.diagnosis.slips import explain_slip
from grader.student.pacman.difference import Difference, first_difference
from grader.student.pacman.variant import Variant

_RERUNS = 3


@dataclass(frozen=True)
class Attempt:
    variant: Variant
    expected: str
    returned: object  # anything but `expected`
    printed: Callable[[], bool]  # whether the code printed anything
    rerun: Callable[[int], object]  # plays the case again, with `random` left in another state each time

    @cached_property
    def difference(self) -> Difference | None:
        """None if what was returned is not text."""
        text = self.returned
        return first_difference(self.expected, text, self.variant) if isinstance(text, str) else None

    def what_differs(self) -> list[Part]:
        if self.difference:
            return self.difference.explain()
        return [words(f"Your function returned {describe_value(self.returned)}. It must return one string.")]

    @cached_property
    def slip(self) -> Mistake | None:
        """A mistake that this case shows by itself."""
        if self.returned in (None, ""):
            return Mistake.PRINTED if self.printed() else None
        if not isinstance(self.returned, (tuple, list)):
            return explain_slip(self.difference) if self.difference else None
        if len(self.returned) == 2 and self.returned[1] in ("Pacman", "Ghost"):
            return Mistake.RETURNS_PAIR
        return Mistake.RETURNS_LINES if all(isinstance(line, str) for line in self.returned) else None

    @cached_property
    def wrong_draws(self) -> RandomGame | None:
        """The student's game, if it first goes wrong by the right actor making another move."""
        difference = self.difference
        if self.slip or not difference or difference.part != "move":
            return None
        right, theirs = (self.variant.turn_start.match(line or "") for line in difference.wrong_lines)
        seed = self.variant.read_seed(self.expected.split("\n", 1)[0])
        if not (right and theirs and right[0] == theirs[0]) or seed is None:
            return None
        return game_from(self.returned, seed, self.variant)

    @cached_property
    def varies(self) -> bool:
        read_moves = self.variant.read_moves
        moves = list(read_moves(str(self.returned)))
        reruns = map(self.rerun, range(_RERUNS))
        return any(isinstance(again, str) and list(read_moves(again)) != moves for again in reruns)


def diagnose(attempts: Sequence[Attempt]) -> list[Mistake | None]:
    """A mistake for each attempt. Wrong moves are judged together, since one short game proves little."""
    with_wrong_draws = [attempt for attempt in attempts if attempt.wrong_draws]
    shared = _explain_moves(with_wrong_draws) if with_wrong_draws else None
    return [shared if attempt.wrong_draws else attempt.slip for attempt in attempts]


def _explain_moves(attempts: list[Attempt]) -> Mistake | None:
    games = [attempt.wrong_draws for attempt in attempts if attempt.wrong_draws]
    variant = attempts[0].variant
    if habit := explain_draws(games, variant):
        return habit
    if any(attempt.varies for attempt in attempts[:2]):
        return Mistake.NOT_SEEDED
    choices = [choice for game in games for choice in game.choices if not choice.is_pacmans]
    entered = {choice.beside.get(choice.move) for choice in choices}
    # Ghosts that enter walls too have their directions muddled, and may not overlap at all.
    return Mistake.GHOSTS_OVERLAP if entered & set(variant.ghosts) and variant.wall not in entered else None
