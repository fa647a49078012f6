"""The ladder: the kit's positions in teaching order, so that the first failure is the next thing to mend."""

from __future__ import annotations

from collections.abc import Sequence

from grader.student.core.finding import Finding, picture
from grader.student.home.kit import UsageError
from grader.student.pacman.checks.probes import Result, Search, SolvedProbe, Trial
from grader.student.pacman.checks.search import Reading, SearchCheck

_FIRST_STEPS = ("a win in one", "a loss in one", "a second round", "a second ghost", "a stuck ghost")
STEPS = {
    Search.MINIMAX: (*_FIRST_STEPS, "the worst case", "many rounds", "ghosts that search"),
    Search.EXPECTIMAX: (*_FIRST_STEPS, "odds", "many rounds"),
}


def step_of(probe: SolvedProbe) -> str:
    """A position's name is its step's number, then its own."""
    return STEPS[probe.search][int(probe.name.partition(".")[0]) - 1]


class LadderCheck(SearchCheck):
    """Also says which fault to mend next, and how far up the ladder the search gets."""

    @property
    def listing(self) -> str:
        steps = STEPS[self.search]
        by_step = {step: [each.name for each in self.probes if step_of(each) == step] for step in steps}
        return "\n".join(f"  {f'{names[0]} to {names[-1]}':14}{step}" for step, names in by_step.items())

    def position(self, name: str) -> SolvedProbe:
        """A step's number alone names its first position."""
        for probe in self.probes:
            if probe.name in (name, f"{name}.1"):
                return probe
        raise UsageError(f"There is no position {name!r}. These are the positions:\n{self.listing}")

    def next_step(self, reading: Reading, losses: Sequence[Finding]) -> Finding | None:
        if not losses:
            return None
        first = losses[0]
        title = first.title or first.code.replace("-", " ")
        commands = [part for part in first.details if part.kind == "command"]
        details = (picture(_ladder(STEPS[self.search], reading.public)), *commands)
        seen = "Your moves in our small positions, from easy to hard:"
        return Finding("next-step", seen, details=details, title=title[0].lower() + title[1:])


def _ladder(steps: Sequence[str], trials: Sequence[Trial]) -> str:
    """A row for each step, with a mark at the first that fails."""
    rows, mark = [], ">"
    for number, step in enumerate(steps, 1):
        results = [trial.result for trial in trials if step_of(trial.probe) == step]
        right = results.count(Result.RIGHT)
        fails = right < len(results)
        rows.append(f"{mark if fails else ' '} {number}. {step:20}{right:2} of {len(results):2} right")
        mark = " " if fails else mark
    return "\n".join(rows)
