"""An edition of Pac-Man, as one of the assignments that `pacgrade` offers."""

from collections.abc import Collection
from pathlib import Path

from grader.course_files import COURSE, SUBMITTED_FILES, TEST_CASES, model_answer
from grader.marking.assignment import Assignment
from grader.marking.settings import Settings
from grader.pacman.assignment import build_assignment
from grader.pacman.course.files import derived_files, expected_transcripts, kit_files, starters
from grader.pacman.editions import default_points


class PacmanMaterials:
    def __init__(self, edition: str) -> None:
        self.key = edition
        self.files: tuple[str, ...] = SUBMITTED_FILES
        self.points = default_points(edition)

    def model_answer(self) -> dict[str, str]:
        return model_answer()

    def starters(self) -> dict[str, str]:
        return starters()

    def answers(self, cases: Path | None) -> dict[Path, str]:
        return expected_transcripts(cases or Path("test_cases"))

    def derived_files(self) -> dict[Path, str]:
        cut = {COURSE / name: source for name, source in starters().items()}
        return cut | self.answers(TEST_CASES) | derived_files()

    def kit_files(self, settings: Settings, cases: Path | None) -> dict[str, str]:
        return kit_files(settings, self.key, cases or TEST_CASES)

    def marker_files(self) -> dict[str, bytes]:
        return {}

    def build(self, secret: str, cases: Path | None, only: Collection[str]) -> Assignment:
        return build_assignment(self.key, secret, cases or TEST_CASES, only)
