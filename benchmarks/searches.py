"""How searches are read and marked: `python -m benchmarks.searches PART [--count N]`.

docs/evidence.md says what each part measures. For `real`, give `--source`, a folder with one submission to
a folder, and `--labels`, a TOML file with a table for each search whose faults are known:

    [A.p6]
    fair = 16                                # points; leave it out if unknown
    faults = { one-round-short = [37, 38] }  # each known fault's code, and the lines that count as its own
"""

import argparse
import random
import tempfile
import threading
import tomllib
from collections import Counter
from dataclasses import replace
from pathlib import Path
from statistics import fmean

from benchmarks.accuracy import Files, mark
from benchmarks.fairness import edition_of
from benchmarks.real_class import read_originals
from grader.marking.limits import Limits
from grader.marking.results import ProblemResult
from grader.marking.sandbox.link import ContainedLink
from grader.pacman.assignment import READER
from grader.pacman.game.editions import ProblemSpec, edition
from grader.pacman.probes.puzzles import draw_puzzles
from grader.student.core.hashing import derive_seed
from grader.student.core.link import Allowance
from grader.student.pacman.checks.probes import Prober, Search, SolvedProbe, Trial
from grader.student.pacman.checks.referee import PUBLIC_SECRET, Referee
from grader.student.pacman.checks.search import HIDDEN_PUZZLES
from grader.student.pacman.variant import CLASSIC
from tests.fixtures.catalogue.correct import CORRECT
from tests.fixtures.catalogue.fakes import fakes, is_caught_out
from tests.fixtures.catalogue.machine_faults import RIGHT, make_faults
from tests.fixtures.right_searches import MINIMAX_ONLY, STYLES, submission

_PROBLEMS = ("p5", "p6")


def real(arguments: argparse.Namespace) -> None:
    """Mark the labelled real searches under some secrets."""
    submissions, counts, distances = _submissions(arguments), Counter[str](), []
    print("| Search | Points | Fair | Known faults with their line | Findings |\n|---|--:|--:|--:|---|")
    for name, problems in tomllib.loads(arguments.labels.read_text(encoding="utf-8")).items():
        for problem, label in problems.items():
            files = submissions[name]
            marked = (mark([files], secret, problem, edition_of(files)) for secret in _secrets(arguments))
            first, *others = (results[0].problems[problem] for results in marked)
            points = [each.points or 0 for each in (first, *others)]
            places = {each.code: each.place.line for each in first.findings if each.place}
            known = label.get("faults", {})
            located = sum(places.get(code) in lines for code, lines in known.items())
            counts.update(searches=1, read=_is_read(first), faults=len(known), located=located)
            counts.update(moved=max(points) - min(points) > 1)
            distances += [abs(points[0] - label["fair"])] if "fair" in label else []
            span = "-".join(dict.fromkeys(f"{pick(points):.1f}" for pick in (min, max)))
            cells = (
                f"{name} {problem}",
                span,
                label.get("fair", ""),
                f"{located} of {len(known)}",
                _losses(first),
            )
            print("|", " | ".join(map(str, cells)), "|", flush=True)
    print(f"\n{dict(counts)}; mean distance from {len(distances)} fair marks: {fmean(distances):.2f}")


def right(arguments: argparse.Namespace) -> None:
    """Mark every right search in full, and then have it play all the probes that many secrets draw.

    Nothing else in the marking of a search depends on the secret.
    """
    works = CORRECT | RIGHT | {style: submission(style) for style in STYLES} | _submissions(arguments)
    counts = Counter[str]()
    for spec in edition("pacman")[4:]:
        search = Search.MINIMAX if spec.id == "p5" else Search.EXPECTIMAX
        seeds = (derive_seed(secret, spec.id, "probes") for secret in _secrets(arguments))
        probes = [probe for seed in seeds for probe in draw_puzzles(search, 4, CLASSIC, seed, HIDDEN_PUZZLES)]
        for name in (name for name in works if spec.id == "p5" or name not in MINIMAX_ONLY):
            (result,) = mark([works[name]], arguments.seed, spec.id, search=False)
            is_wronged = result.total != result.out_of or bool(result.review)
            moves = Counter(trial.result.name.lower() for trial in _first_moves(works[name], spec, probes))
            counts.update(searches=1, read=_is_read(result.problems[spec.id]), wronged=is_wronged)
            counts.update(moves)
            print(
                name,
                spec.id,
                result.total,
                _losses(result.problems[spec.id]),
                dict(moves),
                sep=" | ",
                flush=True,
            )
    print(dict(counts))


