"""What users stored with a release opens whole.

Commit 49d1602 wrote everything in format1/, and commit 2cad130 everything in format2/. format3/ is today's.
"""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.appeals import open_results
from grader.course_files import TEST_CASES
from grader.marking.settings import read_settings
from labs.fuzzy import saving
from tests.fixtures.downloads import read_csv
from tests.helpers import ROOT, pacgrade, run_python, students

FORMAT_1 = Path(__file__).with_name("format1")
FORMAT_2 = Path(__file__).with_name("format2")
# These sentences are not stored, but written whenever a folder is opened.
REWORDED = {
    ", counting part of a day as a day: 20% of the mark is taken off.": (
        " (part of a day counts as a day). We took off 20% of the mark."
    ),
    "So you get the marks of the mended code, less 20% for this slip.": (
        "We marked your code with this change, and took off 20% for the mistake."
    ),
    "With that change the code earns 15. You get that less 20% for this slip, "
    "or what your own code earned if that is more: 12.": (
        "With this change your code gets 15. We take off 20% for the mistake. "
        "You never get less than your own code got. So your mark is 12."
    ),
    "staff mended": "staff fixed",
    "Penalty waived": "No penalty",
}


@pytest.fixture
def copy_of(tmp_path):
    return lambda name: shutil.copytree(FORMAT_1 / name, tmp_path / name)


def reopened(folder):
    """With nothing left but the record, from which the rest is written again."""
    for path in list(folder.rglob("*.*")):
        if path.name not in ("store.sqlite", "overrides.toml"):
            path.unlink()
    assert pacgrade("review", folder).exit_code == 0
    return folder


def assert_holds(now, then):
    """Keys may be added, and a replay may be given in a later format."""
    if isinstance(then, dict) and then.get("kind") == "text" and now["kind"] == "sums":
        assert_holds(now["text"], then["text"])
    elif isinstance(then, dict):
        for key, value in then.items():
            assert_holds(*(map(bool, (now[key], value)) if key == "replay" else (now[key], value)))
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        for old, new in REWORDED.items() if isinstance(then, str) else ():
            then = then.replace(old, new)
        assert now == then


@pytest.mark.parametrize("name", ["results", "lab-results"])
def test_a_results_folder_gives_the_same_results(copy_of, name):
    folder = reopened(reopened(copy_of(name)))
    assert_holds(*(json.loads((each / "results.json").read_bytes()) for each in (folder, FORMAT_1 / name)))
    assert read_csv(folder / "grades.csv") == read_csv(FORMAT_1 / name / "grades.csv")


def test_a_folder_with_decisions_of_every_kind_gives_the_same_results(tmp_path):
    folder = reopened(reopened(shutil.copytree(FORMAT_2 / "results", tmp_path / "results")))
    assert read_csv(folder / "grades.csv") == read_csv(FORMAT_2 / "results/grades.csv")
    now, then = students(folder), students(FORMAT_2 / "results")
    for id in ("21", "22", "24", "25", "26", "27"):  # The others' held-back points are worded anew.
        assert_holds({**now[id], "review": []}, {**then[id], "review": []})
    with open_results(folder) as marked:
        kinds = {type(each) for each in marked.decisions.entries}
    assert len(kinds) == 7


def test_a_folder_of_todays_format_gives_the_same_results(tmp_path):
    stored = FORMAT_2.with_name("format3") / "results"
    folder = reopened(shutil.copytree(stored, tmp_path / "results"))
    assert read_csv(folder / "grades.csv") == read_csv(stored / "grades.csv")


def test_what_only_its_wording_said_is_read_into_fields(tmp_path):
    now = students(reopened(shutil.copytree(FORMAT_2 / "results", tmp_path / "results")))
    for id, is_waiting in (("28", True), ("23", False)):
        (finding,) = (each for each in now[id]["problems"]["p2"]["findings"] if each["points_lost"])
        assert (finding["held_back"], finding["message"].count("held back")) == (is_waiting, is_waiting)
    assert [item["edition"] for item in now["29"]["review"]] == ["pacman-2023"]


def test_its_overrides_are_unchanged_and_so_is_its_upload_but_for_the_grade_in_review(copy_of):
    now, then = reopened(copy_of("results")), FORMAT_1 / "results"
    assert (now / "overrides.toml").read_bytes() == (then / "overrides.toml").read_bytes()
    waiting = {f"Participant {id}" for id, student in students(now).items() if student["review"]}
    rows = [row for row in read_csv(then / "moodle/worksheet.csv") if row["Identifier"] not in waiting]
    assert rows
    assert_holds(read_csv(now / "moodle/worksheet.csv"), rows)


