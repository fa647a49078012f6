"""Turn a lab's declaration into what the kit can follow without it: a plan, and cases with their answers."""

import os
import shlex
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any, TypeVar

from grader.kits.building import plan_for
from grader.kits.sources import edited
from grader.lab.declaration import Match, Problem, Table, Trace
from grader.lab.folder import LabFolder, describe_error
from grader.marking.errors import SetupError
from grader.marking.settings import Settings
from grader.student.core.plan import DamagedFile, Plan, ProblemPlan
from grader.student.home.kit import PLAN_FILE
from grader.student.lab.lines import Mean, WinRate
from grader.student.lab.link import LabLink, LocalLink
from grader.student.lab.match import public_stream
from grader.student.lab.plan import Case, MatchPlan, TablePlan, cases_file, cases_text, read_cases
from grader.student.lab.table import attempt_cases, complaint_about
from grader.student.runner.plain import encode, plain

NO_SLIPS = {"not-written", "missing-file", "missing-function"}  # no edit is looked for
WEAK_PLAY = {WinRate.code, Mean.code}  # an edit that played better would be tuning
P = TypeVar("P", TablePlan, MatchPlan)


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
    def for_the_kit(problem: Problem, check: Table | Match) -> TablePlan | MatchPlan:
        if isinstance(check, Match):
            return match_plan(folder, problem, check)
        plan = table_plan(folder, problem, check)
        return replace(plan, judge="") if plan.judge and not _is_public(folder, plan.judge) else plan

    problems = [
        ProblemPlan(p.id, p.title, p.points, p.functions, [for_the_kit(p, check) for check in p.checks])
        for p in map(folder.problem, set_points(folder, settings))
    ]
    plan = plan_for(settings, [f"{problem.id}.py" for problem in problems], problems, NO_SLIPS | WEAK_PLAY)
    return replace(plan, library=list(folder.library))


def table_plan(folder: LabFolder, problem: Problem, check: Table) -> TablePlan:
    if "<" in (judge := _name(check.judge)):
        raise folder.fault(f"the judge of '{check.name}' must stand at the top level of a module.")
    names = _public_names(folder, probe=check.probe, hint=check.hint, show=check.show, replay=check.replay)
    mistakes = {mistake.code: mistake.message for mistake in check.mistakes}
    is_trace = isinstance(check, Trace)
    return _planned(
        TablePlan, problem, check, is_trace=is_trace, mistakes=mistakes, judge=judge or None, **names
    )


def match_plan(folder: LabFolder, problem: Problem, check: Match) -> MatchPlan:
    practice, setup = check.practice or check.play, check.practice_setup or check.setup
    names = _public_names(folder, seat=check.seat, practice=practice, practice_setup=setup)
    title, options = check.title or check.name, plain(check.options)
    return _planned(MatchPlan, problem, check, title=title, options=options, **names)


def _planned(kind: type[P], problem: Problem, check: Table | Match, **given: Any) -> P:
    """Make a check's plan. A field that is not given is the check's own, of the same name."""
    values: dict[str, Any] = (
        vars(check) | given | {"share": check.share / sum(each.share for each in problem.checks)}
    )
    return kind(**{field.name: values[field.name] for field in fields(kind)})


def _public_names(folder: LabFolder, **functions: Callable[..., object] | None) -> dict[str, str]:
    names = {key: _name(function) for key, function in functions.items()}
    for name in names.values():
        if name and not _is_public(folder, name):
            path = name.replace(":", ".")
            raise folder.fault(f"students need {path}, so it must stand at the top level of a public module.")
    return names


def _name(function: Callable[..., object] | None) -> str:
    path = getattr(function, "__qualname__", "<partial>")
    return f"{getattr(function, '__module__', '')}:{path}" if function else ""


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
        raise folder.fault(f"'{check.name}' needs cases, which like its values must be plain data.")
    for case in result:
        if complaint := check.judge and complaint_about(check.judge, case, case.expected):
            raise folder.fault(f"the judge of '{check.name}' rejects the model answer: {complaint}")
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
        for check in (check for check in problem.checks if isinstance(check, Table)):
            with authors_errors(folder, f"making the public cases of {problem.id} '{check.name}'"):
                files[cases_file(problem.id, check.name)] = cases_text(_public_cases(folder, problem, check))
    return files


def _public_cases(folder: LabFolder, problem: Problem, check: Table) -> list[Case]:
    """Each case has the digest of the wrong value that each declared mistake gives for it."""
    plan = table_plan(folder, problem, check)
    cases = answered(folder, plan, [*check.examples, *check.cases(public_stream(problem.id, check.name))])
    for mistake in check.mistakes:
        link = LocalLink(edited(folder.model_answer(), *mistake.edits), f"<{mistake.code}>/", explain=repr)
        attempts = attempt_cases(LabLink(link), plan, cases)
        if not (wrong := [each for each in attempts if each.difference]):
            crash = next((f" It raises {each.stop.message}." for each in attempts if each.stop), "")
            raise folder.fault(f"no public case of '{check.name}' shows the mistake '{mistake.code}'.{crash}")
        for each in wrong:
            each.case.mistakes[mistake.code] = each.digest
    return cases
