"""What `pacgrade` prints: the progress bar, the table of marks and games on record."""

import os
import shlex
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeElapsedColumn
from rich.table import Column, Table

from grader.marking.calls import Calls
from grader.marking.levels import Level, describe
from grader.marking.results import Results, StudentResult
from grader.marking.verdict import Rerun
from grader.reports.wording import count, outcomes, partial_notice, to_review
from grader.student.text import printable

_ROWS_PER_TABLE = 100  # then the headings come again


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], None]]:
    """Show a bar, and yield a function that takes the fraction done. In a log it is a line for each tenth."""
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


def print_summary(results: Results, folder: Path, upload_steps: list[str]) -> None:
    """After a marking: print everyone's marks, and what to do next."""
    print_marks(results.students)
    level = results.containment
    print_lines(
        *results.notes,
        partial_notice(results),
        "" if level == Level.BUBBLEWRAP else describe(level),
        f"Marked {count(len(results.students), 'student')} on Python {results.python}. "
        f"Totals are out of {results.students[0].out_of:g}.",
        f"Marks and feedback: {folder / 'index.html'}",
        *upload_steps,
        "For the final marking, choose another --out." if results.practice else queue_line(results, folder),
    )


def print_marks(students: list[StudentResult]) -> None:
    for first in range(0, len(students), _ROWS_PER_TABLE):
        _console().print(_table_of_marks(students[first : first + _ROWS_PER_TABLE]))


def queue_line(results: Results, folder: Path) -> str:
    is_waiting = any(student.review for student in results.students)
    desk = f" Open the desk: {program()} serve {shlex.quote(str(folder))}" if is_waiting else ""
    return f"{to_review(results.students)}.{desk}"


def program() -> str:
    """What to type to run pacgrade, which run.py does not put on the PATH."""
    return os.environ.get("PACGRADE_COMMAND", "pacgrade")


def _table_of_marks(students: list[StudentResult]) -> Table:
    headings = [*map(str.upper, students[0].problems), "Total"]
    marks = [Column(heading, justify="right", no_wrap=True, min_width=5) for heading in headings]
    table = Table(Column("Student", overflow="fold"), *marks, "Review", box=SIMPLE_HEAD, padding=0)
    for student in students:
        points = [*(problem.points for problem in student.problems.values()), student.total]
        review = dict.fromkeys(item.problem or "all" for item in student.review)
        cells = ["-" if value is None else f"{value:g}" for value in points]
        label = student.id if student.name == student.id else f"{student.id} {student.name}"
        table.add_row(label, *cells, " ".join(review))
    return table


def print_games(calls: Calls) -> None:
    table = Table("Game", "Arguments", "Outcome", "Input", box=SIMPLE_HEAD, pad_edge=False)
    for number, record in enumerate(calls, 1):
        table.add_row(str(number), record["what"], record["outcome"].partition(":")[0], record["given"][:48])
    _console().print(table)
    print_lines(*(f"{how_many:>6,}  {outcome}" for outcome, how_many in outcomes(calls)))


def print_game(record: dict[str, Any], rerun: Rerun) -> None:
    """Print a game that was run again. Only the game goes to stdout, so that it can be saved and watched."""
    print_lines("\n".join(printable(line, 1000) for line in rerun.text.split("\n")))
    same = "the same as" if rerun.is_same else "NOT the same as"
    _console(stderr=True).print(f"This is {same} the result on record ({record['outcome']}).")


def print_lines(*lines: str) -> None:
    for line in filter(None, lines):
        _console().print(line, soft_wrap=True)


def _console(stderr: bool = False) -> Console:
    """Make a console that never reads students' text as rich's markup."""
    console = Console(markup=False, highlight=False, emoji=False, stderr=stderr)
    if not console.is_terminal:
        console.width = 200  # a log file need not fold a long name
    return console
