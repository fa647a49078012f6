"""From a learning platform's download to the files that it takes back."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from grader.lms import canvas
from grader.lms.download import Download, Platform, as_uploaded, find_download
from grader.lms.moodle import joining as moodle_joining
from grader.lms.moodle import uploads as moodle_uploads
from grader.lms.moodle.web import pulled
from grader.lms.roll import UPLOADS_FORMAT, Intake, for_review
from grader.lms.sheet import read_sheet
from grader.marking.errors import SetupError
from grader.marking.intake.plain import collect, hand_in, not_marked, with_distinct_ids
from grader.marking.intake.reading import read_all
from grader.marking.intake.tree import may_be_submission
from grader.marking.results import Results

_UPLOAD_FILES = ("moodle/worksheet.csv", "moodle/feedback.zip", "canvas/gradebook.csv")
# For each platform: the class in which its list is stored, and what writes its files from that.
_WRITERS: dict[Platform, tuple[TypeAdapter[Any], Callable[[Any, Results, Path], list[str]]]] = {
    Platform.MOODLE: (TypeAdapter(moodle_uploads.Uploads), moodle_uploads.write),
    Platform.MOODLE_WEB: (TypeAdapter(pulled.PulledClass), pulled.next_steps),
    Platform.CANVAS: (TypeAdapter(canvas.Gradebook), canvas.write),
}


def read_class(
    source: Path,
    expected: tuple[str, ...],
    ignore: Path,
    worksheet: Path | None = None,
    gradebook: Path | None = None,
    documents: list[str] | None = None,
) -> Intake:
    """Read a pull, a download, one submission, or a folder or zip of them. `ignore` is the results folder."""
    if pulled.is_pulled(source):
        if worksheet or gradebook:
            raise SetupError(f"{source} was pulled with its class list. Give no --worksheet or --gradebook.")
        submissions, data = pulled.read_submissions(source, expected, documents)
        return Intake(submissions, [], _stored(Platform.MOODLE_WEB, data))
    book, notes = read_sheet(gradebook, "gradebook", canvas.parse_gradebook) if gradebook else (None, [])
    label_of = partial(canvas.label_of, names=book.names if book else {})
    with find_download(source, ignore, label_of) as download:
        platform = download.platform if download else None
        for option, given, needs, example in (
            ("--worksheet", worksheet, Platform.MOODLE, "Alex Example_48201_assignsubmission_file"),
            ("--gradebook", gradebook, Platform.CANVAS, "examplealex_123_4567_a1.zip"),
        ):
            if given and platform != needs:
                raise SetupError(
                    f"{option} goes with a download from {needs}, and {source} is not one, or is damaged: "
                    f'no names like "{example}" were found in it.'
                )
        if download:
            intake = _read_download(download, expected, worksheet, book, documents)
            lists = {each.name for each in (worksheet, gradebook) if each}
            loose = not_marked([node for node in download.strays if node.name not in lists])
            return replace(intake, notes=[*notes, *intake.notes, *loose])
    return Intake(*collect(source, expected, ignore, documents), {"format": UPLOADS_FORMAT, "platform": None})


def write_uploads(uploads: dict[str, Any], results: Results, folder: Path) -> list[str]:
    """Write the files to upload, after `write_reports`. Returns what to tell the instructor about them."""
    if uploads.get("format") != UPLOADS_FORMAT:
        raise SetupError(f"{folder} was marked by another version of pacgrade. Mark the download again.")
    withdraw_uploads(folder)
    if not uploads["platform"]:
        return []
    shape, write = _WRITERS[Platform(uploads["platform"])]
    return write(shape.validate_python(uploads["data"]), results, folder)


def activity_of(uploads: dict[str, Any]) -> str:
    """Name the Moodle activity or Canvas assignment of a class list. Empty if the list does not say."""
    if uploads.get("platform") == Platform.MOODLE_WEB:
        return str(uploads["data"]["address"])
    return canvas.Gradebook(**uploads["data"]).activity if uploads.get("platform") == Platform.CANVAS else ""


def pulled_class(uploads: dict[str, Any], folder: Path) -> pulled.PulledClass:
    """The class list of a marking, as it was pulled."""
    if uploads.get("platform") != Platform.MOODLE_WEB:
        raise SetupError(
            f"{folder} was not marked from `pacgrade moodle pull`, so its students' attempts are not known. "
            "Pull the assignment and mark that, or upload the files: see docs/moodle.md."
        )
    return pulled.PulledClass.model_validate(uploads["data"])


def _read_download(
    download: Download,
    expected: tuple[str, ...],
    worksheet: Path | None,
    book: canvas.Gradebook | None,
    documents: list[str] | None,
) -> Intake:
    is_moodle, labels = download.platform == Platform.MOODLE, [label for label, _ in download.senders]
    hand_ins = [each if is_moodle else as_uploaded(each, documents or ()) for _, each in download.senders]
    strays = [hand_in(node) for node in download.strays if may_be_submission(node)]
    works = read_all([*hand_ins, *strays], expected, documents)
    sent = list(zip(labels, works, strict=False))
    submissions, notes, data = moodle_joining.join(sent, worksheet) if is_moodle else canvas.join(sent, book)

    message = f"{download.platform} did not name this item, so its owner is unknown and no grade is uploaded."
    others = [for_review(work, "stray-submission", message) for work in works[len(labels) :]]
    # A stray named 48201.zip must not take that participant's place, or make their id ambiguous.
    others = [replace(work, id=f"stray {work.id}") for work in others]
    return Intake(with_distinct_ids([*submissions, *others]), notes, _stored(download.platform, data))


def _stored(platform: Platform, data: object) -> dict[str, Any]:
    shape, _ = _WRITERS[platform]
    return {"format": UPLOADS_FORMAT, "platform": platform.value, "data": shape.dump_python(data)}


def withdraw_uploads(folder: Path) -> None:
    """Delete the files to upload, so that none is there to be sent while it is out of date."""
    for name in _UPLOAD_FILES:
        with suppress(OSError):
            (folder / name).unlink()
