"""Say how a marking differs from the last one in its folder, before any mark is written."""

import os
from collections.abc import Iterator
from pathlib import Path

from grader.lms.roll import Intake, named
from grader.marking.differences import differences
from grader.marking.marks.decisions import Decisions
from grader.marking.marks.parts import rubric_of
from grader.marking.results import Results
from grader.marking.store.ledger import Marking
from grader.reports.changes import moves_since_written
from grader.reports.wording import count
from grader.workflow.folder import ResultsFolder
from grader.workflow.memory import Options

_MOST_LISTED = 10


def what_differs(before: ResultsFolder, marking: Marking, given: Options, intake: Intake) -> Iterator[str]:
    earlier, is_there = before.marking, os.path.exists(marking.source)
    if not given.source:
        yield f"Marking {marking.source if is_there else 'the work that the folder holds'} again."
    if not earlier.entries:
        return
    for key, old, new in differences(earlier.settings.model_dump(), marking.settings.model_dump()):
        yield f"Settings: {key} was {old}, and is now {new}."
    if earlier.settings.part != marking.settings.part:
        yield from _other_costs(marking, before.decisions)
    if (given.cases or earlier.materials) and earlier.materials != marking.materials:
        yield f"The {'cases' if marking.cases else 'files of the lab'} are not those of the last marking."
    if (given.worksheet or given.gradebook) and earlier.uploads != marking.uploads:
        yield "The class list is not that of the last marking."
    were, are = {entry.submission.id for entry in earlier.entries}, {each.id for each in intake.submissions}
    for ids, change in ((are - were, "joined"), (were - are, "left")):
        if ids:
            yield f"{count(len(ids), 'student')} {change} the class: {named(sorted(ids))}."


def _other_costs(marking: Marking, decisions: Decisions) -> Iterator[str]:
    """Name the rubric's items that cost other than the settings say."""
    for as_set, part in zip(marking.settings.part, marking.parts, strict=False):
        rubric = rubric_of(part, decisions)
        for item in (item for item in as_set.rubric if item.cost != rubric[item.id].cost):
            yield (
                f"In {part.id}, {item.id} costs {rubric[item.id].cost:g} and not {item.cost:g}: it scales "
                "with the part's points, or was changed at the desk. `pacgrade rubric` sets its cost."
            )


def what_moves(results: Results, out: Path) -> str:
    if not (moves := moves_since_written(results, out)):
        return "No earlier mark changes."
    heading = f"The marks change for {len(moves)} of {count(len(results.students), 'student')}:"
    rest = [f"  And {len(moves) - _MOST_LISTED} more."] if len(moves) > _MOST_LISTED else []
    return "\n".join([heading, *(f"  {move.text}" for move in moves[:_MOST_LISTED]), *rest])
