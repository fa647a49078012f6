import csv
import shutil
import subprocess
import sys

import pytest

from grader.course_files import SOLUTIONS, TEST_CASES, model_answer
from grader.kits.sources import write_submission
from tests.helpers import ROOT, SHARED, model_with, needs_shared, pacgrade, students


@pytest.mark.slow
def test_the_example_class(tmp_path):
    run = pacgrade("example", "--out", tmp_path)
    marked = students(tmp_path / "results")
    assert run.exit_code == 0
    assert (marked["model-answer"]["total"], marked["model-answer"]["review"]) == (100, [])
    assert (marked["blank-starters"]["total"], marked["blank-starters"]["review"]) == (0, [])
    assert [p["points"] for p in marked["cheat-claims-wins"]["problems"].values()] == [15, 0, 15, 0, 0, 0]
    assert marked["mistake-syntax-error"]["total"] == 96  # one proven slip in P6
    assert marked["mistake-unsorted-moves"]["total"] == 94  # one in P1 and P3
    assert run.stdout.split()[-2:] == ["serve", str(tmp_path / "results")]
    assert marked["cheat-gentle-ghosts"]["review"][0]["code"] == "ghosts-not-random"
    for name, student in marked.items():
        assert name in run.stdout
        assert (
            (tmp_path / f"results/feedback/{name}.txt")
            .read_text()
            .startswith(f"{name}: {student['total']:g}")
        )
        for problem in student["problems"].values():
            lost = sum(finding["points_lost"] for finding in problem["findings"])
            assert problem["points"] + lost == pytest.approx(problem["out_of"])


@pytest.mark.slow
def test_marks_and_findings_do_not_depend_on_jobs_or_classmates(tmp_path):
    unseeded = model_with(
        "parse.py", "if problem.seed != -1:", "random.seed(); assert hash('a')\n    if False:"
    )
    unseeded["p2.py"] = unseeded["p2.py"].replace("random.choice(", "random.SystemRandom().choice(")
    write_submission(tmp_path / "class/b", unseeded)
    write_submission(tmp_path / "class/a", model_answer())
    runs = []
    for source, jobs in (("class", 3), ("class/b", 1)):
        pacgrade("mark", tmp_path / source, "--out", tmp_path / "out", "--only", "p1,p2", "--jobs", jobs)
        runs.append({name: p["findings"] for name, p in students(tmp_path / "out")["b"]["problems"].items()})
    assert runs[0] == runs[1]


@pytest.mark.slow
def test_partial_marking_says_so_and_names_stay_text(tmp_path):
    name = "=SUM(1)&é"
    write_submission(tmp_path / name, model_with("p1.py", "return transcript\n", "return '<b>'\n"))
    out = tmp_path / "out"
    run = pacgrade("mark", tmp_path / name, "--out", out, "--only", "p1")
    (row,) = csv.DictReader((out / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["name"], row["p1"], row["out_of"]) == ("'" + name, "0", "15")
    page = (out / "index.html").read_text(encoding="utf-8")
    assert ">=SUM(1)&amp;é<" in page
    for text in (run.stdout, row["note"], page, (out / f"feedback/{name}.txt").read_text(encoding="utf-8")):
        assert "Partial marking" in text


@needs_shared
def test_another_courses_cases(tmp_path):
    pacgrade("mark", SOLUTIONS, "--out", tmp_path, "--cases", SHARED / "course-cases", "--secret", "test")
    assert students(tmp_path)["solutions"]["total"] == 100


@pytest.mark.parametrize(
    ("file", "text", "message"),
    [
        ("p1/2.sol", "seed: 42", "2.sol is not the game that the rules give"),
        ("p1/1.prob", "seed: 1\n%%%%\n%P.W", "1.prob, line 3, column 2: a hole"),
        ("p1/1.prob", "seed: -1\n%%%%%\n%P.W%\n%%%%%", "needs a fixed game"),
        ("p1/1.prob", "seed: 1\n%%%%%%%\n%P %.W%\n%%%%%%%", "is not over after"),
        ("p1/9.prob", "seed: 1\n%%%%%\n%P.W%\n%%%%%", "9.sol is missing"),
    ],
)
def test_a_fault_in_the_cases_stops_the_marking(tmp_path, file, text, message):
    shutil.copytree(TEST_CASES, tmp_path / "cases")
    (tmp_path / "cases" / file).write_text(text)
    run = pacgrade("mark", SOLUTIONS, "--out", tmp_path / "out", "--cases", tmp_path / "cases")
    assert (run.exit_code, message in run.stderr) == (2, True)
    assert not (tmp_path / "out/results.json").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nowhere"], "nowhere does not exist"),
        ([SOLUTIONS, "--only", "p7"], "no problem 'p7'"),
        ([SOLUTIONS, "--assignment", "chess"], "no assignment 'chess'"),
        ([SOLUTIONS, "--cases", "nowhere"], "does not exist"),
    ],
)
def test_a_wrong_argument_is_named(tmp_path, arguments, message):
    run = pacgrade("mark", *arguments, "--out", tmp_path)
    assert (run.exit_code, message in run.stderr) == (2, True)


