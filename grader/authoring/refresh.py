"""`python -m grader.authoring.refresh`: rewrite the checkout's files that are derived from the marker."""

from pathlib import Path

from grader.authoring.check_plan import build_plan
from grader.authoring.handout import MARKDOWN, TREE, handout_files
from grader.course_files import COURSE, TEST_CASES
from grader.marking.folder import write_atomically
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


if __name__ == "__main__":
    for path, text in derived_files().items():
        write_atomically(path, text)
        print(f"Wrote {path}")
