"""Tell whether an error may come from the Python or the machine that ran the code."""

from __future__ import annotations

import builtins
import re
from typing import TYPE_CHECKING, NamedTuple

from grader.student.core.clashes import is_standard
from grader.student.core.versions import lack_of, version_for_syntax

if TYPE_CHECKING:
    from grader.student.core.answer import Answer

SYNTAX_ERRORS = ("SyntaxError", "IndentationError", "TabError")
# In the standard library, but only on Windows or with a screen.
NOT_ON_A_SERVER = ("msvcrt", "winreg", "winsound", "tkinter", "turtle", "idlelib")

_KEPT_IN = (
    "at marking, your code has only your Python files and the case at hand: no other file, screen, network, "
    "program or environment variable."
)
_ABOUT_THE_MACHINE = (
    *("os", "signal", "ctypes", "subprocess", "socket", "getpass", "locale", "zoneinfo", "curses"),
    *NOT_ON_A_SERVER,
)
_MISSPELT_OR_RARE = "It is misspelt, or only some systems have it."
# By words in the error.
_REFUSALS = {
    "unable to open database file": _KEPT_IN,
    "'fork' multiprocessing start method": "at marking, worker processes are always started by fork.",
}
# How Python words each kind of missing name, and how to write that name in full.
_MISSING = (
    (r"No module named '([\w.]+)'", "{0}"),
    (r"cannot import name '(\w+)' from '([\w.]+)'", "{1}.{0}"),
    (r"'([\w.]+)'(?: object)? has no attribute '(\w+)'", "{0}.{1}"),
    (r"name '(\w+)' is not defined", "builtins.{0}"),
)
_PUBLIC_NAMES = {"posixpath": "os.path", "ntpath": "os.path", "PosixPath": "Path", "WindowsPath": "Path"}


class Cause(NamedTuple):
    words: str  # for the student
    is_version: bool = False  # another version of Python would not have this error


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
        if cause := _missing_name(text, answer.python):
            return cause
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


def _missing_name(text: str, python: str) -> Cause | None:
    for pattern, form in _MISSING if python else ():
        if found := re.search(pattern, text):
            name = form.format(*(_PUBLIC_NAMES.get(each, each) for each in found.groups()))
            if lack := lack_of(name, python):
                words = f"{name.removeprefix('builtins.')} {lack}, and your code ran on {python}."
                return Cause(words, is_version=True)
            module, _, inner = name.partition(".")
            if module in _ABOUT_THE_MACHINE or (is_standard(module) and not inner):
                return Cause(f"{name} is not there on the machine that ran your code. {_MISSPELT_OR_RARE}")
    return None
