"""Put a call that gave no answer into words for the student."""

from __future__ import annotations

import re

from grader.student.core.answer import STOPPED, Answer
from grader.student.core.finding import Finding, Part, words

_BY_ERROR = {
    "NotImplementedError": ("not-written", "This function isn't written yet."),
    "MemoryError": ("out-of-memory", STOPPED["out-of-memory"]),
    "SystemExit": ("exited", "Your code called exit(). It must return its result."),
    "EOFError": ("read-input", "Your code asked for input(). Nobody is at the keyboard during marking."),
}
_PYTHON_2 = "That is Python 2. The assignment is marked with Python 3."
_KEPT_IN = "At marking, your code can use only the files in its own folder, and no network."
# Each is given if its pattern is found in "ErrorName: detail".
_HINTS = {
    r"Missing parentheses in call to|multiple exception types must": _PYTHON_2,
    r"name '(xrange|raw_input|unicode|basestring)' is not|attribute '(iteritems|has_key)'": _PYTHON_2,
    r"^ModuleNotFoundError": "Only the standard library and the files that you submit can be imported.",
    r"^RecursionError": "A function calls itself without end, or too deeply. Check where it should stop.",
    r"^PermissionError|Read-only file system": _KEPT_IN,
    r"^FileNotFoundError": "At marking, your folder holds only your Python files and the case at hand.",
    r"operation on closed file": "A file was used after it was closed. Do not close sys.stdout.",
}


def describe_failure(answer: Answer) -> Finding:
    detail = f": {answer.detail}" if answer.detail else ""
    if answer.outcome != "raised":
        return Finding(
            answer.outcome, STOPPED[answer.outcome].format(limit=answer.cpu_limit), place=answer.place
        )
    if answer.error in _BY_ERROR:
        code, seen = _BY_ERROR[answer.error]
    elif answer.error in ("SyntaxError", "IndentationError", "TabError"):
        code, seen = "syntax-error", f"Python cannot read your file. {answer.error}{detail}"
    else:
        code, seen = "crashed", f"Your code stopped with {answer.error or 'an error'}{detail}"
    hints = [words(hint) for pattern, hint in _HINTS.items() if re.search(pattern, answer.error + detail)]
    for place, reason in answer.skipped_imports if answer.error == "NameError" else ():
        hints.append(Part("cause", f"the import at {place} failed ({reason})."))
        hints.append(words(_HINTS["^ModuleNotFoundError"]))
    return Finding(code, seen, details=tuple(hints), place=answer.place)
