"""Call the student's code in their own process, as `python pN.py` and `watch` do."""

from __future__ import annotations

from collections.abc import Callable

from grader.student.core.tracebacks import exit_after_interrupt, explain_exception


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
