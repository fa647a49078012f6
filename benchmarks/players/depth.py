"""Win rate and time against k on our own layouts, as a table and as the chart in the docs."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from benchmarks.labs.figures import Estimate, print_table
from benchmarks.players.wins import Player, milliseconds_per_move, reflex, searcher, win_rate
from grader.course_files import COURSE, TEST_CASES
from grader.pacman.solver import solve
from grader.student.chart import Panel, Series, line_chart
from grader.student.pacman.layout import read_layout
from tests.fixtures.model_modules import FAST_SEARCHES

CHART = COURSE / "docs" / "players.svg"
CASES = {4: "Corridors", 5: "An open room"}  # those of P6 that can be solved, and that nobody always wins
DEPTHS = range(1, 6)
GAMES = 1000
_TIMED_GAMES = 10
_TIMED_ROUNDS = 30

Curves = dict[str, list[Estimate]]  # for each player, at each depth


class Figures(NamedTuple):
    title: str
    best_possible: float
    wins: Curves
    milliseconds: Curves


def measure(case: int) -> Figures:
    layout = TEST_CASES / f"p6/{case}.prob"
    return Figures(
        f"{CASES[case]} (case {case})",
        solve(read_layout(str(layout))).win_probability,
        _curves(lambda player: win_rate(layout, player, GAMES)),
        _curves(lambda player: milliseconds_per_move(layout, player, _TIMED_GAMES, _TIMED_ROUNDS)),
    )


def _curves(figure: Callable[[Player], Estimate]) -> Curves:
    searches = {search: [figure(searcher(search, k)) for k in DEPTHS] for search in FAST_SEARCHES}
    return {"reflex": [figure(reflex)] * len(DEPTHS), **searches}


def chart(cases: list[Figures]) -> str:
    wins = [
        Panel(
            _series(case.wins),
            y_label="Games won",
            title=case.title,
            references={"best possible": case.best_possible},
            y_format="{:.0%}",
        )
        for case in cases
    ]
    times = [
        Panel(
            _series(case.milliseconds),
            "k (rounds searched)",
            "Milliseconds per move, fast search",
            log_y=True,
        )
        for case in cases
    ]
    return line_chart(wins + times, "Pac-Man against two random ghosts, with 95% intervals", len(cases))


def _series(curves: Curves) -> list[Series]:
    return [
        Series(
            name,
            [(k, point.value) for k, point in zip(DEPTHS, points, strict=True)],
            [(point.low, point.high) for point in points],
            dashed=name == "reflex",
        )
        for name, points in curves.items()
    ]


def _rows(case: Figures) -> Iterator[list[object]]:
    for name in case.wins:
        for index, k in enumerate(["none"] if name == "reflex" else DEPTHS):
            yield [name, k, f"{case.wins[name][index]:.1%}", f"{case.milliseconds[name][index]:.3f}"]


def report_depth() -> None:
    cases = [measure(case) for case in CASES]
    for case in cases:
        print(f"{case.title}: the best possible is {case.best_possible:.1%}.\n")
        print_table(["Player", "k", "Games won", "Milliseconds per move"], _rows(case))
    CHART.write_text(chart(cases), encoding="utf-8")
    print(f"Wrote {CHART}")
