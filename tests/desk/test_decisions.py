"""What the staff can decide, through the commands."""

import shutil

import pytest

from grader.appeals import open_results
from grader.marking.store.locks import locked
from tests.desk.course import NIM, PDF, RENAMED, RIGHT, SETTINGS, done, feedback, mark, queue, refused, total
from tests.fixtures.downloads import write
from tests.helpers import ROOT, students


def give(out, id, problem, points, reason="Agreed.", *options):
    return done("override", out, id, "--problem", problem, "--points", points, "--reason", reason, *options)


def report_points(out):
    return [student["problems"]["report"]["points"] for student in students(out).values()]


def test_no_grade_is_uploaded_until_the_part_is_marked(out):
    done("override", out, 11, "--points", 50, "--reason", "A total does not stand in for it.")
    assert total(out, "11") is None
    assert "no mark to keep" in refused("override", out, 11, "--problem", "report", "--keep", "--reason", "x")
    done("undo", out)
    give(out, 11, "report", 7.5, "Too short.")
    assert (total(out, "11"), total(out, "12")) == (107.5, None)
    assert "-2.5 Too short." in feedback(out, "11")


def test_a_rubric_item_changes_for_everyone_who_got_it_and_scales_with_the_part(course, out):
    for id, items in ((11, "no-results"), (12, "no-results"), (13, "")):
        done("override", out, id, "--problem", "report", "--rubric", items, "--reason", "")
    done("rubric", out, "report", "no-results", "--cost", 1, "--text", "Say how often it wins.")
    assert report_points(out)[:3] == [9, 9, 10]
    assert "-1 Say how often it wins." in feedback(out, "12")
    write(course / "settings.toml", SETTINGS.replace("points = 10", "points = 20"))
    mark(course)
    assert (report_points(out)[:3], total(out, "11")) == ([18, 18, 20], 118)


def test_a_mark_whose_rubric_item_is_withdrawn_goes_back_to_review(out):
    done("rubric", out, "report", "vague", "--cost", 2, "--text", "It is vague.", "--by", "Other")
    done("override", out, 11, "--problem", "report", "--rubric", "vague", "--reason", "")
    done("undo", out, "--by", "Other")
    assert ("11", "report", "rubric-item-gone") in queue(out)
    done("override", out, 11, "--problem", "report", "--keep", "--reason", "Fine.")
    assert (students(out)["11"]["review"], total(out, "11")) == ([], 110)


def test_a_new_report_runs_no_code_and_reopens_only_the_report(course, out):
    give(out, 12, "report", 3)
    give(out, 12, "p2", 30)
    done("remark", out, 12, "--files", write(course / "again", RENAMED | {"report.md": "Better."}))
    assert {item for item in queue(out) if item[0] == "12"} == {("12", "report", "override-is-older")}


def test_adjustments_compose_and_survive_an_appeal_a_reweighting_and_a_remarking(course, out):
    give(out, 14, "report", 10)
    assert total(out, "14") == 88
    done("adjust", out, 14, "--extension", 1, "--reason", "Ill.")
    done("adjust", out, 14, "--points", -4, "--bonus", 1, "--reason", "As agreed.")
    assert total(out, "14") == 99 - 4 + 1
    give(out, 14, "p1", 30)
    assert total(out, "14") == 90 - 4 + 1
    write(course / "settings.toml", "weights.p2 = 160\n" + SETTINGS)
    mark(course)
    done("remark", out, 14)
    assert ("14", None, "override-is-older") in queue(out)
    done("override", out, 14, "--keep", "--reason", "The adjustments stand.")
    assert total(out, "14") == 180 - 4 + 1
    done("adjust", out, 14, "--waive", "--reason", "The site was down.")
    assert total(out, "14") == 200 - 4 + 1


def test_only_a_bonus_passes_the_maximum(out):
    give(out, 11, "report", 10)
    done("adjust", out, 11, "--points", 5, "--reason", "Helped in class.")
    assert total(out, "11") == 110
    done("adjust", out, 11, "--bonus", 5, "--reason", "Won the cup.")
    assert "no grade above the maximum" in done("review", out)
    assert total(out, "11") == 115


def test_undoing_brings_back_what_was_replaced(out):
    ids = [give(out, 12, "p2", points).partition("Saved as ")[2][:8] for points in (10, 20, 30)]
    done("undo", out, ids[1])
    assert (students(out)["12"]["problems"]["p2"]["points"], students(out)["12"]["review"][1:]) == (30, [])
    done("undo", out)
    assert students(out)["12"]["problems"]["p2"]["points"] == 10
    done("undo", out)
    assert ("12", "p2", "missing-function") in queue(out)
    assert "no decision to undo" in refused("undo", out)


