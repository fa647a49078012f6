"""Put a call that gave no answer into words for the student."""

import re

from grader.marking.answer import Answer
from grader.student.core.finding import Finding

_BY_OUTCOME = {
    "out-of-time": "Your code was stopped by the limit of {limit:.1f} CPU seconds for one call.",
    "waiting": "Your code was stopped by the limit on waiting: it was asleep or blocked, not computing.",
    "out-of-memory": "Your code was stopped by the memory limit.",
    "too-much-output": "Your code was stopped by the limit on printing.",
    "too-much-written": "Your code was stopped by the limit on the size and number of files that it writes.",
    "too-many-processes": "Your code was stopped by the limit on the number of processes and threads.",
    "too-large": "Your function returned far more text than any game needs, so it could not be read.",
    "died": "Python ended in the middle of your code, as it does after os._exit() or a crash.",
    "unreadable": "Your code's result could not be read: it was too large, or its channel was written to.",
}
_BY_ERROR = {
    "NotImplementedError": ("not-written", "This function isn't written yet."),
    "MemoryError": ("out-of-memory", _BY_OUTCOME["out-of-memory"]),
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


def describe_failure(answer: Answer, hidden: bool = False) -> Finding:
    """On a hidden case the exception's own text is left out, since it could quote the case."""
    detail = f": {answer.detail}" if answer.detail and not hidden else ""
    if answer.outcome != "raised":
        code, message = answer.outcome, _BY_OUTCOME[answer.outcome].format(limit=answer.cpu_limit)
    elif answer.error in _BY_ERROR:
        code, message = _BY_ERROR[answer.error]
    elif answer.error in ("SyntaxError", "IndentationError", "TabError"):
        code, message = "syntax-error", f"Python cannot read your file. {answer.error}{detail}"
    else:
        code, message = "crashed", f"Your code stopped with {answer.error or 'an error'}{detail}"
    if answer.place:
        message += f"\n{answer.place}:  {answer.place.source}"
    for pattern, hint in _HINTS.items():
        if answer.outcome == "raised" and re.search(pattern, answer.error + detail):
            message += f"\n{hint}"
    if answer.error == "NameError" and not hidden:
        for place, reason in answer.skipped_imports:
            message += f"\nThe import at {place} had failed ({reason}). Use the standard library only."
    return Finding(code, message)


def describe_value(value: object) -> str:
    if isinstance(value, list):
        return f"a tuple or list of {len(value)} items"
    return "None" if value is None else "a string" if isinstance(value, str) else "another type of value"