@pytest.mark.parametrize(
    ("name", "student", "problem"),
    [("results", "12", "p1"), ("results", "12", "p5"), ("lab-results", "placeholder-b", "p1")],
)
def test_its_games_are_listed_and_play_again_alike(copy_of, name, student, problem):
    folder = copy_of(name)
    assert pacgrade("game", folder, student, problem).exit_code == 0
    with open_results(folder) as marked:
        assert marked.play_again(marked.find(student), problem, 2).is_same


def test_it_takes_a_new_decision_and_a_new_marking(copy_of):
    folder = copy_of("results")
    pacgrade("override", folder, "12", "--problem", "p1", "--points", "10", "--reason", "Agreed.")
    assert pacgrade("remark", folder, "14").exit_code == 0
    before, after = students(FORMAT_1 / "results"), students(folder)
    assert [after["12"]["problems"][id]["points"] for id in ("p1", "p5")] == [10, 17]
    assert (after["14"]["total"], after["14"]["problems"]["p1"]["points"]) == (20, 10)
    assert_holds(after["11"], before["11"])


@pytest.mark.parametrize(("name", "student"), [("results", "12"), ("lab-results", "placeholder-b")])
def test_its_replays_play(copy_of, visit, name, student):
    tab = visit(reopened(copy_of(name)) / "feedback" / f"{student}.html")
    tab.wait_for_selector("canvas")
    assert tab.get_by_role("button", name="First difference").first.is_visible()


@pytest.mark.slow
@pytest.mark.parametrize("level", ["limits", "landlock"])
def test_a_level_that_is_gone_stays_on_record(copy_of, level):
    with open_results(folder := copy_of("results")) as marked:
        marked.ledger.keep_marking(replace(marked.marking, containment=level))
    assert pacgrade("remark", reopened(folder), "14").exit_code == 0
    assert json.loads((folder / "results.json").read_bytes())["containment"] == level
    (folder / "s.toml").write_text(f'limits.require_containment = "{level}"')
    assert read_settings(folder / "s.toml").limits.require_containment == "wasm"


def test_a_settings_file():
    settings = read_settings(FORMAT_1 / "settings.toml")
    assert (settings.weights["p6"], settings.late.percent_per_day) == (25, 10)
    assert settings.policy.no_submission == "zero"


@pytest.mark.slow
def test_a_cases_folder(tmp_path):
    pacgrade("mark", ROOT / "solutions", "--cases", FORMAT_1 / "cases", "--only", "p1", "--out", tmp_path)
    (student,) = students(tmp_path).values()
    assert student["total"] == 15
    assert "2 of 2 public" in student["problems"]["p1"]["findings"][0]["message"]


def test_a_saved_fuzzy_table():
    text = (FORMAT_1 / "fuzzy-table.json").read_text()
    saved = json.loads(text)
    learner = SimpleNamespace(**{name: {} for name in ("q", "counts") if name in saved})
    assert saving.load(learner, text) == 1
    assert list(learner.q.values()) == [value for *_, value in saved["q"]]


@pytest.mark.parametrize("command", ["parse.py 1 1", "p1.py -2", "p2.py 1 1 0", "p5.py 1 1 1 0"])
def test_the_starters_run(copy_of, command):
    folder = copy_of("starters")
    shutil.copytree(ROOT / "grader", folder / "grader")
    shutil.copytree(TEST_CASES, folder / "test_cases")
    run = run_python(*command.split(), cwd=folder)
    assert ("isn't written yet" in run.stdout, run.stderr) == (True, "")


@pytest.mark.slow
def test_a_lab_folder_is_checked_marked_and_handed_out(copy_of, tmp_path):
    """Each in a process of its own, since other tests load another lab of this name."""
    lab = copy_of("nim")

    def run(*arguments, cwd=tmp_path):
        return subprocess.run(
            [sys.executable, *arguments], cwd=cwd, capture_output=True, text=True, check=True
        )

    assert "PASSED" in run("p1.py", cwd=lab / "solutions").stdout
    assert "100 / 100" in run("-m", "grader", "check", cwd=lab / "solutions").stdout
    shutil.copytree(lab / "solutions", tmp_path / "class" / "right")
    wrong = shutil.copytree(lab / "solutions", tmp_path / "class" / "wrong") / "p1.py"
    wrong.write_text(wrong.read_text().replace("^=", "+="))
    command = "-c", "from grader.cli import app; app()"
    run(*command, "mark", "class", "--assignment", lab, "--secret", "fixture", "--out", "marked")
    assert [student["total"] for student in students(tmp_path / "marked").values()] == [100, 80]
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        run(*command, "kit", "--assignment", lab, "--out", "kit.zip")
    ships = refusal.value.stderr.rpartition(": ")[2].strip()
    (lab / "lab.py").write_text((lab / "lab.py").read_text().rstrip().removesuffix(")") + f"{ships})")
    run(*command, "kit", "--assignment", lab, "--out", "kit.zip")
