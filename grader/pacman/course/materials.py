"""An edition of Pac-Man, as one of the assignments that `pacgrade` offers."""

from collections.abc import Collection, Iterator
from pathlib import Path

from grader.course_files import COURSE, TEST_CASES
from grader.kits.building import MARKDOWN, student_side
from grader.marking.errors import SetupError
from grader.marking.judging.assignment import Assignment
from grader.marking.kit_record import shaping
from grader.marking.settings import Settings
from grader.pacman.assignment import READER, build_assignment
from grader.pacman.cases import expected_transcripts, load_exact_cases, load_layouts
from grader.pacman.course import model
from grader.pacman.course.handout import TREE, handout_files
from grader.pacman.course.plan import build_plan, plan_text
from grader.pacman.game.editions import EDITIONS, Task, default_points, edition, submitted_files
from grader.pacman.own_lines import check_pruning_share, describe_line, line_checks
from grader.pacman.variants import variant_of
from grader.student.pacman.checks.referee import PUBLIC_SECRET
from grader.student.pacman.variant import CLASSIC
from grader.student.tutor.plan import PLAN_PATH

EDITION = "pacman"  # the one that has starters
STRICT_LINES = Path(__file__).with_name("strict.toml")
_PLAN = "grader/student/tutor/plan.json"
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


class PacmanMaterials:
    more_settings = _MORE_SETTINGS

    def __init__(self, name: str, settings: Settings) -> None:
        self.key = name
        self.settings = settings
        self.points = settings.points(default_points(name))
        self.files = submitted_files(self.points)
        specs = [spec for each in EDITIONS.values() for spec in each]
        self.functions = {READER[1], *(function for spec in specs for function in spec.spellings)}
        self.variant = variant_of(settings)
        classic = CLASSIC._asdict()
        changed = {key: value for key, value in self.variant._asdict().items() if value != classic[key]}
        self.shaping = shaping(settings, default_points(name), changed)
        check_pruning_share(edition(name), settings, self.points)

    def model_answer(self) -> dict[str, str]:
        return model.course_answer(self.points, self.variant, bool(self.settings.alpha_beta.share))

    def starters(self) -> dict[str, str]:
        return model.starters(self.points, self.variant, bool(self.settings.alpha_beta.share))

    def answers(self, cases: Path | None) -> dict[Path, str]:
        return expected_transcripts(cases or Path("test_cases"))

    def derived_files(self) -> dict[Path, str]:
        kit = PacmanMaterials(EDITION, Settings()).kit_files(None)
        starters = {COURSE / name: source for name, source in self.starters().items()}
        handout = {COURSE / "docs" / name: kit[name] for name in (MARKDOWN, TREE)}
        return starters | self.answers(TEST_CASES) | handout | {Path(PLAN_PATH): kit[_PLAN]}

    def kit_files(self, cases: Path | None) -> dict[str, str]:
        if self.key != EDITION:
            raise SetupError(
                f"There is no kit for '{self.key}': pacgrade marks it, but has starters and a handout "
                f"only for '{EDITION}'. Hand out the edition's own files."
            )
        plan = build_plan(self.build(PUBLIC_SECRET, cases, ()), self.settings)
        return {
            **self.starters(),
            **dict(self._public_cases(cases or TEST_CASES)),
            **handout_files(plan, self.settings, cases or TEST_CASES),
            **student_side(for_lab=False, shaping=self.shaping),
            _PLAN: plan_text(plan),
        }

    def _public_cases(self, cases: Path) -> Iterator[tuple[str, str]]:
        """The cases, as the marker hands them to student code, so a parser that works at home works there."""
        for spec in (spec for spec in edition(self.key) if spec.id in self.points):
            if spec.task == Task.RANDOM:
                for number, case in load_exact_cases(cases, spec.id, 4, self.variant).items():
                    yield f"test_cases/{spec.id}/{number}.prob", case.layout.text
                    yield f"test_cases/{spec.id}/{number}.sol", case.expected
            else:
                for number, layout in load_layouts(cases, spec.id, most_ghosts=4).items():
                    yield f"test_cases/{spec.id}/{number}.prob", layout.under(self.variant).text

    def describe_lines(self, cases: Path | None) -> list[str]:
        checks = line_checks(edition(self.key), self.settings, self.points, self.variant, cases or TEST_CASES)
        return [describe_line(number, check, self.settings) for number, check in enumerate(checks, 1)]

    def marker_files(self) -> dict[str, bytes]:
        return {}

    def build(self, secret: str, cases: Path | None, only: Collection[str]) -> Assignment:
        return build_assignment(self.key, secret, cases or TEST_CASES, only, self.settings)
