"""The instructor's settings file."""

import difflib
import json
import re
import tomllib
from datetime import date, datetime
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, ValidationError, field_validator

from grader.marking.errors import SetupError
from grader.marking.levels import Level
from grader.marking.limits import Limits
from grader.marking.saved_text import read_saved
from grader.student.core.versions import OLDEST, RUNNING, as_numbers

_MEGABYTE = 2**20
_DEFAULT = Limits()

Points = Annotated[float, Field(ge=0, le=10_000)]
Percent = Annotated[float, Field(ge=0, le=100)]
Stripped = Annotated[str, StringConstraints(strip_whitespace=True)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
Name = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z0-9][A-Za-z0-9_-]{0,39}$")]
_NOT_FOR_A_PART = ("all", "id", "name", "total", "out_of", "review", "note", "student")  # grades.csv has them


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True, allow_inf_nan=False)


class LimitSettings(Section):
    cpu_factor: Annotated[float, Field(ge=0.1, le=100)] = _DEFAULT.cpu_factor
    waiting_seconds: Annotated[float, Field(ge=0.1, le=600)] = _DEFAULT.waiting_seconds
    memory_mb: Annotated[int, Field(ge=128, le=1_000_000)] = _DEFAULT.memory_bytes // _MEGABYTE
    output_mb: Annotated[int, Field(ge=1, le=100_000)] = _DEFAULT.output_bytes // _MEGABYTE
    require_containment: Literal["wasm", "bubblewrap"] = "wasm"

    @field_validator("require_containment", mode="before")
    @classmethod
    def _any_level(cls, name: object) -> object:
        """Earlier releases had other levels below bubblewrap."""
        return "wasm" if name in ("limits", "landlock") else name


class LatePolicy(Section):
    percent_per_day: Percent = 0
    grace_minutes: Annotated[int, Field(ge=0)] = 0
    most_days: Annotated[int, Field(ge=0)] | None = None


class Policy(Section):
    drafts: Literal["review", "mark", "zero", "no-grade"] = "review"
    no_submission: Literal["no-grade", "zero"] = "no-grade"


class Slips(Section):
    search: bool = _DEFAULT.search_for_slips
    cost: Annotated[float, Field(ge=0, le=1)] = 0.2


class AlphaBeta(Section):
    share: Annotated[float, Field(ge=0, le=1)] = 0  # of the points of the problem that prunes


class RubricItem(Section):
    id: Name
    cost: Points
    text: Text


class HandMarkedPart(Section):
    """Something that a person marks: a report, written answers, the quality of the code."""

    id: Name
    title: Text
    points: Annotated[float, Field(gt=0, le=10_000)]
    files: list[Text] = []  # names, or patterns such as "report.*"
    rubric: list[RubricItem] = []
    questions: bool = False

    @property
    def is_of_code(self) -> bool:
        return not self.files or any(name.endswith(".py") for name in self.files)

    @field_validator("files")
    @classmethod
    def _are_names(cls, files: list[str]) -> list[str]:
        if any("/" in name or "\\" in name for name in files):
            raise ValueError("give a file's name, without a folder")
        return files

    @field_validator("rubric")
    @classmethod
    def _are_distinct(cls, rubric: list[RubricItem]) -> list[RubricItem]:
        if len({item.id for item in rubric}) < len(rubric):
            raise ValueError("two items have the same id")
        return rubric


class Course(Section):
    name: Annotated[Stripped, Field(max_length=200)] = ""
    deadline: Stripped = ""  # only shown: lateness comes from the learning platform
    text: Stripped = ""  # Markdown
    problems: Annotated[list[Name], Field(min_length=1)] | None = None  # those that are set; None for all
    python: str | None = None  # the version that marks; None for the one that runs pacgrade

    @field_validator("python", mode="before")
    @classmethod
    def _is_version(cls, python: object) -> str | None:
        found = re.fullmatch(r"(3\.[0-9]+)(\.[0-9]+)?", python.strip()) if isinstance(python, str) else None
        if python is not None and not (found and as_numbers(found[1]) >= as_numbers(OLDEST)):
            raise ValueError(f'give a version from {OLDEST} on, in quotes, such as "3.13"')
        return found[1] if found else None

    @field_validator("deadline", mode="before")
    @classmethod
    def _date_in_words(cls, deadline: object) -> object:
        if not isinstance(deadline, date):
            return deadline
        time = f", {deadline:%H:%M %Z}" if isinstance(deadline, datetime) else ""
        return f"{deadline:%A} {deadline.day} {deadline:%B %Y}{time}"


