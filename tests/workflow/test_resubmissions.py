"""Files given to `remark` are never lost without a question, and lose nothing that came before them."""

import shutil

from tests.desk.course import NIM, RIGHT, done, queue
from tests.fixtures.downloads import as_csv, worksheet_rows, write
from tests.helpers import students

WRONG = RIGHT | {"p1.py": (NIM / "p1.py").read_text()}
SET_ASIDE = "resubmission-set-aside"


def marked(folder, files):
    write(folder / "class", {"a": files, "b": RIGHT})
    done("mark", folder / "class", "--out", folder / "out", "--assignment", NIM, "--secret", "s")
    return folder / "out"


def test_a_helper_stays_when_only_the_other_files_are_sent_again(tmp_path):
    out = marked(tmp_path, WRONG | {"helper.py": ""})
    again = write(
        tmp_path / "again",
        RIGHT | {"p1.py": RIGHT["p1.py"].replace("import grader", "import grader, helper\nhelper.__name__")},
    )
    done("remark", out, "a", "--files", again)
    assert students(out)["a"]["total"] == 100


def test_a_question_stays_until_every_file_is_sent_again(tmp_path):
    out = marked(tmp_path, {"p1_final.py": RIGHT["p1.py"], "p2.py": WRONG["p1.py"]})
    done("remark", out, "a", "--files", write(tmp_path / "p2.py", RIGHT["p2.py"]))
    assert queue(out) == {("a", None, "similar-name")}
    done("remark", out, "a", "--files", write(tmp_path / "again", RIGHT))
    assert (queue(out), students(out)["a"]["total"]) == (set(), 100)


def test_a_newer_download_sets_it_aside_with_a_question_and_it_can_be_taken_back(tmp_path):
    out = marked(tmp_path, WRONG)
    done("remark", out, "a", "--files", write(tmp_path / "again", RIGHT))
    write(tmp_path / "class/a", {"scratch.py": ""})
    done("mark", "--out", out)
    assert queue(out) == {("a", None, SET_ASIDE)}
    done("remark", out, "a", "--as-downloaded")
    assert (queue(out), students(out)["a"]["total"]) == (set(), 60)


def test_a_report_alone_is_taken_and_does_not_hide_a_newer_one(course, out):
    done("remark", out, 12, "--files", write(course / "report.md", "Second."))
    done("export", out, "--out", course / "files")
    assert (course / "files/12/report.md").read_text() == "Second."
    write(course / "download/Bo_12_assignsubmission_file/report.md", "Third.")
    done("mark", "--out", out)
    assert ("12", None, SET_ASIDE) in queue(out)


def test_it_comes_over_from_a_copy(tmp_path):
    out = marked(tmp_path, WRONG)
    copy = shutil.copytree(out, tmp_path / "copy")
    done("remark", copy, "a", "--files", write(tmp_path / "again", RIGHT))
    done("merge", out, copy)
    assert students(out)["a"]["total"] == 100


def test_new_files_are_not_given_a_remembered_worksheets_zero_for_a_draft(tmp_path):
    work = write(tmp_path / "in/Ann_11_assignsubmission_file", WRONG)
    sheet = write(tmp_path / "sheet.csv", as_csv(worksheet_rows((11, "Ann", "Draft (not submitted) -  - "))))
    options = "--worksheet", sheet, "--settings", write(tmp_path / "s", 'policy.drafts = "zero"')
    done("mark", tmp_path / "in", "--out", tmp_path / "out", "--assignment", NIM, *options)
    write(work, RIGHT)
    for _ in range(2):
        done("mark", "--out", tmp_path / "out")
        assert queue(tmp_path / "out") == {("11", None, "newer-than-worksheet")}
