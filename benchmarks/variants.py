"""Try drawn variants and the stricter scheme: python -m benchmarks.variants drawn|catalogue|strict [CLASS]

CLASS is a folder of submissions that were written for the classic rules.
"""

import argparse
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from grader.assignments import find_assignment
from grader.course_files import COURSE, SUBMITTED_FILES, model_answer
from grader.kits.sources import Edit, edited, write_submission
from grader.marking.intake.plain import collect
from grader.marking.judging.assignment import Assignment
from grader.marking.judging.jobs import mark_class
from grader.marking.limits import Limits
from grader.marking.results import StudentResult
from grader.marking.settings import Settings, read_settings
from grader.marking.submission import Submission
from grader.pacman.course.materials import STRICT_LINES
from grader.pacman.game.situations import Rule
from grader.pacman.variants import variant_of
from grader.student.pacman.variant import CLASSIC
from tests.fixtures.catalogue.adapt import CLASSIC_TRACE, adapted
from tests.fixtures.catalogue.correct import CORRECT, PLAIN
from tests.fixtures.catalogue.wrong import WRONG, is_diagnosed

AS_IT_STANDS = Limits(search_for_slips=False)


def term(number: int) -> Settings:
    return Settings(variant={"seed": f"term {number}"})


def mark(assignment: Assignment, files: dict[str, str], limits: Limits = AS_IT_STANDS) -> StudentResult:
    submission = Submission("s", "s", {name: source.encode() for name, source in files.items()})
    return mark_class(assignment, [submission], 1, limits)[0]


def messages(result: StudentResult) -> str:
    return "\n".join(finding.message for problem in result.problems.values() for finding in problem.findings)


def drawn(real: list[Submission], count: int) -> None:
    for number in range(count):
        materials = find_assignment("pacman", term(number))
        kit, assignment = materials.kit_files(None), materials.build("benchmark", None, ())
        with TemporaryDirectory() as folder:
            write_submission(Path(folder), kit | materials.model_answer())
            check = subprocess.run(
                [sys.executable, "-E", "-m", "grader", "check"], cwd=folder, capture_output=True, text=True
            )
        model = mark(assignment, materials.model_answer())
        shown = [
            text for name, text in kit.items() if not name.startswith("grader/") or name.endswith("plan.json")
        ]
        traces = {
            found[0]
            for text in (*shown, check.stdout, messages(model))
            for found in CLASSIC_TRACE.finditer(text)
        }
        results = mark_class(assignment, real, 1)
        recognised = sum(any(item.code == "other-rules" for item in each.review) for each in results)
        print(
            f"{number}: model {model.total}, check exits {check.returncode}, traces {sorted(traces)}, "
            f"classic work {[each.total for each in results]}, {recognised} recognised",
            flush=True,
        )


def catalogue(count: int) -> None:
    for number in range(count):
        materials, variant = find_assignment("pacman", term(number)), variant_of(term(number))
        whole = materials.build("benchmark", None, ())
        alone = {problem.id: replace(whole, problems=(problem,)) for problem in whole.problems}
        missed, traces = [], set()
        for wrong in WRONG:
            files = adapted(wrong.files, variant)
            if wrong.code == "only-public-cases-pass":
                kit = materials.kit_files(None)
                answers = {
                    kit[name]: kit[name[:-4] + "sol"]
                    for name in kit
                    if "p1/" in name and name.endswith(".prob")
                }
                looked_up = Edit(
                    "p1.py", "return transcript\n", f"return {answers!r}.get(str(problem), '')\n"
                )
                files = edited(materials.model_answer(), looked_up)
            limits = replace(AS_IT_STANDS, cpu_factor=0.15 if "hangs" in wrong.name else 1)
            result = mark(alone[wrong.problem], files, limits)
            rules = {CLASSIC.fill_in(rule.value): variant.fill_in(rule.value) for rule in Rule}
            says = rules.get(wrong.says) or wrong.says.replace("W's", f"{variant.ghosts[0]}'s")
            expected = replace(wrong, says=says)
            missed += [] if is_diagnosed(expected, result) else [f"{wrong.problem} {wrong.name}"]
            traces |= {found[0] for found in CLASSIC_TRACE.finditer(messages(result))}
        print(
            f"{number}: named {len(WRONG) - len(missed)} of {len(WRONG)}, not {missed}; traces {traces}",
            flush=True,
        )
        totals = {name: mark(whole, adapted(files, variant)).total for name, files in CORRECT.items()}
        print(
            f"   {[*totals.values()].count(100)} of {len(totals)} correct answers get 100",
            [n for n in totals if totals[n] != 100],
            flush=True,
        )


def strict(real: list[Submission]) -> None:
    assignment = find_assignment("pacman", read_settings(STRICT_LINES)).build("benchmark", None, ())
    fast = {
        path.name: path.read_text("utf-8") for path in (COURSE / "examples" / "fast_search").glob("p?.py")
    }
    unpruned = edited(model_answer(), Edit("p5.py", "if alpha >= beta:", "if False:"))
    answers = {"fast": model_answer() | fast, "model": model_answer(), "unpruned": unpruned, "plain": PLAIN}
    own = [
        Submission(id, id, {name: text.encode() for name, text in files.items()})
        for id, files in answers.items()
    ]
    for submission in (*own, *real):
        (result,) = mark_class(assignment, [submission], 1, AS_IT_STANDS)
        points = {id: problem.points for id, problem in result.problems.items()}
        seconds = sum(problem.cpu_seconds for problem in result.problems.values())
        print(f"{result.id}: {result.total} {points}, {seconds:.0f} CPU seconds", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=("drawn", "catalogue", "strict"))
    parser.add_argument("classic", nargs="?", type=Path, metavar="CLASS")
    parser.add_argument("--count", type=int, help="of variants; by default 20, or 3 for the catalogue")
    options = parser.parse_args()
    real = collect(options.classic, SUBMITTED_FILES, Path("results"))[0] if options.classic else []
    if options.what == "drawn":
        drawn(real, options.count or 20)
    elif options.what == "catalogue":
        catalogue(options.count or 3)
    else:
        strict(real)


if __name__ == "__main__":
    main()
