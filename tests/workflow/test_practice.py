"""A practice round gives feedback, but no grade, no proven edit and nothing about the final cases."""

import json
import shutil

import pytest

from grader.workflow import verdicts
from tests.desk.course import NIM, RIGHT, done, feedback, refused, write_course
from tests.fixtures.downloads import read_csv, write
from tests.helpers import model_with, students


def secret(out):
    return (out / "secret.txt").read_text().strip()


@pytest.fixture(scope="module")
def practised(tmp_path_factory):
    course = write_course(tmp_path_factory.mktemp("practice"))
    options = "--worksheet", course / "sheet.csv", "--settings", course / "settings.toml", "--assignment", NIM
    done("mark", course / "download", "--out", course / "practice", "--practice", "--secret", "s", *options)
    return course


@pytest.fixture
def practice(practised, tmp_path):
    return shutil.copytree(practised / "practice", tmp_path / "practice")


def test_parts_review_and_lateness_neither_hold_it_up_nor_show(practice):
    marked = students(practice)
    assert json.loads((practice / "results.json").read_bytes())["practice"] is True
    assert [marked[id]["total"] for id in ("11", "14", "15")] == [100, 100, None]
    assert 0 < marked["12"]["total"] < 100
    assert all(not each["review"] and list(each["problems"]) == ["p1", "p2"] for each in marked.values())
    assert feedback(practice, "14").startswith(
        "Di: practice estimate, 100 out of 100 This is a practice round"
    )
    assert all("practice round" in row["note"] for row in read_csv(practice / "grades.csv"))
    for page in (practice / "feedback").iterdir():
        assert not [word for word in ("Report", "Late", "A teacher") if word in page.read_text("utf-8")]
    assert "Review queue" not in (practice / "index.html").read_text("utf-8")


def test_no_grade_can_be_uploaded_or_decided(practice):
    sheet = practice / "moodle/worksheet.csv"
    assert not sheet.exists() or not any(row.get("Grade") for row in read_csv(sheet))
    assert "practice round" in refused("override", practice, 12, "--points", 100, "--reason", "Agreed.")


def test_a_folder_never_changes_its_kind(practice, out):
    before = [(folder / "results.json").read_bytes() for folder in (practice, out)]
    assert "holds a practice round" in refused("mark", "--out", practice, "--final")
    assert "holds a final marking" in refused("mark", "--out", out, "--practice")
    assert "another secret" in refused("merge", out, practice)
    assert [(folder / "results.json").read_bytes() for folder in (practice, out)] == before


def test_it_is_still_practice_when_its_store_is_lost(practised, practice):
    shutil.rmtree(practice / "backup")
    (practice / "store.sqlite").unlink()
    again = done("mark", practised / "download", "--out", practice, "--assignment", NIM, "--secret", "s")
    assert "This is a practice round" in again


def test_its_secret_is_its_own_and_cannot_serve_the_final_marking(practised, practice, tmp_path):
    options = write(tmp_path / "one", {"p1.py": ""}), "--assignment", NIM, "--out"
    done("mark", *options, tmp_path / "other", "--practice", "--secret", "s")
    assert len({"s", secret(practice), secret(tmp_path / "other")}) == 3
    assert "practice round's" in refused("mark", *options, tmp_path / "final", "--secret", secret(practice))
    copied = write(tmp_path / "copied", {"secret.txt": secret(practice)})
    assert "This is a practice round" in done("mark", *options, copied)


def test_a_nightly_run_marks_only_changed_work_and_lets_work_be_withdrawn(
    practised, practice, tmp_path, monkeypatch
):
    download = shutil.copytree(practised / "download", tmp_path / "download")
    write(download / "Bo_12_assignsubmission_file", {"p2.py": RIGHT["p2.py"] + "# Mended.\n"})
    shutil.rmtree(download / "Cy_13_assignsubmission_file")
    ran, run_jobs = [], verdicts.run_jobs
    monkeypatch.setattr(verdicts, "run_jobs", lambda *args: (ran.extend(args[1].values()), run_jobs(*args)))
    said = done("mark", download, "--out", practice)
    assert [b"Mended" in job.files["p2.py"] for job in ran if job.files] == [True, True]
    assert [students(practice)[id]["total"] for id in ("12", "13")] == [100, None]
    assert ("This is a practice round" in said, "Settings:" in said) == (True, False)


@pytest.mark.slow
def test_it_gives_the_cause_and_the_line_but_never_the_edit(tmp_path):
    files = model_with("parse.py", "sorted(STEPS.items())", "sorted(STEP.items())")
    options = write(tmp_path / "s", files), "--only", "p1", "--out"
    done("mark", *options, tmp_path / "final", "--secret", "test")
    done("mark", *options, tmp_path / "practice", "--practice")
    for again in (False, True):
        if again:
            done("remark", tmp_path / "practice", "s")
        final, practice = (students(tmp_path / out)["s"]["problems"]["p1"] for out in ("final", "practice"))
        assert any(each["edits"] for each in final["findings"])
        kinds = {part["kind"] for each in practice["findings"] for part in each["parts"]}
        assert "place" in kinds and "diff" not in kinds
        assert not any(each["edits"] for each in practice["findings"])


@pytest.mark.slow
def test_a_labs_code_never_runs_beside_the_model_answer(tmp_path):
    files = {
        "p1.py": "def is_winning(heaps):\n    return 'mine'\n",
        "p2.py": "import p1\ndef choose_move(*_):\n    raise ValueError(f'Got {p1.is_winning((1,))}')\n",
    }
    for kind, seen in (("final", "Got True"), ("practice", "Got mine")):
        done("mark", write(tmp_path / "s", files), "--assignment", NIM, "--out", tmp_path / kind, f"--{kind}")
        assert seen in feedback(tmp_path / kind, "s")
