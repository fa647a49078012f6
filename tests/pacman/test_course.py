"""One settings file makes the course: its handout, its problems, and a kit that knows them."""

import json
import re
import zipfile

import pytest

from grader.assignments import find_assignment
from grader.marking.errors import SetupError
from grader.marking.kit_record import compare_kits
from grader.marking.settings import Course, Settings, default_settings_text, read_settings
from grader.marking.submission import Submission
from grader.student.home.course import SIGNATURE, record_of
from tests.desk.course import NIM, done, refused
from tests.fixtures.catalogue.adapt import CLASSIC_TRACE
from tests.fixtures.catalogue.correct import PLAIN
from tests.fixtures.downloads import SUBMITTED, as_csv, read_csv, worksheet_rows, write
from tests.helpers import ROOT, run_python, students

GUIDE = (ROOT / "docs" / "course.md").read_text("utf-8")


@pytest.mark.slow
def test_the_guides_course_from_settings_to_upload(tmp_path):
    settings = write(tmp_path / "course.toml", re.search(r"```toml\n(.*?)```", GUIDE, re.DOTALL)[1])
    assert find_assignment("pacman", read_settings(settings)).describe_lines(None)[0] in GUIDE
    write(settings, settings.read_text().replace("case = 9", "case = 9\ngames = 4"))  # they are long
    kit, out, given = tmp_path / "kit", tmp_path / "out", ("--settings", settings)
    done("kit", "--out", tmp_path / "kit.zip", *given)
    zipfile.ZipFile(tmp_path / "kit.zip").extractall(kit)
    handout = (kit / "handout.md").read_text("utf-8")
    for text in ("**Introduction to AI**", "Friday 12 March", "## Where to ask", "| `p4` | case 9 | Win 90%"):
        assert text in handout
    for path in (*kit.glob("*.*"), *kit.glob("test_cases/*/*")):
        text = re.sub(r"base64,[^\"]*|<style>.*</style>", "", path.read_text("utf-8"), flags=re.DOTALL)
        assert not CLASSIC_TRACE.search(text) and not re.search("(?i)p5|problem 5|minimax", text), path

    done("solutions", "--out", kit, "--force", *given)
    assert "FAILED" not in run_python("p3.py", "-7", cwd=kit).stdout
    assert run_python("p2.py", "1", "2", "0", cwd=kit).stderr == ""
    assert run_python("-m", "grader", "watch", "p1", "1", "--page", "a.html", cwd=kit).returncode == 0
    write(kit / "report.pdf", "%PDF-")
    assert "80 / 80" in run_python("-m", "grader", "pack", cwd=kit).stdout
    packed = (kit / "submission.zip").read_bytes()
    people = {(1, "Ann", SUBMITTED): {"a.zip": packed}, (2, "Bo", SUBMITTED): {"b.zip": packed}}
    people[3, "Cy", SUBMITTED] = PLAIN
    for (id, name, _), files in people.items():
        write(tmp_path / "class" / f"{name}_{id}_assignsubmission_file", files)
    mark = (
        "mark",
        tmp_path / "class",
        "--out",
        out,
        "--worksheet",
        write(tmp_path / "g.csv", as_csv(worksheet_rows(*people))),
    )
    assert 'variant.wall is "#" in the kit' in refused(*mark) and not out.exists()

    done(*mark, *given, "--jobs", 1)
    done("override", out, 1, "--problem", "report", "--points", 20, "--reason", "Good.")
    ann, _, cy = students(out).values()
    assert (ann["total"], ann["review"], list(ann["problems"])) == (
        100,
        [],
        ["p1", "p2", "p3", "p4", "p6", "report"],
    )
    assert [(item["problem"], item["code"]) for item in cy["review"]] == [
        (None, "other-rules"),
        ("report", "unmarked-part"),
    ]
    assert float(read_csv(out / "moodle" / "worksheet.csv")[0]["Grade"]) == 100


@pytest.mark.parametrize(("kept", "gone"), [("p1", "[2-6]"), ("p5", "[1-46]")])
def test_the_handout_and_starters_speak_only_of_what_is_set(kept, gone):
    files = find_assignment("pacman", Settings(course=Course(problems=[kept]))).kit_files(None)
    assert [name for name in files if re.match(r"p\w+\.py", name)] == ["parse.py", f"{kept}.py"]
    for name in ("handout.md", "parse.py", f"{kept}.py"):
        assert not re.search(rf"(?i)\b(p|problems? ){gone}\b", files[name])


