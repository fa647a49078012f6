"""The similarity page and the closing table."""

from pathlib import Path

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.table import Column, Table

from grader.marking.submission import Submission
from grader.marking.writing import write_atomically
from grader.reports.rendering import templates_of
from grader.similarity.comparison import Comparison
from grader.similarity.ranking import LEAST_OVERLAP

CAUTION = "Code can be alike for good reasons. Read the passages before you draw any conclusion."
_TABLE_ROWS = 10
_NAMES_IN_TERMINAL = 5


def write_page(comparison: Comparison, notes: list[str], path: Path) -> None:
    pages = templates_of("grader.similarity")
    pages.filters.update(label=label, percent=_percent)
    page = pages.get_template("similarity.html").render(
        comparison=comparison,
        summary=_summary(comparison),
        notes=[*notes, *_gaps(comparison, comparison.class_size)],
        caution=CAUTION,
        least_overlap=LEAST_OVERLAP,
    )
    write_atomically(path, page)


def print_table(comparison: Comparison, notes: list[str], page: Path) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    numbers = [Column(heading, justify="right", no_wrap=True) for heading in ("Pair", "Overlap")]
    names = [Column(heading, overflow="fold") for heading in ("Submission", "Compared with")]
    table = Table(*numbers, *names, box=SIMPLE_HEAD, pad_edge=False)
    for rank, pair in enumerate(comparison.pairs[:_TABLE_ROWS], 1):
        table.add_row(str(rank), _percent(pair.overlap), label(pair.first), label(pair.second))
    if comparison.pairs:
        console.print(table)
    lines = [_summary(comparison), *notes, *_gaps(comparison, _NAMES_IN_TERMINAL)]
    lines += [CAUTION, f"Side by side: {page}"] if comparison.pairs else [f"Report: {page}"]
    console.print("\n".join(lines), soft_wrap=True)


def label(submission: Submission) -> str:
    """A student's name with their id, because two students can have one name."""
    return submission.name if submission.id in submission.name else f"{submission.name} ({submission.id})"


def _percent(share: float) -> str:
    return "<1%" if 0 < share < 0.01 else f"{share:.0%}"


def _summary(comparison: Comparison) -> str:
    size = comparison.class_size
    summary = f"Compared {size} submissions with each other" if size > 1 else "Compared 1 submission"
    if comparison.others:
        summary += f"{' and' if size > 1 else ''} with {comparison.others} from elsewhere"
    if not comparison.pairs:
        return f"{summary}. No pair overlaps by {_percent(LEAST_OVERLAP)} or more."
    if size - len(comparison.without_code) < 10:  # too few for anything to be typical
        return f"{summary}."
    return f"{summary}. The median overlap with the closest match is {_percent(comparison.typical_overlap)}."


def _gaps(comparison: Comparison, most_names: int) -> list[str]:
    """Notes on whom the ranking says nothing about, and why."""

    def names(submissions: list[Submission]) -> str:
        more = f" and {len(submissions) - most_names} more" if len(submissions) > most_names else ""
        return ", ".join(map(label, submissions[:most_names])) + more

    gaps = []
    if comparison.without_code:
        gaps.append(f"No readable code beyond the starters: {names(comparison.without_code)}.")
    if comparison.mostly_common:
        gaps.append(
            f"Mostly code that many submissions share, which is left out: {names(comparison.mostly_common)}. "
            "If that code was not handed out, run again with a higher --common-above."
        )
    return gaps
