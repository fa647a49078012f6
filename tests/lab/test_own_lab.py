"""An instructor's own lab, made from a copy of the example, through the real commands."""

import itertools
import re
import subprocess
import sys
import zipfile

import pytest

from grader.assignments import find_assignment
from grader.course_files import lab_names
from grader.kits.sources import Edit, edited, write_submission
from grader.lab.folder import LabFolder
from grader.lab.trying import folder_of, mark, model_answer, starters
from grader.marking.errors import SetupError
from tests.fixtures.downloads import write
from tests.helpers import ROOT, findings, pacgrade, run_python, students
from tests.lab.test_every_lab import NIM

_numbers = itertools.count()


def copy_of_nim(tmp_path, *edits):
    """Under a name of its own, since a process holds one lab of each name."""
    folder = tmp_path / f"own_{next(_numbers)}"
    paths = (path for path in (ROOT / NIM).rglob("*.*") if path.suffix != ".pyc")
    files = {path.relative_to(NIM).as_posix(): path.read_text() for path in paths}
    files = edited(files, *edits)
    write_submission(
        folder, {k: text.replace("labs.nim", f"labs.{folder.name}") for k, text in files.items()}
    )
    return folder


def test_it_is_marked_and_appealed_and_its_games_can_be_watched(tmp_path):
    lab, out = copy_of_nim(tmp_path), tmp_path / "out"
    assert pacgrade("refresh", lab).exit_code == 0
    marked = pacgrade("mark", lab / "solutions", "--assignment", lab, "--out", out)
    assert students(out)["solutions"]["total"] == 100, marked.output
    assert str(tmp_path) not in (out / "index.html").read_text("utf-8")

    assert "verdicts 20" in pacgrade("game", out, "solutions", "p1").output
    for problem, number in (("p1", 25), ("p2", 7)):
        assert "is the same as" in pacgrade("game", out, "solutions", problem, number).output
    assert pacgrade("game", out, "solutions", "p2", 7, "--page", tmp_path / "game.html").exit_code == 0
    assert "<script" in (tmp_path / "game.html").read_text("utf-8")

    write_submission(tmp_path / "again", {"p2.py": (lab / "p2.py").read_text()})
    pacgrade("remark", out, "solutions", "--files", tmp_path / "again")
    assert students(out)["solutions"]["total"] == 40

    outside = subprocess.run([sys.executable, lab / "solutions" / "p2.py"], capture_output=True, cwd=tmp_path)
    assert outside.returncode == 0, outside.stderr


def test_the_kit_is_reproducible_follows_the_settings_and_packs(tmp_path):
    (tmp_path / "course.toml").write_text("[weights]\np1 = 10\n")
    for name in ("a.zip", "b.zip"):
        pacgrade("kit", "--assignment", NIM, "--out", tmp_path / name, "--settings", tmp_path / "course.toml")
    assert (tmp_path / "a.zip").read_bytes() == (tmp_path / "b.zip").read_bytes()
    kit = tmp_path / "kit"
    zipfile.ZipFile(tmp_path / "a.zip").extractall(kit)
    assert "<strong>Marking: 10 points.</strong>" in (kit / "handout.html").read_text("utf-8")

    write_submission(kit, {"p1.py": model_answer(NIM)["p1.py"]})
    assert "10 / 70" in run_python("-m", "grader", "pack", cwd=kit).stdout
    assert zipfile.ZipFile(kit / "submission.zip").namelist() == ["p1.py", "p2.py"]

    write_submission(kit, edited(model_answer(NIM), Edit("p1.py", "total = 0", "total = print('mine') + 1")))
    crashed = run_python(kit / "p1.py", 3, cwd=tmp_path)
    assert crashed.returncode == 1
    assert "mine\n" in crashed.stdout and 'p1.py", line 9' in crashed.stdout
    assert "grader" not in crashed.stdout.replace(str(tmp_path), "")


SHIPS = 'ships=["game.py", "glue.py", "play.py", "referee.py"],'


def test_a_kit_ships_only_what_is_listed(tmp_path):
    lab = copy_of_nim(tmp_path, Edit("lab.py", '"game.py", ', '"game.py", "boards", '))
    unlisted = {"secret.txt": "secret", "marks.csv": "who,mark", "notes/answers.py": "", "results.json": "{}"}
    write(
        lab,
        {"boards/1.txt": "", "boards/results/store.sqlite": "", "boards/results/secret.txt": "", **unlisted},
    )
    pacgrade("kit", "--assignment", lab, "--out", tmp_path / "kit.zip")
    names = zipfile.ZipFile(tmp_path / "kit.zip").namelist()
    shipped = [name.removeprefix(f"labs/{lab.name}/") for name in names if lab.name in name]
    assert sorted(shipped) == ["__init__.py", "boards/1.txt", "game.py", "glue.py", "play.py", "referee.py"]


