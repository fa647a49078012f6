"""Slips in the labs' tables: how many are mended, how many falsely, and at what cost.

    python -m benchmarks.labs.slips [--quick] [declared] [machine_made]

A repair is false if the code, edited as the feedback shows, loses marks under another secret.
"""

import os
import random
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import islice
from typing import NamedTuple

from benchmarks.labs.figures import is_quick, print_table, run_parts
from grader.course_files import lab_names
from grader.lab import Table
from grader.lab.trying import edited, folder_of, mark, mistakes, model_answer
from grader.marking.results import StudentResult
from tests.fixtures.catalogue.machine_slips import make_slip
from tests.fixtures.catalogue.repairs import as_mended, edits_shown, is_mended_at

MACHINE_MADE = 15  # for each lab, that lose marks
COLUMNS = ("Lost marks", "Mended at its line", "At another", "Falsely", "CPU s without", "CPU s with")


class Faulty(NamedTuple):
    label: str
    problem: str
    lines: Iterable[int]
    files: dict[str, str]


def _timed(lab: str, faulty: Faulty, slips: bool) -> tuple[StudentResult, float]:
    before = sum(os.times()[:2])
    result = mark(lab, faulty.files, [faulty.problem], "bench", slips=slips)
    return result, sum(os.times()[:2]) - before + result.problems[faulty.problem].cpu_seconds


def _measure(lab: str, faulty: Faulty) -> dict[str, float]:
    """Nothing, if the fault costs no marks."""
    plain, plain_seconds = _timed(lab, faulty, slips=False)
    if plain.total == plain.out_of:
        return {}
    result, seconds = _timed(lab, faulty, slips=True)
    is_mended = bool(edits_shown(result))
    is_here = any(is_mended_at(result, f"{faulty.problem}.py", line) for line in faulty.lines)
    again = mark(lab, as_mended(faulty.files, result), [faulty.problem], "other") if is_mended else None
    is_false = bool(again and again.total != again.out_of)
    shown = [edit.new.strip() for edit in edits_shown(result)]
    note = f"{plain.total} -> {result.total} in {seconds:.1f} s {shown}{' FALSE' * is_false}"
    print(f"{lab} {faulty.label}: {note}", file=sys.stderr, flush=True)
    figures = (1, is_here, is_mended and not is_here, is_false, plain_seconds, seconds)
    return dict(zip(COLUMNS, figures, strict=True))


def _row(lab: str, faults: Iterable[Faulty], most: int | None) -> list[object]:
    mark(lab, model_answer(lab), _tables_only(lab), "bench")  # so that making the cases is not timed
    total: Counter[str] = Counter()
    for figures in islice(filter(None, (_measure(lab, each) for each in faults)), 1 if is_quick() else most):
        total.update(figures)
    return [lab, *(f"{total[column]:.0f}" for column in COLUMNS)]


def _tables_only(lab: str) -> list[str]:
    problems = folder_of(lab).lab.problems
    return [each.id for each in problems if all(isinstance(check, Table) for check in each.checks)]


def _declared(lab: str) -> Iterator[Faulty]:
    model = model_answer(lab)
    for code, mistake in mistakes(lab).items():
        file, files = mistake.edits[0].file, edited(model, *mistake.edits)
        spans = SequenceMatcher(None, model[file].split("\n"), files[file].split("\n")).get_opcodes()
        lines = [n for tag, *_, start, end in spans if tag != "equal" for n in range(start + 1, end + 1)]
        if (problem := file.removesuffix(".py")) in _tables_only(lab):
            yield Faulty(code, problem, lines, files)


def _machine_made(lab: str) -> Iterator[Faulty]:
    rng, model = random.Random(f"slips in {lab}"), model_answer(lab)
    while True:
        problem = rng.choice(_tables_only(lab))
        slip = make_slip(model | {"parse.py": ""}, problem, rng)
        yield Faulty(str(slip), problem, [slip.line], model | {slip.file: slip.files[slip.file]})


def declared() -> None:
    print_table(["Lab", *COLUMNS], (_row(lab, _declared(lab), None) for lab in lab_names()))


def machine_made() -> None:
    print_table(["Lab", *COLUMNS], (_row(lab, _machine_made(lab), MACHINE_MADE) for lab in lab_names()))


if __name__ == "__main__":
    run_parts(declared, machine_made)
