"""Time and memory to read a class with hostile archives in it: python -m benchmarks.archives"""

import io
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path

from grader.course_files import SUBMITTED_FILES, model_answer
from grader.marking.intake.limits import MB
from grader.workflow.platforms import read_class

HONEST = 200


def zipped(files: Iterable[tuple[str, bytes]], method: int = zipfile.ZIP_DEFLATED) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, data in files:
            archive.writestr(name, data)
    return packed.getvalue()


def empty_files(name: str, how_many: int) -> bytes:
    return zipped(((name.format(number), b"") for number in range(how_many)), zipfile.ZIP_STORED)


def bomb() -> bytes:
    inner = zipped([("a.pdf", bytes(60 * MB))], zipfile.ZIP_STORED)
    return zipped((f"{number}.zip", inner) for number in range(10))


# What is added to the honest class: how many students, and the zip that each sends.
ADDITIONS: dict[str, tuple[int, Callable[[], bytes]]] = {
    "nothing": (0, bytes),
    "a zip bomb": (1, bomb),
    "300,000 entries": (1, lambda: empty_files("{}", 300_000)),
    "59,000 entries with long names": (1, lambda: empty_files("\U0001f600" + "n" * 110 + "{}", 59_000)),
    "59,000 entries 39 folders deep": (1, lambda: empty_files("d/" * 39 + "{}", 59_000)),
    "100 with 4.9 MB of Python each": (100, lambda: zipped([("p1.py", bytes(4_900_000))])),
}


def measure(download: Path) -> None:
    start = time.process_time()
    submissions = read_class(download, SUBMITTED_FILES, download).submissions
    whole = sum(len(each.files) == len(SUBMITTED_FILES) for each in submissions)
    status = Path("/proc/self/status").read_text()
    peak_kb = int(status.partition("VmHWM:")[2].split()[0])
    print(
        f"{time.process_time() - start:5.1f} CPU s {peak_kb / 1000:5.0f} MB   {whole} of {HONEST} honest read"
    )


def main() -> None:
    honest = zipped((name, text.encode()) for name, text in model_answer().items())
    with tempfile.TemporaryDirectory() as folder:
        download = Path(folder, "download.zip")
        for title, (students, make) in ADDITIONS.items():
            zips = [make()] * students + [honest] * HONEST
            download.write_bytes(
                zipped((f"A_{n}_assignsubmission_file/a.zip", z) for n, z in enumerate(zips))
            )
            print(f"{title:32}", end="", flush=True)
            subprocess.run([sys.executable, "-m", "benchmarks.archives", download], check=True)


if __name__ == "__main__":
    measure(Path(sys.argv[1])) if sys.argv[1:] else main()
