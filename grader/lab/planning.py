"""Turn a lab's declaration into what the kit can follow without it: a plan, and cases with their answers."""

import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from grader.kits.building import plan_for
from grader.kits.sources import edited
from grader.lab.declaration import Match, Mistake, Problem, Table, Trace
from grader.lab.folder import LabFolder, describe_error
from grader.marking.errors import SetupError
from grader.marking.settings import Settings
from grader.student.core.plan import DamagedFile, Plan, ProblemPlan, SlipPlan
from grader.student.home.kit import PLAN_FILE
from grader.student.lab.lines import Mean, WinRate
from grader.student.lab.link import LabLink, LocalLink
from grader.student.lab.match import public_stream
from grader.student.lab.plan import Case, MatchPlan, TablePlan, cases_file, cases_text, read_cases
from grader.student.lab.table import attempt_cases, complaint_about
from grader.student.runner.plain import encode, plain

NO_SLIPS = {"not-written", "missing-file", "missing-function"}  # no edit is looked for
WEAK_PLAY = {WinRate.code, Mean.code}  # an edit that played better would be tuning


def set_points(folder: LabFolder, settings: Settings) -> dict[str, float]:
    """The points of the problems that are set. Raises SetupError if one builds on a problem that is not."""
    points = settings.points(folder.points)
    for problem in map(folder.problem, points):
        for used in (used for used in problem.uses if used not in points):
            raise SetupError(
                f"Settings: course.problems leaves out {used}, on which {problem.id} builds. "
                f"Leave out both, or keep {used} and give it the weight 0."
            )
    return points


def lab_plan(folder: LabFolder, settings: Settings) -> Plan:
    def planned(problem: Problem) -> ProblemPlan:
        checks = [
            _for_the_kit(folder, table_plan(folder, problem, check))
            if isinstance(check, Table)
            else match_plan(folder, problem, check)
            for check in problem.checks
        ]
        return ProblemPlan(problem.id, problem.title, problem.points, problem.functions, checks)

    problems = [planned(folder.problem(id)) for id in set_points(folder, settings)]
    plan = plan_for(settings, [f"{problem.id}.py" for problem in problems], problems)
    slips = SlipPlan(settings.slips.cost, sorted(NO_SLIPS | WEAK_PLAY)) if settings.slips.search else None
    return replace(plan, library=list(folder.library), slips=slips)


def table_plan(folder: LabFolder, problem: Problem, check: Table) -> TablePlan:
    judge = _name(check.judge) if check.judge else None
    if judge and "<" in judge:
        raise SetupError(
            f"{folder.path / 'lab.py'}: the judge of '{check.name}' must stand at the top level of a module."
        )
    return TablePlan(
        name=check.name,
        share=_share(problem, check),
        seconds=check.seconds,
        is_trace=isinstance(check, Trace),
        probe=_public_name(folder, check.probe),
        tolerance=check.tolerance,
        mistakes={mistake.code: mistake.message for mistake in check.mistakes},
        hint=_public_name(folder, check.hint),
        show=_public_name(folder, check.show),
        replay=_public_name(folder, check.replay),
        judge=judge,
    )


def _for_the_kit(folder: LabFolder, plan: TablePlan) -> TablePlan:
    return replace(plan, judge="") if plan.judge and not _is_public(folder, plan.judge) else plan


def match_plan(folder: LabFolder, problem: Problem, check: Match) -> MatchPlan:
    return MatchPlan(
        name=check.name,
        share=_share(problem, check),
        seconds=check.seconds,
        title=check.title or check.name,
        seat=_public_name(folder, check.seat),
        practice=_public_name(folder, check.practice or check.play),
        practice_setup=_public_name(folder, check.practice_setup or check.setup),
        options=plain(check.options),
        line=check.line,
        forfeit=check.forfeit,
        keep_seat=check.keep_seat,
        seat_seconds=check.seat_seconds,
    )


def _share(problem: Problem, check: Table | Match) -> float:
    return check.share / sum(each.share for each in problem.checks)


def _public_name(folder: LabFolder, function: Callable[..., object] | None) -> str:
    if function is None:
        return ""
    if not _is_public(folder, name := _name(function)):
        raise SetupError(
            f"{folder.path / 'lab.py'}: students need {name.replace(':', '.')}, "
            "so it must stand at the top level of a public module."
        )
    return name