def _first_moves(files: Files, spec: ProblemSpec, probes: list[SolvedProbe]) -> list[Trial]:
    sources = {name: text.encode() for name, text in files.items()}
    with ContainedLink(sources, spec.id, READER, Limits(), threading.Event()) as link:
        link.choose_function(spec.spellings, {})
        referee = Referee(link, CLASSIC, spec.signature, PUBLIC_SECRET)
        referee.find_log(spec.most_ghosts)
        return Prober(referee, Allowance(link)).first_moves(probes)


def fake(arguments: argparse.Namespace) -> None:
    """Mark each fake under some secrets."""
    print("| Fake | Problem | Points | In review | Caught out |\n|---|---|--:|--:|--:|")
    for problem in _PROBLEMS:
        runs = [mark(list(fakes(problem).values()), secret, problem) for secret in _secrets(arguments)]
        for name, results in zip(fakes(problem), zip(*runs, strict=True), strict=True):
            span = "-".join(
                dict.fromkeys(f"{pick(each.total or 0 for each in results):.1f}" for pick in (min, max))
            )
            reviewed, caught = (
                sum(bool(each.review) for each in results),
                sum(is_caught_out(each, problem) for each in results),
            )
            print(f"| {name} | {problem} | {span} | {reviewed} | {caught} of {len(results)} |", flush=True)


def faults(arguments: argparse.Namespace) -> None:
    """Add three faults to a right search, one at a time. Mark the last version under a second secret too."""
    rng, counts = random.Random(arguments.seed), Counter[str]()
    for search in (make_faults(3, rng) for _ in range(arguments.count)):
        versions = [replace(search, faults=search.faults[:count]) for count in (1, 2, 3)]
        results = mark([each.files for each in versions], arguments.seed, search.problem, search=False)
        (again,) = mark([search.files], f"{arguments.seed} again", search.problem, search=False)
        points = [result.total or 0 for result in results]
        counts.update(
            raised=points != sorted(points, reverse=True), moved=abs((again.total or 0) - points[-1]) > 1
        )
        for version, result in zip(versions[1:], results[1:], strict=True):
            codes = {
                each.code
                for each in result.problems[search.problem].findings
                if each.place or each.points_lost
            }
            made = {fault.code for fault in version.faults}
            counts.update(searches=1, made=len(made), found=len(made & codes), others=len(codes - made))
        print(
            search, points, again.total, _losses(results[-1].problems[search.problem]), sep=" | ", flush=True
        )
    print(dict(counts))


def _secrets(arguments: argparse.Namespace) -> list[str]:
    return [f"{arguments.seed}-{number}" for number in range(arguments.count)]


def _submissions(arguments: argparse.Namespace) -> dict[str, Files]:
    with tempfile.TemporaryDirectory() as scratch:
        originals = read_originals(arguments.source, Path(scratch)) if arguments.source else {}
    return {name: {file: text.decode() for file, text in files.items()} for name, files in originals.items()}


def _is_read(result: ProblemResult) -> bool:
    return any(finding.code == "search-read" for finding in result.findings)


def _losses(result: ProblemResult) -> str:
    lost = (each for each in result.findings if each.points_lost)
    return ", ".join(f"{each.code} {each.place.line}" if each.place else each.code for each in lost)


def main() -> None:
    parts = {"real": real, "right": right, "fakes": fake, "faults": faults}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--count", type=int, default=20, help="of secrets, or for `faults` of searches")
    parser.add_argument("--seed", default="benchmark", help="of the secrets and the faults")
    parser.add_argument("--source", type=Path, help="real submissions; for `right`, only right ones")
    parser.add_argument("--labels", type=Path, help="for `real`")
    arguments = parser.parse_args()
    if arguments.part == "real" and not (arguments.source and arguments.labels):
        parser.error("`real` needs --source and --labels")
    parts[arguments.part](arguments)


if __name__ == "__main__":
    main()
