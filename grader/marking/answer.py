"""What came of one call of student code. Every field is checked here, because the child sent it."""

import builtins
import re
from dataclasses import dataclass
from typing import Any

from grader.marking.child import Message

_OUTCOMES = ("returned", "raised", "out-of-time", "waiting", "out-of-memory", "too-much-output", "died")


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

    def place(where: object) -> Place | None:
        match where:
            case [str(file), int(line), *_] if file in files:
                lines = files[file].splitlines()
                source = lines[line - 1].decode("utf-8", "replace") if 0 < line <= len(lines) else ""
                return Place(file, line, printable(source.strip().lstrip("\ufeff")))
        return None

    def tidy(text: object) -> str:
        """Without what differs from run to run."""
        return printable(re.sub(r" at 0x[0-9a-fA-F]+", "", str(text).replace(scratch, ".")))

    skipped = ((place(entry), entry) for entry in of_type("skipped_imports", list)[:5])
    error = of_type("error", str)
    return Answer(
        outcome=reply["outcome"] if reply["outcome"] in _OUTCOMES else "unreadable",
        cpu_limit=cpu_limit,
        value=reply.get("value"),
        error=error if hasattr(builtins, error) else "",
        detail=tidy(of_type("detail", str)),
        place=place(reply.get("where")),
        skipped_imports=tuple((where, tidy(entry[-1])) for where, entry in skipped if where),
        lent_globals=tuple(name for name in of_type("lent_globals", list) if isinstance(name, str)),
        printed_bytes=of_type("printed", int),
        calls=of_type("calls", int),
        infinite=of_type("infinite", bool),
    )


def printable(text: str, longest: int = 200) -> str:
    """One line of someone else's text, with control characters escaped."""
    shown = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text[:longest])
    return shown + ("..." if len(text) > longest else "")
