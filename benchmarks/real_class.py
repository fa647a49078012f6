"""Make a class of any size from a few submissions, each copy with a comment of its own."""

import zipfile
from collections.abc import Mapping
from itertools import cycle
from pathlib import Path

from grader.course_files import SUBMITTED_FILES
from grader.marking.intake.plain import collect
from grader.pacman.course.example import write_example_class
from grader.student.core.hashing import digest

Originals = dict[str, dict[str, bytes]]

_COPY_MARK = b"\n# copy "


def read_originals(source: Path | None, scratch: Path) -> Originals:
    """By id. Without a `source`, those of the example class."""
    if source is None:
        write_example_class(source := scratch / "example")
    submissions, _ = collect(source, SUBMITTED_FILES, ignore=scratch / "results")
    return {submission.id: dict(submission.files) for submission in submissions}


def write_download(path: Path, originals: Originals, size: int) -> Path:
    """As Moodle gives it. No two copies are equal, so none shares another's job."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as download:
        for number, (name, files) in zip(range(size), cycle(originals.items())):
            folder = f"Copy of {name.replace('_', ' ')}_{10_000 + number}_assignsubmission_file"
            for file, source in files.items():
                download.writestr(f"{folder}/{file}", source + _COPY_MARK + b"%d" % number)
    return path


def original_of(copy: Mapping[str, bytes]) -> str:
    return digest({name: source.rpartition(_COPY_MARK)[0] for name, source in copy.items()})
