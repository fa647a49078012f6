"""The files that were marked: read them, find the line in question, and give them back."""

import html
import importlib.util
import io
import re
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from grader.appeals import MarkedClass
from grader.marking.errors import SetupError
from grader.marking.results import StudentResult
from grader.marking.saved_text import decode_saved
from grader.marking.settings import HandMarkedPart
from grader.marking.store.ledger import Entry
from grader.marking.writing import write_atomically
from grader.reports.files import file_stems
from grader.student.core.plan import is_named
from grader.student.runner.loading import as_python_reads
from grader.student.text import decode_text

_TEXTS = (".txt", ".md", ".rst", ".tex", ".csv", ".log", ".html", ".ipynb", "readme")
_DOCUMENTS = (".pdf", ".docx", *_TEXTS, ".doc", ".odt", ".rtf", ".pages", ".pptx", ".png", ".jpg", ".jpeg")
_MOST_SHOWN_BYTES = 2_000_000
_DOCX_TEXT = re.compile(r"<[wm]:t(?: [^<>]*)?>([^<]*)|<(w:tab(?= ?/)|w:br|w:cr|w:noBreakHyphen|/w:p|/w:tr)\b")
_DOCX_SIGNS = {"": "", "w:tab": "\t", "w:noBreakHyphen": "-"}  # Any other of those tags ends a line.


def source_text(source: bytes) -> str:
    """A Python file as Python reads it. If Python cannot, the letters at fault are replaced."""
    with suppress(SyntaxError, ValueError, LookupError):
        return importlib.util.decode_source(as_python_reads(source))
    return decode_text(source)


def line_in_question(
    marked: MarkedClass, result: StudentResult, problem: str, code: Mapping[str, bytes]
) -> tuple[str, int]:
    """The file and line that a finding names, or else where the function in question is defined."""
    asked = {item.code for item in result.review if item.problem == problem}
    findings = [each for each in result.problems[problem].findings if each.code != "comment"]
    for finding in sorted(findings, key=lambda each: (each.code not in asked, -each.points_lost)):
        place = finding.place or next(iter(finding.edits), None)
        if place and place.file in code:
            return place.file, place.line
    calls, name = marked.games(marked.find(result.id), problem), f"{problem}.py"
    named = calls[0].get("function", "") if calls else " ".join(each.message for each in findings)
    lines = source_text(code.get(name, b"")).split("\n")
    defining = [(number, line) for number, line in enumerate(lines, 1) if line.startswith("def ")]
    own = [
        number for number, line in defining if re.split(r"\W+", line)[1] in named.replace(",", " ").split()
    ]
    return name, own[-1] if own else defining[0][0] if defining else 1


def problem_in_question(result: StudentResult) -> str | None:
    """The first problem that gave rise to a question about the whole submission, if any did."""
    asked = {item.code for item in result.review if not item.problem}
    found = (id for id, each in result.problems.items() if asked & {one.code for one in each.findings})
    return next(found, None)


def documents_for(part: HandMarkedPart, entry: Entry) -> list[str]:
    """The files that could be a student's answer to a part: those that it names, then other documents."""

    def rank(name: str) -> tuple[bool, int]:
        kind = next((place for place, end in enumerate(_DOCUMENTS) if name.lower().endswith(end)), 99)
        return not is_named(name, part.files), kind

    return sorted((name for name in entry.documents if rank(name) != (True, 99)), key=rank)


def lacking(part: HandMarkedPart, names: Sequence[str]) -> list[str]:
    """The files that a part names, and that are not among these."""
    return [wanted for wanted in part.files if not any(is_named(name, [wanted]) for name in names)]


def is_pdf(name: str, data: bytes) -> bool:
    return name.lower().endswith(".pdf") and b"%PDF-" in data[:1024]


def document_text(name: str, data: bytes) -> tuple[str, list[str]] | None:
    """A document's words, and notes on how they were read. None if it is not a kind that can be shown."""
    if name.lower().endswith(_TEXTS) and len(data) <= _MOST_SHOWN_BYTES:
        saved = decode_saved(data, name)
        return saved.text, [note.partition("\n")[0] for note in saved.notes]
    if name.lower().endswith(".docx"):
        with suppress(zipfile.BadZipFile, zlib.error, KeyError, RuntimeError, EOFError, OSError, ValueError):
            return _words_of_docx(data), ["These are its words alone. Download it for pictures and layout."]
    return None


def _words_of_docx(data: bytes) -> str:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        entry = archive.getinfo("word/document.xml")
        if entry.compress_type > zipfile.ZIP_DEFLATED or entry.file_size > 5 * _MOST_SHOWN_BYTES:
            raise ValueError("too costly to unpack")
        with archive.open(entry) as file:
            markup = decode_text(file.read(entry.file_size))
    pieces = _DOCX_TEXT.findall(markup.replace("</w:p></w:tc>", "<w:tab/>"))  # A table's row is one line.
    return "".join(html.unescape(text) + _DOCX_SIGNS.get(tag, "\n") for text, tag in pieces).strip()


def export(marked: MarkedClass, out: Path, only: Sequence[Entry] = ()) -> list[Path]:
    """Write the files that were marked, one folder a student, and return the folders."""
    stems = file_stems([entry.submission.id for entry in marked.marking.entries])
    folders = []
    for entry in only or marked.marking.entries:
        files, folder = marked.code(entry), out / stems[entry.submission.id]
        names = file_stems([*{name.partition("/")[0] for name in files}, *entry.documents])
        files |= {names[name]: marked.document(entry, name) for name in entry.documents}
        for name, data in files.items():
            if (folder / name).exists() and (folder / name).read_bytes() != data:
                raise SetupError(f"{folder / name} is there already, and differs. Choose another --out.")
            write_atomically(folder / name, data)
        folders += [folder] if files else []
    return folders