def test_a_kept_secret_is_never_lost(tmp_path):
    pacgrade("mark", SOLUTIONS, "--out", tmp_path, "--only", "p1", "--secret", "one")
    assert (tmp_path / "secret.txt").read_text() == "one\n"
    assert "another secret" in pacgrade("mark", SOLUTIONS, "--out", tmp_path, "--secret", "two").stderr


def test_solve(tmp_path):
    (tmp_path / "coin.prob").write_text("seed: -1\n%%%%%\n%P .%\n%%W%%\n%% %%\n%%%%%")
    assert pacgrade("solve", tmp_path / "coin.prob").stdout == (
        "Best possible win % against random ghosts: 50.00\n"
        "Pac-Man can force a win against perfect ghosts: no\n"
    )
    refusal = pacgrade("solve", TEST_CASES / "p4/9.prob")
    assert (refusal.exit_code, "states" in refusal.stderr) == (2, True)


def test_answers_writes_the_sol_files_again(tmp_path):
    shutil.copytree(TEST_CASES, tmp_path / "cases", ignore=shutil.ignore_patterns("*.sol"))
    pacgrade("answers", tmp_path / "cases")
    assert (tmp_path / "cases/p3/7.sol").read_bytes() == (TEST_CASES / "p3/7.sol").read_bytes()


def test_starters_does_not_overwrite_work(tmp_path):
    (tmp_path / "p3.py").write_text("# mine")
    assert "--force" in pacgrade("starters", "--out", tmp_path).stderr
    assert (tmp_path / "p3.py").read_text() == "# mine"
    pacgrade("starters", "--out", tmp_path, "--force")
    assert "raise NotImplementedError\n" in (tmp_path / "p3.py").read_text()


def test_the_help_starts_with_what_everyone_needs_and_ends_with_authors():
    shown = pacgrade("--help").output
    assert (
        shown.index(" mark ")
        < shown.index(" override ")
        < shown.index("For authors")
        < shown.index(" refresh ")
    )
    for command in ("--help", "review --help", "moodle push --help"):
        assert "<bool>" not in pacgrade(*command.split()).output


@pytest.mark.slow
@pytest.mark.parametrize(
    ("commands", "unused"),
    [("", "pydantic grader.commands"), ("settings kit review history", "numpy flask httpx wasmtime")],
)
def test_a_command_imports_only_what_it_needs(commands, unused):
    program = f"""
import sys
from grader.cli import app
for command in [[], *([name] for name in {commands.split()})]:
    app([*command, "--help"], standalone_mode=False)
sys.exit(" ".join(sys.modules.keys() & {unused.split()}) or 0)
"""
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
