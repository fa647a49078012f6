"""Tell what a student's file imports, and whether it is blank. Python need not be able to parse it."""

from __future__ import annotations

import re

_IMPORT = re.compile(rb"(?m)^[ \t]*(?:import|from) .*")


def words_imported(source: bytes) -> list[str]:
    """The words of a file's import statements, each once and in order. Its modules are among them."""
    statements = b" ".join(_IMPORT.findall(source)).decode(errors="replace")
    return list(dict.fromkeys(re.findall(r"\w+", statements)))


def does_nothing(source: bytes) -> bool:
    """Whether a file's functions neither loop nor call anything."""
    return not any(b"(" in line or line.startswith((b"for ", b"while ")) for line in _inner_lines(source))


def is_like_a_starter(source: bytes) -> bool:
    """Whether a file does nothing, or still has a gap to fill."""
    return b"raise NotImplementedError" in _inner_lines(source) or does_nothing(source)


def _inner_lines(source: bytes) -> list[bytes]:
    """The indented lines above the file's main block, without their comments."""
    code = source.translate(None, b"\0").partition(b"\nif __name__")[0]  # UTF-16 has the zeros.
    return [line.partition(b"#")[0].strip() for line in code.splitlines() if line.startswith((b" ", b"\t"))]
