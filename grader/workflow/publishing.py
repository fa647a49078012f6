"""Write the reports and uploads of a stored marking."""

import os
from dataclasses import dataclass, replace
from pathlib import Path

from grader.lms.roll import named
from grader.marking.errors import SetupError
from grader.marking.marks.journal import FILE as OVERRIDES
from grader.marking.marks.journal import IF_MEANT, Journal
from grader.marking.results import Results
from grader.marking.store.database import BACKUP
from grader.marking.store.database import FILE as STORE
from grader.marking.store.ledger import Ledger, Marking
from grader.marking.store.locks import locked
from grader.reports.changes import moves_since_written
from grader.reports.files import write_reports
from grader.workflow.forgotten import refuse_forgotten
from grader.workflow.platforms import withdraw_uploads, write_uploads
from grader.workflow.results import results_of


@dataclass(frozen=True)
class Published:
    """The results that were written, and what to tell the instructor about uploading them."""

    results: Results
    upload_steps: list[str]


def publish(ledger: Ledger, marking: Marking, out: Path) -> Published:
    """Write the reports and uploads of a stored marking, with the decisions as they now stand."""
    with locked(out, "reports"):
        journal = Journal(out)
        check_decisions(ledger, marking, journal, out)
        return write_results(ledger, marking, current_results(ledger, marking, journal), out)


def current_results(ledger: Ledger, marking: Marking, journal: Journal) -> Results:
    results = results_of(ledger, marking, journal.read())
    return replace(results, notes=[*results.notes, *journal.notes])


def write_results(ledger: Ledger, marking: Marking, results: Results, out: Path) -> Published:
    """The caller holds the lock on the reports. If this fails, no file is left to upload."""
    try:
        write_reports(results, out)
        Journal(out).keep_copy()
        if not (out / BACKUP / STORE).exists():
            ledger.back_up(out)
        return Published(results, write_uploads(marking.uploads, results, out))
    except BaseException:
        withdraw_uploads(out)
        raise


def check_decisions(ledger: Ledger, marking: Marking, journal: Journal, out: Path) -> None:
    """Raises SetupError if decisions have vanished. With no copy of them, only the last results can tell."""
    refuse_forgotten(out, marking, out)  # as after a `forget` that was interrupted
    if journal.check():
        return
    moves = moves_since_written(results_of(ledger, marking, journal.read()), out)
    if decided := [str(move) for move in moves if move.was_decided]:
        raise SetupError(
            f"{out / OVERRIDES} no longer gives the marks that were decided, so none are written: "
            f"{named(decided)}.\nRestore the file. {IF_MEANT}"
        )
    if os.access(out, os.W_OK):
        journal.keep_copy()
