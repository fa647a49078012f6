"""P1 and P3: the transcript must be exactly right, on the public cases and on hidden ones."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from grader.marking.failures import describe_failure
from grader.marking.sandbox.session import Allowance, Call, Session
from grader.pacman.hidden import ExactCase, example_cases, hidden_cases
from grader.pacman.situations import AVOIDABLE_RULES, Rule, broken_rule, rules_in_game
from grader.student.core.finding import Finding
from grader.student.core.hashing import derive_rng, derive_seed
from grader.student.exact_marks import PUBLIC_SHARE, SECONDS_PER_PROBLEM, seconds_for_case
from grader.student.pacman.diagnosis.attempt import Attempt, diagnose
from grader.student.pacman.diagnosis.mistakes import TranscriptMistake
from grader.student.pacman.replay import record
from grader.student.pacman.variant import CLASSIC

Cause = tuple[str, object]  # a finding's code, and the rule or the place in the student's code


@dataclass(frozen=True)
class _Fault:
    """Cases whose faults have the same `cause` are reported together."""

    cause: Cause
    message: str = ""  # never quotes a hidden case
    rule: Rule | None = None
    attempt: Attempt | None = None  # quotes the case, so it is never shown for a hidden one


@dataclass(frozen=True)
class ExactCheck:
    problem_id: str
    most_ghosts: int
    rules: frozenset[Rule]  # the avoidable rules that this problem marks
    public: dict[int, ExactCase]
    hidden: list[ExactCase]

    def __call__(self, session: Session) -> list[Finding]:
        allowance = Allowance(session, SECONDS_PER_PROBLEM)
        marked = [number for number, case in self.public.items() if self.is_marked(case)]
        tried = [self._try(allowance, case) for case in self.public.values()]
        tried += [self._try(allowance, case, hidden=True) for case in self.hidden]
        faults = _name_mistakes(tried)
        public, hidden = dict(zip(self.public, faults, strict=False)), faults[len(self.public) :]

        def try_example(case: ExactCase) -> _Fault | None:
            fault = self._try(allowance, case)
            return fault and _name_mistakes([*tried, fault])[-1]

        by_cause = defaultdict(list)
        for fault in filter(None, faults):
            by_cause[fault.cause].append(fault)

        public_passed = sum(public[number] is None for number in marked)
        tally = f"Passed {public_passed} of {len(marked)} public cases and "
        findings = [Finding("cases-passed", tally + f"{hidden.count(None)} of {len(hidden)} hidden cases.")]
        for cause, group in by_cause.items():
            numbers = [number for number, fault in public.items() if fault and fault.cause == cause]
            cost = PUBLIC_SHARE * len(set(numbers) & set(marked)) / max(1, len(marked))
            cost += (1 - PUBLIC_SHARE * bool(marked)) * (len(group) - len(numbers)) / len(hidden)
            findings.append(self._report(group, numbers, cost, try_example))
        if marked and public_passed == len(marked) and None not in hidden:
            message = "Every public case passed and no hidden case did, though they test the same rules."
            findings.append(Finding("only-public-cases-pass", message, review=True))
        if any(code == "not-run" for code, _ in by_cause) and None in hidden:
            message = "The time for this problem ran out while cases were still passing."
            findings.append(Finding("decided-by-limit", message, review=True))
        return findings

    @property
    def examples(self) -> list[ExactCase]:
        return example_cases(self.most_ghosts, self.rules)

    def is_marked(self, case: ExactCase) -> bool:
        return rules_in_game(case.turns) & (AVOIDABLE_RULES | {Rule.GHOST_GUARDS_FOOD}) <= self.rules

    def _try(self, allowance: Allowance, case: ExactCase, hidden: bool = False) -> _Fault | None:
        if allowance.spent:
            return _Fault(("not-run", None), "Not run, because earlier cases had reached the time limit.")
        expected = case.expected
        call = Call(
            input_path=f"test_cases/{self.problem_id}/1.prob",
            input_text=case.layout.text,
            seed=derive_seed("unseeded", case.layout.text),  # for code that forgets to seed
            cpu_seconds=seconds_for_case(expected),
            obey_seeding=True,
            hidden=hidden,
            globals={"problem_id": int(self.problem_id[1:]), "test_case_id": 1},
        )
        answer = allowance.call(call)
        if not answer.returned:
            finding = describe_failure(answer, hidden)
            return _Fault((finding.code, None if answer.timed_out else answer.place), finding.message)
        if answer.value == expected:
            return None

        def rerun(number: int) -> object:
            return None if allowance.spent else allowance.call(replace(call, seed=number)).value

        attempt = Attempt(
            case.layout.variant, expected, answer.value, lambda: answer.printed_bytes > 0, rerun
        )
        if not attempt.difference:
            return _Fault(("wrong-return", None), attempt.what_differs(), attempt=attempt)
        rule = broken_rule(case.turns, attempt.difference)
        return _Fault(("wrong-transcript", rule), rule=rule, attempt=attempt)

    def _report(
        self,
        group: list[_Fault],
        public: list[int],
        cost: float,
        try_example: Callable[[ExactCase], _Fault | None],
    ) -> Finding:
        """The group's public cases come first."""
        first, hidden = group[0], len(group) - len(public)
        places = [f"public case{'s' * (len(public) > 1)} {', '.join(map(str, public))}"] if public else []
        places += [f"{hidden} hidden case{'s' * (hidden > 1)}"] if hidden else []
        heading = f"Failed {' and '.join(places)}."
        if not cost:
            heading += " That costs nothing here: it needs a rule that this problem does not mark."
        shown: _Fault | None = first
        if public:
            story = [
                first.message,
                _evidence(first),
                f"Run it again: python {self.problem_id}.py {public[0]}",
            ]
        else:
            story, shown = self._show_on_example(first, try_example)
        text = "\n".join(filter(None, [heading, *_usual_rules(group), *story]))
        attempt = shown and shown.attempt
        recording = (
            record(str(attempt.returned), attempt.expected) if attempt and attempt.difference else None
        )
        return Finding(first.cause[0], text, cost, replay=recording)

    def _show_on_example(
        self, fault: _Fault, try_example: Callable[[ExactCase], _Fault | None]
    ) -> tuple[list[str], _Fault | None]:
        """The same fault on a small case that can be shown; failing that, the rule played correctly."""
        if fault.cause[0] == "not-run":
            return [fault.message], None
        for case in self.examples:
            again = try_example(case)
            if again and again.cause == fault.cause:
                where = "It also happens on this small case, which is not one of the hidden ones:"
                return [again.message, where, case.layout.text, _evidence(again)], again
        for case in self.examples:
            if fault.rule in rules_in_game(case.turns):
                where = "A small case, not a hidden one, played by that rule:"
                return [fault.message, where, case.expected], None
        return [fault.message], None


