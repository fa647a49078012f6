"""The kinds of question, and the choice of one student's.

Some give a board, and follow the game from its start until chance has a part. The others give one call of a
function, with its variables and what each of its own calls returns. None quotes code or offers a choice,
because either lets it be answered without the code.
"""

import ast
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random
from typing import TypeVar

from grader.questions.runs import NUMBER, Called, Run
from grader.student.runner.stepping import MOST_STEPS
from grader.student.text import printable

FEWEST, USUAL = 4, 5  # questions for one student
_ROUNDS_OF_REUSE = 3  # If there is little code, it is asked about again, with other values.
_FEWEST_CALLS_ASKED, _MOST_CALLS_ASKED = 3, 4
_MOST_LINES_FOLLOWED = 120
_DEEPEST = 7  # calls, from the start of the game
_CALLS_TRIED = 12  # for a changed line
_MOST_PLACES = 6  # at which one change fits
_MOST_LINES_COUNTED = 3
_CHANGES = [("+", "-"), ("-", "+"), ("*", "+"), ("<", ">"), (">", "<"), ("==", "!="), ("min(", "max(")]
_EASY_TO_GUESS = re.compile(r"None|True|False|-?([01]|inf|500)|\W*")
_EASY_TO_SAY = re.compile(r"[ -;=-_a-~]{1,40}")  # a little ASCII, with no object or backtick in it

Item = TypeVar("Item")
Found = Iterator[tuple[str, str]]  # a text and its answer. An indented paragraph is a picture or code


