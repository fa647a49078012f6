import zipfile

import pytest

from grader.marking.errors import SetupError
from tests.fixtures.downloads import codes, read, work, write, zipped

PLACEHOLDER = b"# placeholder\n"
ENVIRONMENT = {
    "pyvenv.cfg": "",
    "bin/activate_this.py": "",
    "Lib/urllib/parse.py": "theirs",
    "lib/python3.11/site-packages/yarl/parse.py": "theirs",
}


@pytest.fixture(params=["s.zip", "class/s"])
def alone(request, tmp_path):
    """Reads one student's files, both zipped and unpacked."""

    def read_alone(files):
        write(tmp_path / request.param, files)
        (submission,) = read(tmp_path / request.param.split("/")[0]).submissions
        return submission

    return read_alone


def test_a_folder_of_folders_and_zips(tmp_path):
    write(tmp_path, work("a.b/") | {"c.zip": work(), "results/grades.csv": "", "notes.txt": ""})
    intake = read(tmp_path)
    assert [(each.id, set(each.files)) for each in intake.submissions] == [
        ("a.b", {*work()}),
        ("c", {*work()}),
    ]
    assert "notes.txt" in intake.notes[0]


@pytest.mark.parametrize("wrapper", ["", "class/"])
def test_a_zip_of_a_class(tmp_path, wrapper):
    files = work(f"{wrapper}alex/a2/") | {f"{wrapper}bo.zip": zipped(work()), f"{wrapper}cy/essay.txt": ""}
    intake = read(write(tmp_path / "all.zip", files))
    assert [(each.id, len(each.files)) for each in intake.submissions] == [("alex", 7), ("bo", 7), ("cy", 0)]
    assert intake.notes == ["all.zip was read as a class of 3."]


@pytest.mark.parametrize("folder", ["a2/", "my work/v.2/a2/", "grader/"])
def test_enclosing_folders_are_opened_and_noted(alone, folder):
    found = alone(work(folder) | work("__MACOSX/", "junk") | {f"{folder}._p1.py": "", ".DS_Store": ""})
    assert (set(found.files), codes(found)) == ({*work()}, {"enclosing-folder": False})


def test_backslashes_are_folders(tmp_path):
    (found,) = read(write(tmp_path / "s.zip", work("a2\\") | {"a2\\lib\\board.py": ""})).submissions
    assert set(found.files) == {*work(), "lib/board.py"}


@pytest.mark.parametrize(("encoding", "shown"), [("utf-8", "表作"), ("gbk", ""), ("shift_jis", "")])
def test_names_in_any_encoding(tmp_path, encoding, shown):
    name = "表作".encode(encoding)  # in Shift JIS its second byte is a backslash
    stand_in = "X" * len(name)
    data = zipped(work(f"{stand_in}/")).replace(stand_in.encode(), name)
    (found,) = read(write(tmp_path / "s.zip", data)).submissions
    assert len(found.files) == 7
    assert shown in found.findings[0].message


def test_a_zip_in_a_zip(tmp_path):
    (found,) = read(write(tmp_path / "s.zip", {"inner.zip": zipped(work("a2/"))})).submissions
    assert (len(found.files), codes(found)) == (7, {"zip-in-zip": False})


def test_helpers_are_kept_and_the_courses_own_files_are_not(alone):
    theirs = {"grader.py": "", "grader/__init__.py": "", "test_cases/p1.py": "", "report.pdf": ""}
    found = alone(work() | theirs | {"helper.py": "", "lib/board.py": ""})
    assert (set(found.files), codes(found)) == (
        {*work(), "helper.py", "lib/board.py"},
        {"course-files": False},
    )


@pytest.mark.parametrize("folder", ["", "venv/", "my tools/"])
def test_a_virtual_environment_is_left_out(alone, folder):
    found = alone(work() | {folder + name: text for name, text in ENVIRONMENT.items()})
    assert (set(found.files), codes(found)) == ({*work()}, {})


def test_a_virtual_environment_is_not_a_student(tmp_path):
    write(tmp_path, work("src/") | {"venv": ENVIRONMENT})
    assert [len(found.files) for found in read(tmp_path).submissions] == [7]


