"""Make a class's interviews, and write the sheets and the staff's copy."""

import json
from collections.abc import Callable, Iterable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from random import Random
from threading import Event
from typing import Any

from pydantic import ValidationError

from grader.marking.errors import SetupError
from grader.marking.judging.jobs import Progress
from grader.marking.sandbox.machine import limits_here
from grader.marking.settings import Settings
from grader.marking.store.ledger import Entry
from grader.marking.store.locks import locked
from grader.marking.store.privacy import keep_private
from grader.marking.writing import check_writable, write_atomically
from grader.questions.kept import path_of
from grader.questions.kinds import FEWEST, Interviewer
from grader.questions.runs import Run, SteppedLink
from grader.reports.files import file_stems
from grader.reports.rendering import SIGNATURE, templates_of
from grader.student.core.hashing import derive_rng
from grader.workflow.folder import ResultsFolder

FORMAT = 1
_PUBLIC_CASES = 5  # of each problem

Games = Callable[[SteppedLink, Settings, Random], Iterable[Run]]
Interview = dict[str, Any]  # as in questions.json


def write_interviews(
    marked: ResultsFolder, out: Path, games: Games | None, progress: Progress
) -> list[Interview]:
    """Without `games`, the questions come from the public cases that were marked."""
    if out.resolve().is_relative_to(marked.folder.resolve()):
        raise SetupError(f"Give --out a folder outside {marked.folder}, since the sheets are handed out.")
    check_writable(out)
    keep_private(out, out / "questions.json")
    students: list[Interview] = []
    with locked(marked.folder, "marking"):  # so that nobody is forgotten meanwhile
        marked.refresh()
        for entry in marked.marking.entries:
            students.append(_interview(marked, entry, games))
            kept = {"format": FORMAT, "work": entry.work, **students[-1]}
            write_atomically(path_of(marked.folder, entry.submission.id), json.dumps(kept))
            progress(len(students) / len(marked.marking.entries))
    page = templates_of("grader.questions", "grader.reports").get_template("sheets.html")
    render = partial(page.render, signature=SIGNATURE, title=marked.marking.title, is_staff=False)
    for old in [path for path in out.glob("sheets/*.html") if SIGNATURE.encode() in path.read_bytes()]:
        old.unlink()
    for stem, student in zip(file_stems([each["id"] for each in students]).values(), students, strict=True):
        write_atomically(out / "sheets" / f"{stem}.html", render(students=[student]))
    write_atomically(out / "all-sheets.html", render(students=students))
    write_atomically(out / "staff-only" / "answers.html", render(students=students, is_staff=True))
    write_atomically(out / "questions.json", json.dumps({"format": FORMAT, "students": students}), 0o600)
    return students


def _interview(marked: ResultsFolder, entry: Entry, games: Games | None) -> Interview:
    student, files, assignment = entry.submission, marked.code(entry), marked.assignment()
    rng = derive_rng(marked.ledger.secret() or "", "questions", student.id)
    limits, runs = limits_here(marked.marking.settings), []
    questions, code = [], []
    # Code that tampers with the record of its own run is asked nothing.
    with ExitStack() as links, suppress(ValidationError, LookupError):
        for problem in reversed(assignment.problems if files else ()):
            link = SteppedLink(files, problem.id, assignment.reader, limits, Event(), assignment.supplied)
            links.enter_context(link)
            calls = [] if games else marked.ledger.calls(entry.jobs.get(problem.id, ""))
            public = [call for call in rng.sample(calls, len(calls)) if not call["hidden"]][:_PUBLIC_CASES]
            runs += [Run(link, partial(problem.again, link, call)) for call in public]
            runs += games(link, marked.marking.settings, rng) if games else ()
        interviewer = Interviewer(runs, rng)
        questions, code = interviewer.questions(), sorted(interviewer.listing)
    reason = "Too little of the code runs: it is blank, or it crashes." if files else "No code was received."
    reason = reason if len(questions) < FEWEST else ""
    return {"id": student.id, "name": student.name, "questions": questions, "reason": reason, "code": code}
