"""P1 and P3: the transcript must be exactly right, on the public cases and on further ones."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar, Optional

from grader.student.core.answer import describe_failure
from grader.student.core.finding import Checked, Finding, Part, picture, words
from grader.student.core.hashing import derive_seed
from grader.student.core.link import Allowance, Call
from grader.student.core.plan import PUBLIC_SHARE
from grader.student.pacman.checks.referee import Referee
from grader.student.pacman.diagnosis.attempt import Attempt, diagnose
from grader.student.pacman.diagnosis.mistakes import Mistake
from grader.student.pacman.diagnosis.origins import (
    lines_behind_difference,
    watcher,
    with_lines,
    with_why_no_moves,
)
from grader.student.pacman.difference import Difference
from grader.student.pacman.layout import Layout
from grader.student.pacman.outcome import Watch
from grader.student.pacman.replay import record

SECONDS_PER_PROBLEM = 40
SECONDS_PER_CASE = 2
EXAMPLE = "example"  # with its number, what `show` calls one
_SECONDS_PER_CHARACTER = 1e-5


@dataclass(frozen=True)
class ExactCase:
    layout: Layout
    expected: str


@dataclass(frozen=True)
class Fault:
    """A failed case. Those with the same `cause` are reported together."""

    finding: Finding  # never quotes the case
    where: object = None  # the rule, or the place in the student's code
    rule: str = ""
    attempt: Attempt | None = None  # quotes the case, so it is never shown for a hidden one
    watch: Watch | None = None

    @property
    def cause(self) -> object:
        return self.finding.code, self.where

    def with_evidence(self) -> Finding:
        """The finding, with the first wrong turn and the lines behind it. Never for a hidden case."""
        attempt, finding = self.attempt, self.finding
        if not (attempt and attempt.difference and self.watch):
            return finding
        text = str(attempt.returned)
        replay = record(text, attempt.expected, variant=attempt.variant)
        finding = replace(finding, details=(*attempt.what_differs(), *finding.details), replay=replay)
        if not attempt.slip and not any(attempt.variant.read_moves(text)):
            return with_why_no_moves(finding, self.watch)
        return with_lines(finding, lines_behind_difference(self.watch, text, attempt.difference))


_TryExample = Callable[[ExactCase], Optional[Fault]]


@dataclass(frozen=True)
class ExactCheck:
    public: Mapping[int, ExactCase]
    unmarked: Sequence[str]  # the text of each public layout that is for practice only
    examples: Sequence[ExactCase]  # small cases that test the hidden ones' rules, and may be shown
    hidden: Sequence[ExactCase] = ()  # at home there are none, and the examples stand in for them

    judges_moves: ClassVar[bool] = False

    def run(self, referee: Referee) -> Checked:
        allowance = Allowance(referee.link, SECONDS_PER_PROBLEM)
        tried = [self._try(referee, allowance, case) for case in self.public.values()]
        is_hidden = bool(self.hidden)
        tried += [self._try(referee, allowance, case, is_hidden) for case in self.hidden or self.examples]
        faults = _name_mistakes(tried)
        marked = {number for number, case in self.public.items() if case.layout.text not in self.unmarked}
        public = {number: fault for number, fault in zip(self.public, faults) if number in marked}
        further = faults[len(self.public) :]

        def try_example(case: ExactCase) -> Fault | None:
            fault = self._try(referee, allowance, case)
            return fault and _name_mistakes([*tried, fault])[-1]

        by_cause = defaultdict(list)
        for fault in filter(None, (*public.values(), *further)):
            by_cause[fault.cause].append(fault)

        public_share = PUBLIC_SHARE if marked else 0
        public_passed, further_passed = sum(public[number] is None for number in marked), further.count(None)
        tally = f"{public_passed} of {len(marked)} public and "
        tally += f"{further_passed} of {len(further)} {self._kind} cases"
        findings = [Finding("cases-passed", f"Your code passed {tally}.")]
        for cause, group in by_cause.items():
            numbers = [number for number, fault in public.items() if fault and fault.cause == cause]
            cost = public_share * len(numbers) / max(1, len(marked))
            cost += (1 - public_share) * (len(group) - len(numbers)) / len(further)
            finding = self._report(referee.link.module, group, numbers, try_example)
            findings.append(replace(finding, cost=cost))
        if marked and public_passed == len(marked) and not further_passed:
            seen = f"Your code passed every public case, but no {self._kind} case. They test the same rules."
            findings.append(Finding("only-public-cases-pass", seen, question="Are the answers hard-coded?"))
        if further_passed and any(finding.code == "not-run" for finding in findings):
            seen = "The time for this problem ran out while cases were still passing."
            findings.append(Finding("decided-by-limit", seen, question="Is the code slow, or stuck?"))
        rates = public_passed / max(1, len(marked)), further_passed / len(further)
        return Checked(findings, f"passed {tally}", *_estimate(public_share, *rates))

    def try_alone(self, referee: Referee, case: ExactCase) -> Finding | None:
        """What is wrong on one case that may be shown."""
        (fault,) = _name_mistakes([self._try(referee, Allowance(referee.link), case)])
        return fault.with_evidence() if fault else None

    def broken_rule(self, case: ExactCase, difference: Difference) -> str:
        """The rule that governs the first wrong line. Only the marker has the rules to tell."""
        return ""

    def example_of(self, rule: str) -> ExactCase | None:
        """A small case that plays this rule correctly."""
        return None

    @property
    def _kind(self) -> str:
        return "hidden" if self.hidden else "extra"

    def _try(
        self, referee: Referee, allowance: Allowance, case: ExactCase, hidden: bool = False
    ) -> Fault | None:
        if allowance.spent:
            return Fault(Finding("not-run", "We did not run them: earlier cases had used up the time."))
        call = call_for(referee, case, hidden)
        answer = allowance.call(call)
        if not answer.returned:
            return Fault(describe_failure(answer), None if answer.timed_out else answer.place)
        if answer.value == case.expected:
            return None

        def rerun(number: int) -> object:
            return None if allowance.spent else allowance.call(replace(call, seed=number)).value

        has_printed = answer.printed_bytes > 0
        attempt = Attempt(referee.variant, case.expected, answer.value, lambda: has_printed, rerun)
        if not attempt.difference:
            return Fault(Finding("wrong-return", "", details=tuple(attempt.what_differs())), attempt=attempt)
        rule = self.broken_rule(case, attempt.difference)
        where, watch = rule or attempt.difference.part, watcher(referee.link, call)
        return Fault(Finding("wrong-transcript", ""), where, rule, attempt, watch)

    def _report(
        self, problem: str, group: list[Fault], public: list[int], try_example: _TryExample
    ) -> Finding:
        """One finding for the cases with one cause, of which those numbered `public` come first."""
        further, cases = len(group) - len(public), "cases" if len(public) > 1 else "case"
        places = [f"public {cases} {', '.join(map(str, public))}"] if public else []
        places += [f"{further} {self._kind} case{'s' if further > 1 else ''}"] if further else []
        first = group[0]
        name, finding = (public[0], first.with_evidence()) if public else self._on_example(first, try_example)
        command = [Part("command", f"python -m grader show {problem} {name}")] if name else []
        finding = finding.adding(*command, *_usual_rules(group))
        return finding.under(f"Your code failed {' and '.join(places)}.")

    def _on_example(self, fault: Fault, try_example: _TryExample) -> tuple[str, Finding]:
        """The same fault on a small case, with its name; failing that, the rule played correctly."""
        for number, case in enumerate(self.examples if fault.finding.code != "not-run" else (), 1):
            again = try_example(case)
            if again and again.cause == fault.cause:
                finding = again.with_evidence()
                where = words("The same thing happens on this small case:"), picture(case.layout.text)
                return f"{EXAMPLE}{number}", replace(finding, details=(*where, *finding.details))
        example = self.example_of(fault.rule)
        shown = [words("This small game follows the rule:"), picture(example.expected)] if example else []
        return "", fault.finding.adding(*shown)


def call_for(referee: Referee, case: ExactCase, hidden: bool = False) -> Call:
    seed = derive_seed("unseeded", case.layout.text)  # for code that forgets to seed
    seconds = SECONDS_PER_CASE + _SECONDS_PER_CHARACTER * len(case.expected)
    return referee.request(case.layout, seed, seconds, obey_seeding=True, hidden=hidden)


def _name_mistakes(faults: list[Fault | None]) -> list[Fault | None]:
    """Where a mistake can be named, it becomes the fault's cause."""
    mistakes = iter(diagnose([fault.attempt for fault in faults if fault and fault.attempt]))

    def named(fault: Fault, attempt: Attempt, mistake: Mistake | None) -> Fault:
        if not mistake:
            return fault
        finding = replace(fault.finding, code=mistake.code, title=mistake.title)
        return replace(fault, finding=finding.adding(*mistake.explain(attempt.variant)), where=None)

    return [named(each, each.attempt, next(mistakes)) if each and each.attempt else each for each in faults]


def _usual_rules(group: list[Fault]) -> list[Part]:
    """The rules under which a mistake mostly shows. A rare one is chance, and would mislead."""
    counts = Counter(fault.rule for fault in group if fault.rule).most_common(2)
    return [Part("rule", rule) for rule, count in counts if 2 * count >= counts[0][1]]


def _estimate(public_share: float, public_rate: float, further_rate: float) -> tuple[float, float]:
    """The least and the most that other hidden cases should give.

    The examples are made to provoke slips, and the public cases are few, so hidden ones usually fall between
    them. The powers widen that range, except where every case passes or none does.
    """
    worse, better = sorted((public_rate if public_share and further_rate else further_rate, further_rate))
    public, hidden_share = public_share * public_rate, 1 - public_share
    return public + hidden_share * worse**2, public + hidden_share * (1 - (1 - better) ** 3)
