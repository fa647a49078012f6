"""Compare marks with those that were last written to a results folder."""

import json
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from grader.marking.results import Results
from grader.reports.wording import number

_OF_DECISIONS = {"override", "adjustment", "hand-marked", "edition"}


class Move(NamedTuple):
    """One student's marks that have changed."""

    text: str
    was_decided: bool  # a person had a hand in the old ones


def moves_since_written(results: Results, folder: Path) -> list[Move]:
    """Empty also if the folder has no results.json that can be read."""
    moves = []
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        data = json.loads((folder / "results.json").read_bytes(), object_hook=_finding_as_code)
        written = {each["id"]: each for each in data["students"]}
        for student in (student for student in results.students if student.id in written):
            old = written[student.id]
            was = {id: problem["points"] for id, problem in old["problems"].items()} | {"total": old["total"]}
            now = {id: problem.points for id, problem in student.problems.items()} | {"total": student.total}
            if moved := [
                f"{id} {number(was.get(id))} to {number(now[id])}" for id in now if was.get(id) != now[id]
            ]:
                codes = [code for each in (old, *old["problems"].values()) for code in each["findings"]]
                moves.append(Move(f"{student.id} ({', '.join(moved)})", not _OF_DECISIONS.isdisjoint(codes)))
    return moves


def _finding_as_code(data: dict[str, Any]) -> object:
    """Drop a finding's bulk as soon as it is read."""
    return data["code"] if "points_lost" in data else data
