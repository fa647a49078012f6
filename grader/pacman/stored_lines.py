"""The calibrations of pacgrade's own cases. They take seconds and never vary, so they are stored."""

import json
from dataclasses import asdict
from pathlib import Path

from grader.course_files import TEST_CASES
from grader.pacman.calibration import Calibration, calibrate
from grader.pacman.cases import load_layouts
from grader.student.core.hashing import digest
from grader.student.core.pass_line import PassLine
from grader.student.pacman.checks.wins import Arena
from grader.student.pacman.layout import Layout

PATH = Path(__file__).with_name("stored_lines.json")
_IS_SEARCHING = {"p2": False, "p4": False, "p6": True}


def stored_calibration(layouts: dict[int, Layout], searching: bool) -> Calibration | None:
    stored = json.loads(PATH.read_bytes()).get(_key(layouts, searching))
    if not stored:
        return None
    arenas = tuple(Arena(**arena, layout=layouts[arena["case"]]) for arena in stored["arenas"])
    return Calibration(arenas, PassLine(**stored["test"]))


def measure_own_cases() -> str:
    """What PATH should hold."""
    stored = {}
    for problem, searching in _IS_SEARCHING.items():
        layouts = load_layouts(TEST_CASES, problem, most_ghosts=4)
        if calibration := calibrate(layouts, searching):
            arenas = [{k: v for k, v in vars(a).items() if k != "layout"} for a in calibration.arenas]
            stored[_key(layouts, searching)] = {"arenas": arenas, "test": asdict(calibration.test)}
    return json.dumps(stored, indent=1) + "\n"


def _key(layouts: dict[int, Layout], searching: bool) -> str:
    return digest({case: layout.rows for case, layout in layouts.items()}, searching)


if __name__ == "__main__":
    PATH.write_text(measure_own_cases(), encoding="ascii", newline="\n")
