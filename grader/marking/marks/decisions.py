"""The kinds of decision that the staff make, and which of them are in force.

Nothing is ever rewritten. A decision names those that its maker saw and replaces, so two that were made
without sight of each other both stand, as a conflict, and copies of a folder merge by pooling their entries.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from datetime import UTC, datetime
from typing import Annotated, ClassVar, Literal, Self, TypeVar

from pydantic import AwareDatetime, BeforeValidator, Field, StringConstraints, TypeAdapter, model_validator

from grader.marking.errors import SetupError
from grader.marking.settings import Points, Section, Text
from grader.student.core.finding import Change
from grader.student.core.hashing import digest

Lowered = Annotated[str, StringConstraints(to_lower=True)]
Edit = Annotated[Change, BeforeValidator(TypeAdapter(Change).validate_python)]  # in the file, a table
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


class Decision(Section):
    """One entry of overrides.toml. One that was typed by hand need have none of these keys."""

    table: ClassVar[str]  # its name in the file
    decides: ClassVar[tuple[str, ...]] = ("id",)  # the attributes that make its subject

    id: str = ""  # shared by all that one action decided
    by: str = ""
    at: AwareDatetime | None = None
    replaces: list[str] = []  # noqa: RUF012

    @property
    def about(self) -> str | None:
        """The id of the student whom it concerns."""
        return None

    @property
    def subject(self) -> Hashable:
        """What it decides. Two decisions on one subject cannot both apply."""
        return self.table, *(getattr(self, name) for name in self.decides)

    @property
    def content(self) -> dict[str, object]:
        return self.model_dump(exclude=set(Decision.model_fields), exclude_defaults=True)

    @property
    def when(self) -> datetime:
        return self.at or _LONG_AGO

    @property
    def signature(self) -> str:
        when = f"{self.at.astimezone():%Y-%m-%d %H:%M}" if self.at else ""
        return ", ".join(filter(None, [self.by, when])) or "unsigned"


class StudentDecision(Decision):
    student: str | int

    @property
    def about(self) -> str:
        return str(self.student)

    @property
    def key(self) -> str:
        """Tells it from any other decision, even from one of the same action."""
        return digest(self.id, str(self.subject))


class Override(StudentDecision):
    """A mark that a person has set or confirmed."""

    table = "override"
    decides = ("about", "problem")

    problem: Lowered | None = None  # or a hand-marked part; None for the student's total
    points: Points | None = None  # None to keep the mark and close the review
    rubric: list[str] | None = None  # the items of a part's rubric that apply
    mended: Points | None = None  # what the code earns with `edits`, before the charge for `slips`
    slips: Annotated[int, Field(ge=1, le=20)] = 1
    out_of: Annotated[float, Field(gt=0)] | None = None  # at the time; the points scale with the weight
    reason: Annotated[str, StringConstraints(strip_whitespace=True)] = ""
    kept_because: str = ""  # why the mark was let stand, when it was looked at again
    work: str | None = None  # which files the person looked at
    automatic: Annotated[float, Field(ge=0)] | None = None  # the mark that they would have had without this
    settles: list[str] | None = None  # the review items that they saw; None for all that it covers
    edits: list[Edit] = []  # noqa: RUF012

    @model_validator(mode="after")
    def _is_explained(self) -> Self:
        if not self.reason and (self.rubric is None or self.points is not None):
            raise ValueError("reason is missing")
        return self

    @property
    def sets_mark(self) -> bool:
        return self.points is not None or self.mended is not None

    def scaled(self, points: float | None, out_of: float) -> float | None:
        """Its `points` or `mended`, under today's weight."""
        if points is None:
            return None
        if self.out_of and points > self.out_of:
            what = f"{self.student}'s {self.problem or 'total'}"
            raise SetupError(f"An override gives {what} {points:g} out of {self.out_of:g}.")
        return round(points * out_of / self.out_of if self.out_of else min(points, out_of), 2)

    def __str__(self) -> str:
        deeds = [f"by the rubric ({', '.join(self.rubric)})"] if self.rubric else []
        deeds += [] if self.mended is None else [f"a slip, {self.mended:g} once mended"]
        deeds += [] if self.points is None else [f"set to {self.points:g}"]
        kept = "kept" if self.automatic is None else f"kept at {self.automatic:g}"
        deed = "; ".join(deeds) or (kept if self.rubric is None else "full marks")
        again = f" Then kept: {self.kept_because}" if self.kept_because else ""
        return f"{self.problem or 'total'}: {deed}. {self.reason}".strip() + again


class Adjustment(StudentDecision):
    """A change to one student's total that holds whatever the marks become."""

    table = "adjustment"

    kind: Literal["extension", "waiver", "points", "bonus"]
    amount: Annotated[float, Field(ge=-10_000, le=10_000)] = 0  # days for an extension, else points
    reason: Text
    work: str | None = None  # the student's files at the time
    out_of: Annotated[float, Field(gt=0)] | None = None  # the maximum at the time

    @property
    def is_of_points(self) -> bool:
        """Such adjustments add up. An extension or a waiver replaces the one before."""
        return self.kind in ("points", "bonus")

    @model_validator(mode="after")
    def _has_an_amount(self) -> Self:
        if self.kind in ("extension", "bonus") and self.amount <= 0:
            raise ValueError(f"the amount of the {self.kind} must be above 0")
        if self.kind == "points" and not self.amount:
            raise ValueError("the number of points is missing")
        return self

    @property
    def subject(self) -> Hashable:
        return self.table, self.about, self.kind, self.id if self.is_of_points else ""

    def __str__(self) -> str:
        deed = {
            "extension": f"An extension of {self.amount:g} day{'' if self.amount == 1 else 's'}",
            "waiver": "No penalty for lateness or a draft",
            "points": f"An adjustment of {self.amount:+g}",
            "bonus": f"A bonus of {self.amount:g}",
        }
        return f"{deed[self.kind]}: {self.reason}"


