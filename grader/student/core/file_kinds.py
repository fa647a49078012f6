"""Name a file that was handed in for a Python file and is something else, such as a notebook."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterator, Mapping

from grader.student.text import decode_text, printable

START_BYTES = 512  # enough to tell a file's kind

_NOTEBOOK = "a Jupyter notebook"
# No Python program starts in any of these ways.
_BY_BYTES = {
    rb"%PDF-": "a PDF",
    rb"PK\x03\x04.{26}(\[Content_Types\]|_rels/|word/|docProps/)|\xd0\xcf\x11\xe0": "an Office document",
    rb"PK\x03\x04.{26}(mimetype|Index/|Data/)": "a word processor's document",
    rb"PK\x03\x04": "a zip",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb".[\x0a-\x0f]\r\n[\x00-\x03]\x00\x00\x00": "compiled Python",
    rb"L\x00\x00\x00\x01\x14\x02|book\x00\x00\x00\x00mark": "a shortcut to another file",
}
_BY_TEXT = {
    r'\{\s*"(cells|metadata|nbformat|nbformat_minor)"\s*:': _NOTEBOOK,
    r"\{\\rtf": "a rich text document",
    r"(?i)<(!doctype html|html)": "a web page",
}
_BY_NAME = {r"\.ipynb$": _NOTEBOOK, r"\.py\.\w+$": "a file with a second extension", r"\.txt$": "a text file"}


def kind_by_content(data: bytes) -> str | None:
    """What a file is, whatever its name says. None if it may be Python."""
    start = data[:START_BYTES]
    text = decode_text(start).lstrip()
    kinds = [kind for mark, kind in _BY_BYTES.items() if re.match(mark, start, re.DOTALL)]
    kinds += [kind for mark, kind in _BY_TEXT.items() if re.match(mark, text)]
    return kinds[0] if kinds else None


def kind_of(name: str, data: bytes) -> str | None:
    """What a file is, by its content or else by its name. None for a .py file, and for an unknown kind."""
    by_name = (kind for ending, kind in _BY_NAME.items() if re.search(ending, name.lower()))
    return kind_by_content(data) or next(by_name, None)


def wrong_kinds(
    files: Mapping[str, bytes], expected: Collection[str], lacking: Collection[str]
) -> Iterator[str]:
    """Say which files may hold the work that is `lacking`: the expected files that are missing or blank.

    `files` has the start of each file, by its path. A notebook may hold any of the work, unless its name
    says which. Other kinds count only under a name like that of the file that they stand for.
    """
    for path, data in files.items():
        name = os.path.basename(path)
        kind = kind_of(name, data)
        named = [each for each in expected if is_named_after(name, each)]
        meant = [each for each in lacking if each in named or (kind == _NOTEBOOK and not named)]
        if kind and meant:
            is_plain_text = kind != _NOTEBOOK and not kind_by_content(data)
            remedy = "Rename it to" if is_plain_text else "Save your code as plain text, in"
            yield f"{printable(path, 120)} is {kind}, not a Python file. {remedy} {', '.join(meant)}."


def is_named_after(name: str, wanted: str) -> bool:
    """Whether a name such as `my_P2 (1).ipynb` has the stem of a file such as p2.py in it."""
    stem = re.escape(wanted.lower().removesuffix(".py"))
    return bool(re.search(rf"(?<![a-z]){stem}(?![a-z\d])", name.lower()))
