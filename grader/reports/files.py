"""Write everything that a marking produces into the results folder."""

import json
import re
from dataclasses import asdict
from pathlib import Path

import jinja2

from grader.marking.folder import write_atomically
from grader.marking.results import Results
from grader.reports.feedback import feedback_text
from grader.reports.grades import grades_csv
from grader.reports.wording import number, partial_notice

_PAGES = jinja2.Environment(
    loader=jinja2.PackageLoader("grader.reports"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_PAGES.filters["number"] = number


def write_reports(results: Results, folder: Path) -> None:
    write_atomically(
        folder / "results.json", json.dumps(asdict(results), indent=2, ensure_ascii=False) + "\n"
    )
    write_atomically(folder / "grades.csv", grades_csv(results))
    names = _file_names([student.id for student in results.students])
    for student in results.students:
        write_atomically(folder / "feedback" / names[student.id], feedback_text(results, student))
    page = _PAGES.get_template("index.html").render(
        results=results, files=names, notice=partial_notice(results)
    )
    write_atomically(folder / "index.html", page)


def _file_names(ids: list[str]) -> dict[str, str]:
    """Valid on every system, and distinct even where case is ignored."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for student_id in ids:
        stem = re.sub(r'[<>:"/\\|?*]', "_", student_id).encode()[:200].decode(errors="ignore")
        while stem.casefold() in taken:
            stem += "_"
        taken.add(stem.casefold())
        names[student_id] = f"{stem}.txt"
    return names
