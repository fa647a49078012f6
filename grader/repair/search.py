"""Try edits, the likeliest first, until one or two of them pass the practice cases or the tries run out.

A case gives a *level*: BROKEN if the code crashes or breaks a rule, RIGHT, or from WRONG upwards the nearer
its answer is. An edit that raises some levels, but does not make all RIGHT, may be the first of two.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from grader.repair.link import EditedLink
from grader.repair.odds import PRIOR_WEIGHT, WORSE_CASE
from grader.repair.ranking import Clues, Ranker
from grader.repair.source import Candidate, Line, SourceFile, edited_files
from grader.repair.words import rewordings
from grader.student.core.finding import Place

BROKEN, WRONG, RIGHT = 0.0, 0.5, 1.0

MOST_TRIES = 1000  # if all of a problem's points are at stake
_STEPS_PER_TRY, _REQUESTS_PER_TRY = 20_000, 5  # a try that runs longer than this counts for more than one
_MOST_SECONDS = 120  # only code that works outside its own loops and functions gets this far
_STEPS_TO_START = 300_000
_SLOWER = 3  # how many times its old steps a case may take, once the code is edited
# Each stage tries single edits, or second ones after the most promising first, up to this share of the tries.
_STAGES = (("single", 0.15), ("second", 0.3), ("single", 0.8), ("second", 0.9), ("second", 1))
_THOROUGH_TRIES, _THOROUGH_CASES = 30, 3  # the likeliest edits get this many cases to show that they help
_TRIES_TO_EXAMINE = 80  # after which one failing case is enough to start with
_ENOUGH_FAILURES = 10
_ENOUGH_NOT_IMPROVED = 3
_ENOUGH_FOR_A_PART = 24  # cases, to propose an edit that only ends a breakdown
_FAILING_TRACED, _PASSING_TRACED = 3, 6
_LEAST_IMPROVEMENT = 0.1

Edits = tuple[Candidate, ...]
Levels = dict[int, float]  # by the index of each case that was run


@dataclass(frozen=True)
class PracticeCase:
    """A case that is used to find edits, and never to prove one."""

    run: Callable[[], float]
    steps: int  # plenty for right code, in one request


@dataclass(frozen=True)
class Proposal:
    edits: Edits
    is_whole: bool  # every case is right. Otherwise none is broken


@dataclass
class _Version:
    """The code with no edit or one, how it does, and the further edits that are left to try."""

    edits: Edits
    cases: Sequence[PracticeCase]  # none, if it cannot be imported
    levels: Levels = field(default_factory=dict)
    steps: dict[int, int] = field(default_factory=dict)  # of each case that finished
    failing: list[int] = field(default_factory=list)  # the most telling first
    untried: Iterator[tuple[int, tuple[float, Candidate]]] = field(default_factory=lambda: iter(()))

    @property
    def is_broken(self) -> bool:
        return not self.cases or BROKEN in self.levels.values()

    def improvement(self, levels: Levels) -> float:
        """From 0 to 1: how much better these levels are than this version's own."""
        if not (levels and self.cases):
            return float(bool(levels))
        better = sum(level > self.levels.get(index, RIGHT) for index, level in levels.items())
        worse = sum(level < self.levels.get(index, BROKEN) for index, level in levels.items())
        failing_tried = max(1, len(levels.keys() & set(self.failing)))
        mean_level = sum(levels.values()) / len(levels)
        return max(0, better - WORSE_CASE * worse) / failing_tried * mean_level

    def not_improved(self, levels: Levels) -> int:
        return sum(
            level < RIGHT and level <= self.levels.get(index, RIGHT) for index, level in levels.items()
        )


