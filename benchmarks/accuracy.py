"""Mark the catalogue under many secrets: `python -m benchmarks.accuracy [--secrets N] [--only wrong]`."""

import argparse
import os
from collections import Counter
from functools import cache

from grader.marking.judging.assignment import Assignment
from grader.marking.judging.jobs import mark_class
from grader.marking.limits import Limits
from grader.marking.results import StudentResult
from grader.marking.submission import Submission
from grader.pacman.assignment import build_assignment
from tests.fixtures.catalogue.correct import CORRECT
from tests.fixtures.catalogue.wrong import WRONG, is_caught, is_diagnosed

Files = dict[str, str]

_assignment = cache(build_assignment)


def mark(
    sources: list[Files],
    secret: str,
    problem: str | None = None,
    edition: str = "pacman",
    search: bool = True,
) -> list[StudentResult]:
    assignment: Assignment = _assignment(edition, secret, only=(problem,) if problem else ())
    submissions = [
        Submission(str(number), "", {name: text.encode() for name, text in files.items()})
        for number, files in enumerate(sources)
    ]
    return mark_class(assignment, submissions, os.cpu_count() or 1, Limits(search_for_slips=search))


def report_correct(secrets: list[str]) -> None:
    runs = [mark(list(CORRECT.values()), secret) for secret in secrets]
    print("| Correct submission | Full marks, no review | CPU seconds |\n|---|--:|--:|")
    for name, results in zip(CORRECT, zip(*runs, strict=True), strict=True):
        seconds = sum(p.cpu_seconds for result in results for p in result.problems.values()) / len(results)
        clean = sum(result.total == result.out_of and not result.review for result in results)
        print(f"| {name} | {clean} of {len(results)} | {seconds:.1f} |", *_surprises(results))


def report_wrong(secrets: list[str], matching: str) -> None:
    print(
        "| Problem | Wrong submission | Right diagnosis | Caught | Diagnosed | Points |\n"
        "|---|---|---|--:|--:|--:|"
    )
    totals: Counter[str] = Counter()
    for problem in sorted({wrong.problem for wrong in WRONG}):
        chosen = [w for w in WRONG if w.problem == problem and matching in f"{problem} {w.name}"]
        runs = [
            mark([wrong.files for wrong in chosen], secret, problem, search=False)
            for secret in secrets
            if chosen
        ]
        for wrong, results in zip(chosen, zip(*runs, strict=True), strict=True):
            missed = tuple(result for result in results if not is_diagnosed(wrong, result))
            caught, diagnosed = sum(map(is_caught, results)), len(results) - len(missed)
            totals.update(runs=len(results), caught=caught, diagnosed=diagnosed)
            points = sorted(result.total or 0 for result in results)
            span = "-".join(dict.fromkeys(f"{value:.0f}" for value in (points[0], points[-1])))
            cells = problem.upper(), wrong.name, f"`{wrong.code}`", caught, diagnosed, span
            print("| " + " | ".join(map(str, cells)) + " |", *_surprises(missed), flush=True)
    print(f"\n{totals['runs']} markings: {totals['caught']} caught, {totals['diagnosed']} diagnosed.")


def _surprises(results: tuple[StudentResult, ...]) -> list[str]:
    """The codes that cost points or asked for review, to be printed after a row."""
    codes = Counter(
        f"{problem_id}:{finding.code}"
        for result in results
        for problem_id, problem in result.problems.items()
        for finding in problem.findings
        if finding.points_lost or any(item.code == finding.code for item in result.review)
    )
    return [f"<!-- {dict(codes)} -->"] if codes else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--secrets", type=int, default=20, help="how many secrets")
    parser.add_argument("--prefix", default="benchmark", help="of the secrets")
    parser.add_argument("--only", choices=["correct", "wrong"])
    parser.add_argument("--matching", default="", help="only wrong submissions whose 'pN name' holds this")
    arguments = parser.parse_args()
    secrets = [f"{arguments.prefix}-{number}" for number in range(arguments.secrets)]
    if arguments.only != "wrong":
        report_correct(secrets)
        print(flush=True)
    if arguments.only != "correct":
        report_wrong(secrets, arguments.matching)


if __name__ == "__main__":
    main()