class Comment(StudentDecision):
    """A remark on a line of a student's code, which goes into their feedback."""

    table = "comment"

    problem: Lowered | None = None  # under which it appears
    file: str
    line: Annotated[int, Field(ge=1)]
    source: str = ""  # the line as it was
    text: Text

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}: {self.text}"


class EditionChoice(StudentDecision):
    """Marks one student's work as another edition of the assignment."""

    table = "edition"
    decides = ("about",)

    assignment: str

    def __str__(self) -> str:
        return f"marked as {self.assignment}"


class RubricChange(Decision):
    """A new or changed item of a part's rubric. It stands in for the item of that name in the settings."""

    table = "rubric_item"
    decides = ("part", "item")

    part: Lowered
    item: str
    cost: Points
    out_of: Annotated[float, Field(gt=0)] | None = None  # the part's points at the time
    text: Text

    def __str__(self) -> str:
        return f"{self.part}, rubric item {self.item}: costs {self.cost:g}. {self.text}"


class SavedComment(Decision):
    """Words that the desk offers to all the staff, to save typing them again."""

    table = "saved_comment"

    text: Text
    removed: bool = False  # True to offer it no longer

    def __str__(self) -> str:
        return f"{'removed a ' if self.removed else ''}saved comment: {self.text}"


class Undo(Decision):
    """Takes back all that one action decided."""

    table = "undo"

    undoes: str

    def __str__(self) -> str:
        return f"undid {self.undoes}"


class DecisionsFile(Section):
    """The format of overrides.toml."""

    format: Literal[1, 2, 3] = 3
    override: Sequence[Override] = ()
    adjustment: Sequence[Adjustment] = ()
    comment: Sequence[Comment] = ()
    edition: Sequence[EditionChoice] = ()
    rubric_item: Sequence[RubricChange] = ()
    saved_comment: Sequence[SavedComment] = ()
    undo: Sequence[Undo] = ()


Kind = TypeVar("Kind", bound=Decision)


class Decisions:
    """Every decision of a folder, indexed so that a look at one student does not grow with the class."""

    def __init__(self, entries: Iterable[Decision] = ()) -> None:
        self.actions: dict[str, list[Decision]] = {}  # by id
        self.entries: list[Decision] = []  # in the order of the file
        self.undone: set[str] = set()
        self._histories: dict[Hashable, dict[str, Decision]] = {}  # by subject, then id
        self._subjects: dict[str | None, dict[Hashable, None]] = defaultdict(dict)  # by student
        for entry in entries:
            self.add(entry)

    def add(self, entry: Decision) -> None:
        """Take in an entry. One with no id replaces all before it on its subject."""
        if not entry.id:
            earlier = list(self._histories.get(entry.subject, ()))
            entry = entry.model_copy(update={"id": digest(entry.content, earlier)[:8], "replaces": earlier})
        self.entries.append(entry)
        self.actions.setdefault(entry.id, []).append(entry)
        if isinstance(entry, Undo):
            self.undone.add(entry.undoes)
        else:
            self._histories.setdefault(entry.subject, {})[entry.id] = entry
            self._subjects[entry.about][entry.subject] = None

    def narrowed(
        self, student: str, keep: Callable[[Decision], bool], others: Iterable[str] = ()
    ) -> "Decisions":
        """The decisions that bear on a student, as if only those to `keep` had been made about them.

        Those about the whole class, and about any `others`, all stay.
        """
        staying = (each for about in (None, *others) for each in self.about(about))
        some = Decisions([*staying, *filter(keep, self.about(student))])
        some.undone = self.undone
        return some

    def students(self) -> list[str]:
        return [student for student in self._subjects if student is not None]

    def history(self, subject: Hashable) -> list[Decision]:
        return list(self._histories.get(subject, {}).values())

    def about(self, student: str | None) -> list[Decision]:
        """All that was ever decided about a student, or with None about the whole class, oldest first."""
        found = (each for subject in self._subjects.get(student, ()) for each in self.history(subject))
        return sorted(found, key=lambda each: each.when)

    def standing(self, subject: Hashable) -> list[Decision]:
        """The decisions that are neither undone nor replaced. The first applies; any other conflicts."""
        live = [each for each in self.history(subject) if each.id not in self.undone]
        replaced = {id for each in live for id in each.replaces}
        distinct: list[Decision] = []
        for each in sorted(live, key=lambda each: (each.when, each.id)):
            if each.id not in replaced and not any(each.content == other.content for other in distinct):
                distinct.append(each)
        return distinct

    def in_force(self, student: str | None, kind: type[Kind]) -> list[Kind]:
        firsts = (some[0] for some in map(self.standing, self._subjects.get(student, ())) if some)
        return [each for each in firsts if isinstance(each, kind)]

    def conflicts(self, student: str | None) -> list[list[Decision]]:
        return [some for some in map(self.standing, self._subjects.get(student, ())) if some[1:]]

    def override(self, student: str, problem: str | None) -> Override | None:
        standing = self.standing((Override.table, student, problem))
        return next((each for each in standing if isinstance(each, Override)), None)
