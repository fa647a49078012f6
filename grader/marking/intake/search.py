"""Find the Python files and documents in one submission, through folders and zips, within the limits."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from grader.marking.intake.limits import MB, Budget, Limit, OverLimit, Unreadable
from grader.marking.intake.tree import File, Folder, Node, contents, is_archive, is_environment
from grader.marking.intake.zips import OUTSIDE, open_zip, plain_causes
from grader.student.core.file_kinds import START_BYTES, kind_by_content, kind_of
from grader.student.core.plan import is_named
from grader.student.text import printable

_SOURCES = (".py", ".py.txt")
_COURSE_FILES = ("grader.py", "test_cases")  # the marker brings its own
_ENVIRONMENT_FOLDERS = ("bin", "scripts", "lib", "lib64", "libs", "include", "share", "library", "tools")
_MOST_EXAMPLES = 6
_MOST_LOOKED_INTO = 2000
_MOST_DOCUMENTS, _MOST_DOCUMENT_MB = 100, 50


class Location(NamedTuple):
    parts: tuple[str, ...] = ()  # the folders and zips that lead here
    archives: tuple[int, ...] = ()  # which of the parts are zips

    def path(self, name: str = "") -> str:
        return "/".join((*self.parts, name))


class Source(NamedTuple):
    place: Location
    name: str
    data: bytes
    saved: tuple[int, ...]  # only from the student's own zips: any other date is that of a download or copy

    def __str__(self) -> str:
        return printable(self.place.path(self.name), 120)


@dataclass
class Found:
    """What one submission holds, as far as it has been visited."""

    asked_for: Sequence[str] | None  # the documents that hand-marked parts name; None to keep no documents
    sources: list[Source] = field(default_factory=list)
    documents: dict[str, bytes] = field(default_factory=dict)  # by names with no folder in them
    starts: dict[str, bytes] = field(default_factory=dict)  # of each file, by its path
    refused: dict[str, str] = field(default_factory=dict)  # path -> cause
    course_files: set[str] = field(default_factory=set)
    zip_comments: dict[Location, str] = field(default_factory=dict)
    examples: list[str] = field(default_factory=list)  # of what it holds, should that not be the assignment
    _sizes: dict[bool, list[int]] = field(default_factory=dict)  # of the documents, by whether asked for
    _visited: Budget = field(default_factory=Budget)
    _zipped: Budget = field(default_factory=Budget)  # apart, as a zip's entries count in both

    def visit(self, nodes: list[Node], place: Location) -> None:
        """Take in the contents of a folder. Raises OverLimit."""
        Limit.NESTED_FOLDERS.check(len(place.parts))
        self._visited.spend(Limit.ENTRIES, len(nodes))
        if is_environment(nodes):  # which may have been made right beside the student's files
            nodes = [node for node in nodes if node.name.lower() not in _ENVIRONMENT_FOLDERS]
        copies = Counter(node.name for node in nodes if isinstance(node, File))
        for node in nodes:
            try:
                with plain_causes():
                    self._take(node, place, copies[node.name])
            except OverLimit:
                raise
            except Unreadable as cause:
                if len(self.refused) < _MOST_EXAMPLES:
                    self.refused[printable(place.path(node.name), 120)] = str(cause)

    def _take(self, node: Node, place: Location, copies: int) -> None:
        if node.name == OUTSIDE:
            raise Unreadable("its path leads outside the submission")
        if node.name in _COURSE_FILES or _is_kit(node):
            self.course_files.add(node.name)
        elif isinstance(node, Folder):
            self.visit(contents(node), Location((*place.parts, node.name), place.archives))
        elif node.fault:
            raise Unreadable(node.fault)
        elif copies > 1 and (is_archive(node) or node.name.lower().endswith(_SOURCES)):
            raise Unreadable("more than one file has that name")
        else:
            (self._take_archive if is_archive(node) else self._take_file)(node, place)
        if isinstance(node, File) and not is_archive(node) and len(self.examples) < _MOST_EXAMPLES:
            kind = kind_of(node.name, self.starts.get(place.path(node.name), b""))
            self.examples.append(printable(node.name, 60) + (f" ({kind})" if kind else ""))

    def _take_file(self, file: File, place: Location) -> None:
        start = b""
        if len(self.starts) < _MOST_LOOKED_INTO:
            with suppress(Unreadable), plain_causes():
                start = file.read(START_BYTES)
            self.starts[place.path(file.name)] = start
        if not file.name.lower().endswith(_SOURCES):
            if self.asked_for is not None:
                self._take_document(file, is_named(file.name, self.asked_for))
        elif not kind_by_content(start):
            self._visited.spend(Limit.SOURCE_FILES, 1)
            self._visited.spend(Limit.SOURCE_BYTES, file.size)
            self.sources.append(Source(place, file.name, file.read(), file.saved if place.archives else ()))

    def _take_document(self, file: File, is_asked_for: bool) -> None:
        """Keep a file for a person to read. Those asked for have their own room, which litter cannot fill."""
        sizes, name = self._sizes.setdefault(is_asked_for, []), printable(file.name[-100:], 600)
        if len(sizes) < _MOST_DOCUMENTS and sum(sizes) + file.size <= _MOST_DOCUMENT_MB * MB:
            sizes.append(file.size)
            data, names = file.read(), [name, *(f"({n}) {name}" for n in range(2, len(self.documents) + 2))]
            self.documents[next(each for each in names if self.documents.get(each, data) == data)] = data
        elif is_asked_for or file.name.lower().endswith(".pdf"):
            most = f"{_MOST_DOCUMENTS} files or {_MOST_DOCUMENT_MB} MB"
            raise Unreadable(f"no more than {most} of documents are kept")

    def _take_archive(self, file: File, place: Location) -> None:
        inside = Location((*place.parts, file.name), (*place.archives, len(place.parts)))
        Limit.NESTED_ARCHIVES.check(len(inside.archives))
        self._zipped.spend(Limit.ARCHIVES, 1)
        self._zipped.spend(Limit.UNPACKED_BYTES, file.size)
        with file.open() as stream, tempfile.SpooledTemporaryFile(2 * MB) as copy:
            if file.saved:  # inside a zip, where every backward seek would unpack it again
                shutil.copyfileobj(stream, copy)
            folder = open_zip(file.name, copy if file.saved else stream, self._zipped)
            self.zip_comments[inside] = folder.comment
            self.visit(contents(folder), inside)


def _is_kit(node: Node) -> bool:
    """Whether this is the kit's `grader` package, and not an enclosing folder that has its name."""
    inside = node.children() if isinstance(node, Folder) and node.name == "grader" else []
    return any(child.name == "__init__.py" for child in inside)