class OwnLine(Section):
    """A pass line of the course's own. With no win rate, the games only have to finish in time."""

    problem: Name
    case: int
    points: Annotated[float, Field(gt=0, le=10_000)]  # out of the problem's
    k: Annotated[int, Field(ge=1, le=50)] | None = None
    win_rate: Annotated[float, Field(gt=0, le=1)] | None = None
    seconds: Annotated[float, Field(ge=0.1, le=600)] = 10  # for one game
    games: Annotated[int, Field(ge=1, le=500)] | None = None


class Settings(Section):
    """A course's weights, limits and rules. `Settings(weights={"p6": 30})` changes one default."""

    format: Literal[1] = 1
    weights: dict[str, Points] = {}
    limits: LimitSettings = LimitSettings()
    late: LatePolicy = LatePolicy()
    policy: Policy = Policy()
    slips: Slips = Slips()
    part: list[HandMarkedPart] = []
    course: Course = Course()
    line: list[OwnLine] = []
    alpha_beta: AlphaBeta = AlphaBeta()
    variant: dict[str, Any] = {}  # the assignment knows its keys, and checks them

    @property
    def documents(self) -> list[str] | None:
        """The files that the hand-marked parts name. None if there is no part, so that only code is kept."""
        return [name for part in self.part for name in part.files] if self.part else None

    def job_limits(self, containment: Level | None = None) -> Limits:
        """The limits under which jobs run. With no `containment`, the strongest that works is used."""
        return Limits(
            cpu_factor=float(self.limits.cpu_factor),
            waiting_seconds=float(self.limits.waiting_seconds),
            memory_bytes=self.limits.memory_mb * _MEGABYTE,
            output_bytes=self.limits.output_mb * _MEGABYTE,
            containment=containment,
            search_for_slips=self.slips.search,
            python=self.course.python or RUNNING,
        )

    def points(self, defaults: dict[str, float]) -> dict[str, float]:
        """The points of each problem that is set, given the assignment's own."""
        if unknown := sorted(self.weights.keys() - defaults.keys()):
            raise SetupError(f"Settings: weights.{unknown[0]} is not a problem. Use: {', '.join(defaults)}.")
        taken = [*defaults, *_NOT_FOR_A_PART]
        for part in self.part:
            if part.id in taken:
                raise SetupError(f"Settings: the id '{part.id}' is taken. Give the part another.")
            taken.append(part.id)
        wanted = self.course.problems or defaults
        if unknown := sorted(set(wanted) - defaults.keys()):
            raise SetupError(
                f"Settings: course.problems: '{unknown[0]}' is not one of {', '.join(defaults)}."
            )
        points = {id: each for id, each in (defaults | self.weights).items() if id in wanted}
        if not any(points.values()):
            raise SetupError("Settings: every weight is 0.")
        return points


def read_settings(path: Path | None) -> Settings:
    """Read a settings file, or with None give the defaults. Raises SetupError, naming every fault.

    For example: `read_settings(Path("course.toml")).late.percent_per_day`.
    """
    if not path:
        return Settings()
    text = read_saved(path, most_bytes=500_000).replace("\xa0", " ")  # as pasted from a web page
    if not text.strip():
        raise SetupError(f"{path} is empty. For the default settings, write `format = 1` in it.")
    return parse_toml(text, path, Settings)


Model = TypeVar("Model", bound=Section)


def parse_toml(text: str, path: Path, model: type[Model]) -> Model:
    """Check what an instructor has typed in `path` against a model, and name every fault."""
    try:
        return model.model_validate(tomllib.loads(text))
    except tomllib.TOMLDecodeError as error:
        hint = 'Write one `key = value` a line, with text in straight quotes (") and decimals with a point.'
        raise SetupError(f"{path}: {error}. {hint}") from None
    except RecursionError:
        raise SetupError(f"{path}: its brackets are nested too deeply.") from None
    except ValidationError as error:
        faults = (f"{path}: {_describe(model, dict(fault))}" for fault in error.errors())
        raise SetupError("\n".join(faults)) from None


