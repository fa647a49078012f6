"""The ladder: the kit's positions in teaching order, so that the first failure is the next thing to mend."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum

from grader.student.core.finding import Finding, Part, picture, words
from grader.student.pacman.checks.probes import Result, Search, SolvedProbe, Trial
from grader.student.pacman.checks.referee import Referee
from grader.student.pacman.checks.search import SearchCheck
from grader.student.tutor.tree.calls import NoTree, Tracer
from grader.student.tutor.tree.drawing import Drawing
from grader.student.tutor.tree.shape import find_shape


class Step(Enum):
    """The value is the step's title, then the one idea that it needs."""

    WIN_IN_ONE = (
        "a win in one",
        "Eating the last food ends the search, and is worth far more than any unfinished state.",
    )
    LOSS_IN_ONE = (
        "a loss in one",
        "Even at k = 1 the ghost replies to Pac-Man's move, and a capture is worth far less than any "
        "unfinished state.",
    )
    SECOND_ROUND = (
        "a second round",
        "After the last ghost it is Pac-Man's turn again. Only then is one of the k rounds used up.",
    )
    SECOND_GHOST = (
        "a second ghost",
        "Every ghost moves in every round, one after another, each from where the one before left the board.",
    )
    STUCK_GHOST = (
        "a stuck ghost",
        "A ghost with no legal move stays put, and the search goes on with the next actor.",
    )
    WORST_CASE = (
        "the worst case",
        "A ghost's turn is worth the minimum over its moves, so Pac-Man takes no gamble that he can lose.",
    )
    ODDS = (
        "odds",
        "A ghost's turn is worth the average over its moves, and wins and losses have finite values.",
    )
    MANY_ROUNDS = ("many rounds", "The search goes k rounds deep, however large k is.")
    GHOSTS_SEARCH = (
        "ghosts that search",
        "At its own turn each ghost searches k rounds too, and plays the move with the lowest value.",
    )

    @property
    def title(self) -> str:
        return self.value[0]

    @property
    def idea(self) -> str:
        return self.value[1]

    @classmethod
    def of(cls, probe: SolvedProbe) -> Step:
        return steps_of(probe.search)[_place(probe)[0] - 1]


def steps_of(search: Search) -> list[Step]:
    others = (Step.ODDS,) if search == Search.MINIMAX else (Step.WORST_CASE, Step.GHOSTS_SEARCH)
    return [step for step in Step if step not in others]


@dataclass(frozen=True)
class LadderCheck(SearchCheck):
    """Also says which step to mend next. Its tiny boards carry no points."""

    tiny: Sequence[SolvedProbe]

    @property
    def positions(self) -> list[SolvedProbe]:
        return sorted((*self.tiny, *self.probes), key=_place)

    def next_step(self, referee: Referee, trials: list[Trial]) -> Finding | None:
        trials = [*trials, *replace(self, probes=self.tiny).first_moves(referee)]
        trials.sort(key=lambda trial: _place(trial.probe))
        failed = [trial for trial in trials if trial.result in (Result.WRONG, Result.SPOILED)]
        failed = failed or [trial for trial in trials if trial.timed_out]
        game = failed[0].game if failed else None
        if not game:
            return None
        step, steps = Step.of(failed[0].probe), steps_of(self.search)
        details = [picture(_ladder(steps, trials, step)), *game.again]
        if step != Step.GHOSTS_SEARCH and any(trial.wrong_move for trial in trials):
            details += self._from_tree(referee, failed[0])
        title = f"step {steps.index(step) + 1} of {len(steps)}, {step.title}"
        if failed[0].wrong_move or not game.trouble:
            return Finding("next-step", step.idea, details=tuple(details), title=title)
        stop = game.trouble.under("Your move cannot be judged, because of this:").adding(*details)
        return replace(stop, question=None, title=title)

    def _from_tree(self, referee: Referee, failed: Trial) -> Iterator[Part]:
        """What `tree` says of the layers and, if they are not at fault, of the position that failed."""
        tracer, probe, command = Tracer(referee), failed.probe, f"python -m grader tree {referee.link.module}"
        with contextlib.suppress(NoTree):
            shape = find_shape(tracer, self.search)
            yield from (words(f"From `{command}`:"), *shape.verdict)
            if failed.wrong_move and not shape.is_faulty:
                before = failed.wrong_move.moves[:-1]
                tree = tracer.trace(probe.layout, probe.k, len(before) + 1)
                drawing = Drawing(tree, self.search, probe.k, (), shape.turns_in(tree, len(before)), before)
                if broken := drawing.first_broken_rule():
                    yield from (words(f"From `{command} {probe.name}`:"), words(broken))


def _place(probe: SolvedProbe) -> list[int]:
    """A position's name is its step's number, then its own."""
    return [int(number) for number in probe.name.split(".")]


def _ladder(steps: Sequence[Step], trials: Sequence[Trial], current: Step) -> str:
    rows = []
    for number, step in enumerate(steps, 1):
        results = [trial.result for trial in trials if Step.of(trial.probe) == step]
        tally = f"{results.count(Result.RIGHT):2} of {len(results):2} right"
        rows.append(f"{'>' if step == current else ' '} {number}. {step.title:20}{tally}")
    return "\n".join(rows)
