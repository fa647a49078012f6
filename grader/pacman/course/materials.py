"""An edition of Pac-Man, as one of the assignments that `pacgrade` offers."""

from collections.abc import Collection
from pathlib import Path

from grader.course_files import COURSE, TEST_CASES
from grader.marking.judging.assignment import Assignment
from grader.marking.kit_record import shaping
from grader.marking.settings import Settings
from grader.pacman.assignment import READER, build_assignment, check_pruning_share
from grader.pacman.course import model
from grader.pacman.course.files import derived_files, expected_transcripts, kit_files
from grader.pacman.game.editions import EDITIONS, default_points, edition, submitted_files
from grader.pacman.own_lines import describe_line, line_checks
from grader.pacman.variants import variant_of
from grader.student.pacman.variant import CLASSIC

_MORE_SETTINGS = """
# Other symbols, move names, scores and wording, so that other terms' solutions stop working.
# [variant]
# seed = "2027 spring"
# letters = 2  # so that no actor is called A or I

# Give part of P5's points for alpha-beta pruning. With 0, the default, it is allowed but not asked for.
# [alpha_beta]
# share = 0.25

# A pass line of your own, for some of a problem's points. `pacgrade settings --strict` writes a set of them.
# [[line]]
# problem = "p4"
# case = 9
# win_rate = 0.9  # leave it out, and the games only have to finish
# seconds = 10  # for one game
# points = 5
"""
STRICT_LINES = Path(__file__).with_name("strict.toml")


class PacmanMaterials:
    more_settings = _MORE_SETTINGS

    def __init__(self, name: str, settings: Settings) -> None:
        self.key = name
        self.settings = settings
        self.points = settings.points(default_points(name))
        self.files = submitted_files(self.points)
        self.functions = {
            READER[1],
            *(name for specs in EDITIONS.values() for s in specs for name in s.spellings),
        }
        self.variant = variant_of(settings)
        check_pruning_share(name, settings)
        changed = {
            key: value for key, value in self.variant._asdict().items() if value != getattr(CLASSIC, key)
        }
        self.shaping = shaping(settings, default_points(name), changed)

    def model_answer(self) -> dict[str, str]:
        return model.course_answer(self.points, self.variant, bool(self.settings.alpha_beta.share))

    def starters(self) -> dict[str, str]:
        return model.starters(self.points, self.variant, bool(self.settings.alpha_beta.share))

    def answers(self, cases: Path | None) -> dict[Path, str]:
        return expected_transcripts(cases or Path("test_cases"))

    def derived_files(self) -> dict[Path, str]:
        cut = {COURSE / name: source for name, source in self.starters().items()}
        return cut | self.answers(TEST_CASES) | derived_files()

    def kit_files(self, cases: Path | None) -> dict[str, str]:
        return self.starters() | kit_files(self.settings, self.shaping, self.key, cases or TEST_CASES)

    def describe_lines(self, cases: Path | None) -> list[str]:
        lines = (
            (number, describe_line(number, spec.id, check, self.settings.limits.cpu_factor))
            for spec in edition(self.key)
            for number, check in line_checks(
                spec, self.settings, self.points, self.variant, cases or TEST_CASES
            ).items()
        )
        return [text for _, text in sorted(lines)]

    def marker_files(self) -> dict[str, bytes]:
        return {}

    def build(self, secret: str, cases: Path | None, only: Collection[str]) -> Assignment:
        return build_assignment(self.key, secret, cases or TEST_CASES, only, self.settings)
