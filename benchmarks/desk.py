"""How long the desk takes to open an item and to save a decision, by class size: python -m benchmarks.desk

Each class is one marked submission, copied with a line of its own for each student. Half of all the items are
decided beforehand, and the desk writes its reports in the background, as it does in use.
"""

import re
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from statistics import median

import httpx

from grader.appeals import open_results
from grader.course_files import model_answer
from grader.kits.sources import edited, write_submission
from grader.marking.settings import HandMarkedPart, Settings
from grader.pacman.course.example import CLAIMS_EVERY_WIN
from grader.workflow import deciding, mark
from tests.fixtures.desk import served, signed_in

SIZES = (20, 2000)
MOST_TIMES_AS_LONG, MOST_MILLISECONDS = 2, 200
_ITEMS_TIMED = 40
_SETTINGS = Settings(part=[HandMarkedPart(id="report", title="Report", points=10, files=["report.md"])])


def grow(folder: Path, size: int) -> None:
    with open_results(folder) as marked:
        ledger, (first,) = marked.ledger, marked.marking.entries
        files, entries = ledger.files(first.work), []
        with ledger.together():
            for number in range(size):
                own = {name: data + f"# {number}\n".encode() for name, data in files.items()}
                work, who = ledger.keep_files(own), replace(first.submission, id=str(number))
                entries.append(replace(first, submission=who, original=who, work=work, downloaded=work))
        ledger.keep_marking(replace(marked.marking, entries=entries))
        marked.refresh()
        reason = "The transcript has no moves, and the code plays none."
        deciding.decide(
            marked,
            [deciding.draft(marked, entry, id, None, reason) for entry in entries for id in ("p2", "p4")],
        )
        marked.publish()


def measure(folder: Path) -> dict[str, list[float]]:
    """Work through the queue as a person does, and give the milliseconds of each step."""
    taken: dict[str, list[float]] = defaultdict(list)

    def timed(step: str, client: httpx.Client, address: str, **form: str) -> httpx.Response:
        began = time.perf_counter()
        response = client.request("POST" if form else "GET", address, data=form).raise_for_status()
        taken[step].append(1000 * (time.perf_counter() - began))
        return response

    began = time.perf_counter()
    with served(folder) as (_, address), signed_in(address, "Assistant") as client:
        print(f"  Ready in {time.perf_counter() - began:.1f} s")
        address = "/item?student=0&problem=p5"
        for _item in range(_ITEMS_TIMED):
            (version,) = re.findall('data-page-version="(.*?)"', timed("open", client, address).text)
            form = {"page_version": version, "points": "1", "reason": "A start."}
            address = timed("save", client, address.replace("/item", "/decide"), **form).json()["go"]
            time.sleep(0.1)
    return taken


def main() -> int:
    medians: dict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        work, seed = Path(scratch, "work"), Path(scratch, "seed")
        write_submission(work, edited(model_answer(), *CLAIMS_EVERY_WIN) | {"report.md": "Words. " * 500})
        mark(work, seed, settings=_SETTINGS, secret="benchmark")
        for size in SIZES:
            folder = shutil.copytree(seed, Path(scratch, str(size)))
            grow(folder, size)
            print(f"{size:,} students")
            for step, times in measure(folder).items():
                medians[step].append(median(times))
                print(f"  {step}: median {median(times):.1f} ms, slowest {max(times):.1f} ms")
    is_met = all(
        large <= min(MOST_TIMES_AS_LONG * small, MOST_MILLISECONDS) for small, large in medians.values()
    )
    ratios = ", ".join(f"{step} {large / small:.2f}" for step, (small, large) in medians.items())
    print(f"Times as long: {ratios}. The target is {'met' if is_met else 'MISSED'}.")
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
