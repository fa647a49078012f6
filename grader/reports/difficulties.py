"""What the class found hard: each rule and each other cause of lost points, with a board for a lecture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from grader.marking.results import Explanation, StudentResult
from grader.reports.wording import compared, title
from grader.student.core.finding import Part, picture, words

# Findings that cost points, but name a cause only if they also show a board or an edit.
_TALLIES = {"win-rate", "mean-score", "hidden-cases", "no-submission", "override", "hand-marked"}
# Codes that many different mistakes share, though a cause may be suggested.
_SYMPTOMS = {"crashed", "syntax-error", "rule-broken", "not-the-search", "wrong-value", "wrong-trace"}


@dataclass
class Difficulty:
    title: str
    is_rule: bool
    students: dict[str, StudentResult] = field(default_factory=dict)  # by id
    problems: set[str] = field(default_factory=set)
    points_lost: float = 0  # by all of them
    lessons: list[list[Part]] = field(default_factory=list)

    @property
    def lesson(self) -> list[Part]:
        """The shortest of those that have a board and advice."""

        def merit(parts: list[Part]) -> tuple[bool, int, int]:
            return _has_picture(parts), len({part.kind for part in parts}), -len(str(parts))

        return max(self.lessons, key=merit)


def difficulties(students: Sequence[StudentResult]) -> list[Difficulty]:
    """Each once, however many problems it spoils, and the most widespread first."""
    losses = [
        (student, id, finding)
        for student in students
        for id, problem in student.problems.items()
        for finding in problem.findings
        if _names_a_cause(finding)
    ]
    # A slip's title names its edit. If its code is that of a known mistake, it is listed with that.
    known = {each.code: title(each) for _, _, each in losses if _texts(each, "cause") and not each.edits}
    found: dict[str, Difficulty] = {}
    for student, problem, finding in losses:
        rules = _texts(finding, "rule")
        is_known = finding.code in known and finding.code not in _SYMPTOMS | _TALLIES
        for name in rules or [known[finding.code] if is_known else title(finding)]:
            each = found.setdefault(name, Difficulty(name, bool(rules)))
            each.students[student.id] = student
            each.problems.add(problem)
            each.points_lost += finding.points_lost / (len(rules) or 1)
            each.lessons.append(_lesson(finding, student))
    return sorted(found.values(), key=lambda each: (-len(each.students), -each.points_lost, each.title))


def _names_a_cause(finding: Explanation) -> bool:
    """A broken rule counts even if another fault has already taken the points."""
    if finding.code in _TALLIES and not (finding.title and (finding.edits or _has_picture(finding.parts))):
        return False
    return finding.points_lost > 0 or bool(_texts(finding, "rule"))


def _lesson(finding: Explanation, student: StudentResult) -> list[Part]:
    """The board and the advice, without the student's code or output.

    There is a board only if students are also told how to play its case again, so it is never a hidden one.
    """
    before_edit = takewhile(lambda part: part.kind != "diff", finding.parts)
    advice = [part for part in before_edit if part.kind in ("cause", "remedy")]
    lesson = [*(_story(finding.parts) if _texts(finding, "command") else ()), *advice]
    # Code can raise an error with any words, and a name of a letter or two is in every text.
    text = " ".join(part.text for part in lesson).casefold()
    return (
        []
        if any(len(word) > 2 and word.casefold() in text for word in (student.name, student.id))
        else lesson
    )


def _story(parts: Sequence[Part]) -> Iterator[Part]:
    """The first board, with the sentence that leads to it and what is then said to happen on it."""
    for index, part in enumerate(parts):
        columns, _ = compared(part.text)
        if part.kind == "picture" and len(columns) > 1:  # The last column is the student's output.
            yield from (picture("\n".join(column)) for column in columns[:-1])
            return
        if _is_board(part):
            yield from (words(each.text.split("\n")[-1]) for each in parts[index - 1 : index])
            shown = list(takewhile(lambda each: each.kind in ("text", "picture"), parts[index:]))
            yield from shown[:-1] if shown[-1].text.endswith(":") else shown
            return


def _is_board(part: Part) -> bool:
    rows = part.text.split("\n")
    return part.kind == "picture" and len(rows) >= 3 and len(set(map(len, rows))) == 1


def _has_picture(parts: Sequence[Part]) -> bool:
    return any(part.kind == "picture" for part in parts)


def _texts(finding: Explanation, kind: str) -> list[str]:
    return [part.text for part in finding.parts if part.kind == kind]
