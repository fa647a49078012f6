"""Find the submissions in a class that are alike."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path

from grader.assignments import DEFAULT_ASSIGNMENT, find_assignment
from grader.lms.roll import Intake
from grader.marking.errors import SetupError
from grader.marking.judging.jobs import Progress
from grader.marking.settings import Settings
from grader.marking.store.database import FILE as STORE
from grader.marking.store.database import Store
from grader.marking.store.ledger import Ledger
from grader.marking.store.privacy import PRIVATE_FOLDER
from grader.marking.submission import Submission
from grader.similarity.comparison import Comparison, compare
from grader.similarity.report import label, write_page
from grader.student.text import printable
from grader.workflow.forgotten import without_forgotten
from grader.workflow.memory import NEVER_MARKED, Memory
from grader.workflow.platforms import read_class


def find_similar(
    source: Path | None,
    out: Path,
    against: Sequence[Path] = (),
    solutions: bool = False,
    top: int = 50,
    common_above: int | None = None,
    assignment: str | None = None,
    progress: Progress = lambda fraction: None,
    settings: Settings | None = None,
) -> tuple[Comparison, list[str], Path]:
    """Compare a class's code, and write a page of the closest pairs. Returns also the notes and the page.

    If `source` or `out` is a results folder, what is not given is as it was marked there.
    """
    source = source or out
    if folder := next((each for each in (source, out) if (each / STORE).is_file()), None):
        with Store(folder) as store:
            memory = Memory(folder, Ledger(store).marking() or NEVER_MARKED, Ledger(store))
            assignment, settings = assignment or memory.assignment, settings or memory.last.settings
    elif source == out:
        raise SetupError(f"Give the submissions to compare. {out} is not a results folder.")
    for inner, outer in permutations([source, *against], 2):
        if inner.resolve().is_relative_to(outer.resolve()):
            raise SetupError(
                f"{outer} already includes {inner}, so submissions would match themselves. "
                "Give folders that are apart."
            )
    materials = find_assignment(assignment or DEFAULT_ASSIGNMENT, settings)
    intake = without_forgotten(_read(source, materials.files, out), out)
    students, notes, page = intake.submissions, list(intake.notes), out / "similarity.html"
    others = []
    for other in against:  # Each is named with its folder, since ids recur.
        intake, where = _read(other, materials.files, out), printable(str(other))
        notes += [f"{where}: {note}" for note in intake.notes]
        if unread := [label(each) for each in intake.submissions if not each.files]:
            notes.append(f"{where}: no readable code in {', '.join(unread)}.")
        others.append([replace(each, name=f"{label(each)} in {where}") for each in intake.submissions])
    if solutions:
        files = {name: text.encode() for name, text in materials.model_answer().items()}
        others.append([Submission("model answer", "the model answer", files)])
    if len(students) < 2 and not others:
        raise SetupError(
            f"{source} holds one submission, so there is nothing to compare it with. "
            "Give the whole class, or add --against or --solutions."
        )
    # A lab's own modules come back whenever a student zips the whole kit.
    supplied = materials.build(secret="", cases=None, only=()).supplied
    handed_out = materials.starters() | {name: data.decode() for name, data in supplied.items()}
    comparison = compare(students, others, handed_out, top, common_above, progress)
    out.mkdir(PRIVATE_FOLDER, parents=True, exist_ok=True)
    write_page(comparison, notes, page)
    return comparison, notes, page


def _read(folder: Path, files: tuple[str, ...], out: Path) -> Intake:
    """Read a class. In a results folder, that is the code that was marked."""
    if not (folder / STORE).is_file():
        return read_class(folder, files, ignore=out)
    with Store(folder) as store:
        ledger = Ledger(store)
        entries = marking.entries if (marking := ledger.marking()) else []
        sent = [replace(entry.submission, files=ledger.files(entry.work)) for entry in entries if entry.jobs]
    return Intake(sent, [], {})
