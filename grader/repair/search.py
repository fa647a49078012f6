"""Try edits, the likeliest first, until one or two of them pass the practice cases or the tries run out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from grader.repair.link import EditedLink
from grader.repair.ranking import Clues, Ranker
from grader.repair.source import Candidate, SourceFile, edited_files
from grader.repair.words import rewordings

BROKEN, WRONG, RIGHT = 0.0, 0.5, 1.0  # how a case went. Between the last two, higher is nearer

MOST_TRIES = 1000
_LEAST_STAKE = 0.5
_STEPS_PER_TRY, _REQUESTS_PER_TRY = 20_000, 5  # a try that runs longer than this counts for more than one
_MOST_SECONDS = 120  # only code that works outside its own loops and functions gets this far
_STEPS_TO_START = 300_000
# Each stage tries one edit or a second, until this share of the tries is used.
_STAGES = ((1, 0.15), (2, 0.3), (1, 0.8), (2, 0.9), (2, 1))
_THOROUGH_TRIES = 30  # the likeliest edits get three cases in which to show that they help; the rest get one
_ENOUGH_FAILURES = 10
_ENOUGH_FOR_A_PART = 24  # cases, to propose an edit that only ends a breakdown
_RUNS_TRACED = 3
_LEAST_PROMISE = 0.1

Edits = tuple[Candidate, ...]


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
    """The code with some edits, and how it does."""

    edits: Edits
    cases: Sequence[PracticeCase]  # none, if it cannot be imported
    levels: dict[int, float] = field(default_factory=dict)  # by index, of the cases that were run
    steps: dict[int, int] = field(default_factory=dict)
    failing: list[int] = field(default_factory=list)  # the most telling first
    untried: Iterator[tuple[int, tuple[float, Candidate]]] = field(default_factory=lambda: iter(()))


class SlipSearch:
    def __init__(
        self,
        link: EditedLink,
        practice: Callable[[EditedLink], Sequence[PracticeCase]],
        candidates: Callable[[Sequence[SourceFile]], Sequence[Candidate]],
        ranker: Ranker,
        at_stake: float,
    ) -> None:
        """The tries are in proportion to the share of the points that is `at_stake`."""
        self._most_tries = MOST_TRIES * max(_LEAST_STAKE, at_stake)
        self._link = link
        self._practice = practice
        self._candidates = candidates
        self._ranker = ranker
        self._tries = 0
        self._promising: list[tuple[float, Edits]] = []  # first edits that helped

    def proposals(self, sources: Sequence[SourceFile]) -> Iterator[Proposal]:
        candidates = self._candidates(sources)
        original = self._examine((), sources, candidates)
        for count, share in _STAGES:
            version = original
            if count == 2:
                if not self._promising:
                    continue
                self._promising.sort(key=lambda pair: -pair[0])
                (first,) = self._promising[0][1]
                self._promising = [
                    pair for pair in self._promising if min(pair[1][0].lines) != min(first.lines)
                ]
                if first.source.error:  # so there was no tree to edit
                    mended = SourceFile(first.source.name, first.source.patched(first.patches))
                    readable = [mended if each is first.source else each for each in sources]
                    version = self._examine((first,), readable, self._candidates(readable))
                else:
                    version = self._examine((first,), sources, candidates)
            yield from self._try_edits(version, share * self._most_tries)

    @property
    def _spent(self) -> float:
        if self._link.seconds_used > _MOST_SECONDS:
            return MOST_TRIES
        return self._tries + self._link.steps / _STEPS_PER_TRY + self._link.requests / _REQUESTS_PER_TRY

    def _load(self, edits: Edits) -> Sequence[PracticeCase]:
        self._link.edited, self._link.most_steps = edited_files(edits), _STEPS_TO_START
        return self._practice(self._link)

    def _run(self, case: PracticeCase, steps_before: int = 0) -> float:
        self._link.most_steps = max(case.steps, 3 * steps_before)
        return case.run()

    def _examine(
        self, edits: Edits, sources: Sequence[SourceFile], candidates: Sequence[Candidate]
    ) -> _Version:
        """Find the cases that a version fails, and rank the edits that might mend them."""
        link, started = self._link, self._spent
        version = _Version(edits, self._load(edits))
        costs = {}
        for index, case in enumerate(version.cases):
            before = link.steps
            version.levels[index] = self._run(case, case.steps)
            costs[index] = link.steps - before
            version.steps[index] = costs[index] if costs[index] < 3 * case.steps else 0
            version.failing += [index] * (version.levels[index] < RIGHT)
            is_costly = self._spent - started > MOST_TRIES / 12
            if len(version.failing) >= (1 if is_costly else _ENOUGH_FAILURES):
                break
        version.failing.sort(key=lambda index: (version.levels[index] != BROKEN, costs[index]))
        passing = sorted(set(costs) - set(version.failing), key=costs.__getitem__)

        def trace(index: int | None) -> set[tuple[str, int]]:
            lines = link.lines_run = set()
            _ = self._load(edits) if index is None else self._run(version.cases[index], version.steps[index])
            link.lines_run = None
            return lines

        clues = Clues(passing=list(map(trace, passing[: 2 * _RUNS_TRACED])))
        link.crash = None
        clues.failing = (
            [*map(trace, version.failing[_RUNS_TRACED - 1 :: -1])] if version.cases else [trace(None)]
        )
        clues.crash = link.crash
        wrong_line = link.wrong_line
        reworded = (
            [each for source in sources for each in rewordings(source, *wrong_line)] if wrong_line else []
        )
        edited_lines = {line for edit in edits for line in edit.lines}
        others = (each for each in chain(candidates, reworded) if each.lines.isdisjoint(edited_lines))
        version.untried = enumerate(self._ranker.rank(others, clues) if clues.failing else ())
        return version

    def _try_edits(self, version: _Version, until: float) -> Iterator[Proposal]:
        while self._spent < until and (entry := next(version.untried, None)):
            rank, (odds, candidate) = entry
            self._tries += 1
            edits = (*version.edits, candidate)
            self._link.edited = edited_files(edits)
            if version.cases and not any(
                self._run(version.cases[index], version.steps[index]) > version.levels[index]
                for index in version.failing[: 3 if rank < _THOROUGH_TRIES else 1]
            ):
                continue
            levels, is_complete = self._compare(version, edits)
            if is_complete and min(levels.values()) > BROKEN:
                yield Proposal(edits, min(levels.values()) == RIGHT)
            if len(edits) == 1 and (promise := _promise(version, levels)) >= _LEAST_PROMISE:
                self._promising.append((promise * odds**0.3, edits))

    def _compare(self, version: _Version, edits: Edits) -> tuple[dict[int, float], bool]:
        """Run the cases, failing and passing by turns, while the edits may be right. Says if all were run."""
        cases = self._load(edits)
        passing = [index for index in version.levels if index not in version.failing]
        mixed = (index for pair in zip_longest(version.failing, passing[::-1]) for index in pair)
        was_broken = not version.cases or BROKEN in version.levels.values()
        may_be_partial = was_broken and all(edit.kind.is_plain for edit in edits)
        levels: dict[int, float] = {}
        for index in dict.fromkeys(chain(mixed, range(len(cases))) if cases else ()):
            if index is None:
                continue
            level = levels[index] = self._run(cases[index], version.steps.get(index, 0))
            if level < RIGHT and index in version.failing and level <= version.levels[index]:
                version.failing.insert(0, version.failing.pop(version.failing.index(index)))
            if min(levels.values()) == RIGHT:
                continue
            if may_be_partial and BROKEN not in levels.values():
                if len(levels) >= _ENOUGH_FOR_A_PART:
                    break
                continue
            no_better = sum(
                level < RIGHT and level <= version.levels.get(i, RIGHT) for i, level in levels.items()
            )
            if (
                len(edits) == 2
                or len(levels) >= _ENOUGH_FAILURES
                or no_better >= 3
                or level == BROKEN < no_better - 1
            ):
                return levels, False
        return levels, bool(levels)


def _promise(version: _Version, levels: dict[int, float]) -> float:
    """From 0 to 1: how much an edit that does not mend the code looks like the first of two that do."""
    if not (levels and version.cases):
        return float(bool(levels))
    better = sum(level > version.levels.get(index, RIGHT) for index, level in levels.items())
    worse = sum(level < version.levels.get(index, BROKEN) for index, level in levels.items())
    tried = max(1, len(levels.keys() & set(version.failing)))
    return max(0, better - 1.5 * worse) / tried * sum(levels.values()) / len(levels)
