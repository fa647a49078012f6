"""Every assignment, by name: the editions of Pac-Man, the labs, and any lab in an instructor's folder."""

from collections.abc import Collection
from pathlib import Path
from typing import Protocol

from grader.course_files import lab_names, lab_path
from grader.marking.errors import SetupError
from grader.marking.judging.assignment import Assignment
from grader.marking.kit_record import KitSettings
from grader.marking.settings import Settings
from grader.pacman.game.editions import EDITIONS

DEFAULT_ASSIGNMENT = "pacman"


class Materials(Protocol):
    """Any assignment, as a course's settings make it. `cases` is another course's folder of them."""

    key: str  # by which it can be found again, from any folder
    files: tuple[str, ...]  # that a student submits
    functions: set[str]  # that it asks for, in any edition
    points: dict[str, float]  # by problem, for those that are set
    shaping: KitSettings  # what a kit records of the settings
    more_settings: str  # for the settings file: about the sections that only this assignment has

    def model_answer(self) -> dict[str, str]: ...

    def starters(self) -> dict[str, str]: ...

    def answers(self, cases: Path | None) -> dict[Path, str]:
        """The stored answers to the public cases."""

    def derived_files(self) -> dict[Path, str]:
        """Every file that is made from its other files."""

    def kit_files(self, cases: Path | None) -> dict[str, str]: ...

    def describe_lines(self, cases: Path | None) -> list[str]:
        """How fair and how costly each of the settings' pass lines is. Raises SetupError for a bad one."""

    def marker_files(self) -> dict[str, bytes]:
        """What a marker elsewhere needs beyond the package and Pac-Man's cases."""

    def build(self, secret: str, cases: Path | None, only: Collection[str]) -> Assignment: ...


def assignment_names() -> list[str]:
    return [*EDITIONS, *lab_names()]


def find_assignment(name: str, settings: Settings | None = None) -> Materials:
    """Find an assignment by its name, or a lab by its folder's path. No other lab is imported."""
    settings = settings or Settings()
    if name in EDITIONS:
        from grader.pacman.course.materials import PacmanMaterials

        return PacmanMaterials(name, settings)
    if not (path := lab_path(name)):
        raise SetupError(
            f"There is no assignment '{name}'. Choose from: {', '.join(assignment_names())}; "
            "or give the path of a folder that has a lab.py."
        )
    from grader.lab.folder import lab_folder
    from grader.lab.materials import LabMaterials

    return LabMaterials(lab_folder(path), settings)


def build_assignment(
    name: str,
    secret: str,
    cases: Path | None = None,
    only: Collection[str] = (),
    settings: Settings | None = None,
) -> Assignment:
    """Make an assignment ready to mark. The slow part of each problem is left until a job needs it."""
    return find_assignment(name, settings).build(secret, cases, only)
