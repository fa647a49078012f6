"""Write the reports and uploads of a stored marking."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from grader.marking.marks.journal import Journal
from grader.marking.results import Results
from grader.marking.store.database import BACKUP
from grader.marking.store.database import FILE as STORE
from grader.marking.store.ledger import Ledger, Marking
from grader.marking.store.locks import locked
from grader.reports.files import changes_from_written, write_reports
from grader.workflow.platforms import write_uploads
from grader.workflow.results import results_of


@dataclass(frozen=True)
class Published:
    """The results that were written, and what to tell the instructor about uploading them."""

    results: Results
    upload_steps: list[str]
    doubts: list[str] = field(default_factory=list)  # those of the results' notes that may mean damage


def publish(ledger: Ledger, marking: Marking, out: Path) -> Published:
    """Write the reports and uploads of a stored marking, with the decisions as they now stand."""
    with locked(out, "reports"):
        return write_results(ledger, marking, out)


def write_results(ledger: Ledger, marking: Marking, out: Path) -> Published:
    """Do what `publish` does, for a caller that holds the lock on the reports."""
    journal = Journal(out)
    results, doubts = current_results(ledger, marking, journal, out)
    write_reports(results, out)
    journal.keep_copy()
    if not (out / BACKUP / STORE).exists():
        ledger.back_up(out)
    return Published(results, write_uploads(marking.uploads, results, out), doubts)


def current_results(
    ledger: Ledger, marking: Marking, journal: Journal, out: Path
) -> tuple[Results, list[str]]:
    """Work out the results, and the notes on any sign that the decisions are damaged. Nothing is written."""
    results = results_of(ledger, marking, journal.read())
    if (doubts := journal.losses()) is None:  # only the last results tell what was decided
        doubts = changes_from_written(results, out)
    notes = [*results.notes, *journal.notes, *(note for note in doubts if note not in results.notes)]
    return replace(results, notes=notes), doubts
