"""What the labs' benchmarks share: estimates with 95% intervals, tables, bars, and timed markings."""

import math
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev

from scipy import stats

from grader.lab.trying import Edit, edited, mark, matches, mistakes, model_answer, starters
from grader.student.core.pass_line import wilson_interval


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        return f"{self.value:{spec}} ({self.low:{spec}} to {self.high:{spec}})"


def is_quick() -> bool:
    return "--quick" in sys.argv[1:]


def rate(hits: float, trials: int) -> Estimate:
    return Estimate(hits / trials, *wilson_interval(hits, trials))


def mean(values: Sequence[float]) -> Estimate:
    return _around(fmean(values), _radius(values))


def difference(a: Sequence[float], b: Sequence[float], paired: bool = False) -> Estimate:
    """Of the means. `paired` if a[i] and b[i] come from the same game."""
    if paired:
        return mean([x - y for x, y in zip(a, b, strict=True)])
    return _around(fmean(a) - fmean(b), math.hypot(_radius(a), _radius(b)))


def ratio(a: Sequence[float], b: Sequence[float]) -> Estimate:
    """Of the means of two independent samples, by the delta method."""
    value = fmean(a) / fmean(b)
    return _around(value, math.hypot(_radius(a), value * _radius(b)) / abs(fmean(b)))


def _radius(values: Sequence[float]) -> float:
    freedom = len(values) - 1
    if not freedom:
        return math.inf
    return float(stats.t.ppf(0.975, freedom)) * stdev(values) / math.sqrt(len(values))


def _around(value: float, radius: float) -> Estimate:
    return Estimate(value, value - radius, value + radius)


def print_table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> None:
    """As Markdown, a row at a time."""
    print(_row(header), "|" + "---|" * len(header), sep="\n")
    for row in rows:
        print(_row(row), flush=True)
    print()


def _row(cells: Sequence[object]) -> str:
    return f"| {' | '.join(map(str, cells))} |"


@dataclass(frozen=True)
class Bar:
    """An acceptance line. With neither bound, the figure is only reported."""

    label: str
    estimate: Estimate
    at_least: float | None = None
    at_most: float | None = None
    format: str = ".2f"

    def allows(self, value: float) -> bool:
        is_low = self.at_least is not None and value < self.at_least
        return not (is_low or (self.at_most is not None and value > self.at_most))

    def row(self) -> list[str]:
        bounds = {"at least": self.at_least, "at most": self.at_most}
        bar = ", ".join(
            f"{word} {bound:{self.format}}" for word, bound in bounds.items() if bound is not None
        )
        value, low, high = map(self.allows, (self.estimate.value, self.estimate.low, self.estimate.high))
        verdict = ("met" if value else "MISSED") + ("" if value == low == high else ", within chance")
        return [self.label, f"{self.estimate:{self.format}}", bar or "none", verdict if bar else ""]


def print_bars(bars: Sequence[Bar]) -> bool:
    """True if every one is met."""
    print_table(["Measure", "Found (95% interval)", "Bar", "Verdict"], (bar.row() for bar in bars))
    return all(bar.allows(bar.estimate.value) for bar in bars)


def print_markings(
    lab: str,
    answers: Mapping[str, Mapping[str, str]],
    games: int | None = None,
    only: Mapping[str, Sequence[str]] | None = None,
) -> None:
    """Mark each answer. `only` names, by label, the problems to mark if not all are wanted.

    CPU time is the marker's and the student's. The first to need a problem pays for its hidden cases.
    """

    def row(label: str) -> list[str]:
        before = os.times()
        result = mark(lab, answers[label], (only or {}).get(label, ()), secret="bench", games=games)
        seconds = sum(os.times()[:2]) - sum(before[:2]) + sum(p.cpu_seconds for p in result.problems.values())
        points = ", ".join(f"{name} {each.points}/{each.out_of:g}" for name, each in result.problems.items())
        codes = [f.code for each in result.problems.values() for f in each.findings if f.points_lost]
        return [
            label,
            f"{result.total}/{result.out_of:g}",
            points,
            ", ".join(dict.fromkeys(codes)),
            f"{seconds:.0f}",
        ]

    print_table(["Answer", "Total", "By problem", "Lost through", "CPU seconds"], map(row, answers))


def print_marks(lab: str, others: Mapping[str, Sequence[Edit]], quick_games: int) -> None:
    """Mark the model answer, the starters, each declared mistake and these edits. Then the error rates."""
    model = model_answer(lab)
    wrong = {**{code: mistake.edits for code, mistake in mistakes(lab).items()}, **others}
    answers = {"model answer": model, "starters": starters(lab)}
    answers |= {label: edited(model, *edits) for label, edits in wrong.items()}
    only = {label: [edits[0].file.removesuffix(".py")] for label, edits in wrong.items()}
    print_markings(lab, answers, quick_games if is_quick() else None, only)
    print_table(
        ["Match", "Line", "The good player loses marks", "The poor player gets them all"],
        (
            [match.name, match.line.terms(), *(f"{chance:.1e}" for chance in match.line.error_rates())]
            for match in matches(lab).values()
        ),
    )


def run_parts(*parts: Callable[[], bool | None]) -> None:
    """Run the parts that the command names, by default all. One that misses a bar returns False."""
    known = {part.__name__: part for part in parts}
    asked = [word for word in sys.argv[1:] if word != "--quick"]
    if not set(asked) <= known.keys():
        sys.exit(f"Give any of {', '.join(known)}, and --quick for small samples.")
    results = [known[name]() for name in asked or known]
    if False in results and not is_quick():
        sys.exit("An acceptance line was missed.")
