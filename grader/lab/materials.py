"""A lab, as one of the assignments that `pacgrade` offers."""

from collections.abc import Collection
from functools import cache, partial
from pathlib import Path

from grader.course_files import marker_fingerprint
from grader.lab import derived, planning
from grader.lab.declaration import Problem
from grader.lab.folder import LabFolder
from grader.lab.judge import LabJudge
from grader.marking.assignment import Assignment, MarkedProblem, PreparedJudge
from grader.marking.errors import SetupError
from grader.marking.settings import Settings
from grader.student.core.hashing import digest
from grader.student.runner.loading import LIBRARY


class LabMaterials:
    def __init__(self, folder: LabFolder, key: str) -> None:
        self.folder = folder
        self.key = key
        self.files = folder.files
        self.points = {problem.id: problem.points for problem in folder.lab.problems}

    def model_answer(self) -> dict[str, str]:
        return self.folder.model_answer()

    def starters(self) -> dict[str, str]:
        return self.folder.starters()

    def answers(self, cases: Path | None) -> dict[Path, str]:
        files = planning.stored_files(self.folder)
        return {(cases or self.folder.test_cases) / name: text for name, text in files.items()}

    def derived_files(self) -> dict[Path, str]:
        return derived.lab_derived_files(self.folder)

    def kit_files(self, settings: Settings, cases: Path | None) -> dict[str, str]:
        self._refuse(cases)
        return derived.lab_kit_files(self.folder, settings)

    def marker_files(self) -> dict[str, bytes]:
        return {f"labs/{name}": data for name, data in self.folder.sources().items()}

    def build(self, secret: str, cases: Path | None, only: Collection[str]) -> Assignment:
        self._refuse(cases)
        folder = self.folder
        wanted = {folder.problem(problem_id).id for problem_id in only} or set(self.points)
        version = digest(folder.sources(), marker_fingerprint())

        def marked(problem: Problem) -> MarkedProblem:
            judge = cache(partial(LabJudge, folder, problem, secret))
            return MarkedProblem(
                id=problem.id,
                title=problem.title,
                points=problem.points,
                fingerprint=digest(folder.name, problem.id, secret, version),
                prepare=lambda: PreparedJudge(judge()),
                again=lambda link, record: judge().again(link, record),
            )

        problems = tuple(marked(problem) for problem in folder.lab.problems if problem.id in wanted)
        library = {"labs/__init__.py": "", **folder.library}
        supplied = {f"{LIBRARY}/{name}": text.encode() for name, text in library.items()}
        return Assignment(folder.name, self.files, None, problems, len(wanted) < len(self.points), supplied)

    def _refuse(self, cases: Path | None) -> None:
        if cases:
            raise SetupError(
                f"--cases is for the Pac-Man assignment. The lab '{self.folder.name}' makes its own."
            )
