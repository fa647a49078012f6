"""What came of one call of student code. Every field is checked here, because the child sent it."""

import builtins
import importlib.util
import re
from dataclasses import dataclass
from typing import Any

from grader.marking.sandbox.channel import Message
from grader.student.text import decode_text
from grader.student.text import printable as printable

_OUTCOMES = (
    "returned",
    "raised",
    "out-of-time",
    "waiting",
    "out-of-memory",
    "too-much-output",
    "too-much-written",
    "too-many-processes",
    "too-large",
    "died",
)
_EXCEPTIONS = {
    name
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, BaseException)
}
_LONGEST_DETAIL = 1000


@dataclass(frozen=True)
class Place:
    file: str
    line: int
    source: str

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}"


@dataclass(frozen=True)
class Answer:
    outcome: str  # one of _OUTCOMES, or "unreadable"
    cpu_limit: float
    value: Any = None  # text, None, {"type": name}, or a list of these
    error: str = ""  # the built-in exception's name
    detail: str = ""
    place: Place | None = None
    skipped_imports: tuple[tuple[Place, str], ...] = ()
    lent_globals: tuple[str, ...] = ()
    printed_bytes: int = 0
    left_running: bool = False
    calls: int = 0  # this and the next only for a watched call
    infinite: bool = False

    @property
    def returned(self) -> bool:
        return self.outcome == "returned"

    @property
    def timed_out(self) -> bool:
        return self.outcome in ("out-of-time", "waiting")


def read_answer(reply: Message, files: dict[str, bytes], cpu_limit: float, scratch: str) -> Answer:
    def of_type(name: str, kind: type) -> Any:
        return reply[name] if isinstance(reply.get(name), kind) else kind()

    def tidy(text: object) -> str:
        """Without what differs from run to run."""
        text = text[:_LONGEST_DETAIL] if isinstance(text, str) else ""
        return printable(re.sub(r" at 0x[0-9a-fA-F]+", "", text.replace(scratch, ".")))

    skipped = ((_place(entry, files), entry) for entry in of_type("skipped_imports", list)[:5])
    return Answer(
        outcome=reply["outcome"] if reply["outcome"] in _OUTCOMES else "unreadable",
        cpu_limit=cpu_limit,
        value=_plain(reply.get("value")),
        error=reply["error"] if of_type("error", str) in _EXCEPTIONS else "",
        detail=tidy(reply.get("detail")),
        place=_place(reply.get("where"), files),
        skipped_imports=tuple((where, tidy(entry[-1])) for where, entry in skipped if where),
        lent_globals=tuple(tidy(name) for name in of_type("lent_globals", list)[:20]),
        printed_bytes=of_type("printed", int),
        left_running=of_type("left_running", bool),
        calls=of_type("calls", int),
        infinite=of_type("infinite", bool),
    )


def _plain(value: object, depth: int = 0) -> Any:
    """Only the shapes that the runner sends, and only text that can be written to a file."""
    match value:
        case None:
            return None
        case str():
            return value if value.isascii() else value.encode("utf-8", "replace").decode()
        case list() if depth < 2:
            return [_plain(item, depth + 1) for item in value]
        case {"type": str(name)}:
            return {"type": printable(name, 40)}
    return {"type": type(value).__name__}


def _place(where: object, files: dict[str, bytes]) -> Place | None:
    match where:
        case [str(file), int(line), *_] if file in files:
            lines = _decode(files[file]).split("\n")
            if 0 < line <= len(lines):
                return Place(printable(file), int(line), printable(lines[line - 1].strip()))
    return None


def _decode(source: bytes) -> str:
    """In the encoding that the file declares, if that is true."""
    try:
        return importlib.util.decode_source(source)
    except (SyntaxError, ValueError, LookupError):
        return decode_text(source)
