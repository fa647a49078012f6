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

from grader.questions.runs import NUMBER, Called, Run
from grader.student.runner.stepping import MOST_STEPS
from grader.student.text import printable

FEWEST, USUAL = 4, 5
_CALLS_ASKED, _MOST_LINES_FOLLOWED, _DEEPEST, _CALLS_TRIED, _MOST_PLACES = 4, 120, 7, 12, 6
_CHANGES = [("+", "-"), ("-", "+"), ("*", "+"), ("<", ">"), (">", "<"), ("==", "!="), ("min(", "max(")]
# A good answer is hard to guess, and is a little ASCII with no object or backtick in it.
_GOOD_ANSWER = re.compile(r"(?!(None|True|False|-?([01]|inf|500)|\W*)$)[ -;=-_a-~]{1,40}$")
_CACHED = rb"cache.*\s*def %b\("  # A cache answers some calls in the function's place.

Found = Iterator[tuple[str, str]]  # a text and its answer. An indented paragraph is a picture or code


class Interviewer:
    """The runs that matter most come first. Only the first question that a kind yields is taken."""

    def __init__(self, runs: list[Run], rng: Random) -> None:
        self._runs, self._rng = runs, rng
        self._used: set[object] = set()  # boards and functions, so that no question answers another
        self.listing: set[tuple[str, int, str]] = set()  # the lines that the questions need

    def questions(self) -> list[dict[str, str]]:
        spare = [self.change, self.value, self.first_value] * 2 + [self.descent, self.count, self.count]
        kinds = [self.descent, self.first_value, self.step, self.change, self.value, *spare]
        chosen: dict[str, dict[str, str]] = {}
        for wanted in (USUAL, FEWEST, FEWEST, FEWEST):
            for kind in kinds:
                for text, answer in islice(kind(), 1) if len(chosen) < wanted else ():
                    chosen[text] = {"kind": kind.__name__, "text": text, "answer": answer}
            self._used.clear()  # If there is little code, it is asked about again, with other values.
        return list(chosen.values())

    def descent(self) -> Found:
        """Follow a search down its first line of play, which shows where turns pass and rounds end."""
        for run in (run for run in self._runs if run.link not in self._used):
            calls = [call for call in run.certain if call.name in run.search and call.callers][:_CALLS_ASKED]
            if calls[2:] and not any(re.search(_CACHED % c.name.encode(), c.source.text) for c in calls):
                names = " and ".join(f"`{name}`" for name in dict.fromkeys(call.name for call in calls))
                names += ", counted together" if " and " in names else ""
                asked = f"Take the first {len(calls)} calls of {names}. Which line makes each call?"
                answer = f"Lines {_listed([*call.callers.values()][-1] for call in calls)}."
                counts = {name: [call.counters.get(name) for call in calls] for name in calls[0].counters}
                for name in [n for n, each in counts.items() if None not in each and len(set(each)) > 1][:1]:
                    asked += f" What is `{printable(name)}` at the start of each?"
                    answer += f" `{printable(name)}` is {_listed(counts[name])}."
                shown = run.calls[: calls[-1].number + 1]
                yield self._take(f"{run.setting}\n\n{asked}", shown, run, run.link), answer

    def first_value(self) -> Found:
        """The first value of the function that does most arithmetic, which is mostly the evaluation."""
        for run in (run for run in self._runs if run not in self._used):
            firsts = {call.name: call for call in reversed(run.certain) if call.name not in run.search}
            for call in sorted(firsts.values(), key=lambda call: -call.sums):
                within = [call, *(each for each in run.calls if call.number in each.callers)]
                is_near = len(call.callers) < _DEEPEST and within[-1].number < len(run.certain)
                is_short = sum(len(each.lines) for each in within) <= _MOST_LINES_FOLLOWED
                if is_near and is_short and _is_worked_out(run, call) and _topic(run, call) not in self._used:
                    text = f"{run.setting}\n\nWhat does the first call of `{call.name}` return?"
                    shown = run.calls[: within[-1].number + 1]
                    yield self._take(text, shown, run, _topic(run, call), call.name), call.result

    def step(self) -> Found:
        """One call of a search, which makes its own value from the values of its moves."""
        for run, call, given in self._small_calls():
            deeper = [at for at in call.made if run.calls[at].name in run.search]
            if call.name in run.search and deeper[1:] and _GOOD_ANSWER.match(call.result):
                text = f"{given}\n\nAt which line does it return, and what does it return?"
                yield self._take(text, [call], _topic(run, call)), f"Line {call.lines[-1]}: {call.result}"

    def value(self) -> Found:
        for run, call, given in self._small_calls():
            is_given = re.search(rf"(?<![\w.-]){re.escape(call.result)}(?![\w.])", given)
            if _is_worked_out(run, call) and not is_given:
                text = f"{given}\n\nWhat does it return?"
                yield self._take(text, [call], _topic(run, call), call.name), call.result

    def change(self) -> Found:
        """The change is tried wherever it fits. No other line gives a value near the one that is stated."""
        good = (each for each in self._small_calls() if _GOOD_ANSWER.match(each[1].result))
        calls = {_topic(run, call): (run, call, given) for run, call, given in good}
        for run, call, given in islice(calls.values(), _CALLS_TRIED):
            for old, new in self._rng.sample(_CHANGES, len(_CHANGES)):
                edits = list(call.changed(old, new))
                if not 1 < len(dict(edits)) <= len(edits) <= _MOST_PLACES:
                    continue
                tried = [(line, run.record(call.number, edited)) for line, edited in edits]
                values = [(line, again, again[call.number]) for line, again in tried if again[call.number :]]
                for line, again, same in self._rng.sample(values, len(values)):
                    others = [call.result, *(each.result for at, _, each in values if at != line)]
                    is_alone = _rough(same.result) not in map(_rough, others)
                    if is_alone and _GOOD_ANSWER.match(same.result) and same.given(again) == given:
                        also = f", perhaps within `{old}=`" if f"{old}=" in call.code else ""
                        text = f"{given}\n\nWe changed one `{old}` in it into `{new}`{also}. Now it returns "
                        text += f"`{same.result}`. Which line did we change?"
                        yield self._take(text, [call], _topic(run, call), call.name), f"Line {line}"

    def count(self) -> Found:
        """Even code that has no functions of its own, or soon crashes, can be asked this."""
        for run, call, given in self._small_calls():
            for asked, answer in self._counted(call, call.lines):
                text = f"{given}\n\nIn this call, {asked}"
                yield self._take(text, [call], _topic(run, call), call.name), answer
        for run in self._rng.sample(self._runs, len(self._runs)):
            for call in (c for c in run.certain if not c.callers and (c.result or c.certain < len(c.lines))):
                for asked, answer in self._counted(call, call.lines[: call.certain]):
                    text = f"{run.setting}\n\nThe file has no last newline. Before any random move, {asked}"
                    yield self._take(text, [call]), answer

    def _counted(self, call: Called, lines_run: list[int]) -> Found:
        """Choose two or three simple lines that run different numbers of times."""
        simple = call.source.every(ast.Assign, ast.AugAssign, ast.Expr, ast.Return)
        lines = [node.lineno for node in simple if node.end_lineno == node.lineno in lines_run]
        lines = [n for n in lines if not re.search(rb"\b(for|if|elif|while)\b", call.source.lines[n - 1])]
        by_count = {lines_run.count(line): line for line in self._rng.sample(lines, len(lines))}
        if (chosen := sorted(line for count, line in by_count.items() if count <= MOST_STEPS)[-3:])[1:]:
            asked = f"how many times does each of these lines of {call.file} run: {_listed(chosen)}?"
            yield asked, _listed(map(lines_run.count, chosen))

    def _small_calls(self) -> Iterator[tuple[Run, Called, str]]:
        """The calls that can be done by hand, with what is given. New names come first, then more sums."""
        runs = (run for run in self._runs if run not in self._used)
        calls = [(run, c) for run in runs for c in run.calls if c.seen and _topic(run, c) not in self._used]
        calls.sort(key=lambda each: (each[1].name in self._used, -each[1].sums * self._rng.uniform(1, 3)))
        return ((run, call, given) for run, call in calls if (given := call.given(run.calls)))

    def _take(self, text: str, shown: list[Called], *used: object) -> str:
        self._used.update(used)
        self.listing.update(*map(Called.listing, shown))
        return text


def _is_worked_out(run: Run, call: Called) -> bool:
    """In a game whose rules everybody knows, only a number that takes several lines is the student's own."""
    is_own = not run.setting or (call.sums > 1 and len(set(call.lines)) > 2)
    return is_own and bool(_GOOD_ANSWER.match(call.result))


def _topic(run: Run, call: Called) -> object:
    """A lab has few functions, so each way through one counts apart."""
    return (call.file, call.name) if run.setting else (call.file, *call.lines)


def _rough(value: str) -> str:
    return NUMBER.sub(lambda number: f"{float(number[0]):.1f}", value)


def _listed(numbers: Iterable[object]) -> str:
    return ", ".join(map(str, numbers))