def test_each_decision_is_signed_and_a_command_says_whose_it_replaces(out):
    give(out, 12, "p2", 10, "First.", "--by", "Ann Assistant")
    assert "Ann Assistant, 20" in give(out, 12, "p2", 20, "Second.", "--by", "Bob")
    first, second = done("history", out, 12).splitlines()
    assert first.endswith("set to 10. First. [replaced]") and "  Bob, 20" in second
    assert "Assistant" not in feedback(out, "12")


def test_the_items_of_one_cause_are_settled_and_undone_together(out):
    before = queue(out)
    give(out, 12, "p2", 5, "Misnamed.", "--same-cause")
    assert queue(out) == set()
    done("undo", out)
    assert queue(out) == before == {(id, "p2", "missing-function") for id in ("12", "13")}


def test_the_shares_divide_the_queue(out):
    shares = [done("review", out, "--share", f"{n}/2", "--problem", "report") for n in (1, 2)]
    assert [[name for name in ("Ann", "Bo", "Cy", "Di") if name in each] for each in shares] == [
        ["Ann", "Cy"],
        ["Bo", "Di"],
    ]


def test_the_same_code_is_suggested_the_same_mark(out):
    give(out, 12, "p2", 45)
    listed = done("review", out, "--cause", "missing-function")
    assert "Suggested: 45 out of 60. Bo sent the same code" in listed
    assert "def chose_move(" in listed


def test_decisions_on_a_copy_merge_and_those_that_differ_conflict(out, tmp_path):
    give(out, 11, "report", 1)
    copy = shutil.copytree(out, tmp_path / "copy")
    give(out, 12, "p2", 10, "Here.")
    give(copy, 12, "p2", 20, "There.")
    give(copy, 11, "report", 9)
    with (copy / "overrides.toml").open("a") as file:
        file.write('[[override]]\nstudent = 13\nproblem = "p2"\npoints = 7\nreason = "Typed."\n')
    assert "Added 3 decisions" in done("merge", out, copy)
    assert "Added 0 decisions" in done("merge", out, copy)
    assert (queue(out), total(out, "11")) == ({("12", "p2", "conflict")}, 109)
    assert "There." not in feedback(out, "12")
    done("merge", copy, out)
    assert students(copy) == students(out)
    give(out, 12, "p2", 15)
    done("merge", copy, out)
    assert queue(copy) == queue(out) == set()


def test_a_folder_of_another_class_is_not_merged(out, tmp_path):
    other = shutil.copytree(out, tmp_path / "other")
    with open_results(other) as marked:
        marked.ledger.keep_secret("another")
    assert "not a copy" in refused("merge", out, other)


def test_a_tried_fix_changes_no_mark_until_it_is_counted_as_a_slip(course, out, tmp_path):
    give(out, 12, "report", 10)
    done("export", out, "--out", tmp_path / "code", "--student", "Bo")
    assert "Nothing was edited" in refused("try", out, 12, tmp_path / "code" / "12")
    fixed = write(
        tmp_path / "code/12/p2.py", RENAMED["p2.py"].replace("chose", "choose").replace("\n", "\r\n")
    )
    assert "has 0, and with the edit 60 out of 60. As 1 slip: 48." in done("try", out, 12, fixed.parent)
    assert total(out, "12") == 50
    done("try", out, 12, fixed, "--problem", "p2", "--slip", "A typo.")
    assert total(out, "12") == 98
    (edit,) = students(out)["12"]["problems"]["p2"]["findings"][-1]["edits"]
    assert (edit["line"], edit["old"][:9], edit["new"][:10]) == (10, "def chose", "def choose")
    write(course / "settings.toml", "slips.cost = 0.5\n" + SETTINGS)
    mark(course)
    assert total(out, "12") == 80


def test_an_edit_that_gains_nothing_is_no_slip(out, tmp_path):
    edited = write(tmp_path / "p2.py", RENAMED["p2.py"] + "# no better\n")
    assert "raises no mark" in refused("try", out, 12, edited, "--problem", "p2", "--slip", "Hopeful.")


def test_a_comment_reaches_the_feedback_with_its_line(out):
    done("comment", out, 11, "p1.py", 11, "Say why this works.", "--problem", "p1")
    assert "Say why this works. p1.py, line 11: total ^= size" in feedback(out, "11")