def _name(function: Callable[..., object]) -> str:
    return f"{getattr(function, '__module__', '')}:{getattr(function, '__qualname__', '<partial>')}"


def _is_public(folder: LabFolder, name: str) -> bool:
    path = name.partition(":")[0].replace(".", "/")
    return "<" not in name and bool({f"{path}.py", f"{path}/__init__.py"} & folder.library.keys())


def model_link(folder: LabFolder, files: Mapping[str, str] | None = None) -> LabLink:
    """A link to the model answer, or other trusted files, in this process."""
    return LabLink(LocalLink(files or folder.model_answer(), f"{folder.path / 'solutions'}{os.sep}"))


@contextmanager
def authors_errors(folder: LabFolder, doing: str) -> Iterator[None]:
    """Turn an exception in the lab's own code into a SetupError that says what was being done."""
    try:
        yield
    except SetupError:
        raise
    except Exception as error:
        raise SetupError(f"{folder.name}: {doing} failed.\n{describe_error(error, folder.path)}") from error


def answered(folder: LabFolder, check: TablePlan, cases: Iterable[Any]) -> list[Case]:
    """Pair each case with the model answer's value."""
    link = model_link(folder)
    result = [Case(given, link.probe(check.probe, given)) for given in map(plain, cases)]
    if not result or '{"$type":' in encode(result):
        raise SetupError(
            f"{folder.name}: '{check.name}' needs cases, which like its values must be plain data."
        )
    if check.judge:
        for complaint in filter(None, (complaint_about(check.judge, case, case.expected) for case in result)):
            raise SetupError(
                f"{folder.name}: the judge of '{check.name}' rejects the model answer: {complaint}"
            )
    return result


def stored_cases(folder: LabFolder, problem_id: str, check: TablePlan) -> list[Case]:
    """Read a table's public cases. Raises SetupError if their answers are not the model answer's."""
    try:
        cases = read_cases(str(folder.test_cases), problem_id, check.name)
        attempts = attempt_cases(model_link(folder), check, cases)
        if all(attempt.passed and not attempt.unjudged for attempt in attempts):
            return cases
        fault = f"The stored answers for {problem_id} '{check.name}' are not the model answer's."
    except DamagedFile as error:
        fault = str(error)
    raise SetupError(f"{fault} Run: pacgrade refresh {shlex.quote(str(folder.path))}")


def stored_files(folder: LabFolder) -> dict[str, str]:
    """Make every file of the lab's test_cases, by name."""
    files = {PLAN_FILE: lab_plan(folder, Settings()).to_json()}
    for problem in folder.lab.problems:
        for check in problem.checks:
            if isinstance(check, Table):
                with authors_errors(folder, f"making the public cases of {problem.id} '{check.name}'"):
                    cases = _public_cases(folder, problem, check)
                    files[cases_file(problem.id, check.name)] = cases_text(cases)
    return files


def _public_cases(folder: LabFolder, problem: Problem, check: Table) -> list[Case]:
    plan = table_plan(folder, problem, check)
    cases = answered(folder, plan, [*check.examples, *check.cases(public_stream(problem.id, check.name))])
    for mistake in check.mistakes:
        for index, digest in _wrong_values(folder, plan, cases, mistake).items():
            cases[index] = replace(cases[index], mistakes={**cases[index].mistakes, mistake.code: digest})
    return cases


def _wrong_values(folder: LabFolder, check: TablePlan, cases: list[Case], mistake: Mistake) -> dict[int, str]:
    """The digest of each wrong value that a mistake gives, by the index of its case."""
    link = LocalLink(edited(folder.model_answer(), *mistake.edits), f"<{mistake.code}>/", explain=repr)
    attempts = attempt_cases(LabLink(link), check, cases)
    wrong = {each.number - 1: each.digest for each in attempts if each.difference}
    if not wrong:
        crash = next((f" It raises {each.stop.message}." for each in attempts if each.stop), "")
        raise SetupError(
            f"{folder.name}: no public case of '{check.name}' shows the mistake '{mistake.code}'.{crash}"
        )
    return wrong
