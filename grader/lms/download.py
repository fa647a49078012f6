"""Recognise a platform's bulk download by its file names, and sort its files by sender."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from grader.marking.intake.limits import Unreadable
from grader.marking.intake.plain import opened, source_node, unwrapped
from grader.marking.intake.reading import HandIn, shown_name
from grader.marking.intake.tree import File, Folder, Node, is_archive, may_be_submission

LONGEST_NAME = 1000
_MOODLE_NAME = re.compile(r"([^_]*)(?:_([0-9]{1,18}))?_assignsubmission_[a-z]+(?:_(.*))?", re.DOTALL)


class Platform(StrEnum):
    MOODLE = "Moodle"
    MOODLE_WEB = "Moodle web services"
    CANVAS = "Canvas"


class Label(NamedTuple):
    """What the name of one item in a download says."""

    id: str  # empty for Moodle's Default group
    name: str
    file: str  # the sender's own name for it; empty for the folder that Moodle puts their files in
    late: bool = False
    is_unsure: bool = False  # the name could as well be another sender's


class Download(NamedTuple):
    platform: Platform | None = None  # None if it is no download
    senders: Sequence[tuple[Label, HandIn]] = ()
    strays: Sequence[Node] = ()  # whatever the platform did not name


LabelReader = Callable[[str], Label | None]


def moodle_label(name: str) -> Label | None:
    match = _MOODLE_NAME.fullmatch(name) if len(name) <= LONGEST_NAME else None
    return Label(match[2] or "", match[1], match[3] or "") if match else None


@contextmanager
def find_download(source: Path, ignore: Path, canvas_label: LabelReader) -> Iterator[Download]:
    """Open `source` as a platform's download, readable until the block ends."""
    whole = source_node(source, ignore, follow_links=True)
    with ExitStack() as stack:
        download = Download()
        with suppress(Unreadable):
            readers = (Platform.MOODLE, moodle_label), (Platform.CANVAS, canvas_label)
            found = (_sort(nodes, *reader) for nodes in _levels(whole, stack) for reader in readers)
            download = next(filter(None, found), download)
        yield download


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
    # Canvas's form is loose enough for a plain class to fit by chance, as in alex_2026_1218_a1.zip.
    names_differ = any(len({label.name for label, _ in items}) > 1 for items in labelled.values())
    if named_work < max(1, sum(map(_is_work, strays))) or (platform == Platform.CANVAS and names_differ):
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