class Interviewer:
    """The runs that matter most come first. Only the first question that a kind yields is taken."""

    def __init__(self, runs: list[Run], rng: Random) -> None:
        self._runs, self._rng = runs, rng
        self._used: set[object] = set()  # problems, boards and functions, so that no question answers another
        self.listing: set[tuple[str, int, str]] = set()  # the lines that the questions need

    def questions(self) -> list[dict[str, str]]:
        spare = [self.change, self.value, self.first_value] * 2 + [self.descent, self.count, self.count]
        kinds = [self.descent, self.first_value, self.step, self.change, self.value, *spare]
        chosen: dict[str, dict[str, str]] = {}
        for wanted in (USUAL, *[FEWEST] * _ROUNDS_OF_REUSE):
            for kind in kinds:
                if len(chosen) < wanted and (found := next(kind(), None)):
                    text, answer = found
                    chosen[text] = {"kind": kind.__name__, "text": text, "answer": answer}
            self._used.clear()
        return list(chosen.values())

    def descent(self) -> Found:
        """Follow a search down its first line of play, which shows where turns pass and rounds end."""
        for run in (run for run in self._runs if run.link not in self._used):
            calls = [each for each in run.certain if each.name in run.search and each.callers]
            calls = calls[:_MOST_CALLS_ASKED]
            if len(calls) < _FEWEST_CALLS_ASKED or any(map(_is_cached, calls)):
                continue
            names = [f"`{name}`" for name in dict.fromkeys(call.name for call in calls)]
            which = " and ".join(names) + (", counted together" if len(names) > 1 else "")
            asked = f"Take the first {len(calls)} calls of {which}. Which line makes each call?"
            answer = f"Lines {_listed([*call.callers.values()][-1] for call in calls)}."
            if counter := _changing_counter(calls):
                asked += f" What is `{printable(counter)}` at the start of each?"
                answer += f" `{printable(counter)}` is {_listed(call.counters[counter] for call in calls)}."
            self._use(run.calls[: calls[-1].number + 1], run, run.link)
            yield f"{run.setting}\n\n{asked}", answer

    def first_value(self) -> Found:
        """The first value of the function that does most arithmetic, which is mostly the evaluation."""
        for run in (run for run in self._runs if run not in self._used):
            firsts = {call.name: call for call in reversed(run.certain) if call.name not in run.search}
            for call in sorted(firsts.values(), key=lambda call: -call.sums):
                within = [call, *(each for each in run.calls if call.number in each.callers)]
                is_near = len(call.callers) < _DEEPEST and within[-1].number < len(run.certain)
                is_short = sum(len(each.lines) for each in within) <= _MOST_LINES_FOLLOWED
                if is_near and is_short and _is_worked_out(run, call) and _topic(run, call) not in self._used:
                    self._use(run.calls[: within[-1].number + 1], run, _topic(run, call), call.name)
                    yield f"{run.setting}\n\nWhat does the first call of `{call.name}` return?", call.result

    def step(self) -> Found:
        """One call of a search, which makes its own value from the values of its moves."""
        for run, call, given in self._small_calls():
            deeper = [at for at in call.made if run.calls[at].name in run.search]
            if call.name in run.search and len(deeper) > 1 and _is_good(call.result):
                self._use([call], _topic(run, call))
                asked = "At which line does it return, and what does it return?"
                yield f"{given}\n\n{asked}", f"Line {call.lines[-1]}: {call.result}"

    def value(self) -> Found:
        """What one call returns, unless that stands among the values that it is given."""
        for run, call, given in self._small_calls():
            is_given = re.search(rf"(?<![\w.-]){re.escape(call.result)}(?![\w.])", given)
            if _is_worked_out(run, call) and not is_given:
                self._use([call], _topic(run, call), call.name)
                yield f"{given}\n\nWhat does it return?", call.result

    def change(self) -> Found:
        """We change an operator and state the new result, and the student finds the line."""
        good = ((run, call, given) for run, call, given in self._small_calls() if _is_good(call.result))
        one_for_each_topic = {_topic(run, call): (run, call, given) for run, call, given in good}
        for run, call, given in islice(one_for_each_topic.values(), _CALLS_TRIED):
            for old, new in self._shuffled(_CHANGES):
                for line, result in self._telling_changes(run, call, old, new):
                    self._use([call], _topic(run, call), call.name)
                    also = f", perhaps within `{old}=`" if f"{old}=" in call.code else ""
                    told = f"We changed one `{old}` in it into `{new}`{also}. Now it returns `{result}`."
                    yield f"{given}\n\n{told} Which line did we change?", f"Line {line}"

    def count(self) -> Found:
        """How often some lines run. Even code that has no functions, or soon crashes, can be asked this."""
        for run, call, given in self._small_calls():
            for asked, answer in self._counted(call, call.lines):
                self._use([call], _topic(run, call), call.name)
                yield f"{given}\n\nIn this call, {asked}", answer
        for run in self._shuffled(self._runs):
            outermost = (call for call in run.certain if not call.callers)
            for call in (each for each in outermost if each.result or each.certain < len(each.lines)):
                for asked, answer in self._counted(call, call.lines[: call.certain]):
                    self._use([call])
                    since = "The file has no last newline. Before any random move"
                    yield f"{run.setting}\n\n{since}, {asked}", answer

    def _telling_changes(self, run: Run, call: Called, old: str, new: str) -> Iterator[tuple[int, str]]:
        """Try a change wherever it fits. Gives each line that alone leads to some result, and that result."""
        edits = list(call.changed(old, new))
        if len({line for line, _ in edits}) < 2 or len(edits) > _MOST_PLACES:
            return
        reruns = [(line, run.record(call.number, edited)) for line, edited in edits]
        reruns = [(line, calls) for line, calls in reruns if len(calls) > call.number]
        for line, calls in self._shuffled(reruns):
            again = calls[call.number]
            others = [call.result, *(each[call.number].result for at, each in reruns if at != line)]
            is_alone = _rough(again.result) not in map(_rough, others)
            if is_alone and _is_good(again.result) and again.given(calls) == call.given(run.calls):
                yield line, again.result

    def _counted(self, call: Called, lines_run: list[int]) -> Found:
        """Choose two or three simple lines that run different numbers of times."""
        simple = call.source.every(ast.Assign, ast.AugAssign, ast.Expr, ast.Return)
        lines = [node.lineno for node in simple if node.end_lineno == node.lineno in lines_run]
        lines = [n for n in lines if not re.search(rb"\b(for|if|elif|while)\b", call.source.lines[n - 1])]
        by_count = {lines_run.count(line): line for line in self._shuffled(lines)}
        chosen = sorted(line for times, line in by_count.items() if times <= MOST_STEPS)[
            -_MOST_LINES_COUNTED:
        ]
        if len(chosen) > 1:
            asked = f"how many times does each of these lines of {call.file} run: {_listed(chosen)}?"
            yield asked, _listed(map(lines_run.count, chosen))

    def _small_calls(self) -> Iterator[tuple[Run, Called, str]]:
        """The calls that can be done by hand, with what is given. New names come first, then more sums."""
        runs = (run for run in self._runs if run not in self._used)
        calls = [(run, c) for run in runs for c in run.calls if c.seen and _topic(run, c) not in self._used]
        calls.sort(key=lambda each: (each[1].name in self._used, -each[1].sums * self._rng.uniform(1, 3)))
        return ((run, call, given) for run, call in calls if (given := call.given(run.calls)))

    def _shuffled(self, items: list[Item]) -> list[Item]:
        return self._rng.sample(items, len(items))

    def _use(self, shown: list[Called], *subjects: object) -> None:
        """Put the code of some calls on the sheet, and keep later questions off these subjects."""
        self._used.update(subjects)
        self.listing.update(*map(Called.listing, shown))


def _is_good(answer: str) -> bool:
    return bool(_EASY_TO_SAY.fullmatch(answer)) and not _EASY_TO_GUESS.fullmatch(answer)


def _is_cached(call: Called) -> bool:
    """A cache answers some calls in the function's place, so they cannot be counted from the code."""
    return bool(re.search(rb"cache.*\s*def %b\(" % call.name.encode(), call.source.text))


def _changing_counter(calls: list[Called]) -> str | None:
    """An argument, such as the depth, that all these calls have, though not with one value."""
    shared = (name for name in calls[0].counters if all(name in call.counters for call in calls))
    return next((name for name in shared if len({call.counters[name] for call in calls}) > 1), None)


def _is_worked_out(run: Run, call: Called) -> bool:
    """In a game whose rules everybody knows, only a number that takes several lines is the student's own."""
    is_own = not run.setting or (call.sums > 1 and len(set(call.lines)) > 2)
    return is_own and _is_good(call.result)


def _topic(run: Run, call: Called) -> object:
    """A lab has few functions, so each way through one counts apart."""
    return (call.file, call.name) if run.setting else (call.file, *call.lines)


def _rough(value: str) -> str:
    """A value as it would be said, with its numbers rounded."""
    return NUMBER.sub(lambda number: f"{float(number[0]):.1f}", value)


def _listed(numbers: Iterable[object]) -> str:
    return ", ".join(map(str, numbers))
