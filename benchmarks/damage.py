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

_TESTS = Path(__file__).resolve().parent.parent / "tests"
FOLDERS = {path.parent.name: path for path in sorted(_TESTS.glob("released/format*/results"))}
_WITHOUT_WHOLE_BACKUP = (FOLDERS["format1"], FOLDERS["format2"])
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
        is_mendable = (
            name == "store.sqlite" and "--mend" in run.stderr and folder not in _WITHOUT_WHOLE_BACKUP
        )
        if is_mendable and not _is_put_back(folder, copy):
            return "NOT PUT BACK"
        if run.exit_code:
            return REFUSED if name in run.stderr else f"NOT NAMED {run.stderr}"
        if _marks(copy) == _marks(folder):
            return SAME
        return NAMED if any(note in run.stdout for note in _NOTES) else "SILENTLY CHANGED"


def _is_put_back(folder: Path, copy: Path) -> bool:
    """Whether `review --mend` leaves a store that gives the folder's marks."""
    (copy / "results.json").unlink()
    return not CliRunner().invoke(app, ["review", str(copy), "--mend"]).exit_code and _marks(copy) == _marks(
        folder
    )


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
