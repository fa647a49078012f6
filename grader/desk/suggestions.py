"""Suggest how to settle an item, and say why. A person always decides."""

from dataclasses import dataclass

from grader.appeals import MarkedClass
from grader.desk.files import documents_for
from grader.marking.marks.basis import GROUP_DIFFERS, OLDER, WITHOUT_STUDENT
from grader.marking.marks.editions import NOT_YET_MARKED, OTHER_RULES
from grader.marking.marks.parts import UNMARKED
from grader.marking.results import ProblemResult, StudentResult
from grader.marking.settings import HandMarkedPart
from grader.marking.store.ledger import Entry
from grader.reports.wording import count
from grader.workflow.results import CONFLICT, undecided


@dataclass(frozen=True)
class Suggestion:
    headline: str
    why: str  # for the staff
    reason: str = ""  # for the student
    points: float | None = None  # None to keep the mark
    edition: str | None = None


def suggest(marked: MarkedClass, result: StudentResult, problem: str | None) -> Suggestion | None:
    """None where there is nothing to go on: a conflict, a fault of the marker's, a report to be read."""
    entry, items = marked.find(result.id), [item for item in result.review if item.problem == problem]
    codes = {item.code for item in items}
    if not items or codes & {CONFLICT, GROUP_DIFFERS, WITHOUT_STUDENT, "marker-fault"}:
        return None
    if not problem and OTHER_RULES in codes and NOT_YET_MARKED not in codes:
        why = "It earns this much under this term's rules. To see whose it is, try `similarity --against`."
        return Suggestion("Keep the marks", why, "Your code follows another term's rules, not the handout's.")
    if edition := next((item.edition for item in items if item.edition), None):
        why = "The functions have that edition's names. The class's weights still apply."
        why = "That was decided already, and has not finished." if NOT_YET_MARKED in codes else why
        return Suggestion(f"Mark it as {edition}", why, edition=edition)
    if OLDER in codes:
        earlier = marked.decisions.override(result.id, problem)
        if earlier and problem and not marked.part(problem) and earlier.points is not None:
            basis, _ = undecided(marked.ledger, marked.marking, entry, marked.decisions, problem)
            if (basis.automatic or 0) > (result.problems[problem].points or 0):
                return None  # The code now earns more than it was given.
        reason = earlier.reason if earlier else "We checked that our earlier decision still holds."
        why = "Check what has changed before you accept."
        return Suggestion("Let the earlier decision stand", why, reason)
    if part := marked.part(problem):
        return _for_a_missing_file(part, entry) if UNMARKED in codes else None
    if not problem and _lacks_a_file(result):
        return None  # The work may well be in the file that the question is about.
    if not problem:
        why = "A doubt about the submission takes no points by itself."
        return Suggestion("Keep the marks", why, "We checked how your submission was handled.")
    return _as_for_a_twin(marked, entry, problem) or _as_it_stands(result.problems[problem])


def _lacks_a_file(result: StudentResult) -> bool:
    findings = (finding for problem in result.problems.values() for finding in problem.findings)
    return any(each.code in ("missing-file", "not-written") and each.points_lost for each in findings)


def held_back(result: StudentResult, problem: str) -> float:
    asked = {item.code for item in result.review if item.problem == problem}
    held = (each for each in result.problems[problem].findings if each.code in asked and each.held_back)
    return round(sum(each.points_lost for each in held), 2)


def _for_a_missing_file(part: HandMarkedPart, entry: Entry) -> Suggestion | None:
    if part.is_of_code or documents_for(part, entry):
        return None
    wanted = ", ".join(part.files)
    why = f"No file is named {wanted}, and none looks like a document."
    return Suggestion(f"0 out of {part.points:g}", why, f"We found no {part.title} ({wanted}).", 0)


def _as_for_a_twin(marked: MarkedClass, entry: Entry, problem: str) -> Suggestion | None:
    """What was decided for another student whose code is the same, byte for byte."""
    for twin in (each for each in marked.marking.entries if each.work == entry.work and each is not entry):
        decided = marked.decisions.override(twin.submission.id, problem)
        if decided and decided.work == twin.work:
            theirs = marked.result(twin).problems[problem]
            if theirs.points is not None:
                why = f"{twin.submission.name} sent the same code, and was given that ({decided.signature})."
                points = None if decided.points is None and decided.mended is None else theirs.points
                return Suggestion(f"{theirs.points:g} out of {theirs.out_of:g}", why, decided.reason, points)
    return None


def _as_it_stands(problem: ProblemResult) -> Suggestion:
    headline = f"Keep {problem.points or 0:g} out of {problem.out_of:g}"
    lost = round(problem.out_of - (problem.points or 0), 2)
    if not lost:
        why = "The checks were passed, and a doubt alone takes no points."
        return Suggestion(headline, why, "Nothing needed to change.")
    why = f"The checks could not confirm {count(lost, 'point')}."
    why += " Read the code first: if it does the work, try a fix or give points."
    return Suggestion(headline, why, "The code bears out what the checks found.")
