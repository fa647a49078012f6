"""The pass lines and their error rates: `python -m benchmarks.lines [CASES]`."""

import random
import sys
from itertools import cycle
from pathlib import Path
from statistics import fmean

from grader.course_files import TEST_CASES
from grader.pacman.calibration import Calibration, baseline_player, calibrate
from grader.pacman.cases import load_layouts
from grader.pacman.game.rules import play, random_player
from grader.pacman.solver import count_states, solve
from grader.student.pacman.layout import Layout
from grader.student.pacman.variant import MAX_ROUNDS

MARKINGS = 1000
MOST_STATES = 1_000_000


def games_to_full_marks(calibration: Calibration, rng: random.Random) -> int | None:
    """One marking of the baseline player, in real games; None if it loses marks."""
    wins = games = 0
    arenas = cycle(calibration.arenas)
    while not calibration.test.is_decided(wins, games):
        *_, last = play(next(arenas).layout, baseline_player(rng), random_player(rng), MAX_ROUNDS)
        wins, games = wins + (last.after.winner == "Pacman"), games + 1
    return games if calibration.test.share(wins, games) == 1 else None


def optimum(layout: Layout) -> str:
    return f"{100 * solve(layout).win_probability:.0f}" if count_states(layout) <= MOST_STATES else "?"


def main() -> None:
    cases = Path(sys.argv[1]) if sys.argv[1:] else TEST_CASES
    print(
        "| | Cases | Random % | Baseline %, by case | Best possible % | Floor % | Line % "
        "| Baseline loses marks | Random gets full marks "
        f"| Baseline passed, of {MARKINGS:,} | Mean games |\n|" + "---|" * 11
    )
    for problem in ("p2", "p4", "p6"):
        calibration = calibrate(load_layouts(cases, problem, 4), searching=problem == "p6")
        if not calibration:
            continue
        rng, test, arenas = random.Random(0), calibration.test, calibration.arenas
        passed = [games for _ in range(MARKINGS) if (games := games_to_full_marks(calibration, rng))]
        cells = [
            problem.upper(),
            ", ".join(str(arena.case) for arena in arenas),
            f"{100 * fmean(arena.random_rate for arena in arenas):.0f}",
            ", ".join(f"{100 * arena.baseline_rate:.0f}" for arena in arenas),
            ", ".join(optimum(arena.layout) for arena in arenas),
            *(f"{100 * rate:.0f}" for rate in (test.floor, test.line)),
            *(f"{rate:.0e}" if rate > 1e-12 else "under 1e-12" for rate in test.error_rates()),
            f"{len(passed):,}",
            f"{sum(passed) / len(passed):.0f}",
        ]
        print("| " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    main()
