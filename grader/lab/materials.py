"""A lab, as one of the assignments that `pacgrade` offers."""

from collections.abc import Collection
from functools import cache, partial
from pathlib import Path

from grader.course_files import LABS, lab_fingerprint
from grader.kits.sources import with_imported
from grader.lab import derived, planning
from grader.lab.declaration import Problem
from grader.lab.folder import LabFolder
from grader.lab.judge import LabJudge
from grader.lab.mender import LabMender
from grader.marking.errors import SetupError
from grader.marking.judging.assignment import Assignment, MarkedProblem, PreparedJudge, problems_to_mark
from grader.marking.kit_record import shaping
from grader.marking.settings import Settings
from grader.student.core.hashing import digest
from grader.student.runner.loading import LIBRARY


class LabMaterials:
    def __init__(self, folder: LabFolder, settings: Settings) -> None:
        self.folder = folder
        self.key = folder.name if folder.path.parent == LABS else str(folder.path)
        self.settings = settings
        self.points = planning.set_points(folder, settings)
        self.files = tuple(f"{problem}.py" for problem in self.points)
        self.shaping = shaping(settings, folder.points, {})
        self.functions = {name for problem in folder.lab.problems for name in problem.functions}
        self.more_settings = ""
        used = {
            "[variant]": settings.variant,
            "[[line]]": settings.line,
            "[alpha_beta]": settings.alpha_beta.share,
        }
        if section := next(filter(used.get, used), None):
            raise SetupError(f"Settings: {section} is for Pac-Man, and not for the lab '{folder.name}'.")

    def model_answer(self) -> dict[str, str]:
        return with_imported(self.folder.model_answer(), self.files)

    def starters(self) -> dict[str, str]:
        return {name: source for name, source in self.folder.starters().items() if name in self.files}

    def answers(self, cases: Path | None) -> dict[Path, str]:
        files = planning.stored_files(self.folder)
        return {(cases or self.folder.test_cases) / name: text for name, text in files.items()}

    def derived_files(self) -> dict[Path, str]:
        return derived.lab_derived_files(self.folder)

    def kit_files(self, cases: Path | None) -> dict[str, str]:
        self._refuse(cases)
        return self.starters() | derived.lab_kit_files(self.folder, self.settings, self.shaping)

    def describe_lines(self, cases: Path | None) -> list[str]:
        return []

    def marker_files(self) -> dict[str, bytes]:
        return {f"labs/{name}": data for name, data in self.folder.sources().items()}

    def build(self, secret: str, cases: Path | None, only: Collection[str]) -> Assignment:
        self._refuse(cases)
        folder = self.folder
        wanted = problems_to_mark(self.points, only)
        version = digest(folder.sources(), lab_fingerprint())

        def marked(problem: Problem) -> MarkedProblem:
            judge = cache(partial(LabJudge, folder, problem, secret))
            return MarkedProblem(
                id=problem.id,
                title=problem.title,
                points=problem.points,
                fingerprint=digest(folder.name, problem.id, secret, version),
                prepare=lambda: PreparedJudge(judge(), LabMender(judge()).find_slips),
                again=lambda link, record: judge().again(link, record),
            )

        problems = tuple(marked(problem) for problem in folder.lab.problems if problem.id in wanted)
        library = {"labs/__init__.py": "", **folder.library}
        supplied = {f"{LIBRARY}/{name}": text.encode() for name, text in library.items()}
        return Assignment(folder.name, self.files, None, problems, len(wanted) < len(self.points), supplied)

    def _refuse(self, cases: Path | None) -> None:
        if cases:
            raise SetupError(f"--cases is for Pac-Man. The lab '{self.folder.name}' makes its own.")