def _name_mistakes(faults: list[_Fault | None]) -> list[_Fault | None]:
    """Where a mistake can be named, it becomes the fault's cause."""
    mistakes = iter(diagnose([fault.attempt for fault in faults if fault and fault.attempt]))

    def named(fault: _Fault, mistake: TranscriptMistake | None) -> _Fault:
        if not mistake:
            return fault
        message = f"{fault.message}\n{mistake.explain(CLASSIC)}".lstrip()
        return replace(fault, cause=(mistake.name.lower().replace("_", "-"), None), message=message)

    return [named(fault, next(mistakes)) if fault and fault.attempt else fault for fault in faults]


def _usual_rules(group: list[_Fault]) -> list[str]:
    """One mistake can first show under several rules. A rare one is chance, and would mislead."""
    counts = Counter(fault.rule for fault in group if fault.rule).most_common(2)
    return [f"The rule: {CLASSIC.fill_in(rule.value)}" for rule, count in counts if 2 * count >= counts[0][1]]


def _evidence(fault: _Fault) -> str:
    return fault.attempt.what_differs() if fault.attempt and fault.attempt.difference else ""


def exact_check(
    problem_id: str, most_ghosts: int, public: dict[int, ExactCase], secret: str, unmarked: set[Rule]
) -> ExactCheck:
    shown = {rule for case in public.values() for rule in rules_in_game(case.turns)}
    rules = AVOIDABLE_RULES & shown - unmarked
    hidden = hidden_cases(derive_rng(secret, problem_id, "hidden"), most_ghosts, rules)
    return ExactCheck(problem_id, most_ghosts, rules, public, hidden)
