"""The files of the Pac-Man assignment that are derived from its marker."""

from pathlib import Path

from grader.authoring.check_plan import build_plan
from grader.authoring.handout import TREE, handout_files
from grader.authoring.handout_page import MARKDOWN
from grader.course_files import COURSE, TEST_CASES
from grader.marking.settings import read_settings
from grader.student.check.plan import PLAN_PATH


def derived_files() -> dict[Path, str]:
    defaults = read_settings(None)
    plan = build_plan(defaults)
    handout = handout_files(plan, defaults, TEST_CASES)
    return {
        Path(PLAN_PATH): plan.to_json(),
        **{COURSE / "docs" / name: handout[name] for name in (MARKDOWN, TREE)},
    }