@pytest.mark.parametrize(
    ("ships", "error"),
    [
        ('["glue.py", "referee.py"]', "imports game.py. Add that to `ships`"),
        ('["game.py", "gleu.py"]', "ships 'gleu.py', which is not there"),
        ('["solutions"]', "is never handed out"),
        ('"game.py"', "is a list of names"),
    ],
)
def test_a_wrong_list_of_what_ships_is_named(tmp_path, ships, error):
    lab = copy_of_nim(tmp_path, Edit("lab.py", SHIPS, f"ships={ships},"))
    assert error in pacgrade("kit", "--assignment", lab, "--out", tmp_path / "kit.zip").output


@pytest.mark.parametrize("stray", ["class/placeholder/P1.py", "backup/solutions/p1.py", "Grades-Nim.csv"])
def test_with_no_list_there_is_no_kit_and_no_stray_file_reaches_students_code(tmp_path, stray):
    lab = write(copy_of_nim(tmp_path, Edit("lab.py", SHIPS, "")), {"boards/1.txt": ""})
    said = pacgrade("kit", "--assignment", lab, "--out", tmp_path / "kit.zip").output
    assert "ships=['boards', 'game.py', 'glue.py', 'play.py', 'referee.py']" in said
    assert f"labs/{lab.name}/boards/1.txt" in LabFolder(lab).library
    write(lab, {stray: ""})
    with pytest.raises(SetupError, match="Add `ships`"):
        _ = LabFolder(lab).library


@pytest.mark.parametrize("out", [".", "solutions", "boards"])
def test_results_are_not_written_among_a_labs_own_files(tmp_path, out):
    lab = write(copy_of_nim(tmp_path), {"boards/1.txt": ""})
    write_submission(tmp_path / "work", starters(NIM))
    result = pacgrade("mark", tmp_path / "work", "--assignment", lab, "--out", lab / out)
    assert "Give --out a folder of its own" in result.output
    assert not list(lab.rglob("secret.txt"))


def test_a_lab_that_is_itself_a_results_folder_is_not_handed_out(tmp_path):
    lab = write(copy_of_nim(tmp_path), {"store.sqlite": "", "secret.txt": "secret"})
    assert "Move the results out" in pacgrade("kit", "--assignment", lab, "--out", tmp_path / "k.zip").output


def test_a_labs_files_in_a_code_page_reach_students_as_utf_8(tmp_path, caplog):
    lab = copy_of_nim(tmp_path, Edit("lab.py", '"game.py", ', '"game.py", "words.py", "old.py", "w.txt", '))
    template = (lab / "handout.template.md").read_bytes() + "Viel Glück beim Üben!\n".encode("cp1252")
    words = "# coding: gbk\nWORD = '豆'\n".encode("gbk")
    write(
        lab,
        {
            "handout.template.md": template,
            "words.py": words,
            "old.py": "# Größe".encode("cp1252"),
            "w.txt": "Größe".encode("cp1252"),
        },
    )
    pacgrade("kit", "--assignment", lab, "--out", tmp_path / "kit.zip")
    with zipfile.ZipFile(tmp_path / "kit.zip") as kit:
        assert "Viel Glück" in kit.read("handout.md").decode()
        assert kit.read(f"labs/{lab.name}/w.txt").decode() == "Größe"
        assert kit.read(f"labs/{lab.name}/words.py").decode() == "# coding: utf-8\nWORD = '豆'\n"
        assert kit.read(f"labs/{lab.name}/old.py").decode() == "# Größe"
    assert "handout.template.md is not Unicode" in caplog.text and "w.txt is not Unicode" in caplog.text


def test_the_example_runs_from_a_clone_with_nothing_installed():
    assert run_python("examples/nim/solutions/p1.py").returncode == 0
    watched = run_python("p2.py", 1, "--watch", cwd=ROOT / NIM / "solutions")
    assert "game 1 was won" in watched.stdout
    assert "0 / 100" in run_python("-m", "grader", "check", cwd=NIM).stdout


def test_students_who_hand_in_the_labs_own_modules_are_not_called_similar(tmp_path):
    for name in "ab":
        write_submission(tmp_path / "class" / name, starters(NIM) | folder_of(NIM).library)
    result = pacgrade("similarity", tmp_path / "class", "--assignment", NIM, "--out", tmp_path / "out")
    assert "No readable code beyond the starters: a" in result.output


