"""Recognise a platform's bulk download by its file names, and sort its files by sender."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from grader.marking.intake.limits import Unreadable
from grader.marking.intake.plain import opened, source_node, unwrapped
from grader.marking.intake.reading import HandIn, shown_name
from grader.marking.intake.tree import File, Folder, Node, is_archive, may_be_submission

_LONGEST_NAME = 1000
_MOODLE_NAME = re.compile(r"([^_]*)(?:_([0-9]{1,18}))?_assignsubmission_[a-z]+(?:_(.*))?", re.DOTALL)
_CANVAS_NAME = re.compile(
    r"(?P<anonymous>(?P<late>LATE_)?anon_(?P<code>[A-Za-z0-9]{5})_[0-9]+_(?P<own>.+))|"
    # The name is in lower case. Beyond ASCII it may hold anything, since \w leaves out combining marks.
    r"(?P<name>(?:[a-z0-9_]|[^\x00-\x7f])*?)(?P<tag>_LATE|_late)?_(?P<id>[0-9]{1,18})_"
    r"(?:[0-9]{3,}_(?P<file>.+)|(?P<typed>text|link)\.html)",
    re.DOTALL,
)
ANONYMOUS = "anon_"  # starts the id of a Canvas sender whose name is hidden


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


@dataclass(frozen=True)
class Download:
    platform: Platform
    senders: list[tuple[Label, HandIn]]
    strays: list[Node]  # whatever the platform did not name


def moodle_label(name: str) -> Label | None:
    match = _MOODLE_NAME.fullmatch(name) if len(name) <= _LONGEST_NAME else None
    return Label(match[2] or "", match[1], match[3] or "") if match else None


def canvas_label(name: str) -> Label | None:
    match = _CANVAS_NAME.fullmatch(name) if len(name) <= _LONGEST_NAME else None
    if not match:
        return None
    if match["anonymous"]:
        return Label(ANONYMOUS + match["code"], "", match["own"], bool(match["late"]))
    return Label(match["id"], match["name"], match["file"] or f"{match['typed']}.html", bool(match["tag"]))


@contextmanager
def find_download(source: Path, ignore: Path) -> Iterator[Download | None]:
    """Open `source` as a platform's download, readable until the block ends. None if it is not one."""
    whole = source_node(source, ignore, follow_links=True)
    with ExitStack() as stack:
        download = None
        with suppress(Unreadable):
            levels = _levels(whole, stack)
            download = next(filter(None, map(_recognise, levels)), None)
        yield download


def _levels(whole: Node, stack: ExitStack) -> Iterator[list[Node]]:
    """Yield each listing that could hold the senders' files, outermost first."""
    yield [whole]  # one student's item, taken from a download
    nodes = stack.enter_context(opened(whole))
    yield from unwrapped(nodes)
    inner = [node for node in nodes if may_be_submission(node)]
    if isinstance(whole, Folder) and len(inner) == 1 and is_archive(inner[0]):
        yield stack.enter_context(opened(inner[0]))  # a folder with the download saved in it


def _recognise(nodes: list[Node]) -> Download | None:
    return _sort(Platform.MOODLE, nodes, lambda node: moodle_label(node.name)) or _sort(
        Platform.CANVAS, nodes, lambda node: canvas_label(node.name) if isinstance(node, File) else None
    )


def _sort(platform: Platform, nodes: list[Node], label_of: Callable[[Node], Label | None]) -> Download | None:
    labelled: dict[str, list[tuple[Label, Node]]] = defaultdict(list)
    strays = []
    for node in nodes:
        if label := label_of(node):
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
