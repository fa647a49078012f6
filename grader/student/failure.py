"""Tell a student why their code did not give an answer."""

from __future__ import annotations

import os

_GRADER_FOLDER = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep


def print_verdict(case: int, verdict: str) -> None:
    print(f"----------> Test case {case} {verdict} <----------")


def explain_exception(error: Exception) -> str:
    """One sentence for a blank starter; otherwise the traceback without the grader's own frames."""
    import traceback

    frames = traceback.extract_tb(error.__traceback__)
    frames[:] = [frame for frame in frames if not frame.filename.startswith(_GRADER_FOLDER)]
    if isinstance(error, NotImplementedError) and frames:
        return f"{frames[-1].name} in {os.path.basename(frames[-1].filename)} isn't written yet."
    lines = [*frames.format(), *traceback.format_exception_only(type(error), error)]
    return "Your code stopped with an error:\n" + "".join(lines).rstrip()


def describe_value(value: object) -> str:
    return "None" if value is None else f"a value of type {type(value).__name__}"
