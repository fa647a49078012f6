"""Time the solver on the course's layouts: python -m benchmarks.solver CASES_DIR"""

import argparse
import sys
import time
from pathlib import Path

from grader.pacman.solver import solve
from grader.student.pacman.layout import Layout, LayoutError, read_layout

# The best possible win % against random ghosts, and whether Pac-Man can force a win against perfect ones.
EXPECTED = {
    "p2/1": "100.00, no",
    "p2/2": "100.00, yes",
    "p2/3": "99.26, no",
    "p4/2": "75.00, no",
    "p4/3": "27.23, no",
    "p4/5": "43.60, no",
    "p4/6": "48.25, no",
    "p4/7": "39.36, no",
}


def measure(case: str, layout: Layout) -> bool:
    """Prints the case's row. True if the result is the expected one."""
    began = time.perf_counter()
    solution = solve(layout)
    seconds = time.perf_counter() - began
    result = f"{100 * solution.win_probability:.2f}, {'yes' if solution.can_force_win else 'no'}"
    print(f"| {case} | {solution.states:,} | {result} | {EXPECTED[case]} | {seconds:.3f} |", flush=True)
    return result == EXPECTED[case]


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.solver", description=__doc__)
    parser.add_argument("cases_dir", type=Path, help="the folder that holds the course's p2/ and p4/")
    cases_dir = parser.parse_args().cases_dir
    try:
        layouts = {case: read_layout(str(cases_dir / f"{case}.prob")) for case in EXPECTED}
    except LayoutError as error:
        parser.error(str(error))
    print("| Layout | States | Result (win %, forced win) | Expected | Seconds |")
    print("|---|--:|---|---|--:|")
    matches = [measure(case, layout) for case, layout in layouts.items()]
    return 0 if all(matches) else 1


if __name__ == "__main__":
    sys.exit(main())
