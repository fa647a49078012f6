"""Make a variant of a submission by small edits of its source."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from grader.marking.atomic import write_atomically


class Edit(NamedTuple):
    file: str
    old: str  # must occur exactly once, so that an edit cannot silently stop applying
    new: str


def edited(files: Mapping[str, str], *edits: Edit) -> dict[str, str]:
    result = dict(files)
    for file, old, new in edits:
        if (count := result[file].count(old)) != 1:
            raise ValueError(f"{old!r} occurs {count} times in {file}")
        result[file] = result[file].replace(old, new)
    return result


def write_submission(folder: Path, files: Mapping[str, str]) -> None:
    for name, source in files.items():
        write_atomically(folder / name, source)
