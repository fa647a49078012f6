import zipfile

import pytest

from grader.authoring.edits import write_submission
from grader.course_files import SUBMITTED_FILES
from grader.marking.assignment import SetupError
from grader.marking.intake import collect

FILES = dict.fromkeys(SUBMITTED_FILES, "# placeholder\n")


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def inside(folder):
    return {folder + name: text for name, text in FILES.items()}


def submissions(source):
    return collect(source, SUBMITTED_FILES, ignore=source / "results")[0]


def codes(submission):
    return [(finding.code, finding.review) for finding in submission.findings]


def test_a_folder_of_folders_and_zips(tmp_path):
    write_submission(tmp_path / "a.b", FILES)
    write_zip(tmp_path / "c.zip", FILES)
    write_submission(tmp_path / "results", {"grades.csv": ""})
    (tmp_path / "notes.txt").touch()
    found, notes = collect(tmp_path, SUBMITTED_FILES, ignore=tmp_path / "results")
    assert [(each.id, set(each.files)) for each in found] == [("a.b", set(FILES)), ("c", set(FILES))]
    assert "notes.txt" in notes[0]


@pytest.mark.parametrize("folder", ["", "a2/", "my work/a2/", "a2\\"])
def test_enclosing_folders_and_litter_are_ignored(tmp_path, folder):
    litter = inside("__MACOSX/") | {folder + "grader.py": "", folder + "._p1.py": "", "../escape.py": ""}
    (found,) = submissions(
        write_zip(tmp_path / "s.zip", inside(folder) | litter | {folder + "helper.py": ""})
    )
    assert (set(found.files), codes(found)) == ({*FILES, "helper.py"}, [])


def test_a_file_in_capitals_is_taken_and_noted(tmp_path):
    (found,) = submissions(write_zip(tmp_path / "s.zip", {"P1.PY": "x"}))
    assert (found.files, codes(found)) == ({"p1.py": b"x"}, [("renamed-file", False)])


def test_rival_copies_go_to_review(tmp_path):
    (found,) = submissions(write_zip(tmp_path / "s.zip", inside("new/") | {"old/p1.py": "old"}))
    assert (found.files["p1.py"], codes(found)) == (b"# placeholder\n", [("several-copies", True)])


def test_nobody_is_dropped(tmp_path):
    (tmp_path / "damaged.zip").write_bytes(b"PK not really")
    (tmp_path / "other.rar").write_bytes(b"Rar!")
    write_submission(tmp_path / "empty", {"essay.txt": ""})
    assert [codes(found) for found in submissions(tmp_path)] == [[("unreadable-submission", True)]] * 3


def test_two_submissions_of_one_name_are_both_kept(tmp_path):
    write_submission(tmp_path / "alex", FILES)
    write_zip(tmp_path / "alex.zip", FILES)
    assert [(found.id, codes(found)) for found in submissions(tmp_path)] == [
        ("alex (1)", [("same-name", True)]),
        ("alex (2)", [("same-name", True)]),
    ]


def test_a_stray_file_does_not_turn_a_class_into_one_student(tmp_path):
    write_zip(tmp_path / "alex.zip", FILES)
    (tmp_path / "p1.py").touch()
    with pytest.raises(SetupError, match=r"both p1\.py and"):
        submissions(tmp_path)
