"""P1 and P3: the transcript must be exactly right, on the public cases and on hidden ones."""

from collections import defaultdict
from dataclasses import dataclass

from grader.marking.failures import describe_failure, describe_value
from grader.marking.seeds import derive_rng, derive_seed
from grader.marking.session import Allowance, Call, Session
from grader.marking.verdict import Finding
from grader.pacman.hidden import ExactCase, example_cases, hidden_cases
from grader.pacman.situations import AVOIDABLE_RULES, Rule, broken_rule, rules_in_game
from grader.student.difference import first_difference

PUBLIC_SHARE = 0.1  # the answers to these are in the student's hands
_SECONDS_PER_CASE = 2
_SECONDS_PER_CHARACTER = 1e-5
_SECONDS_PER_PROBLEM = 40


@dataclass(frozen=True)
class _Fault:
    """Cases whose faults have the same `cause` are reported together."""

    cause: tuple[str, object]  # the finding's code, and the rule or the place in the student's code
    message: str
    evidence: str = ""  # quotes the case, so it is never shown for a hidden one


@dataclass(frozen=True)
class ExactCheck:
    problem_id: str
    most_ghosts: int
    rules: frozenset[Rule]  # the avoidable rules that this problem marks
    public: dict[int, ExactCase]
    hidden: list[ExactCase]

    def __call__(self, session: Session) -> list[Finding]:
        allowance = Allowance(session, _SECONDS_PER_PROBLEM)
        marked = [number for number, case in self.public.items() if self._is_marked(case)]
        public = {number: self._try(allowance, case) for number, case in self.public.items()}
        hidden = [self._try(allowance, case, hidden=True) for case in self.hidden]

        failed_public, failed_hidden = defaultdict(list), defaultdict(list)
        faults: dict[tuple[str, object], _Fault] = {}
        for number, fault in public.items():
            if fault:
                faults.setdefault(fault.cause, fault)
                failed_public[fault.cause].append(number)
        for fault in filter(None, hidden):
            faults.setdefault(fault.cause, fault)
            failed_hidden[fault.cause].append(fault)

        public_passed = sum(public[number] is None for number in marked)
        tally = f"Passed {public_passed} of {len(marked)} public cases and "
        findings = [Finding("cases-passed", tally + f"{hidden.count(None)} of {len(hidden)} hidden cases.")]
        for cause, fault in faults.items():
            numbers, count = failed_public[cause], len(failed_hidden[cause])
            cost = PUBLIC_SHARE * len(set(numbers) & set(marked)) / max(1, len(marked))
            cost += (1 - PUBLIC_SHARE * bool(marked)) * count / len(hidden)
            findings.append(Finding(cause[0], self._report(allowance, fault, numbers, count, cost), cost))
        if marked and public_passed == len(marked) and None not in hidden:
            message = "Every public case passed and no hidden case did, though they test the same rules."
            findings.append(Finding("only-public-cases-pass", message, review=True))
        if any(fault.cause[0] == "not-run" for fault in faults.values()) and None in hidden:
            message = "The time for this problem ran out while cases were still passing."
            findings.append(Finding("decided-by-limit", message, review=True))
        return findings

    def _is_marked(self, case: ExactCase) -> bool:
        return rules_in_game(case.turns) & (AVOIDABLE_RULES | {Rule.GHOST_GUARDS_FOOD}) <= self.rules

    def _try(self, allowance: Allowance, case: ExactCase, hidden: bool = False) -> _Fault | None:
        if allowance.spent:
            return _Fault(("not-run", None), "Not run, because earlier cases had reached the time limit.")
        expected = case.expected
        answer = allowance.call(
            Call(
                input_path=f"test_cases/{self.problem_id}/1.prob",
                input_text=case.layout.text,
                seed=derive_seed("unseeded", case.layout.text),  # for code that forgets to seed
                cpu_seconds=_SECONDS_PER_CASE + _SECONDS_PER_CHARACTER * len(expected),
                obey_seeding=True,
                globals={"problem_id": int(self.problem_id[1:]), "test_case_id": 1},
            )
        )
        if not answer.returned:
            finding = describe_failure(answer, hidden)
            return _Fault((finding.code, None if answer.timed_out else answer.place), finding.message)
        if answer.value == expected:
            return None
        if not isinstance(answer.value, str):
            message = (
                f"Your function returned {describe_value(answer.value)}, not the transcript as a string."
            )
            return _Fault(("wrong-return", None), message)
        difference = first_difference(expected, answer.value)
        rule = broken_rule(case.turns, difference)
        return _Fault(("wrong-transcript", rule), f"The rule: {rule.value}", difference.explain())

    def _report(
        self, allowance: Allowance, fault: _Fault, public: list[int], hidden: int, cost: float
    ) -> str:
        places = [f"public case{'s' * (len(public) > 1)} {', '.join(map(str, public))}"] if public else []
        places += [f"{hidden} hidden case{'s' * (hidden > 1)}"] if hidden else []
        lines = [f"Failed {' and '.join(places)}."]
        if not cost:
            lines[0] += " That costs nothing here: it needs a rule that this problem does not mark."
        if public:
            lines += [fault.message, fault.evidence, f"Run it again: python {self.problem_id}.py {public[0]}"]
        else:
            lines += self._show_on_example(allowance, fault)
        return "\n".join(filter(None, lines))

    def _show_on_example(self, allowance: Allowance, fault: _Fault) -> list[str]:
        """The same fault on a small case that can be shown; failing that, the rule played correctly."""
        if fault.cause[0] == "not-run":
            return [fault.message]
        examples = example_cases(self.most_ghosts, self.rules)
        for case in examples:
            again = self._try(allowance, case)
            if again and again.cause == fault.cause:
                where = "It also happens on this small case, which is not one of the hidden ones:"
                return [again.message, where, case.layout.text, again.evidence]
        rule = fault.cause[1]
        for case in examples:
            if rule in rules_in_game(case.turns):
                return [fault.message, "A small case, not a hidden one, played by that rule:", case.expected]
        return [fault.message]


def exact_check(
    problem_id: str, most_ghosts: int, public: dict[int, ExactCase], secret: str, unmarked: set[Rule]
) -> ExactCheck:
    shown = {rule for case in public.values() for rule in rules_in_game(case.turns)}
    rules = AVOIDABLE_RULES & shown - unmarked
    hidden = hidden_cases(derive_rng(secret, problem_id, "hidden"), most_ghosts, rules)
    return ExactCheck(problem_id, most_ghosts, rules, public, hidden)
