"""Fill in a page. Every value is escaped, so names and program output stay text."""

import jinja2

from grader.reports import wording
from grader.student.core.finding import LABELS


def templates_of(*packages: str) -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.ChoiceLoader([jinja2.PackageLoader(package) for package in packages]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        parts=wording.parts,
        label=LABELS.get,
        number=wording.number,
        change=wording.change,
        counted=wording.count,
        breakable=wording.breakable,
        compared=wording.compared,
        unindented=wording.unindented,
        finding_title=wording.title,
    )
    return templates


_PAGES = templates_of("grader.reports")

# In the head of every page, so that pacgrade can tell its own files from anyone else's.
SIGNATURE = '<meta name="generator" content="pacgrade">'


def render(template: str, **values: object) -> str:
    return _PAGES.get_template(template).render(signature=SIGNATURE, **values)
