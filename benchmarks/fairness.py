"""How faulty work is marked: `python -m benchmarks.fairness PART [--source FOLDER]`.

FOLDER holds real submissions, one to a folder. Each part's function says what it measures.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.accuracy import Files, mark
from benchmarks.real_class import read_originals
from grader.course_files import SOLUTIONS
from grader.marking.results import ProblemResult, StudentResult
from grader.pacman.game.editions import EDITIONS
from grader.student.pacman.audit.faults import NO_SEARCH, OTHER_WAYS
from tests.fixtures.catalogue.correct import CORRECT
from tests.fixtures.catalogue.machine_slips import KINDS, MachineSlip, make_slip
from tests.fixtures.catalogue.repairs import as_mended, edits_shown, is_mended_at
from tests.fixtures.catalogue.wrong import WRONG

_PROBLEMS = [spec.id for spec in EDITIONS["pacman"]]
_NEVER_SLIPS = {"only-public-cases-pass", "ghosts-not-random", "could-not-verify", NO_SEARCH.code}
_NEVER_SLIPS |= {kind.code for kind in OTHER_WAYS.values() if kind.is_wrong_idea}
_CHANCE = 2  # points by which the secret may move a problem's mark


def steady(real: dict[str, Files], arguments: argparse.Namespace) -> None:
    """Mark each real submission under several secrets."""
    print("| | " + " | ".join(map(str.upper, _PROBLEMS)) + " | Total | Causes that vary |")
    for name, files in real.items():
        secrets = (f"{arguments.seed}-{number}" for number in range(arguments.count or 10))
        results = [mark([files], secret, edition=edition_of(files))[0] for secret in secrets]
        runs = {problem: [result.problems[problem] for result in results] for problem in _PROBLEMS}
        causes = {problem: Counter(map(_cause, some)) for problem, some in runs.items()}
        cells = [f"{_span([run.points for run in runs[p]])} {causes[p].most_common()[0][0]}" for p in runs]
        varying = {problem: dict(counts) for problem, counts in causes.items() if len(counts) > 1}
        total = _span([result.total for result in results])
        print(f"| {name} | {' | '.join(cells)} | {total} | {varying or ''} |", flush=True)


def mended(real: dict[str, Files], arguments: argparse.Namespace) -> None:
    """Make slips in right code until enough have lost marks, and count those mended at their line."""
    rng, secret = random.Random(arguments.seed), arguments.seed
    right = [files for files in real.values() if _is_right(mark([files], secret, search=False)[0])]
    kept: Counter[str] = Counter()
    found: Counter[str] = Counter()
    elsewhere = false = 0
    while kept.total() < (arguments.count or 100):
        problem = rng.choice(_PROBLEMS)
        originals = [rng.choice(some) for some in (list(CORRECT.values()), right or list(CORRECT.values()))]
        slips = [make_slip(files, problem, rng) for files in originals]
        for slip, result in zip(slips, mark([slip.files for slip in slips], secret, problem), strict=True):
            if result.total != result.out_of:
                is_found = is_mended_at(result, slip.file, slip.line)
                kept[slip.kind] += 1
                found[slip.kind] += is_found
                elsewhere += bool(edits_shown(result)) and not is_found
                false += (is_false := _is_false_repair(slip.files, problem, result))
                _note(problem, slip, result, "found" if is_found else "MISSED", "FALSE" * is_false)
    print("| Kind of slip | Lost marks | Mended at its line |\n|---|--:|--:|")
    for kind in KINDS:
        print(f"| {kind} | {kept[kind]} | {found[kind]} |")
    print(
        f"| All | {kept.total()} | {found.total()} |\n\n{elsewhere} mended at another line; {false} falsely."
    )


def second_fault(real: dict[str, Files], arguments: argparse.Namespace) -> None:
    """Mark each wrong entry of the catalogue alone, and then with a slip that matters added to it."""
    counts: Counter[str] = Counter()
    for wrong in (wrong for wrong in WRONG if arguments.matching in f"{wrong.problem} {wrong.name}"):
        slip = next(_slips_that_matter(wrong.files, wrong.problem, f"{arguments.seed} {wrong.name}"))
        versions = [wrong.files, slip.files]
        one, two = results = mark(versions, arguments.seed, wrong.problem)
        rise = (two.total or 0) - (one.total or 0)
        is_false = any(
            _is_false_repair(files, wrong.problem, result)
            for files, result in zip(versions, results, strict=True)
        )
        is_false |= wrong.code in _NEVER_SLIPS and bool(edits_shown(one))
        counts.update(entries=1, mended=bool(edits_shown(one)), false=is_false, raised=rise > _CHANCE)
        counts["both mended"] += len({edit.line for edit in edits_shown(two)}) > 1
        alone = f"{wrong.name}: {one.total} {_cause(one.problems[wrong.problem])}"
        _note(wrong.problem, slip, two, alone, "RAISED" * (rise > _CHANCE), "FALSE" * is_false)
    print(dict(counts))


def cpu(real: dict[str, Files], arguments: argparse.Namespace) -> None:
    """Mark the real submissions with the command of another checkout, and with this one's."""
    runs = {
        "The other checkout": (arguments.against, ""),
        "Without the search for slips": (SOLUTIONS.parent, "[slips]\nsearch = false\n"),
        "With it": (SOLUTIONS.parent, ""),
    }
    seconds = {label: _cpu_seconds(real, *run, arguments.seed) for label, run in runs.items()}
    for label, used in seconds.items():
        print(f"| {label} | {used:.0f} s | {used / seconds['The other checkout']:.2f} |")


