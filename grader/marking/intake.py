"""Turn a folder, a zip, or a folder of those into submissions."""

import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath

from grader.marking.answer import printable
from grader.marking.assignment import SetupError
from grader.marking.submission import Submission
from grader.marking.verdict import Finding

_MOST_SOURCE_BYTES = 20_000_000
_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz")
_LITTER = ("__MACOSX", "__pycache__", "site-packages", "test_cases")

Sources = dict[PurePosixPath, Callable[[], bytes]]  # each Python file, and how to read it


class _Unreadable(Exception):
    pass


def collect(source: Path, expected: tuple[str, ...], ignore: Path) -> tuple[list[Submission], list[str]]:
    """The submissions in order of id, and notes on what else was there. `ignore` is the results folder."""
    if not source.exists():
        raise SetupError(f"{source} does not exist.")
    if source.is_file() and not _is_archive(source):
        raise SetupError(f"{source} is neither a folder nor a zip.")
    if source.is_file() or any(path.name.lower() in expected for path in source.iterdir()):
        _refuse_stray_files_in_class(source, expected)
        return [read_submission(source, expected)], []

    entries = [path for path in sorted(source.iterdir()) if not _is_litter(path.name)]
    entries = [path for path in entries if path.resolve() != ignore.resolve()]
    others = [path for path in entries if not (path.is_dir() or _is_archive(path))]
    submissions = [read_submission(path, expected) for path in entries if path not in others]
    if not submissions:
        raise SetupError(f"{source} holds no submission: no {expected[0]}, no folder and no zip.")
    notes = [f"Not marked, being neither a folder nor a zip: {printable(path.name)}" for path in others]
    return sorted(_with_distinct_ids(submissions), key=lambda submission: submission.id), notes


def read_submission(path: Path, expected: tuple[str, ...]) -> Submission:
    path = Path(os.path.abspath(path))
    name = printable(path.name if path.is_dir() else path.stem)
    try:
        if path.is_dir():
            return _choose_files(name, dict(_folder_sources(path)), expected)
        if path.suffix.lower() in _OTHER_ARCHIVES:
            raise _Unreadable(f"it is a {path.suffix} archive, not a zip")
        with zipfile.ZipFile(path) as archive:
            return _choose_files(name, dict(_zip_sources(archive)), expected)
    except (
        _Unreadable,
        OSError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        EOFError,
        ValueError,
    ) as error:
        cause = "the zip has a password" if "encrypted" in str(error) else printable(str(error))
        finding = Finding("unreadable-submission", f"The submission could not be read: {cause}.", review=True)
        return Submission(name, name, findings=(finding,))


def _refuse_stray_files_in_class(source: Path, expected: tuple[str, ...]) -> None:
    """One stray p1.py must not turn a whole class into a single student."""
    if source.is_dir():
        loose = [path.name for path in source.iterdir() if path.name.lower() in expected]
        nested = [path for path in source.iterdir() if _is_archive(path) or (path / loose[0]).exists()]
        if len(nested) > 2 or (nested and len(loose) == 1):
            raise SetupError(
                f"{source} holds both {loose[0]} and what look like submissions, such as {nested[0].name}. "
                "Move the loose files into a folder of their own."
            )


def _folder_sources(folder: Path) -> Iterator[tuple[PurePosixPath, Callable[[], bytes]]]:
    def read(path: Path) -> bytes:
        with path.open("rb") as file:
            return file.read(_MOST_SOURCE_BYTES + 1)

    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _is_litter(name)]
        for path in (Path(parent, name) for name in names if _is_source(name)):
            if path.is_file() and not path.is_symlink():
                yield PurePosixPath(path.relative_to(folder).as_posix()), partial(read, path)


def _zip_sources(archive: zipfile.ZipFile) -> Iterator[tuple[PurePosixPath, Callable[[], bytes]]]:
    def read(entry: zipfile.ZipInfo) -> bytes:
        with archive.open(entry) as file:
            return file.read(_MOST_SOURCE_BYTES + 1)

    for entry in archive.infolist():
        path = PurePosixPath(entry.filename.replace("\\", "/").lstrip("/"))
        # A hidden name includes "..", so no path that is kept can leave its folder.
        if _is_source(path.name) and not entry.is_dir() and not any(map(_is_litter, path.parts)):
            yield path, partial(read, entry)


def _choose_files(name: str, sources: Sources, expected: tuple[str, ...]) -> Submission:
    """The folder with most of the expected files; among equals the shallowest, then the first by name."""
    counts = Counter(path.parent for path in sources if path.name.lower() in expected)
    if not counts:
        raise _Unreadable(f"it holds none of {', '.join(expected)}")
    root, *others = sorted(counts, key=lambda folder: (-counts[folder], len(folder.parts), folder))
    findings = []
    if others:
        places = printable(", ".join(f"{folder}/" for folder in others))
        message = f"The files in {printable(str(root))}/ were marked. There are other copies in {places}."
        findings.append(Finding("several-copies", message, review=True))

    files: dict[str, bytes] = {}
    for path in sorted((path for path in sources if path.is_relative_to(root)), reverse=True):
        file = str(path.relative_to(root))
        if file != file.lower() and file.lower() in expected and file.lower() not in files:
            findings.append(Finding("renamed-file", f"{file} was marked as {file.lower()}."))
            file = file.lower()
        if file != "grader.py" and not file.startswith("grader/") and ":" not in file:
            files[file] = sources[path]()
        if sum(map(len, files.values())) > _MOST_SOURCE_BYTES:
            raise _Unreadable(f"its Python files come to more than {_MOST_SOURCE_BYTES // 10**6} MB")
    return Submission(name, name, files, tuple(findings))


def _with_distinct_ids(submissions: list[Submission]) -> Iterator[Submission]:
    """`alex/` and `alex.zip` are both marked, and both go to review."""
    counts = Counter(submission.id for submission in submissions)
    taken = set()
    for submission in submissions:
        if counts[submission.id] > 1:
            message = f"More than one submission is called {submission.id}. Each was marked."
            findings = (*submission.findings, Finding("same-name", message, review=True))
            numbered = (f"{submission.id} ({number})" for number in range(1, len(submissions) + 1))
            distinct = next(id for id in numbered if id not in taken and id not in counts)
            taken.add(distinct)
            submission = replace(submission, id=distinct, findings=findings)
        yield submission


def _is_archive(path: Path) -> bool:
    return path.is_file() and path.suffix.lower() in (".zip", *_OTHER_ARCHIVES)


def _is_source(name: str) -> bool:
    return name.lower().endswith(".py") and not _is_litter(name)


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name in _LITTER
