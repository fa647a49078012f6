"""Tell whether an error may come from the Python or the machine that ran the code."""

from __future__ import annotations

import builtins
import re
from typing import TYPE_CHECKING, NamedTuple

from grader.student.core.clashes import is_standard
from grader.student.core.versions import version_for_syntax

if TYPE_CHECKING:
    from grader.student.core.answer import Answer

SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
# In the standard library, but only on Windows or with a screen.
NOT_ON_A_SERVER = ("msvcrt", "winreg", "winsound", "tkinter", "turtle", "idlelib")

_KEPT_IN = (
    "when we mark, your code has only your Python files and the test case. It has no other file, screen, "
    "network, program or environment variable."
)
_ABOUT_THE_MACHINE = (
    *("os", "signal", "ctypes", "subprocess", "socket", "getpass", "locale", "zoneinfo", "curses"),
    *NOT_ON_A_SERVER,
)
# By words in the error.
_REFUSALS = {
    "unable to open database file": _KEPT_IN,
    "'fork' multiprocessing start method": "at marking, worker processes are always started by fork.",
}
# How Python words each kind of missing name, and how to write that name in full.
_MISSING = (
    (r"No module named '([\w.]+)'", "{0}"),
    (r"cannot import name '(\w+)' from '([\w.]+)'", "{1}.{0}"),
    (r"module '([\w.]+)' has no attribute '(\w+)'", "{0}.{1}"),
)
# A built-in name or a method belongs to no module, so those from after 3.9 that a game might use are listed.
_NEWER_BUILT_INS = (
    *("ExceptionGroup", "frozendict", "sentinel", "int.bit_count", "int.is_integer", "float.from_number"),
    *("Counter.total", "Fraction.is_integer", "Fraction.from_number", "Random.binomialvariate"),
)


class Cause(NamedTuple):
    words: str  # for the student
    is_version: bool = False  # another version of Python may not have this error


def outside_cause(answer: Answer) -> Cause | None:
    """What about the Python or the machine would explain this error."""
    if answer.error in SYNTAX_ERRORS:
        needed = answer.place and answer.python and version_for_syntax(answer.place.source, answer.python)
        if "f-string expression part cannot include" in answer.detail:  # the line is only the string's last
            needed = "3.12"
        words = f"this line seems to need Python {needed}, and it ran on {answer.python}."
        return Cause(words, is_version=True) if needed else None
    skipped = answer.skipped_imports if answer.error == "NameError" else ()
    for text in (answer.detail, *(why for place, why in skipped if _is_for(answer.detail, place.source))):
        if answer.python and (name := _missing_standard_name(text)):
            words = (
                f"{name} is not there on the machine that ran your code, with Python {answer.python}. "
                "Check its spelling. If that is right, only other versions or systems have it."
            )
            return Cause(words, is_version=name not in NOT_ON_A_SERVER)
    if causes := [cause for said, cause in _REFUSALS.items() if said in answer.detail]:
        return Cause(causes[0])
    is_of_system = issubclass(getattr(builtins, answer.error or "Exception"), OSError)
    is_refused = answer.error == "EOFError" and answer.library == "multiprocessing"  # a Manager's socket
    is_misused = answer.error in ("TypeError", "ValueError", "RecursionError", "MemoryError", "SystemExit")
    asks_machine = answer.library in _ABOUT_THE_MACHINE and not is_misused
    return Cause(_KEPT_IN) if is_of_system or is_refused or asks_machine else None


def _is_for(name_error: str, statement: str) -> bool:
    """Whether the name that is not defined is one that this import would have given."""
    names = re.findall(r"name '(\w+)'", name_error)
    return statement.endswith(("*", "(", ",", "\\")) or not set(re.findall(r"\w+", statement)).isdisjoint(
        names
    )


def _missing_standard_name(error: str) -> str | None:
    """The name that was not found, such as "itertools.batched", if the standard library was asked for it."""
    for pattern, form in _MISSING:
        if found := re.search(pattern, error):
            name = form.format(*found.groups())
            return name if is_standard(name.partition(".")[0]) else None
    name = ".".join(re.findall(r"'(\w+)'", error))  # as in: 'int' object has no attribute 'bit_count'
    return name if name in _NEWER_BUILT_INS else None
