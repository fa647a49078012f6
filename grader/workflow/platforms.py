"""From a learning platform's download to the files that it takes back."""

from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from grader.lms import canvas
from grader.lms.download import Platform, find_download
from grader.lms.moodle import joining
from grader.lms.moodle.uploads import Uploads
from grader.lms.moodle.web.pulled import PulledClass, is_pulled, read_submissions
from grader.lms.roll import ClassList, Intake, for_review
from grader.lms.sheet import read_sheet
from grader.marking.errors import SetupError
from grader.marking.intake.plain import collect, hand_in, not_marked, with_distinct_ids
from grader.marking.intake.reading import read_all
from grader.marking.intake.tree import may_be_submission
from grader.marking.results import Results

_FORMAT = 1
_UPLOAD_FILES = ("moodle/worksheet.csv", "moodle/feedback.zip", "canvas/gradebook.csv")
_LISTS: dict[str, type[ClassList]] = {
    Platform.MOODLE: Uploads,
    Platform.MOODLE_WEB: PulledClass,
    Platform.CANVAS: canvas.Gradebook,
}
_NOT_FROM = '{} goes with a download from {}, and {} is not one, or is damaged: it has no names like "{}".'


def read_class(
    source: Path,
    expected: tuple[str, ...],
    ignore: Path,
    worksheet: Path | None = None,
    gradebook: Path | None = None,
    documents: list[str] | None = None,
    erased_among: Callable[[Iterable[str]], Collection[str]] = lambda ids: (),
    practice: bool = False,
) -> Intake:
    """Read a pull, a download, one submission, or a folder or zip of them. `ignore` is the results folder."""
    if is_pulled(source):
        if worksheet or gradebook:
            raise SetupError(f"{source} was pulled with its class list. Give no --worksheet or --gradebook.")
        submissions, notes, listed = read_submissions(source, expected, documents, practice)
        return Intake(submissions, notes, _stored(Platform.MOODLE_WEB, listed))
    book, guess = read_sheet(gradebook, "gradebook", canvas.parse_gradebook) if gradebook else (None, [])
    names = book.names if book else {}
    with find_download(source, ignore, lambda name: canvas.label_of(name, names)) as download:
        platform, senders, loose = download
        if worksheet and platform != Platform.MOODLE:
            example = "Alex Example_48201_assignsubmission_file"
            raise SetupError(_NOT_FROM.format("--worksheet", Platform.MOODLE, source, example))
        if gradebook and platform != Platform.CANVAS:
            example = "examplealex_123_4567_a1.zip"
            raise SetupError(_NOT_FROM.format("--gradebook", Platform.CANVAS, source, example))
        if not platform:
            return Intake(
                *collect(source, expected, ignore, documents), {"format": _FORMAT, "platform": None}
            )
        is_moodle = platform == Platform.MOODLE
        hand_ins = [each if is_moodle else canvas.as_uploaded(each, documents or ()) for _, each in senders]
        sent = [*zip((label for label, _ in senders), read_all(hand_ins, expected, documents), strict=True)]
        strays = read_all(map(hand_in, filter(may_be_submission, loose)), expected, documents)
    erased = erased_among(label.id for label, _ in sent)
    submissions, notes, listed = (
        joining.join(sent, worksheet) if is_moodle else canvas.join(sent, book, erased)
    )
    message = f"{platform} did not name this item, so its owner is unknown and no grade is uploaded."
    # A stray named 48201.zip must not take that participant's place, or make their id ambiguous.
    submissions += [for_review(replace(s, id=f"stray {s.id}"), "stray-submission", message) for s in strays]
    lists = {each.name for each in (worksheet, gradebook) if each}
    notes = [*guess, *notes, *not_marked([node for node in loose if node.name not in lists])]
    return Intake(with_distinct_ids(submissions), notes, _stored(platform, listed))


def write_uploads(uploads: dict[str, Any], results: Results, folder: Path) -> list[str]:
    """Write the files to upload, after `write_reports`. Returns what to tell the instructor about them."""
    if uploads.get("format") != _FORMAT:
        raise SetupError(f"{folder} was marked by another version of pacgrade. Mark the download again.")
    withdraw_uploads(folder)
    return listed.write(results, folder) if (listed := _class_list(uploads)) else []


def withdraw_uploads(folder: Path) -> None:
    """Delete the files to upload, so that none is there to be sent while it is out of date."""
    for name in _UPLOAD_FILES:
        with suppress(OSError):
            (folder / name).unlink()


def activity_of(uploads: dict[str, Any]) -> str:
    """Name the Moodle activity or Canvas assignment of a class list. Empty if the list does not say."""
    return listed.activity if (listed := _class_list(uploads)) else ""


def without_student(uploads: dict[str, Any], id: str) -> dict[str, Any]:
    if listed := _class_list(uploads):
        listed.forget(id)
    return _stored(uploads["platform"], listed) if listed else uploads


def pulled_class(uploads: dict[str, Any], folder: Path) -> PulledClass:
    """The class list of a marking, as it was pulled."""
    if uploads.get("platform") != Platform.MOODLE_WEB:
        raise SetupError(
            f"{folder} was not marked from `pacgrade moodle pull`, so its students' attempts are not known. "
            "Pull the assignment and mark that, or upload the files: see docs/platforms.md."
        )
    return PulledClass.model_validate(uploads["data"])


def _class_list(uploads: dict[str, Any]) -> ClassList | None:
    return _LISTS[uploads["platform"]].model_validate(uploads["data"]) if uploads.get("platform") else None


def _stored(platform: str, listed: ClassList) -> dict[str, Any]:
    return {"format": _FORMAT, "platform": str(platform), "data": listed.model_dump()}
