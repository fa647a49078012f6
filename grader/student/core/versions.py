"""What one version of Python has and another lacks: syntax, and names in the standard library."""

from __future__ import annotations

import ast
import json
import os
import re
import sys
from collections.abc import Collection, Iterator
from functools import cache

from grader.student.text import read_text

RUNNING = "{}.{}".format(*sys.version_info)
OLDEST = "3.9"  # that a kit runs on
OLDEST_MARKER = "3.11"  # so this is what marks, at the least, where a course names no version
NAMES_FILE = os.path.join(os.path.dirname(os.path.abspath(__file__)), "python_names.json")

# Between the braces: the string's own quotes, a backslash, or the end of the line.
_NEW_F_STRING = re.compile(
    r"""(?i)\b(?:r?f|fr)(["'])(?!\1)(?:(?!\1).)*?(?<!\{)\{(?!\{)(?:(?!\1)[^{}])*(?:(?:\1.*\1|\\).*\}|$)""",
    re.MULTILINE,
)
# In triple quotes, only a backslash. This one spans lines.
_NEW_LONG_F_STRING = re.compile(r"""(?is)\b(?:r?f|fr)("{3}|'{3})(?:(?!\1).)*?(?<!\{)\{(?!\{)[^{}]*\\""")
# How each kind of new syntax looks, on a line that an older Python cannot read.
_NEW_SYNTAX = (
    ("3.10", re.compile(r"^match .*:$")),
    ("3.11", re.compile(r"^except ?\*")),
    ("3.12", re.compile(r"^type \w+(\[.*\])? ?=|^(async )?(def|class) \w+\[")),
    ("3.12", _NEW_F_STRING),
    ("3.14", re.compile(r"""^except [\w.]+(, ?[A-Z][\w.]+)+:|[=(, ]t(["']).*\2""")),
    ("3.15", re.compile(r"^lazy (import|from) |[\[{(]\*\*?\w.* for ")),
)


def as_numbers(version: str) -> tuple[int, int]:
    major, minor = version.split(".")
    return int(major), int(minor)


def version_for_syntax(line: str, running: str) -> str | None:
    """The newer version whose syntax this line seems to use."""
    newer = [version for version, looks in _NEW_SYNTAX if looks.search(line)]
    return newer[-1] if newer and as_numbers(newer[-1]) > as_numbers(running) else None


def lack_of(name: str, version: str) -> str | None:
    """Why that version lacks a name such as "itertools.batched", as words to follow the name."""
    for change, is_lacking, words in (
        ("added", as_numbers(version).__lt__, "is new in"),
        ("removed", as_numbers(version).__ge__, "was removed in"),
    ):
        for when, names in _changes()[change].items():
            if name in names and is_lacking(as_numbers(when)):
                return f"{words} Python {when}"
    return None


@cache
def _changes() -> dict[str, dict[str, set[str]]]:
    stored = json.loads(read_text(NAMES_FILE))
    return {
        change: {version: set(names.split()) for version, names in by_version.items()}
        for change, by_version in stored.items()
    }


def lacked_by(version: str, source: bytes, own_modules: Collection[str]) -> Iterator[tuple[int, str]]:
    """Each line of a file that this Python reads, but that one would stumble on, and what is there."""
    tree = ast.parse(source)
    try:
        ast.parse(source, feature_version=min(as_numbers(version), sys.version_info[:2]))
    except SyntaxError as error:
        yield error.lineno or 1, error.msg[:1].lower() + error.msg[1:]
    if as_numbers(version) < (3, 12) <= sys.version_info:
        lines = [line.decode(errors="replace") for line in source.splitlines()]
        for node in (node for node in ast.walk(tree) if isinstance(node, ast.JoinedStr)):
            text = lines[node.lineno - 1 : node.end_lineno]
            if _NEW_F_STRING.search(text[0]) or _NEW_LONG_F_STRING.search("\n".join(text)):
                yield (
                    node.lineno,
                    "this f-string needs Python 3.12: its {} hold its own quotes, \\ or a line end",
                )
    for line, name in sorted(set(_library_names(tree))):
        if name.split(".")[0] not in own_modules and (lack := lack_of(name, version)):
            yield line, f"{name.removeprefix('builtins.')} {lack}"


def _library_names(tree: ast.Module) -> Iterator[tuple[int, str]]:
    modules = {}
    defined: set[str | None] = set()
    for node in ast.walk(tree):
        is_assigned = isinstance(getattr(node, "ctx", None), ast.Store)
        defined.update(getattr(node, field, None) for field in ("name", "asname", "arg", "id" * is_assigned))
        if isinstance(node, ast.Import):
            modules.update({alias.asname or alias.name: alias.name for alias in node.names})
            yield from ((node.lineno, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.lineno, node.module
            yield from ((node.lineno, f"{node.module}.{alias.name}") for alias in node.names)
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in modules:
            yield node.lineno, f"{modules[node.value.id]}.{node.attr}"
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id not in defined:
            yield node.lineno, f"builtins.{node.func.id}"
