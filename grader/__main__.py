"""`python -m grader`: the student's commands."""

from __future__ import annotations

import os
import sys

_USAGE = """\
usage: python -m grader COMMAND
  check   run every public check, and estimate the mark
  pack    write the zip to upload, and test it
  watch   replay a case or a transcript
Add --help after a command for more."""


def main(argv: list[str]) -> int:
    from grader.student.console import prepare_console
    from grader.student.core import commands
    from grader.student.core.kit import KIT_FOLDER, labs_test_cases
    from grader.student.core.tracebacks import INTERRUPTED
    from grader.student.pacman.commands import watch
    from grader.student.pacman.layout import LayoutError

    prepare_console()
    command = {"check": commands.check, "pack": commands.pack, "watch": watch.main}.get("".join(argv[:1]))
    if not command:
        asked = argv[:1] in (["-h"], ["--help"], ["help"])
        print(_USAGE, file=sys.stdout if asked else sys.stderr)
        return 0 if asked else 2
    if command is watch.main and labs_test_cases(KIT_FOLDER, os.curdir):
        print("In a lab, run a problem's file with --watch. For more: python p1.py --help", file=sys.stderr)
        return 2
    try:
        return command(argv[1:])
    except KeyboardInterrupt:
        print("\nStopped by Ctrl-C.", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # as in `check | head`
        return 1
    except (LayoutError, OSError) as error:
        print(f"grader {argv[0]}: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    if not __package__:  # run from another folder, as `python path/to/grader check`
        sys.path[0] = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    sys.exit(main(sys.argv[1:]))
