"""Win rates and speed on the original course's layouts, which are not in this repository."""

from pathlib import Path

from benchmarks.labs.figures import Estimate, print_table
from benchmarks.players.speed import time_both
from benchmarks.players.wins import reflex, searcher, win_rate
from tests.fixtures.model_modules import MODEL_SEARCHES

# The win % of the course's own reflex player, which it gives to the nearest whole number.
COURSES_REFLEX = {
    **{f"p2/{case}": wins for case, wins in enumerate([100, 100, 97, 100, 100], 1)},
    **{f"p4/{case}": wins for case, wins in enumerate([49, 69, 27, 98, 24, 42, 28, 82, 74], 1)},
}
LARGE = {"p2/4", "p2/5", "p4/4", "p4/8", "p4/9"}  # P5 and P6 have P4's layouts
SOLVED = {"p4/2": 10_000, "p4/3": 10_000, "p4/5": 10_000, "p4/6": 1500, "p4/7": 5000}  # games we can afford


def _percent(share: Estimate) -> str:
    return f"{Estimate(100 * share.value, 100 * share.low, 100 * share.high):.1f}"


def report_reflex(cases: Path) -> None:
    def row(case: str) -> list[object]:
        games = 200 if case in LARGE else 1000
        wins = win_rate(cases / f"{case}.prob", reflex, games)
        return [case, f"{games:,}", _percent(wins), COURSES_REFLEX[case]]

    print_table(["Layout", "Games", "Win %", "The course's own player"], map(row, COURSES_REFLEX))


def report_expectimax(cases: Path) -> None:
    def row(case: str) -> list[object]:
        k, games = (2, 200) if case in LARGE else (4, SOLVED[case])
        wins = win_rate(cases / f"{case}.prob", searcher("expectimax", k), games)
        return [case, k, f"{games:,}", _percent(wins)]

    print_table(["Layout", "k", "Games", "Win %"], map(row, [*SOLVED, "p4/4", "p4/8", "p4/9"]))


def report_speed(cases: Path) -> None:
    def row(case: str, search: str) -> list[object]:
        # On p4/1 the model answer takes seconds a move, so only the opening move is timed.
        games, most_moves, stride = (3, 1, 1) if case == "p4/1" else (10, 1000, 20)
        model, fast, ratio = time_both(cases / f"{case}.prob", search, games, most_moves, stride)
        return [case, search, f"{model:,.1f}", f"{fast:.2f}", f"{ratio:.0f}"]

    print_table(
        ["Layout", "Search", "Model answer, ms a move", "Fast search, ms a move", "Ratio"],
        (row(case, search) for case in ("p4/1", "p4/8") for search in MODEL_SEARCHES),
    )
