"""Tell a student why their code did not give an answer."""

from __future__ import annotations

import os
import sys

_GRADER_FOLDER = os.path.abspath(os.path.join(__file__, "..", "..", "..")) + os.sep
_PYTHONS_FOLDER = os.path.dirname(os.__file__) + os.sep
_MOST_FRAMES = 8
INTERRUPTED = 130  # the exit status after Ctrl-C


def explain_exception(error: BaseException) -> str:
    """Describe an exception: one sentence for a blank starter, else a traceback of the student's frames."""
    import traceback

    if isinstance(error, NotImplementedError) and (frames := _students_frames(error)):
        file, _, function, _ = frames[-1]
        return f"{function} in {os.path.basename(file)} isn't written yet."
    if isinstance(error, SystemExit):
        return f"Your code called exit(). It must return its result.\n{_show_frames(error)}".rstrip()
    summary = "".join(traceback.format_exception_only(type(error), error)).rstrip()
    return f"Your code stopped with an error:\n{_show_frames(error)}{summary}"


def exit_after_interrupt(error: KeyboardInterrupt, during: str) -> SystemExit:
    frames = _show_frames(error)
    where = f" Your code was here:\n{frames.rstrip()}" if frames else ""
    print(f"\nStopped by Ctrl-C during {during}.{where}", file=sys.stderr)
    return SystemExit(INTERRUPTED)


def describe_value(value: object) -> str:
    if isinstance(value, (tuple, list)):
        return f"a tuple or list of {len(value)} items"
    return "None" if value is None else "a string" if isinstance(value, str) else "another type of value"


def _students_frames(error: BaseException) -> list[tuple[str, int, str, str | None]]:
    import traceback

    return [
        (frame.filename, frame.lineno or 0, frame.name, frame.line)
        for frame in traceback.extract_tb(error.__traceback__)
        if not frame.filename.startswith((_GRADER_FOLDER, _PYTHONS_FOLDER, "<frozen"))
    ]


def _show_frames(error: BaseException) -> str:
    """Format the student's frames of a traceback. A deep recursion is cut down to its two ends."""
    import traceback

    frames, half = _students_frames(error), _MOST_FRAMES // 2
    if len(frames) <= _MOST_FRAMES:
        return "".join(traceback.format_list(frames))
    gap = f"  ... {len(frames) - _MOST_FRAMES} more calls ...\n"
    return "".join([*traceback.format_list(frames[:half]), gap, *traceback.format_list(frames[-half:])])
