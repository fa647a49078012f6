"""A marked class with one of everything that a results folder stores."""

from grader.course_files import model_answer
from tests.desk.course import done
from tests.fixtures.downloads import write
from tests.helpers import model_with

SETTINGS = """
slips.search = false
course.problems = ["p1"]
part = [{ id = "report", title = "Report", points = 10, files = ["report.txt"] }]
"""
RIGHT = {name: model_answer()[name] for name in ("parse.py", "p1.py")}
WRONG = RIGHT | {"parse.py": model_with("parse.py", "WIN_SCORE = 500", "WIN_SCORE = 499")["parse.py"]}


def mark_command(folder):
    return "mark", folder / "class", "--out", folder / "out", "--settings", folder / "settings.toml"


def write_and_mark(folder):
    """a is right. b is wrong, and has an override. c sent nothing that runs, and then a resubmission."""
    work = {"a": RIGHT | {"report.txt": "It wins."}, "b": WRONG, "c": {"p1.py": "1/0"}}
    write(folder, {"class": work, "settings.toml": SETTINGS})
    done(*mark_command(folder), "--secret", "test")
    out, signed = folder / "out", ("--by", "Placeholder", "--reason", "Agreed.")
    done(
        "remark", out, "c", "--files", write(folder / "again", RIGHT | {"own.py": "", "report.txt": "Late."})
    )
    done("override", out, "b", "--problem", "p1", "--points", 12, *signed)
    for student, points in (("a", 9), ("b", 0), ("c", 7)):
        done("override", out, student, "--problem", "report", "--points", points, *signed)
    return folder
