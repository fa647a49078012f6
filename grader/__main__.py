"""`python -m grader`: the student's commands."""

from __future__ import annotations

import gc
import os
import sys
from importlib import import_module
from importlib.util import find_spec

if not __package__:  # run from another folder, as `python path/to/grader check`
    sys.path[0] = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))

from grader.student.core.clashes import put_standard_modules_first

put_standard_modules_first()

# ruff: noqa: E402
from grader.student import OBJECTS_BETWEEN_COLLECTIONS
from grader.student.console import prepare_console
from grader.student.core.plan import DamagedFile
from grader.student.core.tracebacks import INTERRUPTED
from grader.student.home.check import Kit
from grader.student.home.commands import check_command, pack_command
from grader.student.home.kit import KIT_FOLDER, UsageError, labs_test_cases
from grader.student.text import BadInput

_USAGE = """\
usage: python -m grader COMMAND
  check   run every public check, and estimate the mark
  pack    write the zip to upload, and test it
  play    in a lab: play its game yourself, in a browser
  show    in Pac-Man: play a case, a position or a game again, and say what went wrong
  tree    in Pac-Man: draw what your search did for one move
  watch   in Pac-Man: replay a case or a transcript
Add --help after a command for more."""
_PACMANS_OWN = {"show": "show", "tree": "tree_command", "watch": "watch"}  # the module of each, in tutor/


def find_kit(folder: str) -> Kit:
    """A lab, in its kit or for its folder in a checkout. Otherwise the Pac-Man assignment."""
    if not (test_cases := find_lab(folder)):
        from grader.student.tutor.plan import pacman_kit

        return pacman_kit()
    from grader.student.lab.checking import lab_kit

    return lab_kit(test_cases)


def find_lab(folder: str) -> str | None:
    """The lab's test_cases. A kit has the code for Pac-Man or for labs, never both."""
    return labs_test_cases(KIT_FOLDER, folder, os.curdir) if find_spec("grader.student.lab") else None


def play(arguments: list[str]) -> int:
    if not find_lab(os.curdir):
        raise UsageError("Only a lab has a game for you to play. Run this in a lab's folder.")
    from grader.student.lab.play.command import play_command

    return play_command(arguments, find_kit)


def main(argv: list[str]) -> int:
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    prepare_console()
    command, *arguments = argv or [""]
    if command not in ("check", "pack", "play", *_PACMANS_OWN):
        asked = command in ("-h", "--help", "help")
        print(_USAGE, file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 2
    if command in _PACMANS_OWN and labs_test_cases(KIT_FOLDER, os.curdir):
        print("In a lab, run a problem's file with --watch. For more: python p1.py --help", file=sys.stderr)
        return 2
    try:
        if command in _PACMANS_OWN:
            return int(import_module(f"grader.student.tutor.{_PACMANS_OWN[command]}").main(arguments))
        if command == "play":
            return play(arguments)
        return (check_command if command == "check" else pack_command)(arguments, find_kit)
    except KeyboardInterrupt:
        print("\nStopped by Ctrl-C.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # as in `check | head`
        return 1
    except (BadInput, OSError) as error:
        remedy = " Copy it from the kit again." if isinstance(error, DamagedFile) else ""
        print(f"grader {command}: {error}{remedy}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
