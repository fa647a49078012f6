"""Mark jobs on a cluster's worker. This imports nothing of Dask's."""

import platform
import sys
import tempfile
import threading
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path

from grader.assignments import build_assignment
from grader.course_files import lab_fingerprint, pacman_fingerprint
from grader.marking.calls import Calls
from grader.marking.errors import SetupError
from grader.marking.judging.assignment import Assignment
from grader.marking.judging.problem import mark_problem
from grader.marking.levels import Level, rank
from grader.marking.limits import Limits
from grader.marking.sandbox.containment import choose_level
from grader.marking.sandbox.pythons import installed
from grader.marking.settings import Settings
from grader.marking.verdict import Verdict
from grader.marking.writing import write_atomically

Profile = dict[str, str]  # plain data, which any version of pacgrade can read


@dataclass(frozen=True)
class CourseSetup:
    """What a worker needs to make the marker's own cases, lines and probes, once for the class."""

    run: str  # names this marking
    assignment: str
    secret: str
    cases: dict[str, bytes] | None  # another course's, by path within their folder
    settings: Settings
    marker: Profile  # with the weakest containment that will do, and the Pythons that are needed


class _Run:
    def __init__(self) -> None:
        self.cancel, self.preparing, self.folders = threading.Event(), threading.Lock(), ExitStack()
        self.assignment: Assignment | None = None

    def build(self, setup: CourseSetup) -> Assignment:
        cases = None
        if setup.cases is not None:
            cases = Path(self.folders.enter_context(tempfile.TemporaryDirectory(prefix="pacgrade-cases-")))
            for name, data in setup.cases.items():
                write_atomically(cases / name, data)
        return build_assignment(setup.assignment, setup.secret, cases, settings=setup.settings)


_runs: dict[str, _Run] = defaultdict(_Run)


def case_files(folder: Path | None) -> dict[str, bytes] | None:
    if folder is None:
        return None
    paths = (path for pattern in ("p*/*.prob", "p*/*.sol") for path in folder.glob(pattern))
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths if path.is_file()}


def profile() -> Profile:
    python = f"{platform.python_implementation()} {sys.version_info.major}.{sys.version_info.minor}"
    machine = {"containment": str(choose_level()), "pythons": " ".join(installed())}
    return {"python": python, "grader": pacman_fingerprint() + lab_fingerprint()[:12], **machine}


def objection(worker: Profile | Exception, marker: Profile) -> str | None:
    """Say why a worker's marks could differ from the marker's, or be less safe. None if they cannot."""
    if not isinstance(worker, dict):
        return f"pacgrade does not run there ({worker})"
    if worker["python"] != marker["python"]:
        return f"it runs {worker['python']}, and this machine {marker['python']}"
    if worker["grader"] != marker["grader"]:
        return f"it has another version of pacgrade ({worker['grader']}, not {marker['grader']})"
    if rank(worker["containment"]) < rank(marker["containment"]):
        return f"its containment is '{worker['containment']}', and '{marker['containment']}' is required"
    lacked = [each for each in marker["pythons"].split() if each not in worker["pythons"].split()]
    if lacked and worker["containment"] != Level.WASM:
        return f"it has no Python {lacked[0]} on its PATH, for the students' code"
    return None


def carry_out(
    setup: CourseSetup, limits: Limits, problem_id: str, fingerprint: str, files: dict[str, bytes]
) -> tuple[Verdict, Calls]:
    """Mark one job. The worker is checked again first, since it may have joined after the start."""
    if cause := objection(profile(), setup.marker):
        raise SetupError(f"A worker on {platform.node()} is refused: {cause}.")
    run = _runs[setup.run]
    with run.preparing:
        assignment = run.assignment = run.assignment or run.build(setup)
        if not (problem := next((p for p in assignment.problems if p.fingerprint == fingerprint), None)):
            raise SetupError(f"A worker on {platform.node()} is refused: its {problem_id} is not this one.")
        _ = problem.prepared
    # If one worker has only WebAssembly, all use it, so that no mark depends on which takes the job.
    limits = limits if limits.containment == Level.WASM else replace(limits, containment=choose_level())
    return mark_problem(assignment, problem, files, limits, run.cancel)


def end_run(name: str) -> None:
    """Stop a run's jobs, and forget its secret and hidden cases."""
    run = _runs[name]
    run.cancel.set()
    with run.preparing, run.folders:
        run.assignment = None
