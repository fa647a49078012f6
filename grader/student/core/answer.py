"""What came of one request to student code: check each field that the child sent, and word any failure."""

from __future__ import annotations

import builtins
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grader.student.core.finding import Finding, Part, Place
from grader.student.core.surroundings import SYNTAX_ERRORS, outside_cause
from grader.student.runner.lab_calls import Message
from grader.student.runner.loading import source_line
from grader.student.runner.plain import from_json
from grader.student.text import printable

# Every way in which a request can end without a value or an exception, as the student is told of it.
STOPPED = {
    "out-of-time": "Your code was too slow. The limit is {limit:.1f} CPU seconds for one case or game.",
    "waiting": "Your code waited too long, and did no work. So it was stopped.",
    "out-of-memory": "Your code used too much memory, so it was stopped.",
    "too-much-output": "Your code printed too much, so it was stopped.",
    "too-much-written": "Your code wrote too many files, or too large a file. So it was stopped.",
    "too-many-processes": "Your code started too many processes or threads, so it was stopped.",
    "too-large": "Your function returned far too much, so we could not read it.",
    "died": "Python ended in the middle of your code. This happens after os._exit() or a crash.",
    "unreadable": "We could not read your result. It was too large, or your code wrote to a file of ours.",
}
TIMED_OUT = ("out-of-time", "waiting")
_EXCEPTIONS = {
    name
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, BaseException)
}
_LONGEST_DETAIL = 1000
_LONGEST_LOG = 3000
_BY_ERROR = {
    "NotImplementedError": ("not-written", "This function isn't written yet."),
    "MemoryError": ("out-of-memory", STOPPED["out-of-memory"]),
    "SystemExit": ("exited", "Your code called exit(). It must return its result."),
    "EOFError": ("read-input", "Your code asked for input(). Nobody is at the keyboard during marking."),
}
_REMEDIES = {
    "out-of-time": "Look for a loop that never ends, or for slow work that you repeat in every turn.",
    "waiting": "Remove any call of sleep(), and anything else that waits.",
    "out-of-memory": "Look for a list, set or dict that grows and is never emptied.",
    "too-much-output": "Remove the print() calls from your loops.",
    "crashed": "Print the values that this line uses. Find the wrong one, and fix the line that sets it.",
    "syntax-error": "Check the brackets, colons and indentation on this line and the line before it.",
}
_PYTHON_2 = "That is Python 2. Write it in Python 3."
_OWN_FILES = "Import only the standard library and the files that you submit."
# Each is given if its pattern is found in "ErrorName: detail".
_HINTS = {
    r"Missing parentheses in call to": _PYTHON_2,
    r"name '(xrange|raw_input|unicode|basestring)' is not|attribute '(iteritems|has_key)'": _PYTHON_2,
    r"multiple exception types must": "Write `except ValueError as error:`, or `except (A, B):`.",
    r"No module named": _OWN_FILES,
    r"^RecursionError": "A function calls itself too many times. Check where it should stop.",
    r"operation on closed file": "Your code used a file after closing it. Do not close sys.stdout.",
    r"'NoneType'|^TypeError.*None": "A value on this line is None. Find the function that gave it, and make "
    "it return a real value in every case, also when it finds nothing.",
    r"^ZeroDivisionError": "This line divides by 0. Test for that case first, and give it its own value.",
    r"empty sequence|argument is empty|empty range": "A list on this line is empty. Test for that first.",
    r"index out of range": "An index on this line is past the end. Check that the list is not empty, and "
    "that a row and a column are not swapped or moved off the board.",
    r"^KeyError": "This line looks up a key that is not there. Check where it is added, and how it is spelt.",
    r"^UnboundLocalError": "This line reads a variable that is not set in this case. Give it a value before "
    "the `if` or the loop that sets it.",
}


@dataclass(frozen=True)
class Answer:
    outcome: str  # "returned", "raised", or one of STOPPED
    cpu_limit: float
    value: Any = None  # plain data
    error: str = ""  # the built-in exception's name
    detail: str = ""
    place: Place | None = None
    skipped_imports: tuple[tuple[Place, str], ...] = ()
    lent_globals: tuple[str, ...] = ()
    lent_arguments: tuple[str, ...] = ()
    printed_bytes: int = 0
    left_running: bool = False
    stopped: bool = False  # as the call asked; the value is then the log, as text or as a move an item
    log: Any = None  # of a watched call
    recording: Any = None  # as the child sent it, so whoever reads it must check it
    library: str = ""  # the standard package in which the exception arose, if not in the student's code
    python: str = ""  # the version that raised it

    @property
    def returned(self) -> bool:
        return self.outcome == "returned"

    @property
    def timed_out(self) -> bool:
        return self.outcome in TIMED_OUT


