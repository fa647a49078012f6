"""The progress bar and the closing table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn
from rich.table import Column, Table

from grader.marking.results import Results
from grader.reports.wording import number, partial_notice


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Yields a function that takes the fraction done. In a log file, the bar is a line for each tenth."""
    console = Console(stderr=True)
    columns = label, BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task(label, total=1)

        def update(fraction: float) -> None:
            is_next_tenth = int(fraction * 10) > int(bar.tasks[0].completed * 10)
            bar.update(task, completed=fraction)
            if is_next_tenth and not console.is_terminal and (bar.tasks[0].elapsed or 0) > 5:
                console.print(f"{label} {fraction:.0%}")

        yield update


def print_summary(results: Results, folder: Path) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    headings = [*map(str.upper, results.students[0].problems), "Total"]
    marks = [Column(heading, justify="right", no_wrap=True) for heading in headings]
    table = Table(Column("Student", overflow="fold"), *marks, "Review", box=SIMPLE_HEAD, pad_edge=False)
    for student in results.students:
        points = [*(problem.points for problem in student.problems.values()), student.total]
        review = dict.fromkeys(item.problem or "files" for item in student.review)
        table.add_row(student.id, *map(number, points), " ".join(review))
    console.print(table)
    waiting = sum(bool(student.review) for student in results.students)
    summary = f"Marked {len(results.students)}, out of {results.students[0].out_of:g}; {waiting} for review."
    where = f"Marks, feedback and the review list: {folder / 'index.html'}"
    for line in filter(None, [*results.notes, partial_notice(results), summary, where]):
        console.print(line, soft_wrap=True)