class SlipSearch:
    def __init__(
        self,
        link: EditedLink,
        practice: Callable[[EditedLink], Sequence[PracticeCase]],
        candidates: Callable[[Sequence[SourceFile]], Sequence[Candidate]],
        ranker: Ranker,
        at_stake: float,
        suspects: Sequence[Place] = (),
    ) -> None:
        """The tries are in proportion to the share of the points that is `at_stake`."""
        self._most_tries = MOST_TRIES * at_stake
        self._link = link
        self._practice = practice
        self._candidates = candidates
        self._ranker = ranker
        self._suspects = suspects
        self._tries = 0
        self._promising: dict[Candidate, float] = {}  # single edits that helped, and how much they promise

    def proposals(self, sources: Sequence[SourceFile]) -> Iterator[Proposal]:
        candidates = self._candidates(sources)
        original = self._examine((), sources, candidates)
        started = self._spent
        for stage, share in _STAGES:
            version = original if stage == "single" else self._with_a_first_edit(sources, candidates)
            if version:
                yield from self._try_edits(version, until=started + share * self._most_tries)

    @property
    def _spent(self) -> float:
        if self._link.seconds_used > _MOST_SECONDS:
            return MOST_TRIES
        return self._tries + self._link.steps / _STEPS_PER_TRY + self._link.requests / _REQUESTS_PER_TRY

    def _load(self, edits: Edits) -> Sequence[PracticeCase]:
        self._link.edited, self._link.most_steps = edited_files(edits), _STEPS_TO_START
        return self._practice(self._link)

    def _run(self, case: PracticeCase, steps_before: int) -> float:
        self._link.most_steps = max(case.steps, _SLOWER * steps_before)
        return case.run()

    def _with_a_first_edit(
        self, sources: Sequence[SourceFile], candidates: Sequence[Candidate]
    ) -> _Version | None:
        """Take the most promising edit, and forget its rivals on the same line."""
        if not self._promising:
            return None
        first = max(self._promising, key=self._promising.__getitem__)
        self._promising = {
            edit: each for edit, each in self._promising.items() if min(edit.lines) != min(first.lines)
        }
        if first.source.error:  # so there was no tree from which to propose edits
            mended = SourceFile(first.source.name, first.source.patched(first.patches))
            sources = [mended if each is first.source else each for each in sources]
            candidates = self._candidates(sources)
        return self._examine((first,), sources, candidates)

    def _examine(
        self, edits: Edits, sources: Sequence[SourceFile], candidates: Sequence[Candidate]
    ) -> _Version:
        """Find the cases that a version fails, and rank the edits that might mend them."""
        started, version = self._spent, _Version(edits, self._load(edits))
        costs = {}
        for index, case in enumerate(version.cases):
            before = self._link.steps
            version.levels[index] = self._run(case, case.steps)
            costs[index] = self._link.steps - before
            version.steps[index] = costs[index] if costs[index] < _SLOWER * case.steps else 0
            if version.levels[index] < RIGHT:
                version.failing.append(index)
            if len(version.failing) >= (1 if self._spent - started > _TRIES_TO_EXAMINE else _ENOUGH_FAILURES):
                break
        version.failing.sort(key=lambda index: (version.levels[index] != BROKEN, costs[index]))
        clues = self._clues(version, passing=sorted(set(costs) - set(version.failing), key=costs.__getitem__))
        if wrong_line := self._link.wrong_line:
            reworded = (edit for source in sources for edit in rewordings(source, *wrong_line))
            candidates = [*candidates, *reworded]
        edited_lines = {line for edit in edits for line in edit.lines}
        others = (edit for edit in candidates if edit.lines.isdisjoint(edited_lines))
        version.untried = enumerate(self._ranker.rank(others, clues) if clues.failing else ())
        return version

    def _clues(self, version: _Version, passing: Sequence[int]) -> Clues:
        """Run a few cases again, to see which lines run. The most telling is last, so its crash is kept."""

        def lines_of(index: int | None) -> set[Line]:
            lines = self._link.lines_run = set()
            if index is None:
                self._load(version.edits)
            else:
                self._run(version.cases[index], version.steps[index])
            self._link.lines_run = None
            return lines

        passed = [lines_of(index) for index in passing[:_PASSING_TRACED]]
        self._link.crash = None
        failing = reversed(version.failing[:_FAILING_TRACED]) if version.cases else [None]
        return Clues([lines_of(index) for index in failing], passed, self._link.crash, self._suspects)

    def _try_edits(self, version: _Version, until: float) -> Iterator[Proposal]:
        while self._spent < until and (entry := next(version.untried, None)):
            rank, (odds, candidate) = entry
            self._tries += 1
            edits = (*version.edits, candidate)
            self._link.edited = edited_files(edits)
            quick = version.failing[: _THOROUGH_CASES if rank < _THOROUGH_TRIES else 1]
            helps = (
                self._run(version.cases[index], version.steps[index]) > version.levels[index]
                for index in quick
            )
            if version.cases and not any(helps):
                continue
            levels, is_complete = self._compare(version, edits)
            if is_complete and min(levels.values()) > BROKEN:
                yield Proposal(edits, is_whole=min(levels.values()) == RIGHT)
            if not version.edits and (improvement := version.improvement(levels)) >= _LEAST_IMPROVEMENT:
                self._promising[candidate] = improvement * odds**PRIOR_WEIGHT

    def _compare(self, version: _Version, edits: Edits) -> tuple[Levels, bool]:
        """Run failing and passing cases by turns, while the edits may be right. Says if they still may."""
        cases = self._load(edits)
        passing = [index for index in version.levels if index not in version.failing]
        pairs = zip_longest(version.failing, passing[::-1])
        mixed = (index for pair in pairs for index in pair if index is not None)
        may_be_partial = version.is_broken and all(edit.kind.is_unambiguous for edit in edits)
        levels: Levels = {}
        for index in dict.fromkeys(chain(mixed, range(len(cases))) if cases else ()):
            level = levels[index] = self._run(cases[index], version.steps.get(index, 0))
            if index in version.failing and level <= version.levels[index]:
                version.failing.remove(index)
                version.failing.insert(0, index)  # it has caught this edit out, so it may catch the next
            if min(levels.values()) == RIGHT:
                continue
            if may_be_partial and BROKEN not in levels.values():
                if len(levels) >= _ENOUGH_FOR_A_PART:
                    break
            elif version.edits or _is_measured(version, levels, level):
                return levels, False
        return levels, bool(levels)


def _is_measured(version: _Version, levels: Levels, latest: float) -> bool:
    """Whether enough cases have run to tell how much a failing edit promises."""
    not_improved = version.not_improved(levels)
    is_hopeless = not_improved >= _ENOUGH_NOT_IMPROVED or (latest == BROKEN and not_improved >= 2)
    return is_hopeless or len(levels) >= _ENOUGH_FAILURES