def test_the_gradescope_zip_carries_the_lab(tmp_path):
    pacgrade("gradescope", "--assignment", NIM, "--out", tmp_path / "a.zip")
    zipfile.ZipFile(tmp_path / "a.zip").extractall(tmp_path)
    assert "--assignment nim" in (tmp_path / "options.sh").read_text()
    code = "from grader.assignments import *; from grader.course_files import *; "
    code += "build_assignment('nim', 's').prepare(); print(LABS)"
    built = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert built.stdout.startswith(str(tmp_path)), built.stderr


@pytest.mark.slow
def test_code_that_never_ends_is_stopped_shown_its_line_and_not_waited_for(tmp_path):
    lab = copy_of_nim(tmp_path, Edit("lab.py", "play, LINE", "play, LINE, seconds=0.05"))
    result = mark(
        str(lab), {"p2.py": "def choose_move(heaps, rng):\n    while True:\n        pass\n"}, ["p2"]
    )
    found = findings(result, "p2")
    assert result.total == 0
    assert "your code failed in 5 of 5" in found["out-of-time"].message
    assert "p2.py, line 2" in found["out-of-time"].message
    assert "decided-by-limit" in found


def test_a_kept_player_remembers_earlier_games(tmp_path):
    lab = copy_of_nim(tmp_path, Edit("lab.py", "play, LINE", "play, LINE, keep_seat=True"))
    kept = "errors = [KeyError, NotImplementedError]\ndef choose_move(*_):\n    raise errors.pop(0)\n"
    assert "not-written" in findings(mark(str(lab), {"p2.py": kept}, ["p2"], games=4), "p2")
    assert "not-written" not in findings(mark(NIM, {"p2.py": kept}, ["p2"], games=4), "p2")


@pytest.mark.parametrize(
    ("edit", "complaint"),
    [
        (Edit("lab.py", "LAB = ", "lab = "), "must set LAB"),
        (Edit("lab.py", 'uses=["p1"]', 'uses=["p3"]'), "after the problems that it uses"),
        (Edit("lab.py", "glue.verdict", "positions"), "top level of a public module"),
        (
            Edit("lab.py", '"Nim",', '"Nim", shares=["nowhere"], problems='),
            "shares 'nowhere', which is not there",
        ),
        (Edit("solutions/p1.py", "total != 0", "total == 0"), "Run: pacgrade refresh"),
        (Edit("solutions/p1.py", "total = 0", "total = zero"), "line 9, in is_winning"),
        (Edit("handout.template.md", "lab.title", "titel"), "'titel' is undefined"),
    ],
)
def test_a_fault_in_a_lab_is_named(tmp_path, edit, complaint):
    result = pacgrade("kit", "--assignment", copy_of_nim(tmp_path, edit), "--out", tmp_path / "kit.zip")
    assert result.exit_code == 2
    assert complaint in result.output


def test_a_mistake_that_no_public_case_shows_is_refused(tmp_path):
    lab = copy_of_nim(tmp_path, Edit("lab.py", '"^=", "+="', '"!= 0", "> 0"'))
    assert "no public case of 'verdicts' shows the mistake 'adds-heaps'" in pacgrade("refresh", lab).output


def test_the_docs_quote_the_example_and_list_every_lab():
    page = (ROOT / "docs" / "labs.md").read_text("utf-8")
    assert page.split("```python\n")[1].split("```")[0] in (ROOT / NIM / "lab.py").read_text()
    assert [name for name in lab_names() if f"[`{name}`]" not in page] == []


def test_an_unknown_assignment_lists_the_known_ones(tmp_path):
    assert "Choose from: pacman, pacman-2023" in pacgrade("starters", "--assignment", tmp_path).output


@pytest.mark.parametrize("blunders", [0, 0.3, 1])
def test_pack_gives_the_verdict_of_check_and_stops_early_only_when_well_ahead(tmp_path, blunders):
    careless = f"rng.choice(winning if winning and rng.random() >= {blunders} else moves(heaps))"
    files = edited(model_answer(NIM), Edit("p2.py", "rng.choice(winning or moves(heaps))", careless))
    write_submission(tmp_path, find_assignment(NIM).kit_files(None) | files)
    (verdict, games), (packed_verdict, packed_games) = (
        re.search(r"(?m)^p2 +(.*?)  random: won \d+ of (\d+)", said.stdout).groups()
        for said in (run_python("-m", "grader", command, cwd=tmp_path) for command in ("check", "pack"))
    )
    assert packed_verdict == verdict and verdict.startswith("PASSED") == (not blunders)
    assert int(packed_games) == (int(games) if blunders else 7)
    assert (b"p1 p2" in zipfile.ZipFile(tmp_path / "submission.zip").comment) == (not blunders)
