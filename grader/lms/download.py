"""Recognise a platform's bulk download by its file names, and sort its files by sender."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from grader.marking.intake.limits import Unreadable
from grader.marking.intake.plain import opened, source_node, unwrapped
from grader.marking.intake.reading import HandIn, shown_name
from grader.marking.intake.tree import File, Folder, Node, is_archive, may_be_submission
from grader.student.core.plan import is_named

LONGEST_NAME = 1000
_MOODLE_NAME = re.compile(r"([^_]*)(?:_([0-9]{1,18}))?_assignsubmission_[a-z]+(?:_(.*))?", re.DOTALL)
# What Canvas adds to the name of a file that was uploaded before.
_SENT_AGAIN = re.compile(r"(?:-[0-9]{1,2}|-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+\Z)")


class Platform(StrEnum):
    MOODLE = "Moodle"
    MOODLE_WEB = "Moodle web services"
    CANVAS = "Canvas"


@dataclass(frozen=True)
class Label:
    """What the name of one item in a download says."""

    id: str  # empty for Moodle's Default group
    name: str
    file: str  # the sender's own name for it; empty for the folder that Moodle puts their files in
    late: bool = False
    is_unsure: bool = False  # the name could as well be another sender's


@dataclass(frozen=True)
class Download:
    platform: Platform
    senders: list[tuple[Label, HandIn]]
    strays: list[Node]  # whatever the platform did not name


LabelReader = Callable[[str], Label | None]


def moodle_label(name: str) -> Label | None:
    match = _MOODLE_NAME.fullmatch(name) if len(name) <= LONGEST_NAME else None
    return Label(match[2] or "", match[1], match[3] or "") if match else None


@contextmanager
def find_download(source: Path, ignore: Path, canvas_label: LabelReader) -> Iterator[Download | None]:
    """Open `source` as a platform's download, readable until the block ends. None if it is not one."""
    whole = source_node(source, ignore, follow_links=True)
    with ExitStack() as stack:
        download = None
        with suppress(Unreadable):
            readers = (Platform.MOODLE, moodle_label), (Platform.CANVAS, canvas_label)
            found = (_sort(nodes, *reader) for nodes in _levels(whole, stack) for reader in readers)
            download = next(filter(None, found), None)
        yield download


def as_uploaded(hand_in: HandIn, documents: Sequence[str]) -> HandIn:
    """Undo Canvas's renaming of code and of the `documents` asked for, unless names would clash."""
    nodes = hand_in.folder.children()
    plain = [_SENT_AGAIN.sub("", node.name) for node in nodes]
    for place, (node, name) in enumerate(zip(nodes, plain, strict=True)):
        if (
            plain.count(name) == 1
            and is_named(name, ["*.py", *documents])
            and not is_named(node.name, documents)
        ):
            nodes[place] = replace(node, name=name)
    return replace(hand_in, folder=Folder(hand_in.id, lambda: nodes))


def _levels(whole: Node, stack: ExitStack) -> Iterator[list[Node]]:
    """Yield each listing that could hold the senders' files, outermost first."""
    yield [whole]  # one student's item, taken from a download
    nodes = stack.enter_context(opened(whole))
    yield from unwrapped(nodes)
    inner = [node for node in nodes if may_be_submission(node)]
    if isinstance(whole, Folder) and len(inner) == 1 and is_archive(inner[0]):
        yield stack.enter_context(opened(inner[0]))  # a folder with the download saved in it


def _sort(nodes: list[Node], platform: Platform, label_of: LabelReader) -> Download | None:
    labelled: dict[str, list[tuple[Label, Node]]] = defaultdict(list)
    strays = []
    for node in nodes:
        if (platform == Platform.MOODLE or isinstance(node, File)) and (label := label_of(node.name)):
            labelled[label.id or label.name].append((label, node))
        else:
            strays.append(node)
    named_work = sum(_is_work(node) for items in labelled.values() for _, node in items)
    if not named_work or named_work < sum(map(_is_work, strays)):
        return None
    # Canvas's form is loose enough for a plain class to fit by chance, as in alex_2026_1218_a1.zip.
    names_differ = any(len({label.name for label, _ in items}) > 1 for items in labelled.values())
    if platform == Platform.CANVAS and names_differ:
        return None
    return Download(platform, [(items[0][0], _hand_in(id, items)) for id, items in labelled.items()], strays)


def _is_work(node: Node) -> bool:
    return may_be_submission(node) or node.name.lower().endswith(".py")


def _hand_in(id: str, items: list[tuple[Label, Node]]) -> HandIn:
    def files() -> list[Node]:
        nodes = []
        for label, node in items:
            if isinstance(node, Folder) and not label.file:
                nodes += node.children()
            else:
                nodes.append(replace(node, name=label.file or node.name))
        return nodes

    return HandIn(shown_name(id), shown_name(items[0][0].name or id), Folder(id, files))
