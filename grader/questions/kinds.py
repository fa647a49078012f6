"""The kinds of question, and the choice of one student's.

Some give a board, and follow the game from its start until chance has a part. The others give one call of a
function, with its variables and what each of its own calls returns.
"""

import ast
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from random import Random

from grader.questions.runs import NUMBER, Called, Run
from grader.repair.expressions import propose
from grader.repair.kinds import COPY
from grader.repair.source import Candidate, edited_files
from grader.student.runner.stepping import MOST_STEPS
from grader.student.text import printable

FEWEST, USUAL = 4, 5
_CALLS_ASKED, _MOST_LINES_FOLLOWED, _DEEPEST, _CALLS_TRIED, _EDITS_TRIED = 4, 120, 7, 3, 10
# A good answer is hard to guess, and is a little ASCII with no object or backtick in it.
_GOOD_ANSWER = re.compile(r"(?!(None|True|False|-?([01]|inf|500)|\W*)$)[ -;=-_a-~]{1,40}")

Found = Iterator[tuple[str, str]]  # a text and its answer. An indented paragraph is a picture or code


class Interviewer:
    """The runs that matter most come first. Only the first question that a kind yields is taken."""

    def __init__(self, runs: list[Run], rng: Random) -> None:
        self._runs, self._rng = runs, rng
        self._used: set[object] = set()  # boards, functions and lines, so that no question answers another
        self.listing: set[tuple[str, int, str]] = set()  # the lines that the questions need

    def questions(self) -> list[dict[str, str]]:
        kinds = [self.descent, self.first_value, self.step, self.change, self.value]
        kinds += (
            [self.value, self.descent, self.first_value] * 3
            + [self.change]
            + [self.variable, self.count] * FEWEST
        )
        found = ((kind.__name__, *question) for kind in kinds for question in islice(kind(), 1))
        return [{"kind": kind, "text": text, "answer": answer} for kind, text, answer in islice(found, USUAL)]

    def descent(self) -> Found:
        """Follow a search down its first line of play, which shows where turns pass and rounds end."""
        for run in (run for run in self._runs if run.link not in self._used):
            calls = [call for call in run.certain if call.name in run.search and call.callers][:_CALLS_ASKED]
            if calls[2:] and b"cache" not in run.source(calls[0]).text:  # A cache would hide some calls.
                names = " or ".join(f"`{name}`" for name in dict.fromkeys(call.name for call in calls))
                asked = f"Follow the first {len(calls)} calls of {names}. From which line is each one made?"
                answer = f"Lines {_listed([*call.callers.values()][-1] for call in calls)}."
                counts = {name: [call.counters.get(name) for call in calls] for name in calls[0].counters}
                for name in [n for n, each in counts.items() if None not in each and len(set(each)) > 1][:1]:
                    asked += f" What is `{printable(name)}` at the start of each?"
                    answer += f" `{printable(name)}` is {_listed(counts[name])}."
                yield self._on_board(run, calls[-1], asked, run, run.link), answer

    def first_value(self) -> Found:
        """The first value of the function that does most arithmetic, which is mostly the evaluation."""
        for run in (run for run in self._runs if run not in self._used):
            firsts = {call.name: call for call in reversed(run.certain)}.values()
            for call in sorted(filter(partial(self._is_own_work, run), firsts), key=run.arithmetic)[::-1]:
                within = [call, *(each for each in run.calls if call.number in each.callers)]
                is_near = len(call.callers) < _DEEPEST and within[-1].number < len(run.certain)
                if is_near and sum(len(each.lines) for each in within) <= _MOST_LINES_FOLLOWED:
                    asked = f"What does `{call.name}` return, the first time that it is called?"
                    yield self._on_board(run, within[-1], asked, run, _topic(run, call)), call.result

    def count(self) -> Found:
        """Even code that has no functions of its own, or soon crashes, can be asked this."""
        for run in self._rng.sample(self._runs, len(self._runs)):
            for call in (c for c in run.certain if not c.callers and (c.result or c.certain < len(c.lines))):
                source, counts = run.source(call), Counter(call.lines[: call.certain])
                simple = source.every(ast.Assign, ast.AugAssign, ast.Expr)
                lines = [node.lineno for node in simple if not re.search(r"\n|\bfor\b", source.code(node))]
                self._rng.shuffle(lines)
                by_count = {counts[line]: line for line in lines if 0 < counts[line] <= MOST_STEPS}
                lines = sorted(by_count.values())[-3:]
                asked = f"how many times does each of these lines of {call.file} run: {_listed(lines)}?"
                if lines[1:] and asked not in self._used:
                    text = self._on_board(run, call, f"Before anything is chosen at random, {asked}", asked)
                    yield text, _listed(map(counts.get, lines))

    def step(self) -> Found:
        """One call of a search, which makes its own value from the values of its moves."""
        for run, call, given in self._small_calls(lambda r, c: c.name in r.search and self._is_new(r, c)):
            if sum(run.calls[at].name in run.search for at in call.made) > 1:
                asked = f"{given}\n\nAt which line does it return, and what does it return?"
                yield self._in_call(run, call, asked), f"Line {call.lines[-1]}: {call.result}"

    def value(self) -> Found:
        for run, call, given in self._small_calls(self._is_own_work):
            if not _is_in(call.result, given):
                yield self._in_call(run, call, f"{given}\n\nWhat does it return?"), call.result

    def variable(self) -> Found:
        """For a function that only changes things, or that only says yes or no."""
        for run, call, given in self._small_calls(lambda run, call: True):
            for name, _, value in (each.partition(" = ") for each in call.seen[-1][::-1]):
                is_shown = _is_in(value, given + run.code(call))
                if _GOOD_ANSWER.fullmatch(value) and not is_shown and given not in self._used:
                    self._used.add(given)
                    yield (
                        self._in_call(run, call, f"{given}\n\nWhat is `{printable(name)}` at its end?"),
                        value,
                    )

    def change(self) -> Found:
        """Each change that is offered was run, and no two give values that are near each other."""
        tiers = (self._small_calls(is_wanted) for is_wanted in (self._is_own_work, self._is_new))
        for run, call, given in (each for tier in tiers for each in islice(tier, _CALLS_TRIED)):
            calling = {run.calls[at].callers[call.number] for at in call.made}
            lines = [{(call.file, line)} for line in set(call.lines) - calling]
            edits = [edit for edit in propose(run.source(call)) if edit.lines in lines and edit.kind != COPY]
            found: dict[str, tuple[str, Candidate]] = {}
            for edit in self._rng.sample(edits, len(edits))[:_EDITS_TRIED]:
                again = run.record(call.number, edited_files([edit]))
                if again[call.number :] and run.given(again[call.number], again) == given:
                    value = printable(again[call.number].result, 40)
                    found.setdefault(NUMBER.sub(lambda n: f"{float(n[0]):.1f}", value), (value, edit))
            if len(offered := dict(zip("ABCD", found.values(), strict=False))) == 4:
                right = self._rng.choice([at for at, (value, _) in offered.items() if value != call.result])
                asked = (
                    f"{given}\n\nWe changed one line. Now it returns `{offered[right][0]}`. Which change?\n"
                )
                for at, change in ((at, edit.changes[0]) for at, (_, edit) in offered.items()):
                    asked += f"\n    {at}. Line {change.line} becomes: {printable(change.new.strip())}"
                yield self._in_call(run, call, asked), right

    def _small_calls(self, is_wanted: Callable[[Run, Called], bool]) -> Iterator[tuple[Run, Called, str]]:
        """The calls that can be done by hand, with what is given. More arithmetic tends to come first."""
        runs = (run for run in self._runs if run not in self._used)
        calls = [(run, call) for run in runs for call in run.calls if call.seen and is_wanted(run, call)]
        for run, call in sorted(calls, key=lambda each: -Run.arithmetic(*each) * self._rng.uniform(1, 3)):
            if given := run.given(call, run.calls):
                yield run, call, given

    def _is_own_work(self, run: Run, call: Called) -> bool:
        """In a game whose rules everybody knows, only a number that is worked out is the student's own."""
        return (not run.setting or run.arithmetic(call) > 1) and self._is_new(run, call)

    def _is_new(self, run: Run, call: Called) -> bool:
        is_formula = run.setting and len(set(call.lines)) < 3  # such as a distance, the same for everybody
        return not (is_formula or _topic(run, call) in self._used or not _GOOD_ANSWER.fullmatch(call.result))

    def _on_board(self, run: Run, last: Called, asked: str, *used: object) -> str:
        self._used.update(used)
        self.listing.update(*map(run.listing, run.calls[: last.number + 1]))
        return f"{run.setting}\n\n{asked}"

    def _in_call(self, run: Run, call: Called, text: str) -> str:
        self._used.add(_topic(run, call))
        self.listing |= run.listing(call)
        return text


def _topic(run: Run, call: Called) -> object:
    """A lab has few functions, so each way through one counts apart."""
    return (call.file, call.name) if run.setting else (call.file, *sorted(set(call.lines)))


def _is_in(answer: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(answer)}(?![\w.])", text))


def _listed(numbers: Iterable[object]) -> str:
    return ", ".join(map(str, numbers))
