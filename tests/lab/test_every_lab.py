"""What must hold of any lab. Each lab that is found is tested, and so is the example."""

import json
import re
import sys
from functools import cache

import pytest

from grader.assignments import find_assignment
from grader.course_files import lab_names
from grader.kits.sources import write_submission
from grader.lab import Table
from grader.lab.trying import folder_of, mark, matches, model_answer, starters
from grader.student.home.sources import read_submission, source_warnings
from grader.student.lab.checking import lab_kit
from grader.student.lab.comparing import compare_values
from grader.student.runner.plain import plain
from tests.helpers import ROOT, python_on_path, run_python
from tests.test_architecture import imports

NIM = str(ROOT / "examples" / "nim")
pytestmark = pytest.mark.parametrize("lab", [pytest.param(NIM, id="nim"), *lab_names()])


@cache
def kit(lab):
    return find_assignment(lab).kit_files(None)


def test_check_calls_each_starter_blank_and_no_model_answer(lab, tmp_path):
    plan = lab_kit(str(folder_of(lab).test_cases)).plan
    for files, blank in ((starters(lab), len(plan.problems)), (model_answer(lab), 0)):
        write_submission(tmp_path, files)
        warnings = source_warnings(read_submission(str(tmp_path), plan), plan, str(tmp_path))
        assert sum("is still blank" in each for each in warnings) == blank


@pytest.mark.slow
def test_derived_files_are_in_step(lab):
    for path, text in find_assignment(lab).derived_files().items():
        stored = path.read_text(encoding="utf-8")
        if path.suffix == ".json":  # Python 3.12 changed the last digits of a sum
            assert not compare_values(plain(json.loads(text)), plain(json.loads(stored)), 1e-12), path
        else:
            assert stored == text, f"{path} is stale. Run: pacgrade refresh {lab}"


def passages(text):
    """Every four lines in a row, whatever their indentation, that are too long to recur by chance."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    runs = ("\n".join(lines[start : start + 4]) for start in range(len(lines) - 3))
    return {run for run in runs if len(run) > 140 and "import " not in run}


@pytest.mark.slow
def test_the_kit_holds_no_answer(lab):
    others = [text for name, text in folder_of(lab).library.items() if "/solutions/" in name]
    sources = "".join([*model_answer(lab).values(), *others])
    blocks = re.findall(r"# BEGIN SOLUTION\n(.*?)# END SOLUTION", sources, re.DOTALL)
    secret = set().union(*map(passages, blocks))
    assert blocks
    assert {name: found for name, text in kit(lab).items() if (found := passages(text) & secret)} == {}
    assert not [name for name in kit(lab) if re.search(r"^labs/.*(/lab\.py|/private)", name)]


def test_the_kit_imports_only_what_it_holds(lab, tmp_path):
    files = {name: text for name, text in kit(lab).items() if re.fullmatch(r"(labs/.*|p\d)\.py", name)}
    write_submission(tmp_path, files)
    held = {name.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for name in kit(lab)}
    for name in files:
        for module in imports(tmp_path / name):
            is_standard = module.split(".")[0] in sys.stdlib_module_names
            assert is_standard or {module, module.rpartition(".")[0]} & held, f"{name} imports {module}"


def test_the_model_answer_passes_in_the_kit_on_the_oldest_python(lab, tmp_path):
    """Two cases of every table. Whole games are too slow, so a match is only started, on a blank file."""
    python = python_on_path("3.9")
    folder = folder_of(lab)
    write_submission(tmp_path, kit(lab) | folder.library | model_answer(lab))
    for path in tmp_path.glob("test_cases/p*/*.json"):
        stored = json.loads(path.read_text())
        path.write_text(json.dumps(stored | {"cases": stored["cases"][:2]}))
    problems = folder.lab.problems
    tables = [p.id for p in problems if all(isinstance(check, Table) for check in p.checks)]
    checked = run_python("-m", "grader", "check", *tables, cwd=tmp_path, python=python)
    assert checked.returncode == 0, checked.stdout + checked.stderr
    assert "warning" not in checked.stdout

    *_, (problem, match) = matches(lab)
    write_submission(tmp_path, {f"{problem}.py": starters(lab)[f"{problem}.py"]})
    played = run_python(f"{problem}.py", match, 1, cwd=tmp_path, python=python)
    assert "isn't written yet" in played.stdout, played.stdout + played.stderr


def test_a_starter_mentions_no_problem_that_a_course_may_drop_without_it(lab):
    for problem in folder_of(lab).lab.problems:
        starter = re.sub(r"labs\.\S+", "", starters(lab)[f"{problem.id}.py"])
        named = {f"p{number}" for number in re.findall(r"(?i)\b(?:p|problems? )(\d)\b", starter)}
        assert named <= {problem.id, *problem.uses}, problem.id


@pytest.mark.slow
def test_the_starters_get_nothing_and_are_told_why(lab):
    result = mark(lab, starters(lab), games=2)
    assert (result.total, result.out_of, result.review) == (0, 100, [])
    lost = {f.code for problem in result.problems.values() for f in problem.findings if f.points_lost}
    assert lost == {"not-written"}


def test_chance_decides_less_than_one_match_in_a_thousand(lab):
    rates = {name: match.line.error_rates() for name, match in matches(lab).items()}
    assert max(map(max, rates.values())) < 1e-3, rates
