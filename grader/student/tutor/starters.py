"""What the starters share: their command lines, and a call of the student's code in its own process."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable

from grader.student.core.tracebacks import exit_after_interrupt, explain_exception
from grader.student.home.kit import UsageError

# For each argument: what it means, and which numbers it may be.
_ARGUMENTS: dict[str, tuple[str, Callable[[int], bool]]] = {
    "PROBLEM": ("a problem number, 1 to 6", lambda n: 1 <= n <= 6),
    "CASES": ("a case number, or -N for cases 1 to N", lambda n: n != 0),
    "CASE": ("a case number", lambda n: True),
    "K": ("the search depth in rounds, 1 or more", lambda n: n >= 1),
    "TRIALS": ("how many games to play, 1 or more", lambda n: n >= 1),
    "VERBOSE": ("1 to print each transcript, or 0", lambda n: n in (0, 1)),
}


def read_arguments(*names: str, example: str) -> list[int]:
    words = sys.argv[1:]
    if len(words) == len(names) and all(map(_is_valid, names, words)):
        return [int(word) for word in words]
    command = f"python {os.path.basename(sys.argv[0])}"
    meanings = [f"  {name:<8} {_ARGUMENTS[name][0]}" for name in names]
    usage = f"usage: {command} {' '.join(names)}"
    raise UsageError("\n".join([usage, *meanings, f"example: {command} {example}"]))


def _is_valid(name: str, word: str) -> bool:
    try:
        return _ARGUMENTS[name][1](int(word))
    except ValueError:
        return False


def attempt(run: Callable[[], object], doing: Callable[[], str]) -> tuple[object, str]:
    """What `run` returned, or else why it did not. After Ctrl-C, `doing` says what was interrupted."""
    try:
        return run(), ""
    except KeyboardInterrupt as error:
        raise exit_after_interrupt(error, doing()) from None
    except BrokenPipeError:  # As in `python p2.py 1 10 1 | head`, which is not the student's doing.
        raise SystemExit(0) from None
    except (Exception, SystemExit) as error:
        return None, explain_exception(error)