def test_a_lab_drops_a_problem_and_shows_the_staffs_words_as_text():
    course = Course(name="<i>AI</i> *101*", problems=["p1"], text="<script>{{ 1 }}\n```")
    lab = find_assignment(str(NIM), Settings(course=course, late={"most_days": 1, "grace_minutes": 5}))
    files = lab.kit_files(None)
    assert "p2.py" not in files and "p2" not in files["handout.md"] and "Problem 2" not in files["handout.md"]
    for text in (
        "&lt;i&gt;AI&lt;/i&gt; *101*",
        "&lt;script&gt;{{ 1 }}",
        "more than 1 day late",
        "first 5 minutes",
    ):
        assert text in files["handout.html"]
    built = lab.build("s", None, ())
    assert ([problem.id for problem in built.problems], built.partial) == (["p1"], False)


@pytest.mark.parametrize(
    ("assignment", "text", "message"),
    [
        ("pacman", "course.problems = ['p7']", "'p7' is not one of p1, p2"),
        ("pacman", "course.problems = []", "course.problems"),
        ("pacman", "course.dedline = 'x'", "Did you mean deadline?"),
        (NIM, "course.problems = ['p2']", "leaves out p1, on which p2 builds"),
        (NIM, "variant.seed = 'x'", "[variant] is for Pac-Man"),
    ],
)
def test_a_wrong_course_is_named(tmp_path, assignment, text, message):
    settings = write(tmp_path / "s.toml", text)
    assert message in refused(
        "kit", "--out", tmp_path / "k.zip", "--assignment", assignment, "--settings", settings
    )


def test_the_written_defaults_shape_nothing_and_their_examples_are_valid(tmp_path):
    default = find_assignment("pacman")
    text = default_settings_text(default.points, default.more_settings)
    assert find_assignment("pacman", read_settings(write(tmp_path / "a.toml", text))).shaping == {}
    examples = re.sub(r"(?m)^# (?=\w+ = |[\['#]|\]| |Your own)", "", text)
    shaping = find_assignment("pacman", read_settings(write(tmp_path / "b.toml", examples))).shaping
    assert set(shaping) == {"course.name", "course.python", "variant", "alpha_beta", "line", "part", "late"}


def packed(id, settings):
    return Submission(id, id, zip_comment=SIGNATURE + record_of(settings))


OURS, THEIRS = {"variant": {"wall": "#"}}, {"variant": {"wall": "@"}}


def test_one_student_with_another_kit_goes_to_review_and_stops_nobody():
    submissions, notes = compare_kits(
        [packed("a", OURS), packed("b", OURS), packed("c", THEIRS)], OURS, False
    )
    assert ([len(each.findings) for each in submissions], notes) == ([0, 0, 1], [])
    assert 'variant.wall is "@" in the kit' in submissions[2].findings[0].question


def test_a_class_with_another_kit_is_marked_only_if_that_is_meant():
    everyone = [packed("a", THEIRS), packed("b", THEIRS)]
    with pytest.raises(SetupError, match="2 of the 2 zips"):
        compare_kits(everyone, OURS, is_meant=False)
    submissions, (note,) = compare_kits(everyone, OURS, is_meant=True)
    assert "variant" in note and not any(each.findings for each in submissions)


def test_other_weights_are_only_noted():
    _, (note,) = compare_kits([packed("a", {}), packed("b", {})], {"weights": {"p1": 5}}, False)
    assert "weights.p1 is not set in the kit, and 5 here." in note


@pytest.mark.parametrize(
    "comment", ["", "WinRAR", "[" * 60_000, json.dumps({"format": 1, "settings": 3}), "null"], ids=len
)
def test_a_comment_that_is_no_record_is_ignored(comment):
    submissions, notes = compare_kits([Submission(id, id, zip_comment=comment) for id in "ab"], OURS, False)
    assert (submissions, notes) == ([Submission("a", "a"), Submission("b", "b")], [])
