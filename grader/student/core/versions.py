"""The syntax that one version of Python has and another lacks."""

from __future__ import annotations

import ast
import re
import sys
from collections.abc import Iterator

RUNNING = "{}.{}".format(*sys.version_info)
OLDEST = "3.9"  # that a kit runs on
OLDEST_MARKER = "3.11"  # so this is what marks, at the least, where a course names no version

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


def lacked_by(version: str, source: bytes) -> Iterator[tuple[int, str]]:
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
                    "this f-string needs Python 3.12: inside {} it has its own quotes, \\ or a new line",
                )
