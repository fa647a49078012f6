"""Hand-marked parts, before the marking: in the settings, the kit and the student's zip."""

import zipfile

import pytest

from tests.desk.course import NIM, RIGHT, SETTINGS, done, refused
from tests.fixtures.downloads import write
from tests.helpers import run_python


def test_pack_includes_the_files_that_a_part_names_and_says_when_one_is_missing(tmp_path):
    settings, kit = write(tmp_path / "s.toml", SETTINGS), tmp_path / "kit"
    done("kit", "--assignment", NIM, "--settings", settings, "--out", tmp_path / "kit.zip")
    zipfile.ZipFile(tmp_path / "kit.zip").extractall(kit)
    assert "**Report**, 10 points. Submit `report.*`." in (kit / "handout.md").read_text("utf-8")
    write(kit, RIGHT | {"diary.txt": "Private."})
    said = run_python("-m", "grader", "pack", cwd=kit).stdout
    assert "MISSING: report.*" in said and "Upload" not in said
    assert said.splitlines()[-1] == "Then run this again: python -m grader pack"
    write(kit / "Report.PDF", "%PDF-")
    assert "Packed: Report.PDF" in run_python("-m", "grader", "pack", cwd=kit).stdout
    assert sorted(zipfile.ZipFile(kit / "submission.zip").namelist()) == ["Report.PDF", "p1.py", "p2.py"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"report"', '"p1"', "the id 'p1' is taken"),
        ('"report"', '"my report"', "letters, digits and dashes"),
        ("report.*", "docs/report.pdf", "without a folder"),
        ("cost = 4", "cots = 4", "Did you mean cost?"),
    ],
)
def test_a_wrong_part_is_named(tmp_path, old, new, message):
    settings = write(tmp_path / "s.toml", SETTINGS.replace(old, new))
    options = "--assignment", NIM, "--settings", settings, "--out", tmp_path / "out"
    assert message in refused("mark", NIM / "solutions", *options)
