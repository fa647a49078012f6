"""Print safely on any console, in colour where that is wanted."""

from __future__ import annotations

import io
import os
import sys

GREEN, RED, YELLOW = 32, 31, 33


def prepare_console() -> None:
    """Make printing escape any character that the console lacks. Call `prepare_console()` once, first."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper) and stream.errors != "backslashreplace":
            stream.reconfigure(errors="backslashreplace")


def paint(text: str, colour: int, on_stderr: bool = False) -> str:
    stream = sys.stderr if on_stderr else sys.stdout
    # The old Windows console prints the codes as text. Its successors set one of these.
    understood = os.name != "nt" or "WT_SESSION" in os.environ or "TERM_PROGRAM" in os.environ
    wanted = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return f"\x1b[{colour}m{text}\x1b[0m" if understood and wanted and stream.isatty() else text


def verdict(passed: bool, share_lost: float) -> str:
    if passed:
        return paint("PASSED", GREEN)
    return paint("PARTLY", YELLOW) if share_lost < 1 - 1e-9 else paint("FAILED", RED)


def print_verdict(case: int, passed: bool) -> None:
    print(f"----------> Test case {case} {verdict(passed, 1)} <----------", flush=True)


def warn(message: str) -> None:
    sys.stdout.flush()
    print(paint("warning:", YELLOW, on_stderr=True), message, file=sys.stderr)
