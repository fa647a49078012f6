"""What the settings add to any handout: the course and its deadline, lateness, parts and the staff's text."""

import re
from collections.abc import Iterator

from grader.marking.settings import Settings
from grader.student.core.versions import OLDEST_MARKER


def for_course(handout: str, settings: Settings) -> str:
    """The staff's own Markdown comes last, where a fence left open in it can swallow nothing."""
    course = settings.course
    title, _, body = handout.partition("\n")
    facts = [f"**{as_markdown(course.name)}**"] if course.name else []
    facts += [f"Deadline: {as_markdown(course.deadline)}"] if course.deadline else []
    heading = "" if re.match(r"#{1,3} ", course.text) else "## From the teaching staff\n\n"
    sections = (
        "\n\n".join([title, *facts]) + "\n" + body.rstrip("\n"),
        _python(course.python),
        _parts(settings),
        "## Late work\n\n" + late if (late := " ".join(_lateness(settings))) else "",
        course.text and heading + course.text,
    )
    return "\n\n".join(filter(None, sections)) + "\n"


def as_markdown(text: str) -> str:
    """Write plain text so that none of it is read as markup."""
    return re.sub(r"([\\`*_\[\]<>&|~#])", r"\\\1", " ".join(text.split()))


def _python(version: str | None) -> str:
    return (
        "## Which Python\n\n"
        f"Your work is marked with Python {version or OLDEST_MARKER + ' or later'}. Use nothing that "
        f"{version or OLDEST_MARKER} lacks: `check` warns of what it finds.\n"
        "Code that fails only because of the marker's Python or machine is run on another Python, or goes "
        "to a person."
    )


def _parts(settings: Settings) -> str:
    lines = [
        f"- **{as_markdown(part.title)}**, {part.points:g} points."
        + "".join(f" Submit `{name}`." for name in part.files)
        for part in settings.part
    ]
    opening = "The teaching staff also mark these. `pack` includes their files, if they are beside your code."
    return "\n".join(["## Marked by hand", "", opening, "", *lines]) if lines else ""


def _lateness(settings: Settings) -> Iterator[str]:
    late, days = settings.late, settings.late.most_days
    if late.percent_per_day:
        yield f"Late work loses {late.percent_per_day:g}% of the mark earned for each day or part of a day."
    if days is not None:
        how = {0: "", 1: "more than 1 day "}.get(days, f"more than {days} days ")
        yield f"Work that is {how}late gets 0."
    if late.grace_minutes and (late.percent_per_day or days is not None):
        yield f"The first {late.grace_minutes} minutes are not counted."
