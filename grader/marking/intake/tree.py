"""Files and folders, seen alike whether they are on disk or in a zip."""

import os
import stat
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import IO

from grader.marking.store.database import is_results_folder

LINK = "it is a link"

_ARCHIVES = (".zip", ".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_LITTER = ("__MACOSX", "__pycache__", "site-packages", "node_modules", "Thumbs.db", "desktop.ini")
_SIGNS_OF_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")


@dataclass(frozen=True, slots=True)
class File:
    name: str
    size: int
    open: Callable[[], IO[bytes]]
    saved: tuple[int, ...] = ()  # the date that a zip records
    fault: str = ""  # why it must not be opened

    def read(self, most: int = 0) -> bytes:
        with self.open() as stream:
            return stream.read(most or self.size + 1)  # asking for more than there is makes zipfile check it


@dataclass(frozen=True, slots=True)
class Folder:
    name: str
    children: Callable[[], "list[Node]"]
    comment: str = ""  # a zip's


Node = File | Folder


def on_disk(path: Path, ignore: Path, follow_links: bool = False) -> Node:
    """The file or folder at `path`. `follow_links` follows only the instructor's links, directly in it."""
    name = unicodedata.normalize("NFC", path.name)  # macOS stores accents apart from their letters
    status = path.lstat()
    if stat.S_ISDIR(status.st_mode):
        return Folder(name, partial(_disk_children, path, ignore, follow_links))
    fault = "" if stat.S_ISREG(status.st_mode) else LINK if path.is_symlink() else "it is no ordinary file"
    return File(name, status.st_size, lambda: path.open("rb"), fault=fault)


def _disk_children(folder: Path, ignore: Path, follow_links: bool) -> list[Node]:
    children = []
    for name in sorted(os.listdir(folder)):
        path = folder / name
        if follow_links and path.is_symlink() and path.exists():
            path = path.resolve()
        if path != ignore and not is_results_folder(path):
            children.append(replace(on_disk(path, ignore), name=unicodedata.normalize("NFC", name)))
    return children


def is_archive(node: Node) -> bool:
    return isinstance(node, File) and node.name.lower().endswith(_ARCHIVES)


def may_be_submission(node: Node) -> bool:
    return isinstance(node, Folder) or is_archive(node)


def is_environment(children: list[Node]) -> bool:
    """Whether these are the contents of a virtual environment."""
    return any(child.name in _SIGNS_OF_ENVIRONMENT for child in children)


def contents(folder: Folder) -> list[Node]:
    """List a folder, without hidden files and what systems and tools leave behind."""
    children = (child for child in folder.children() if child.name not in _LITTER)
    return [child for child in children if child.name == ".." or not child.name.startswith(".")]
