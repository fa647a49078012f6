"""Build the parts that every kit has: its plan, its handout's page, the student's tools and the zip."""

import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import jinja2
from markdown_it import MarkdownIt
from markdown_it.token import Token

import grader
from grader.marking import writing
from grader.marking.kit_record import KitSettings
from grader.marking.settings import Settings
from grader.student.core.plan import PartPlan, Plan, ProblemPlan, SlipPlan
from grader.student.home.course import COURSE_FILE, record_of
from grader.student.text import read_text

MARKDOWN, HTML = "handout.md", "handout.html"
_PACKAGE = Path(grader.__file__).resolve().parent
_SHIPPED_SUFFIXES = (".py", ".html", ".css", ".js")
_ONLY_FOR_PACMAN, _ONLY_FOR_LABS = ("pacman", "tutor"), ("lab",)  # folders of `student`


def plan_for(
    settings: Settings, files: Sequence[str], problems: Sequence[ProblemPlan], never: set[str]
) -> Plan:
    """Make the plan that `check` follows. `never` has the codes of the findings that are never slips."""
    limits = settings.job_limits()
    weighted = [replace(each, points=settings.weights.get(each.id, each.points)) for each in problems]
    cpu_factor = settings.limits.cpu_factor
    plan = Plan(files, (), cpu_factor, limits.memory_bytes, limits.output_bytes, limits.file_bytes, weighted)
    slips = SlipPlan(settings.slips.cost, sorted(never)) if settings.slips.search else None
    return replace(
        plan, parts=[PartPlan(p.title, p.points, p.files) for p in settings.part] or None, slips=slips
    )


def handout_page(markdown: str) -> str:
    templates = handout_templates("grader.kits").overlay(autoescape=True)
    title = markdown.split("\n")[0].removeprefix("# ")
    parser = MarkdownIt("js-default")
    tokens = parser.parse(markdown)
    contents = _add_anchors(tokens)
    _label_cells(tokens)
    body = parser.renderer.render(tokens, parser.options, {})
    opening, heading, rest = body.partition("<h2")
    return templates.get_template(HTML).render(
        title=title, opening=opening, contents=contents, body=heading + rest
    )


def _add_anchors(tokens: Sequence[Token]) -> list[tuple[str, str, str]]:
    """Give each section the anchor that GitHub would. Returns the tag, anchor and title of each."""
    contents = []
    seen: Counter[str] = Counter()
    for token, inline in pairwise(tokens):
        if token.type == "heading_open" and token.tag in ("h2", "h3"):
            title = "".join(child.content for child in inline.children or ())
            slug = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            token.attrs["id"] = anchor = f"{slug}-{seen[slug]}" if seen[slug] else slug
            seen[slug] += 1
            contents.append((token.tag, anchor, title))
    return contents


def _label_cells(tokens: Sequence[Token]) -> None:
    """Give each cell its column's heading, with which a phone shows a wide table row by row."""
    headings: list[str] = []
    column = 0
    for token, inline in pairwise(tokens):
        if token.type == "table_open":
            headings, column = [], 0
        elif token.type == "th_open":
            headings.append(inline.content.replace("`", ""))
        elif token.type == "td_open":
            token.attrs["data-column"] = headings[column % len(headings)]
            column += 1


def student_side(for_lab: bool, shaping: KitSettings) -> dict[str, str]:
    """The part of `grader` that is in a kit, with its record of any settings."""
    others = [_PACKAGE / "student" / name for name in (_ONLY_FOR_PACMAN if for_lab else _ONLY_FOR_LABS)]
    paths = [_PACKAGE / "__init__.py", _PACKAGE / "__main__.py", *(_PACKAGE / "student").rglob("*")]
    paths = [path for path in paths if not any(map(path.is_relative_to, others))]
    files = {path: read_text(str(path)) for path in paths if path.suffix in _SHIPPED_SUFFIXES}
    named = {path.relative_to(_PACKAGE.parent).as_posix(): text for path, text in files.items()}
    return named | ({COURSE_FILE: record_of(shaping)} if shaping else {})


def zip_bytes(files: dict[str, str]) -> bytes:
    """Zip a kit. It is not compressed, so that its bytes do not depend on the machine's zlib."""
    return writing.zip_bytes(files, method=zipfile.ZIP_STORED)


def handout_templates(package: str) -> jinja2.Environment:
    """The templates of a package's handout, with the filters that every handout needs."""
    loader, undefined = jinja2.PackageLoader(package), jinja2.StrictUndefined
    templates = jinja2.Environment(
        loader=loader, undefined=undefined, trim_blocks=True, keep_trailing_newline=True
    )
    templates.filters.update(number=lambda value: f"{round(value, 2):g}", percent="{:.0%}".format)
    return templates
