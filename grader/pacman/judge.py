"""Judge the code for one Pac-Man problem as it stands."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from grader.pacman.checks import ProofreadingReferee
from grader.pacman.game.editions import EDITIONS, ProblemSpec
from grader.pacman.other_rules import with_other_rules
from grader.student.core.finding import Finding, Part
from grader.student.core.link import Link
from grader.student.core.syntax import is_blank
from grader.student.pacman.checks.referee import BREAKDOWNS, NOT_WRITTEN, Check, Referee
from grader.student.pacman.diagnosis.next_steps import with_next_step
from grader.student.pacman.variant import Variant


@dataclass(frozen=True)
class PacmanJudge:
    """Runs a problem's checks, each for its share of the points."""

    spec: ProblemSpec
    variant: Variant
    secret: str
    checks: Sequence[Check]

    def __call__(self, link: Link) -> list[Finding]:
        findings = self._judge(link)
        if self.spec in EDITIONS["pacman"]:
            return findings
        # No other edition has a kit in which a command could be run.
        link.advice = {name: _without_commands(each) for name, each in link.advice.items()}
        return list(map(_without_commands, findings))

    def _judge(self, link: Link) -> list[Finding]:
        others = _other_editions(self.spec)
        if obstacle := link.choose_function(self.spec.spellings, others):
            if obstacle.edition and is_blank(link.files[f"{link.module}.py"], others):
                obstacle = replace(NOT_WRITTEN, details=obstacle.details)
            return [with_next_step(replace(obstacle, cost=1), link.module)]
        referee = ProofreadingReferee(link, self.variant, self.spec.signature, self.secret)
        findings = [each for checked in referee.run(self.checks) for each in checked.weighted()]
        plain = Referee(link, self.variant, self.spec.signature, self.secret)
        return with_other_rules(_one_for_each_cause(findings), plain)


def _without_commands(finding: Finding) -> Finding:
    return replace(finding, details=tuple(part for part in finding.details if part.kind != "command"))


def _one_for_each_cause(findings: Sequence[Finding]) -> list[Finding]:
    """Merge the breakdowns that two checks both met."""
    merged: dict[object, Finding] = {}
    for index, finding in enumerate(findings):
        key = (finding.code, finding.place) if finding.code in BREAKDOWNS else index
        first = merged.setdefault(key, finding)
        merged[key] = first if first is finding else replace(first, cost=first.cost + finding.cost)
    return list(merged.values())


def _how_to_convert(old: ProblemSpec, new: ProblemSpec) -> str:
    arguments = ", ".join(["problem", *(name for name, is_taken in vars(new.signature).items() if is_taken)])
    heading = f"This year's function starts with `def {new.function}({arguments}):`."
    if old.title != new.title:
        return f"The task is new: {new.title.lower()}. Write it from the handout. {heading}"
    return f"{heading} Use that name and only those arguments, also where you call it. Then check your work."


def _other_editions(spec: ProblemSpec) -> Mapping[str, Finding]:
    """What to say of each function that only another edition asks for."""
    return {
        function: Finding(
            "other-edition",
            f"{spec.id}.py defines {function}, from another year. This year needs {spec.function}.",
            details=(Part("remedy", _how_to_convert(other, spec)),),
            question=f"Should it be marked as its own edition, {name}?",
            title="Written for another year",
            edition=name,
        )
        for name, specs in EDITIONS.items()
        for other in specs
        for function in other.spellings
        if other.id == spec.id and function not in spec.spellings
    }
