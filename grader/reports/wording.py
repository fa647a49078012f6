"""Phrases that every report shares."""

from grader.marking.results import Results


def number(points: float | None) -> str:
    return "no mark" if points is None else f"{points:g}"


def partial_notice(results: Results) -> str:
    """Empty when every problem was marked."""
    if not results.partial:
        return ""
    return f"Partial marking: only {', '.join(results.students[0].problems)}. This is not the final mark."