def _cpu_seconds(real: dict[str, Files], checkout: Path, settings: str, secret: str) -> float:
    run = [sys.executable, "run.py"]
    subprocess.run([*run, "--help"], cwd=checkout, check=True, capture_output=True)  # so that it is set up
    started = sum(os.times()[2:4])
    for edition in EDITIONS:
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder)
            (scratch / "settings.toml").write_text(f"format = 1\n{settings}")
            for name, files in real.items():
                for file, text in files.items() if edition_of(files) == edition else ():
                    (scratch / "class" / name).mkdir(parents=True, exist_ok=True)
                    (scratch / "class" / name / file).write_text(text, encoding="utf-8")
            command = [*run, "mark", f"{folder}/class"]
            command += ["--out", f"{folder}/out", "--settings", f"{folder}/settings.toml"]
            command += ["--assignment", edition, "--secret", secret]
            if (scratch / "class").exists():
                subprocess.run(command, cwd=checkout, check=True, capture_output=True)
    return sum(os.times()[2:4]) - started


def _slips_that_matter(files: Files, problem: str, seed: str) -> Iterator[MachineSlip]:
    """Slips that change what the marker finds."""
    rng = random.Random(seed)
    while True:
        slip = make_slip(files, problem, rng)
        one, two = (each.problems[problem] for each in mark([files, slip.files], seed, problem, search=False))
        if (one.points, _cause(one)) != (two.points, _cause(two)):
            yield slip


def _is_false_repair(files: Files, problem: str, result: StudentResult) -> bool:
    """Whether the edited code, under another secret, goes to review or earns less than was given for it."""
    if not edits_shown(result):
        return False
    (again,) = mark([as_mended(files, result)], "a second opinion", problem, search=False)
    return bool(again.review) or (again.total or 0) < (result.total or 0)


def _is_right(result: StudentResult) -> bool:
    return result.total == result.out_of and not result.review


def edition_of(files: Files) -> str:
    return max(EDITIONS, key=lambda name: sum(s.function in files[f"{s.id}.py"] for s in EDITIONS[name]))


def _cause(problem: ProblemResult) -> str:
    """The slips, or else the costliest finding."""
    slips = [f"line {finding.edits[0].line}" for finding in problem.findings if finding.edits]
    worst = max(problem.findings, key=lambda finding: finding.points_lost)
    return ", ".join(slips) or (worst.code if worst.points_lost else "")


def _span(points: list[float | None]) -> str:
    return "-".join(dict.fromkeys(f"{pick(each or 0 for each in points):.1f}" for pick in (min, max)))


def _note(problem: str, slip: MachineSlip, result: StudentResult, *remarks: str) -> None:
    outcome = f"{result.total} {_cause(result.problems[problem])}"
    print(problem, *filter(None, remarks), outcome, slip, sep=" | ", file=sys.stderr, flush=True)


def main() -> None:
    parts = {"steady": steady, "mended": mended, "second-fault": second_fault, "cpu": cpu}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--source", type=Path, help="real submissions; by default the example class")
    parser.add_argument("--seed", default="benchmark", help="of the secrets and the slips")
    parser.add_argument("--count", type=int, help="of secrets (10), or of slips (100)")
    parser.add_argument("--matching", default="", help="only wrong entries whose 'pN name' holds this")
    parser.add_argument("--against", type=Path, default=SOLUTIONS.parent, help="a checkout, for `cpu`")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        originals = read_originals(arguments.source, Path(scratch))
    real = {
        name: {file: source.decode().replace("\r\n", "\n") for file, source in files.items()}
        for name, files in originals.items()
    }
    parts[arguments.part](real, arguments)


if __name__ == "__main__":
    main()
