"""The similarity page and the closing table."""

from pathlib import Path

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table

from grader.marking.submission import Submission
from grader.marking.writing import write_atomically
from grader.reports.rendering import templates_of
from grader.similarity.comparison import LEAST_OVERLAP, Comparison

_CAUTION = "Code can be alike for good reasons. Read the passages before you draw any conclusion."
_TABLE_ROWS = 10
_NAMES_IN_TERMINAL = 5


def write_page(comparison: Comparison, notes: list[str], path: Path) -> None:
    pages = templates_of("grader.similarity")
    pages.filters.update(label=label, percent=_percent)
    pages.globals.update(caution=_CAUTION, least_overlap=LEAST_OVERLAP, comparison=comparison)
    summary, *notes = _findings(comparison, notes, comparison.class_size)
    write_atomically(path, pages.get_template("similarity.html").render(summary=summary, notes=notes))


def print_table(comparison: Comparison, notes: list[str], page: Path) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    numbers = [Column(heading, justify="right", no_wrap=True) for heading in ("Pair", "Overlap")]
    names = [Column(heading, overflow="fold") for heading in ("Submission", "Compared with")]
    table = Table(*numbers, *names, box=SIMPLE_HEAD, pad_edge=False)
    for rank, pair in enumerate(comparison.pairs[:_TABLE_ROWS], 1):
        table.add_row(str(rank), _percent(pair.overlap), label(pair.first), label(pair.second))
    if comparison.pairs:
        console.print(table)
    ending = [_CAUTION, f"Side by side: {page}"] if comparison.pairs else [f"Report: {page}"]
    console.print(*_findings(comparison, notes, _NAMES_IN_TERMINAL), *ending, sep="\n", soft_wrap=True)


def label(submission: Submission) -> str:
    """A student's name with their id, because two students can have one name."""
    return submission.name if submission.id in submission.name else f"{submission.name} ({submission.id})"


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.01 else f"{share:.0%}"


def _findings(comparison: Comparison, notes: list[str], most_names: int) -> list[str]:
    """A summary, the notes, and whom the ranking says nothing about."""

    def names(submissions: list[Submission]) -> str:
        more = f" and {len(submissions) - most_names} more" if len(submissions) > most_names else ""
        return ", ".join(map(label, submissions[:most_names])) + more

    size, unread, common = comparison.class_size, comparison.without_code, comparison.mostly_common
    summary = f"Compared {size} submissions with each other" if size > 1 else "Compared 1 submission"
    if comparison.others:
        summary += f"{' and' if size > 1 else ''} with {comparison.others} from elsewhere"
    if not comparison.pairs:
        summary += f". No pair overlaps by {_percent(LEAST_OVERLAP)} or more"
    elif size - len(unread) >= 10:  # enough for something to be typical
        summary += f". The median overlap with the closest match is {_percent(comparison.typical_overlap)}"
    gaps = {
        "No readable code beyond the starters: {}.": unread,
        "Mostly code that many submissions share, which is left out: {}. "
        "If that code was not handed out, run again with a higher --common-above.": common,
    }
    return [f"{summary}.", *notes, *(text.format(names(some)) for text, some in gaps.items() if some)]
