"""Damage each stored file of a results folder at seeded places, and count what `pacgrade review` makes of it.

Run `python -m benchmarks.damage [PLACES]`. It exits with 1 after a traceback, or a change without a word.
"""

import json
import random
import shutil
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from typer.testing import CliRunner

from grader.cli import app
from grader.marking.store.mending import open_for_marking
from grader.marking.store.salvage import salvage

_TESTS = Path(__file__).resolve().parent.parent / "tests"
FOLDERS = {"format 1": _TESTS / "released/format1/results", "format 2": _TESTS / "marking/store/format2"}
SAME, REFUSED, NAMED = "same marks", "refused, by name", "other marks, with a note"
_STORED = ("store.sqlite", "overrides.toml", "secret.txt", "results.json")
_NOTES = ("has changed or lost", "differ from those last written")


def stored_files(folder: Path) -> list[str]:
    paths = (path for name in _STORED for path in (folder / name, folder / "backup" / name))
    return [path.relative_to(folder).as_posix() for path in paths if path.is_file()]


def damaged(data: bytes, places: int, seed: str) -> Iterator[bytes]:
    """Cut the data at a quarter of the places, and flip a bit at the rest."""
    chance = random.Random(seed)
    for number in range(places):
        place = chance.randrange(len(data))
        flipped = bytes([data[place] ^ 1 << chance.randrange(8)])
        yield data[:place] + flipped + data[place + 1 :] if number % 4 else data[:place]


def outcome(folder: Path, name: str, data: bytes) -> str:
    """What comes of a copy of the folder in which one file holds `data`."""
    with TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(folder, Path(scratch, "results")))
        (copy / name).write_bytes(data)
        run = CliRunner().invoke(app, ["review", str(copy)])
        if not isinstance(run.exception, SystemExit | None):
            return f"TRACEBACK {run.exception!r}"
        if name == "store.sqlite" and "newer pacgrade" not in run.stderr and not _rebuilds(folder, copy):
            return "REBUILT WRONGLY"
        if run.exit_code:
            return REFUSED if name in run.stderr else f"NOT NAMED {run.stderr}"
        if _marks(copy) == _marks(folder):
            return SAME
        return NAMED if any(note in run.stdout for note in _NOTES) else "SILENTLY CHANGED"


def _rebuilds(folder: Path, copy: Path) -> bool:
    """Whether the rebuilt store has all that was backed up, and no record that the whole one had not."""
    with open_for_marking(copy):
        pass
    whole, backed_up, rebuilt = (
        {
            record
            for record in salvage(each / "store.sqlite", set())
            if record[0] not in ("damage", "resubmission")
        }
        for each in (folder, folder / "backup", copy)
    )
    return backed_up <= rebuilt <= whole


def _marks(folder: Path) -> object:
    students = json.loads((folder / "results.json").read_bytes())["students"]
    return [(s["id"], s["total"], [each["points"] for each in s["problems"].values()]) for s in students]


def outcomes(folder: Path, name: str, places: int) -> Counter[str]:
    return Counter(
        outcome(folder, name, data) for data in damaged((folder / name).read_bytes(), places, name)
    )


def main(places: int = 200) -> int:
    seen: Counter[str] = Counter()
    for title, folder in FOLDERS.items():
        for name in stored_files(folder):
            seen += (counts := outcomes(folder, name, places))
            print(
                f"{title}, {name}: {'; '.join(f'{n} {what}' for what, n in counts.most_common())}", flush=True
            )
    return 0 if seen.keys() <= {SAME, REFUSED, NAMED} else 1


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
