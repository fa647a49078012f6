"""Read a source without a platform's names: one submission, or a folder or zip for each student."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

from grader.marking.errors import SetupError
from grader.marking.intake.choice import stands_for
from grader.marking.intake.limits import Budget, Unreadable
from grader.marking.intake.reading import HandIn, read_all, shown_name
from grader.marking.intake.tree import (
    File,
    Folder,
    Node,
    contents,
    is_archive,
    is_environment,
    may_be_submission,
    on_disk,
)
from grader.marking.intake.zips import open_zip
from grader.marking.submission import Submission
from grader.student.core.finding import Finding
from grader.student.text import printable

_MOST_WRAPPERS = 4


def collect(
    source: Path, expected: tuple[str, ...], ignore: Path, documents: Sequence[str] | None = None
) -> tuple[list[Submission], list[str]]:
    """Read the submissions in order of id, with notes on what else was there. `ignore` is left out."""
    notes = []
    try:
        with opened(source_node(source, ignore, follow_links=True)) as nodes:
            students = _in_folder(source, nodes, expected) if source.is_dir() else _in_zip(nodes, expected)
            if students is not None:
                found = read_all(map(hand_in, filter(may_be_submission, students)), expected, documents)
                if not found:
                    raise SetupError(f"{source} holds no submission: no {expected[0]}, no folder and no zip.")
                notes = [] if source.is_dir() else [f"{source.name} was read as a class of {len(found)}."]
                return with_distinct_ids(found), notes + not_marked(students)
    except Unreadable:
        notes = [f"{source.name} could not be opened. If it is a whole class, unpack it or get it again."]
    return read_all([hand_in(source_node(source, ignore))], expected, documents), notes


def source_node(source: Path, ignore: Path, follow_links: bool = False) -> Node:
    if not source.exists():
        raise SetupError(f"{source} does not exist.")
    name = Path(os.path.abspath(source)).name
    node = replace(on_disk(source.resolve(), ignore.resolve(), follow_links), name=name)
    if not may_be_submission(node):
        raise SetupError(f"{source} is neither a folder nor a zip.")
    return node


@contextmanager
def opened(node: Node) -> Iterator[list[Node]]:
    """List what is directly in a folder or zip. Raises Unreadable for a zip that cannot be opened."""
    if isinstance(node, Folder):
        yield contents(node)
    else:
        with node.open() as stream:
            yield contents(open_zip(node.name, stream, Budget()))


def unwrapped(nodes: list[Node]) -> Iterator[list[Node]]:
    """Yield `nodes`, then the contents of each lone folder that wraps the rest."""
    for _ in range(_MOST_WRAPPERS):
        yield nodes
        inner = [node for node in nodes if may_be_submission(node)]
        if len(inner) != 1 or not isinstance(inner[0], Folder):
            return
        nodes = _listing(inner[0])


def hand_in(node: Node) -> HandIn:
    """Take a folder or zip as one student's work, named after it."""
    if isinstance(node, Folder):
        return HandIn(shown_name(node.name), shown_name(node.name), node)
    name = shown_name(Path(node.name).stem.removesuffix(".tar"))
    return HandIn(name, name, Folder(name, lambda: [node]))


def not_marked(nodes: Sequence[Node]) -> list[str]:
    others = [node.name for node in nodes if not may_be_submission(node)]
    return [f"Not marked, being neither a folder nor a zip: {printable(name)}" for name in others]


def with_distinct_ids(submissions: list[Submission]) -> list[Submission]:
    """Sort by id, numbering ids that repeat. `alex/` and `alex.zip` are both marked, and go to review."""
    counts = Counter(submission.id for submission in submissions)
    numbers = {id: count(1) for id in counts}
    distinct = []
    for work in submissions:
        if counts[work.id] > 1:
            question = f"More than one submission is called {work.id}. Each was marked. Which counts?"
            id = next(name for n in numbers[work.id] if (name := f"{work.id} ({n})") not in counts)
            work = replace(
                work, id=id, findings=(*work.findings, Finding("same-name", "", question=question))
            )
        distinct.append(work)
    return sorted(distinct, key=lambda work: work.id)


def _in_folder(source: Path, nodes: list[Node], expected: tuple[str, ...]) -> list[Node] | None:
    """Find the submissions in a folder. One stray p1.py must not turn a class into a single student."""
    loose = _expected_in(nodes, expected)
    nested = [node for node in nodes if loose and _looks_whole(node, expected)]
    if len(nested) > 2 or (nested and len(loose) == 1):
        raise SetupError(
            f"{source} holds both {min(loose)} and what look like submissions, such as "
            f"{printable(nested[0].name)}. Move the loose files into a folder of their own."
        )
    return _students(nodes, expected)


def _students(nodes: list[Node], expected: tuple[str, ...]) -> list[Node] | None:
    """Pick what may be students' submissions. None if these are one student's files."""
    if _expected_in(nodes, expected):
        return None
    environments = [node for node in nodes if node.name.endswith("env") and is_environment(_listing(node))]
    return [node for node in nodes if node not in environments or _looks_whole(node, expected)]


def _in_zip(nodes: list[Node], expected: tuple[str, ...]) -> list[Node] | None:
    """Find the submissions in a zip. None unless two or more things in it each look like a whole one."""
    for level in unwrapped(nodes):
        students = _students(level, expected)
        if students is None or sum(_looks_whole(node, expected) for node in students) > 1:
            return students
    return None


def _looks_whole(node: Node, expected: tuple[str, ...], depth: int = _MOST_WRAPPERS) -> bool:
    if isinstance(node, File) or not depth:
        return is_archive(node)
    inside = _listing(node)
    return 2 * len(_expected_in(inside, expected)) > len(expected) or any(
        _looks_whole(child, expected, depth - 1) for child in inside
    )


def _expected_in(nodes: list[Node], expected: tuple[str, ...]) -> set[str]:
    return {name for node in nodes if isinstance(node, File) and (name := stands_for(node.name, expected))}


def _listing(node: Node) -> list[Node]:
    """List a folder, or nothing if that fails: the fault is reported later, as that student's alone."""
    with suppress(OSError):
        return contents(node) if isinstance(node, Folder) else []
    return []
