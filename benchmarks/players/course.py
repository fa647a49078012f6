"""The targets on the original course's layouts, which are not in this repository."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.labs.figures import Bar, Estimate, print_bars, print_table
from benchmarks.players.speed import speed_ups
from benchmarks.players.wins import reflex, searcher, win_rate
from benchmarks.solver import EXPECTED

# The win % of the course's own reflex player, which it gives to the nearest whole number.
COURSES_REFLEX = {
    **{f"p2/{case}": wins for case, wins in enumerate([100, 100, 97, 100, 100], 1)},
    **{f"p4/{case}": wins for case, wins in enumerate([49, 69, 27, 98, 24, 42, 28, 82, 74], 1)},
}
LARGE = {"p2/4", "p2/5", "p4/4", "p4/8", "p4/9"}  # P5 and P6 have P4's layouts
SOLVED = {"p4/2": 10_000, "p4/3": 10_000, "p4/5": 10_000, "p4/6": 1500, "p4/7": 5000}  # games we can afford
LEAST_SPEED_UP = 30


def _percent(share: Estimate) -> Estimate:
    return Estimate(100 * share.value, 100 * share.low, 100 * share.high)


def report_reflex(cases: Path) -> bool:
    """True unless the course's player is above the whole interval on some layout."""
    matched = []

    def rows() -> Iterator[list[object]]:
        for case, theirs in COURSES_REFLEX.items():
            games = 200 if case in LARGE else 1000
            ours = _percent(win_rate(cases / f"{case}.prob", reflex, games))
            matched.append(round(ours.high) >= theirs)
            verdict = "beaten" if ours.low > theirs else "matched" if matched[-1] else "MISSED"
            yield [case, f"{games:,}", f"{ours:.1f}", theirs, verdict]

    print_table(["Layout", "Games", "Our reflex player's win %", "The course's", "Verdict"], rows())
    return all(matched)


def report_expectimax(cases: Path) -> bool:
    def bar(case: str, k: int, games: int, at_least: float) -> Bar:
        wins = _percent(win_rate(cases / f"{case}.prob", searcher("expectimax", k), games))
        return Bar(f"Win % on case {case[3:]}, k = {k}, {games:,} games", wins, at_least, format=".1f")

    best = {case: float(text.split(",")[0]) for case, text in EXPECTED.items() if case in SOLVED}
    bars = [bar(case, 4, SOLVED[case], at_least=optimum - 3) for case, optimum in best.items()]
    return print_bars(bars + [bar(case, 2, 200, at_least=95) for case in ("p4/4", "p4/8", "p4/9")])


def report_speed(cases: Path) -> bool:
    bars = []
    # On case 1, with four ghosts, the textbook search takes seconds a move, so only the opening is timed.
    for case, games, most_moves, stride in ((1, 3, 1, 1), (8, 10, 1000, 20)):
        for search, rivals in (("minimax", ["minimax", "alpha-beta"]), ("expectimax", ["expectimax"])):
            layout = cases / f"p4/{case}.prob"
            milliseconds, ratios = speed_ups(layout, search, rivals, games, most_moves, stride)
            for rival, times in ratios.items():
                label = f"Case {case}: our {search} ({milliseconds:.2f} ms a move) against textbook {rival}"
                bars.append(Bar(label, times, LEAST_SPEED_UP if rival == search else None, format=".0f"))
    return print_bars(bars)