def test_export_gives_back_the_bytes_and_overwrites_no_edit(out, tmp_path):
    done("export", out, "--out", tmp_path / "code")
    assert sorted(path.name for path in (tmp_path / "code").iterdir()) == ["11", "12", "13", "14"]
    assert (tmp_path / "code/11/report.pdf").read_bytes() == PDF
    assert (tmp_path / "code/11/p1.py").read_text() == RIGHT["p1.py"]
    write(tmp_path / "code/11/p1.py", "# mine")
    assert "differs" in refused("export", out, "--out", tmp_path / "code")


def test_marks_come_from_a_spreadsheet_and_never_silently_replace_one(out, tmp_path):
    give(out, 13, "report", 0, "None sent.")
    text = "Marks\r\nID;Report;Comment\r\n11;7,5;Tr\xe8s bref.\r\nBo;10;\r\n13;2;Found it.\r\n14;;\r\n"
    sheet = write(tmp_path / "marks.csv", text.encode("utf-16"))
    done("import-marks", out, "report", sheet)
    assert (report_points(out), "Tr\xe8s bref." in feedback(out, "11")) == ([7.5, 10, 0, None, 0], True)
    assert ("13", "report", "conflict") in queue(out)
    assert "Read 0 new marks" in done("import-marks", out, "report", sheet)
    done("import-marks", out, "report", sheet, "--replace")
    assert (report_points(out)[2], students(out)["13"]["total"]) == (2, 42)
    assert "Read 0 new marks" in done("import-marks", out, "report", out / "grades.csv")


def test_every_fault_in_a_sheet_is_named_and_no_mark_is_taken(out, tmp_path):
    sheet = write(tmp_path / "m.csv", "id,points\n11,10\n11,10\n99,1\n12,good\n13,11\n14,3\n")
    message = refused("import-marks", out, "report", sheet)
    for words in ("two rows", "no student '99'", "'good' is not", "between 0 and 10", "need a comment"):
        assert words in message
    assert not (out / "overrides.toml").exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("override 12 --problem p2 --keep --reason ...", "reason in words"),
        ("override 12 --problem p2 --points nan --reason x", "between 0 and 60"),
        ("override 12 --problem p2 --rubric a --reason x", "Only a hand-marked part"),
        ("override 12 --problem report --rubric typo --reason x", "has no 'typo'"),
        ("adjust 12 --reason x", "Give --extension"),
        ("adjust 12 --bonus -1 --reason x", "must be above 0"),
        ("comment 12 p1.py 99 x", "no line 99"),
        ("rubric p1", "no hand-marked part 'p1'"),
        ("rubric report new --text x", "needs a cost"),
        ("undo nothing", "no decision 'nothing'"),
        ("review --share 3/2", "not a share"),
        ("remark 12 --assignment pacman", "not another edition"),
    ],
)
def test_a_wrong_command_is_explained_and_saves_nothing(out, command, message):
    name, *rest = command.split()
    assert message in refused(name, out, *rest)
    assert not (out / "overrides.toml").exists()


def test_reading_needs_no_lock_and_deciding_goes_on_during_a_marking(out, tmp_path):
    with locked(out, "marking"):
        give(out, 12, "p2", 1)
        with locked(out, "decisions"), locked(out, "reports"):
            assert "set to 1" in done("history", out)
            assert "4 students" in done("export", out, "--out", tmp_path / "code")
        assert "is busy with marking" in refused("remark", out, 12)


def test_marking_one_student_into_a_classs_folder_is_refused(course, out):
    one = course / "download" / "Bo_12_assignsubmission_file"
    before = (out / "results.json").read_bytes()
    command = "mark", one, "--out", out, "--assignment", NIM
    assert "pacgrade remark" in refused(*command)
    assert (out / "results.json").read_bytes() == before
    done(*command, "--drop-missing")
    assert [id for id, each in students(out).items() if each["problems"]["p1"]["points"]] == ["12"]


def test_similarity_reads_the_code_in_an_earlier_results_folder(tmp_path):
    last_term = shutil.copytree(ROOT / "tests/released/format1/results", tmp_path / "last")
    done("export", last_term, "--out", tmp_path / "term", "--student", 12)
    listed = done("similarity", tmp_path / "term", "--against", last_term, "--out", tmp_path / "pairs")
    assert "100%" in listed and "feedback" not in listed


def test_the_history_says_what_a_part_was_given(out):
    for id, *given in ((11, "--rubric", ""), (12, "--rubric", "no-results"), (13, "--points", 0)):
        done("override", out, id, "--problem", "report", *given, "--reason", "Read.")
    said = [line.partition("report: ")[2] for line in done("history", out).splitlines()]
    assert sorted(said) == ["by the rubric (no-results). Read.", "full marks. Read.", "set to 0. Read."]
