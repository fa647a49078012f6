"""Measure the model answer's players: python -m benchmarks.players [CASES_DIR] [--only PART]"""

import argparse
from pathlib import Path

from benchmarks.players import course
from benchmarks.players.depth import report_depth

_ON_COURSE_CASES = {
    "reflex": course.report_reflex,
    "expectimax": course.report_expectimax,
    "speed": course.report_speed,
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.players", description=__doc__)
    parser.add_argument(
        "cases_dir", type=Path, nargs="?", help="holds the course's p2/ and p4/; only the chart does without"
    )
    parser.add_argument("--only", choices=[*_ON_COURSE_CASES, "chart"])
    arguments = parser.parse_args()
    cases, only = arguments.cases_dir, arguments.only
    if cases is None and only in _ON_COURSE_CASES:
        parser.error(f"--only {only} needs the folder of the course's layouts")
    for case in course.COURSES_REFLEX if cases else ():
        if not (path := cases / f"{case}.prob").is_file():
            parser.error(f"{path} is missing")

    for part, report in _ON_COURSE_CASES.items():
        if cases and only in (None, part):
            report(cases)
    if only in (None, "chart"):
        report_depth()
    if cases is None:
        print("The other tables were not measured: they need the folder of the course's layouts.")


if __name__ == "__main__":
    main()
