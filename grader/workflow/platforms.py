"""From a learning platform's download to the files that it takes back."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from grader.lms import canvas
from grader.lms.download import Download, Platform, find_download
from grader.lms.moodle import joining as moodle_joining
from grader.lms.moodle import uploads as moodle_uploads
from grader.lms.moodle.web import pulled
from grader.lms.roll import UPLOADS_FORMAT, Intake, for_review
from grader.marking.errors import SetupError
from grader.marking.intake.plain import collect, hand_in, not_marked, with_distinct_ids
from grader.marking.intake.reading import read_all
from grader.marking.intake.tree import may_be_submission
from grader.marking.results import Results

_UPLOAD_FILES = {
    Platform.MOODLE: ("moodle/worksheet.csv", "moodle/feedback.zip"),
    Platform.CANVAS: ("canvas/gradebook.csv",),
}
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
        submissions, notes, data = pulled.read_submissions(source, expected, documents)
        return Intake(submissions, notes, _stored(Platform.MOODLE_WEB, data))
    with find_download(source, ignore) as download:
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
            return _read_download(download, expected, worksheet or gradebook, documents)
    return Intake(*collect(source, expected, ignore, documents), {"format": UPLOADS_FORMAT, "platform": None})


def write_uploads(uploads: dict[str, Any], results: Results, folder: Path) -> list[str]:
    """Write the files to upload, after `write_reports`. Returns what to tell the instructor about them."""
    if uploads.get("format") != UPLOADS_FORMAT:
        raise SetupError(f"{folder} was marked by another version of pacgrade. Mark the download again.")
    for platform, names in _UPLOAD_FILES.items():
        for name in names if platform != uploads["platform"] else ():
            (folder / name).unlink(missing_ok=True)  # an earlier marking's, which no longer match the results
    if not uploads["platform"]:
        return []
    shape, write = _WRITERS[Platform(uploads["platform"])]
    return write(shape.validate_python(uploads["data"]), results, folder)


def activity_of(uploads: dict[str, Any]) -> str:
    """Name the Moodle activity or Canvas assignment of a class list. Empty if the list does not say."""
    if uploads.get("platform") == Platform.MOODLE_WEB:
        return str(uploads["data"]["address"])
    if uploads.get("platform") == Platform.CANVAS and (
        id := canvas.Gradebook(**uploads["data"]).assignment_id
    ):
        return f"Canvas assignment {id}"
    return ""


def pulled_class(uploads: dict[str, Any], folder: Path) -> pulled.PulledClass:
    """The class list of a marking, as it was pulled."""
    if uploads.get("platform") != Platform.MOODLE_WEB:
        raise SetupError(
            f"{folder} was not marked from `pacgrade moodle pull`, so its students' attempts are not known. "
            "Pull the assignment and mark that, or upload the files: see docs/moodle.md."
        )
    return pulled.PulledClass.model_validate(uploads["data"])


def _read_download(
    download: Download, expected: tuple[str, ...], class_list: Path | None, documents: list[str] | None
) -> Intake:
    labels = [label for label, _ in download.senders]
    strays = [hand_in(node) for node in download.strays if may_be_submission(node)]
    works = read_all([*(each for _, each in download.senders), *strays], expected, documents)
    join = moodle_joining.join if download.platform == Platform.MOODLE else canvas.join
    submissions, notes, data = join(list(zip(labels, works, strict=False)), class_list)

    message = f"{download.platform} did not name this item, so its owner is unknown and no grade is uploaded."
    others = [for_review(work, "stray-submission", message) for work in works[len(labels) :]]
    # A stray named 48201.zip must not take that participant's place, or make their id ambiguous.
    others = [replace(work, id=f"stray {work.id}") for work in others]
    loose = [node for node in download.strays if not (class_list and node.name == class_list.name)]
    return Intake(
        with_distinct_ids([*submissions, *others]),
        [*notes, *not_marked(loose)],
        _stored(download.platform, data),
    )


def _stored(platform: Platform, data: object) -> dict[str, Any]:
    shape, _ = _WRITERS[platform]
    return {"format": UPLOADS_FORMAT, "platform": platform.value, "data": shape.dump_python(data)}


def withdraw_uploads(folder: Path) -> None:
    """Delete the files to upload, so that none is there to be sent while it is out of date."""
    for name in chain.from_iterable(_UPLOAD_FILES.values()):
        with suppress(OSError):
            (folder / name).unlink()
