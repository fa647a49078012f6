"""What a results folder remembers of `mark`'s options. One that is left out stays as it was."""

import atexit
import csv
import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from grader.assignments import DEFAULT_ASSIGNMENT, Materials
from grader.cluster.client import case_files
from grader.lms.download import Platform
from grader.lms.moodle.web.pulled import is_pulled
from grader.lms.roll import Intake
from grader.marking.errors import SetupError
from grader.marking.settings import Settings
from grader.marking.spool import Spool, SpooledFiles
from grader.marking.store.database import Store
from grader.marking.store.ledger import Ledger, Marking
from grader.marking.submission import Submission
from grader.marking.writing import write_atomically
from grader.student.core.hashing import digest
from grader.workflow.platforms import read_class
from grader.workflow.verdicts import CodeOnly


@dataclass(frozen=True)
class Options:
    """The options that decide marks. Each is None if it was not given."""

    source: Path | None = None
    assignment: str | None = None
    cases: Path | None = None
    settings: Settings | None = None
    worksheet: Path | None = None
    gradebook: Path | None = None


@dataclass(frozen=True)
class Course:
    """The assignment as it is set."""

    assignment: str  # its name, or a lab's folder
    cases: Path | None
    settings: Settings


def course_of(given: Options, ledger: Ledger | None, earlier: Marking | None) -> Course:
    """Fill in what was not given: from the earlier marking, or else with the defaults."""
    if not (ledger and earlier):
        return Course(given.assignment or DEFAULT_ASSIGNMENT, given.cases, given.settings or Settings())
    assignment, cases = earlier.assignment, Path(earlier.cases) if earlier.cases else None
    if earlier.materials and cases:
        cases = _unpacked(ledger, earlier.materials)
    elif earlier.materials and not Path(assignment).is_dir():
        assignment = str(_unpacked(ledger, earlier.materials) / "labs" / earlier.title)
    return Course(given.assignment or assignment, given.cases or cases, given.settings or earlier.settings)


def course_in(folder: Path | None, given: Options) -> Course:
    """The same, from a results folder if there is one."""
    if not folder:
        return course_of(given, None, None)
    with Store(folder) as store:
        ledger = Ledger(store)
        return course_of(given, ledger, ledger.marking())


def keep_materials(ledger: Ledger, materials: Materials, cases: Path | None) -> str:
    """Store the course's own cases or its own lab, which a colleague may lack. Returns their key, if any."""
    files = materials.marker_files() if Path(materials.key).is_absolute() else case_files(cases)
    return ledger.keep_files(files) if files else ""


def _unpacked(ledger: Ledger, key: str) -> Path:
    folder = _scratch() / key
    for name, data in () if folder.exists() else ledger.files(key).items():
        if not (folder / name).resolve().is_relative_to(folder):
            raise SetupError(f"The results folder holds a file that pacgrade did not store: {name!r}.")
        write_atomically(folder / name, data)
    return folder


@cache
def _scratch() -> Path:
    """A folder that lasts as long as this process."""
    folder = tempfile.mkdtemp(prefix="pacgrade-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder).resolve()


def paths_to(source: Path, out: Path) -> list[str]:
    """The path from the results folder, which holds if both are moved, and then the whole path."""
    whole = os.path.abspath(source)
    is_on_one_drive = Path(whole).anchor == out.absolute().anchor
    return [os.path.relpath(whole, out.resolve()), whole] if is_on_one_drive else [whole]


def remembered_source(earlier: Marking | None, out: Path) -> Path | None:
    """Where the class was read from, if that is on this machine."""
    paths = (Path(os.path.normpath(out.resolve() / path)) for path in (earlier.sources if earlier else ()))
    return next((path for path in paths if path.exists()), None)


def read_with_class_list(
    source: Path, given: Options, earlier: Marking | None, files: tuple[str, ...], course: Course, out: Path
) -> Intake:
    """Read the class, with the worksheet or gradebook that was given or else the one that is remembered."""
    documents, rows = course.settings.documents, list(_class_list(earlier.uploads)) if earlier else []
    if given.worksheet or given.gradebook or not (earlier and rows) or is_pulled(source):
        return read_class(source, files, out, given.worksheet, given.gradebook, documents)
    path = _scratch() / "the remembered class list"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    worksheet, gradebook = (path, None) if earlier.uploads["platform"] == Platform.MOODLE else (None, path)
    try:
        intake = read_class(source, files, out, worksheet, gradebook, documents)
    except SetupError as error:
        cause = str(error).replace(str(path), f"that {out} remembers")
        raise SetupError(f"{cause}\nIf this is another class or assignment, choose another --out.") from None
    if not worksheet:
        return intake
    return replace(intake, submissions=list(_with_unknown_lateness(intake.submissions, earlier)))


def _class_list(uploads: Mapping[str, Any]) -> Iterator[list[str]]:
    """The rows of the worksheet or gradebook that was given, which are kept for writing the upload."""
    data = uploads.get("data", {})
    if uploads.get("platform") == Platform.MOODLE and data["maximum"] is not None:
        yield from (data["header"], *data["rows"].values())
    elif uploads.get("platform") == Platform.CANVAS and data["assignment"]:
        yield [*data["header"], data["assignment"]]
        yield ["Points Possible", *[""] * (len(data["header"]) - 1), f"{data['maximum']:f}"]
        yield from ([*row, "EX" if id in data["excused"] else ""] for id, row in data["rows"].items())


def _with_unknown_lateness(submissions: list[Submission], earlier: Marking) -> Iterator[Submission]:
    """An old worksheet cannot say when code that has changed since was sent."""
    known = {e.submission.id: e.downloaded for e in earlier.entries if e.original.seconds_late is not None}
    for each in submissions:
        is_known = not earlier.entries or known.get(each.id) == digest(dict(CodeOnly(each.files)))
        yield each if is_known else replace(each, seconds_late=None)


def stored_class(ledger: Ledger, earlier: Marking, given: Options, course: Course, out: Path) -> Intake:
    """The class as the folder holds it, for a machine that does not have the download."""
    wanted, kept = course.settings.documents, earlier.settings.documents
    if (
        given.worksheet
        or given.gradebook
        or (wanted is not None and (kept is None or set(wanted) - set(kept)))
    ):
        raise SetupError(f"This change needs the submissions, which are not where {out} last read them.")
    spool, submissions = Spool(), []
    for entry in earlier.entries:
        documents = {name: ledger.document(key) for name, key in entry.documents.items()}
        files = SpooledFiles(spool, ledger.files(entry.downloaded) | documents)
        submissions.append(replace(entry.original, files=files))
    return Intake(submissions, [], earlier.uploads)