@pytest.mark.parametrize("name", ["P3.PY", "P3.py", "p3 (1).py", "p3(2).py", "p3-1.py", "p3 - Copy.py"])
def test_a_decorated_name_is_taken_and_noted(alone, name):
    found = alone({name: "x"})
    assert (found.files, codes(found)) == ({"p3.py": b"x"}, {"renamed-file": False})


def test_a_renamed_file_can_still_be_imported_by_its_own_name(alone):
    assert set(alone({"P1.py": "x", "p3.py": "from P1 import play"}).files) == {"p1.py", "P1.py", "p3.py"}


def test_a_file_that_may_be_the_missing_one_goes_to_review(alone):
    found = alone({"p1.py": "", "p2_final.py": "", "p30.py": ""})
    assert ("p2.py" in found.files, codes(found)) == (False, {"similar-name": True})


@pytest.mark.parametrize("rival", [{"p1 (1).py": "other"}, {"old/p1.py": "other"}, work("backup/", "other")])
def test_rival_copies_go_to_review(alone, rival):
    found = alone(work() | rival)
    assert (found.files["p1.py"], codes(found)) == (PLACEHOLDER, {"several-copies": True})


def test_a_file_downloaded_twice_is_no_rival(alone):
    assert codes(alone(work() | {"p1 (1).py": PLACEHOLDER})) == {}


@pytest.mark.parametrize(
    ("years", "chosen"), [((2026, 2025), b"a"), ((2025, 2026), b"b"), ((2026, 2026), b"b")]
)
def test_of_two_zips_the_newer_is_marked_and_then_the_last_by_name(tmp_path, years, chosen):
    for name, text, year in zip(("a2.zip", "a2 (1).zip"), "ab", years, strict=True):
        files = [(zipfile.ZipInfo(file, (year, 1, 1, 0, 0, 0)), text) for file in work()]
        write(tmp_path / "s" / name, zipped(files))
    (found,) = read(tmp_path).submissions
    assert (set(found.files.values()), codes(found)) == ({chosen}, {"several-copies": True})


def test_files_in_several_folders_are_gathered_for_review(alone):
    found = alone({"p1.py": "", "parse.py": "", "later/p2.py": "two"})
    assert (found.files["p2.py"], codes(found)) == (b"two", {"scattered-files": True})


def test_another_assignments_files_are_named(alone):
    found = alone({"sorting.py": "", "essay.docx": ""})
    assert codes(found) == {"unreadable-submission": True}
    assert "essay.docx, sorting.py" in found.findings[0].message


def test_an_empty_folder_is_not_dropped(tmp_path):
    (tmp_path / "alex").mkdir()
    assert [codes(found) for found in read(tmp_path).submissions] == [{"unreadable-submission": True}]


def test_two_submissions_of_one_name_are_both_kept(tmp_path):
    write(tmp_path, {"alex": work(), "alex.zip": work()})
    assert [(found.id, codes(found)) for found in read(tmp_path).submissions] == [
        ("alex (1)", {"same-name": True}),
        ("alex (2)", {"same-name": True}),
    ]


def test_a_stray_file_does_not_turn_a_class_into_one_student(tmp_path):
    with pytest.raises(SetupError, match=r"both p1\.py and"):
        read(write(tmp_path, {"alex.zip": work(), "p1.py": ""}))


def test_a_file_named_like_a_platforms_does_not_make_a_download(tmp_path):
    write(tmp_path / "alex", work() | {"data_2026_1218_x.zip": zipped({})})
    assert [(found.id, len(found.files)) for found in read(tmp_path / "alex").submissions] == [("alex", 7)]


def test_the_instructors_links_are_followed(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class" / "alex").symlink_to(write(tmp_path / "elsewhere", work()))
    assert [(found.id, len(found.files)) for found in read(tmp_path / "class").submissions] == [("alex", 7)]


@pytest.mark.parametrize("blank", ["raise NotImplementedError", "solution = ''  # your code (here)"])
def test_blank_starters_beside_the_real_work_are_not_what_is_marked(alone, blank):
    real = "def play(problem):\n    return run(problem)\n"
    starters = work(text=f"def play(problem):\n    {blank}\nif __name__ == '__main__':\n    main()\n")
    assert set(alone(starters | work("mine/", real)).files.values()) == {real.encode()}
