"""Find the Python files and documents in one submission, through folders and zips, within the limits."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field

from grader.marking.intake import limits
from grader.marking.intake.limits import MB, Budget, OverLimit, Unreadable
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


@dataclass(frozen=True)
class Location:
    parts: tuple[str, ...] = ()  # the folders and zips that lead here
    archives: tuple[int, ...] = ()  # which of the parts are zips

    def inside(self, name: str, archive: bool = False) -> "Location":
        return Location((*self.parts, name), (*self.archives, len(self.parts)) if archive else self.archives)

    def path(self, name: str) -> str:
        return "/".join((*self.parts, name))

    def shown(self, name: str = "") -> str:
        return printable(self.path(name), 120)


@dataclass(frozen=True)
class Source:
    place: Location
    name: str
    data: bytes
    saved: tuple[int, ...]  # only from the student's own zips: any other date is that of a download or copy

    def __str__(self) -> str:
        return self.place.shown(self.name)


@dataclass
class Found:
    sources: list[Source] = field(default_factory=list)
    documents: list[Source] = field(default_factory=list)
    starts: dict[str, bytes] = field(default_factory=dict)  # of each file, by its path
    refused: dict[str, str] = field(default_factory=dict)  # path -> cause
    course_files: set[str] = field(default_factory=set)
    zip_comments: dict[Location, str] = field(default_factory=dict)
    examples: list[str] = field(default_factory=list)  # of what it holds, should that not be the assignment


def search(nodes: list[Node], documents: Sequence[str] | None = None) -> Found:
    """Collect one submission's Python files. Raises OverLimit.

    Given `documents`, the names that hand-marked parts ask for, it collects the other files too.
    """
    walk = _Walk(documents)
    walk.visit(nodes, Location())
    return walk.found


class _Walk:
    def __init__(self, documents: Sequence[str] | None) -> None:
        self._asked_for = documents
        self._documents: dict[bool, list[int]] = {True: [], False: []}  # sizes, by whether asked for
        self.found = Found()
        self._budget = Budget()

    def visit(self, nodes: list[Node], place: Location) -> None:
        if len(place.parts) > limits.MOST_FOLDER_DEPTH:
            raise OverLimit(f"its folders are nested more than {limits.MOST_FOLDER_DEPTH} deep")
        self._budget.visited.spend(len(nodes))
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
                if len(self.found.refused) < _MOST_EXAMPLES:
                    self.found.refused[place.shown(node.name)] = str(cause)

    def _take(self, node: Node, place: Location, copies: int) -> None:
        if node.name == OUTSIDE:
            raise Unreadable("its path leads outside the submission")
        if node.name in _COURSE_FILES or _is_kit(node):
            self.found.course_files.add(node.name)
        elif isinstance(node, Folder):
            self.visit(contents(node), place.inside(node.name))
        elif node.fault:
            raise Unreadable(node.fault)
        elif is_archive(node) or node.name.lower().endswith(_SOURCES):
            if copies > 1:
                raise Unreadable("more than one file has that name")
            (self._take_archive if is_archive(node) else self._take_source)(node, place)
        else:
            self._look_into(node, place)
            if self._asked_for is not None:
                self._take_document(node, place, is_named(node.name, self._asked_for))
        if isinstance(node, File) and not is_archive(node) and len(self.found.examples) < _MOST_EXAMPLES:
            kind = kind_of(node.name, self.found.starts.get(place.path(node.name), b""))
            self.found.examples.append(printable(node.name, 60) + (f" ({kind})" if kind else ""))

    def _take_source(self, file: File, place: Location) -> None:
        if kind_by_content(self._look_into(file, place)):
            return
        self._budget.source_files.spend(1)
        self._budget.source_bytes.spend(file.size)
        with file.open() as stream:
            data = stream.read(file.size + 1)  # asking for more than is there makes zipfile check the CRC
        self.found.sources.append(Source(place, file.name, data, file.saved if place.archives else ()))

    def _look_into(self, file: File, place: Location) -> bytes:
        """Keep the start of a file, which tells its kind."""
        start = b""
        if len(self.found.starts) < _MOST_LOOKED_INTO:
            with suppress(Unreadable), plain_causes(), file.open() as stream:
                start = stream.read(START_BYTES)
            self.found.starts[place.path(file.name)] = start
        return start

    def _take_document(self, file: File, place: Location, is_asked_for: bool) -> None:
        """Keep a file for a person to read. Those asked for have their own room, which litter cannot fill."""
        sizes = self._documents[is_asked_for]
        if len(sizes) < limits.MOST_DOCUMENTS and sum(sizes) + file.size <= limits.MOST_DOCUMENT_BYTES:
            sizes.append(file.size)
            with file.open() as stream:
                self.found.documents.append(Source(place, file.name, stream.read(file.size + 1), ()))
        elif is_asked_for or file.name.lower().endswith(".pdf"):
            most = f"{limits.MOST_DOCUMENTS} files or {limits.MOST_DOCUMENT_BYTES // MB} MB"
            raise Unreadable(f"no more than {most} of documents are kept")

    def _take_archive(self, file: File, place: Location) -> None:
        if len(place.archives) == limits.MOST_NESTED_ARCHIVES:
            raise OverLimit(f"its zips are nested more than {limits.MOST_NESTED_ARCHIVES} deep")
        self._budget.archives.spend(1)
        self._budget.unpacked_bytes.spend(file.size)
        with ExitStack() as stack:
            stream = stack.enter_context(file.open())
            if file.saved:  # inside a zip, where every backward seek would unpack it again
                copy = stack.enter_context(tempfile.SpooledTemporaryFile(2 * MB))
                shutil.copyfileobj(stream, copy)
                stream = copy
            folder = open_zip(file.name, stream, self._budget)
            inside = place.inside(file.name, archive=True)
            self.found.zip_comments[inside] = folder.comment
            self.visit(contents(folder), inside)


def _is_kit(node: Node) -> bool:
    """Whether this is the kit's `grader` package, and not an enclosing folder that has its name."""
    return (
        isinstance(node, Folder)
        and node.name == "grader"
        and any(child.name == "__init__.py" for child in node.children())
    )
