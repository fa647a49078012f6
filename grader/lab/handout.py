"""A lab's handout. The lab writes its rules and problems; what is said of marking comes from its plan."""

import jinja2

from grader.lab.folder import HANDOUT_TEMPLATE, LabFolder
from grader.lab.planning import authors_errors
from grader.marking.saved_text import read_saved
from grader.marking.settings import Settings
from grader.student.core.commands import ZIP_NAME
from grader.student.core.plan import PUBLIC_SHARE, Plan
from grader.student.lab.plan import MatchPlan


def handout_markdown(folder: LabFolder, plan: Plan, settings: Settings) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.lab"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(number=lambda value: f"{round(value, 2):g}", percent="{:.0%}".format)
    environment.tests.update(match=lambda check: isinstance(check, MatchPlan))
    common = {"plan": plan, "settings": settings, "zip_name": ZIP_NAME, "public_share": PUBLIC_SHARE}

    def part(name: str, **values: object) -> str:
        return environment.get_template(name).render(**common, **values).strip()

    def marking(problem_id: str) -> str:
        declared = folder.problem(problem_id)
        return part(
            "marking.md", problem=plan.problems[folder.lab.problems.index(declared)], uses=declared.uses
        )

    with authors_errors(folder, f"filling in {HANDOUT_TEMPLATE}"):
        return environment.from_string(read_saved(folder.path / HANDOUT_TEMPLATE)).render(
            {
                "lab": folder.lab,
                "marking": marking,
                "points_table": part("points.md"),
                "commands": part("commands.md"),
                **folder.lab.facts,
            }
        )
