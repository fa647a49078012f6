"""Write everything that a marking produces into the results folder."""

import json
import re
import unicodedata
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

from grader.marking.results import Results
from grader.marking.writing import encoded, replacing, write_atomically
from grader.reports.class_page import class_page
from grader.reports.feedback import FEEDBACK_NAMES, feedback_files
from grader.reports.rendering import SIGNATURE
from grader.reports.spreadsheet import grades_csv
from grader.reports.wording import partial_notice
from grader.student.core.hashing import digest

_STAMPS = ".feedback.hashes"
_NOT_IN_A_FILE_NAME = re.compile(
    r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^\.|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE
)


def write_reports(results: Results, folder: Path) -> None:
    stems = file_stems([student.id for student in results.students])
    heading = _to_json({key: value for key, value in vars(results).items() if key != "students"})
    lines = [encoded(_to_json(student)) for student in results.students]
    with replacing(folder / "results.json") as file:
        file.write(encoded(heading.removesuffix("}") + ', "students": [\n'))
        file.writelines([b",\n".join(lines), b"\n]}\n"])
    _update(folder / "grades.csv", grades_csv(results))
    _remove_stale_feedback(folder / "feedback", set(stems.values()))
    _write_feedback(results, lines, folder, stems)
    _update(folder / "index.html", class_page(results, stems))


def _write_feedback(results: Results, lines: list[bytes], folder: Path, stems: dict[str, str]) -> None:
    """Feedback is slow to make. It is left if it, the result and this program are as they last were."""
    known, stamps = set(_read(folder / _STAMPS).decode(errors="replace").split()), []
    for student, line in zip(results.students, lines, strict=True):
        paths = {name: _feedback_path(folder, stems[student.id], name) for name in FEEDBACK_NAMES}
        stamp = partial(digest, _program(), results.assignment, partial_notice(results), line)
        if stamp(*map(_read, paths.values())) not in known:
            for name, text in feedback_files(results, student).items():
                _update(paths[name], text)
        stamps.append(stamp(*map(_read, paths.values())))
    _update(folder / _STAMPS, "\n".join(stamps))


@cache
def _program() -> str:
    files = sorted(Path(__file__).parents[1].rglob("*"))
    return digest([path.read_bytes() for path in files if path.suffix in (".py", ".html", ".css", ".js")])


def remove_reports(folder: Path) -> None:
    for name in ("results.json", "grades.csv", "index.html", _STAMPS):
        (folder / name).unlink(missing_ok=True)
    _remove_stale_feedback(folder / "feedback", set())


def written_feedback(results: Results, folder: Path) -> Callable[[str], dict[str, bytes]]:
    """Make a function that reads back a student's feedback files, given their id."""
    stems = file_stems([student.id for student in results.students])
    return lambda id: {name: _feedback_path(folder, stems[id], name).read_bytes() for name in FEEDBACK_NAMES}


def _feedback_path(folder: Path, stem: str, name: str) -> Path:
    return folder / "feedback" / (stem + Path(name).suffix)


def _to_json(value: object) -> str:
    return json.dumps(value, default=vars, ensure_ascii=False)


def _read(path: Path) -> bytes:
    return path.read_bytes() if path.is_file() else b""


def _update(path: Path, text: str) -> None:
    """Write a file only if it would change, so that its date shows whose feedback did."""
    if _read(path) != encoded(text):
        write_atomically(path, text)


def _remove_stale_feedback(folder: Path, current_stems: set[str]) -> None:
    """Delete the feedback of students who are gone. Files that pacgrade did not write are left."""
    for page in list(folder.glob("*.html")):
        if page.stem not in current_stems and page.is_file() and SIGNATURE.encode() in page.read_bytes():
            page.with_suffix(".txt").unlink(missing_ok=True)
            page.unlink()


def file_stems(ids: list[str]) -> dict[str, str]:
    """Give each id a file name that is valid on every system, and distinct whatever its case or accents."""
    stems: dict[str, str] = {}
    taken: set[str] = set()
    for student_id in ids:
        stem = _NOT_IN_A_FILE_NAME.sub("_", student_id).encode()[:200].decode(errors="ignore") or "_"
        while (key := unicodedata.normalize("NFC", stem).casefold()) in taken:
            stem += "_"
        taken.add(key)
        stems[student_id] = stem
    return stems
