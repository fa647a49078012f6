"""Read a student's file as a syntax tree, without running it."""

from __future__ import annotations

import ast
import importlib.util
import threading
import warnings
from collections.abc import Collection

from grader.student.runner.loading import as_python_reads

_LARGEST_FILE = 100_000  # bytes; ten times a long answer
_PARSING = threading.Lock()  # neither `ast.parse` nor the filters of warnings are safe between threads


def in_utf8(source: bytes) -> bytes | None:
    """The file in UTF-8, with LF line ends. None if it is not text, or is too large to look into."""
    try:
        text = importlib.util.decode_source(as_python_reads(source)).encode()
    except (SyntaxError, ValueError, LookupError):
        return None
    return text if len(text) <= _LARGEST_FILE else None


def is_blank(source: bytes, functions: Collection[str]) -> bool:
    """Whether a file defines one of these functions, and that calls nothing, as in an untouched starter."""
    body = getattr(parse(in_utf8(source) or b""), "body", ())
    last = {node.name: node for node in body if isinstance(node, ast.FunctionDef) and node.name in functions}
    return any(not any(isinstance(each, ast.Call) for each in ast.walk(node)) for node in last.values())


def parse(text: bytes) -> ast.Module | SyntaxError:
    with _PARSING, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(text.decode())
        except SyntaxError as error:
            return error
        except (ValueError, RecursionError, MemoryError):
            return SyntaxError()