def read_answer(reply: Message, files: Mapping[str, bytes], cpu_limit: float, folder: str) -> Answer:
    """`folder` is where the child ran."""

    def of_type(name: str, kind: type) -> Any:
        return reply[name] if isinstance(reply.get(name), kind) else kind()

    def tidy(text: object) -> str:
        """Take out what differs from run to run."""
        text = text[:_LONGEST_DETAIL] if isinstance(text, str) else ""
        return printable(re.sub(r" at 0x[0-9a-fA-F]+", "", text.replace(folder, ".")))

    try:
        value = from_json(reply.get("value"))
    except (ValueError, TypeError, RecursionError):
        return Answer("unreadable", cpu_limit)
    if len(reply) == 2 and "value" in reply and reply["outcome"] == "returned":
        return Answer("returned", cpu_limit, value)  # the usual move of a lab's game, so with the least ado
    skipped = ((place_in(entry, files), entry) for entry in of_type("skipped_imports", list)[:5])
    return Answer(
        outcome=reply["outcome"] if reply["outcome"] in ("returned", "raised", *STOPPED) else "unreadable",
        cpu_limit=cpu_limit,
        value=value,
        error=reply["error"] if of_type("error", str) in _EXCEPTIONS else "",
        detail=tidy(reply.get("detail")),
        place=place_in(reply.get("where"), files),
        skipped_imports=tuple((where, tidy(entry[-1])) for where, entry in skipped if where),
        lent_globals=tuple(tidy(name) for name in of_type("lent_globals", list)[:20]),
        lent_arguments=tuple(tidy(name) for name in of_type("lent_arguments", list)[:20]),
        printed_bytes=of_type("printed", int),
        left_running=of_type("left_running", bool),
        stopped=of_type("stopped", bool),
        recording=reply.get("recording"),
        log=log if (log := of_type("log", dict)) and len(str(log)) < _LONGEST_LOG else None,
        library=of_type("library", str),
        python=version if re.fullmatch(r"3\.[0-9]{1,2}", version := of_type("python", str)) else "",
    )


def place_in(where: object, files: Mapping[str, bytes]) -> Place | None:
    """From the child's [file, line], if that is a line of the submission."""
    file, line, *_ = [*where, None, None] if isinstance(where, list) else [None, None]
    if not (isinstance(file, str) and file in files and isinstance(line, int)):
        return None
    source = source_line(files[file], line)
    return None if source is None else Place(printable(file), int(line), printable(source.strip()))


def describe_failure(answer: Answer) -> Finding:
    detail = f": {answer.detail}" if answer.detail else ""
    if answer.outcome != "raised":
        seen = STOPPED[answer.outcome].format(limit=answer.cpu_limit)
        return Finding(answer.outcome, seen, details=_remedy_for(answer.outcome), place=answer.place)
    cause = outside_cause(answer)
    if answer.error in _BY_ERROR and not cause:
        code, seen = _BY_ERROR[answer.error]
    elif answer.error in SYNTAX_ERRORS:
        code, seen = "syntax-error", f"Python cannot read your file. {answer.error}{detail}"
    else:
        code, seen = "crashed", f"Your code stopped with {answer.error or 'an error'}{detail}"
    hints = [Part("remedy", hint) for sign, hint in _HINTS.items() if re.search(sign, answer.error + detail)]
    for place, reason in answer.skipped_imports if answer.error == "NameError" else ():
        hints += [Part("cause", f"the import at {place} failed ({reason})."), Part("remedy", _OWN_FILES)]
    details = (Part("cause", cause.words),) if cause else tuple(hints) or _remedy_for(code)
    return Finding(code, seen, details=details, place=answer.place)


def _remedy_for(code: str) -> tuple[Part, ...]:
    return (Part("remedy", _REMEDIES[code]),) if code in _REMEDIES else ()
