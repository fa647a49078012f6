"""Time the comparison of made-up classes: python -m benchmarks.similarity [SIZE ...]"""

import argparse
import random
import resource
import sys
import time
from collections.abc import Mapping

from grader.marking.submission import Submission
from grader.pacman.course.model import starters
from grader.similarity.comparison import compare
from tests.fixtures.catalogue.correct import MODEL, PLAIN
from tests.fixtures.catalogue.disguise import disguised

LINES = 1000  # about what a real submission has


def made_up_class(size: int) -> list[Submission]:
    """Each student has lines drawn from the model answer, so short matches abound. One pair is planted."""
    rng = random.Random(0)
    pool = [line for source in MODEL.values() for line in source.split("\n") if _is_plain_code(line)]

    def drawn() -> dict[str, str]:
        return {"helpers.py": "\n".join(rng.choices(pool, k=LINES))}

    work: list[Mapping[str, str]] = [starters() | drawn() for _ in range(size - 2)]
    work += [PLAIN, disguised(PLAIN)]
    return [
        Submission(str(number), str(number), {name: source.encode() for name, source in files.items()})
        for number, files in enumerate(work, 1)
    ]


def _is_plain_code(line: str) -> bool:
    return line.startswith("    ") and '"""' not in line and "#" not in line


def measure(size: int) -> bool:
    """Prints the size's row. True if the planted pair ranks first."""
    students = made_up_class(size)
    began = time.process_time()
    best = compare(students, [], starters()).pairs[0]
    seconds = time.process_time() - began
    found = [best.first, best.second] == students[-2:]
    peak_mib = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    figures = f"{seconds:.1f} | {1000 * seconds / size:.0f} | {peak_mib:.0f}"
    print(f"| {size:,} | {figures} | {'yes' if found else 'no'} |", flush=True)
    return found


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.similarity", description=__doc__)
    parser.add_argument("sizes", type=int, nargs="*", default=[200, 2000], help="students in each class")
    sizes = parser.parse_args().sizes
    print("| Students | CPU seconds | ms per student | Peak MiB | Planted pair first |")
    print("|--:|--:|--:|--:|---|")
    found = [measure(size) for size in sorted(sizes)]
    return 0 if all(found) else 1


if __name__ == "__main__":
    sys.exit(main())
