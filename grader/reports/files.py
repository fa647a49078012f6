"""Write everything that a marking produces into the results folder."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from grader.marking.results import Results
from grader.marking.writing import encoded, replacing, write_atomically
from grader.reports.class_page import class_page
from grader.reports.feedback import FEEDBACK_NAMES, feedback_files
from grader.reports.rendering import SIGNATURE
from grader.reports.spreadsheet import grades_csv

_NOT_IN_A_FILE_NAME = re.compile(
    r'[<>:"/\\|?*\x00-\x1f\ud800-\udfff]|^\.|^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))', re.IGNORECASE
)


def write_reports(results: Results, folder: Path) -> None:
    with replacing(folder / "results.json") as file:
        file.writelines(map(encoded, _json_lines(results)))
    _update(folder / "grades.csv", grades_csv(results))
    stems = file_stems([student.id for student in results.students])
    _remove_stale_feedback(folder / "feedback", set(stems.values()))
    for student in results.students:
        for name, text in feedback_files(results, student).items():
            _update(_feedback_path(folder, stems[student.id], name), text)
    _update(folder / "index.html", class_page(results, stems))


def remove_reports(folder: Path) -> None:
    for name in ("results.json", "grades.csv", "index.html"):
        (folder / name).unlink(missing_ok=True)
    _remove_stale_feedback(folder / "feedback", set())


def written_feedback(results: Results, folder: Path) -> Callable[[str], dict[str, bytes]]:
    """Make a function that reads back a student's feedback files, given their id."""
    stems = file_stems([student.id for student in results.students])
    return lambda id: {name: _feedback_path(folder, stems[id], name).read_bytes() for name in FEEDBACK_NAMES}


def _feedback_path(folder: Path, stem: str, name: str) -> Path:
    return folder / "feedback" / (stem + Path(name).suffix)


def _json_lines(results: Results) -> Iterator[str]:
    """Yield results.json with a line for each student, so that the whole is never in memory."""

    def to_json(value: object) -> str:
        return json.dumps(
            value, default=lambda v: [*v] if isinstance(v, Sequence) else vars(v), ensure_ascii=False
        )

    heading = {key: value for key, value in vars(results).items() if key != "students"}
    yield to_json(heading).removesuffix("}") + ', "students": ['
    for place, student in enumerate(results.students):
        yield f"{',' if place else ''}\n{to_json(student)}"
    yield "\n]}\n"


def _update(path: Path, text: str) -> None:
    """Write a file only if it would change, so that its date shows whose feedback did."""
    content = encoded(text)
    if not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)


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
