"""Phrases that every report shares."""

from grader.marking.results import Results, StudentResult

# Every other code reads well enough as words.
_TITLES = {
    "draft": "Left as a draft",
    "late": "Late submission",
    "override": "Decision of the teaching staff",
    "marker-fault": "A fault in the marker",
    "k-counts-turns": "Depth counted in turns, not rounds",
    "k-ignored": "Depth ignored",
    "one-round-short": "Search stops a round too soon",
    "first-ghost-only": "Search sees only the first ghost",
    "mean-for-min": "Average taken in place of the minimum",
    "min-for-mean": "Minimum taken in place of the average",
    "not-the-search": "Moves that this search cannot choose",
    "search-probes": "Search positions",
    "not-sorted": "Moves not sorted",
    "not-seeded": "Game not seeded",
    "opening": "Wrong opening lines",
    "printed": "Transcript printed, not returned",
    "plays-on": "Play goes on after the game ends",
    "stuck-line": "Wrong line for a stuck ghost",
    "win-line": "Wrong WIN line",
}


def number(points: float | None) -> str:
    return "no mark" if points is None else f"{points:g}"


def partial_notice(results: Results) -> str:
    """Empty when every problem was marked."""
    if not results.partial:
        return ""
    return f"Partial marking: only {', '.join(results.students[0].problems)}. This is not the final mark."


def total(student: StudentResult) -> str:
    return "no grade" if student.total is None else f"{student.total:g} out of {student.out_of:g}"


def change(points_lost: float) -> str:
    """An override that raises a mark is a negative loss."""
    return f"{-points_lost:+g}"


def count(how_many: int, noun: str) -> str:
    return f"{how_many:,} {noun}{'s' * (how_many != 1)}"


def finding_title(code: str) -> str:
    words = code.replace("-", " ").replace("pacman", "Pac-Man")
    return _TITLES.get(code) or words[:1].upper() + words[1:]