def checked(model: type[Model], **values: object) -> Model:
    """Make a model from what a person gave to a command or a form. Raises SetupError, naming every fault."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise SetupError("\n".join(_describe(model, dict(fault)) for fault in error.errors())) from None


def _describe(model: type[Section], fault: dict[str, Any]) -> str:
    key = ".".join(str(part + 1) if isinstance(part, int) else part for part in fault["loc"])
    if fault["type"] == "missing":
        return f"{key} is missing."
    if fault["type"] == "value_error":
        return f"{key}: {fault['ctx']['error']}.".removeprefix(": ")
    if fault["type"] == "string_pattern_mismatch":
        return f"{key} = {fault['input']!r}: use up to 40 letters, digits and dashes."
    if bound := {"less_than_equal": "most", "greater_than_equal": "least"}.get(fault["type"]):
        return f"{key} must be at {bound} {next(iter(fault['ctx'].values())):,g}, and is {fault['input']:,g}."
    if fault["type"] != "extra_forbidden":
        return f"{key} = {fault['input']!r}: {fault['msg']}."
    schema = model.model_json_schema()
    known = {name for part in (schema, *schema.get("$defs", {}).values()) for name in part["properties"]}
    if fault["loc"][-1] in known:
        return f"{key} is in the wrong section."
    guesses = difflib.get_close_matches(fault["loc"][-1].lower(), known, n=1)
    return f"{key} is not a known key." + "".join(f" Did you mean {guess}?" for guess in guesses)


def default_settings_text(points: dict[str, float], more: str = "") -> str:
    """`more` is about the sections that only this assignment has."""
    limits, late, policy, slips = LimitSettings(), LatePolicy(), Policy(), Slips()
    weights = "\n".join(f"{problem} = {weight:g}" for problem, weight in points.items())
    return f"""\
# Give this to `pacgrade kit` and `mark`, with --settings. These are the defaults; any line can be left out.
format = 1

[course]  # For the handout.
# name = "Introduction to AI"
# deadline = "Friday 12 March, 17:00"
# problems = {json.dumps(list(points))}  # those that are set
# python = "3.13"  # the version that marks. By default, the one that runs pacgrade
# text = '''
# ## Where to ask
# Your own words, in Markdown.
# '''

[weights]  # Points for each problem. Changing them runs no code again.
{weights}

[limits]  # Changing these runs everything again.
cpu_factor = {limits.cpu_factor:g}  # multiplies every CPU limit; raise it on a slow machine
waiting_seconds = {limits.waiting_seconds:g}  # asleep or blocked, in one game
memory_mb = {limits.memory_mb}
output_mb = {limits.output_mb}  # printed in one game
# "bubblewrap" refuses to mark in WebAssembly; "wasm" allows either. See `pacgrade doctor`.
require_containment = "{limits.require_containment}"

[slips]  # A slip is a fault that a small edit of the student's code is proved to mend.
search = {str(slips.search).lower()}  # look for such edits. Changing this runs everything again
cost = {slips.cost:g}  # the share that each takes of what is left; 1 explains it, and gives no credit

[late]  # Lateness comes from --worksheet, and allows for extensions.
percent_per_day = {late.percent_per_day:g}  # of the mark earned, for each day or part of a day
grace_minutes = {late.grace_minutes}  # taken off the lateness first
# most_days = 3  # any later, and the mark is 0

[policy]
# Uploaded, but never submitted: "review" (mark it, and ask a person), "mark", "zero" or "no-grade".
drafts = "{policy.drafts}"
# On the worksheet, but sent nothing: "no-grade" or "zero".
no_submission = "{policy.no_submission}"

# Anything that a person marks, at `pacgrade serve`. Its points are added to the total.
# [[part]]
# id = "report"
# title = "Report"
# points = 10
# files = ["report.pdf"]  # which `pack` includes
# questions = false  # true shows the interview from `pacgrade questions`, to tick off
# rubric = [
#   {{ id = "no-results", cost = 4, text = "It gives no win rates." }},
# ]
{more}"""
