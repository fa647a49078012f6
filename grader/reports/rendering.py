"""Fill in a page. Every value is escaped, so names and program output stay text."""

import jinja2

from grader.reports import wording
from grader.student.core.finding import LABELS


def templates_of(package: str) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )


_PAGES = templates_of("grader.reports")
_PAGES.filters.update(
    parts=wording.parts,
    label=LABELS.get,
    number=wording.number,
    change=wording.change,
    counted=wording.count,
    finding_title=wording.title,
)

# In the head of every page, so that pacgrade can tell its own files from anyone else's.
SIGNATURE = '<meta name="generator" content="pacgrade">'


def render(template: str, **values: object) -> str:
    return _PAGES.get_template(template).render(signature=SIGNATURE, **values)
