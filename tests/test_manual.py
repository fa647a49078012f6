"""The manual, the labs' pages and the handouts: their links lead somewhere, and their commands work."""

import compileall
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import warnings
from argparse import ArgumentParser
from contextlib import chdir
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from unittest import mock

import pytest
import typer.main
from markdown_it import MarkdownIt
from typer.core import TyperCommand

import grader
from benchmarks.labs.figures import run_parts
from grader.assignments import find_assignment
from grader.cli import app
from grader.course_files import model_answer
from grader.kits.sources import edited
from grader.lab import trying
from grader.pacman.course.example import CLAIMS_EVERY_WIN
from tests.fixtures.downloads import SUBMITTED, as_csv, read_csv, worksheet_rows, write
from tests.helpers import ROOT, pacgrade, run_python, students
from tests.released.test_interface import RELEASED

DOCS = ROOT / "docs"
README, GUIDE, HANDOUT = ROOT / "README.md", DOCS / "instructor.md", DOCS / "handout.md"
MANUAL = sorted(set(DOCS.rglob("*.md")) - {HANDOUT})
LAB_HANDOUTS = sorted([*ROOT.glob("labs/*/handout.md"), *ROOT.glob("examples/*/handout.md")])
READMES = sorted([README, *ROOT.glob("labs/*/README.md"), *ROOT.glob("examples/*/README.md")])
PAGES = [*READMES, *MANUAL, HANDOUT, *LAB_HANDOUTS, ROOT / "CHANGELOG.md"]

# These are given to their real parser, and not run. So are the labs' long commands, in the last test.
ONLY_PARSED = {
    r"python3 run\.py (example|serve)": "It installs packages. tests/commands/ runs the example.",
    r"pacgrade serve": "It serves until it is stopped.",
    r"pacgrade moodle|pacgrade mark class|.* --scheduler": "It needs Moodle, a pull from it, or a cluster.",
    r"pacgrade mark model": "Its games are long. tests/pacman/test_course.py runs it with fewer.",
    r"pacgrade refresh( snake)?$|python -m (grader.pacman.stored_lines|.*spots)": "It rewrites the checkout.",
    r"python -m (benchmarks|labs.fuzzy.train)": "It takes minutes.",
}
# Of these, only the shell's syntax is checked.
NOT_OURS = r"python3 run\.py test|pip |uv |dask |ssh |chgrp |export |read .*curl "


def relative(path):
    return path.relative_to(ROOT).as_posix()


@cache
def tokens(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text("utf-8"))
    return [each for block in blocks for each in (block, *(block.children or ()))]


def quoted(page):
    return [each.content for each in tokens(page) if each.type == "code_inline"]


def toml_in(page):
    return next(each.content for each in tokens(page) if each.info == "toml")


def links(page):
    found = (each.attrs.get("href") or each.attrs.get("src") for each in tokens(page))
    return [link for link in found if link and not link.startswith("https://")]


def anchors(page):
    """As GitHub makes them."""
    pairs = zip(tokens(page), tokens(page)[1:], strict=False)
    headings = (text.content for opening, text in pairs if opening.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(link, page):
    path, _, anchor = link.partition("#")
    target = (page.parent / path).resolve() if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


@pytest.mark.parametrize("page", PAGES, ids=relative)
def test_every_link_leads_somewhere(page):
    assert [link for link in links(page) if not leads_somewhere(link, page)] == []


def test_every_page_is_listed_and_every_picture_is_used():
    assert {*MANUAL, HANDOUT} <= {ROOT / link for link in links(README)}
    used = {(page.parent / link).resolve() for page in PAGES for link in links(page)}
    pictures = [*DOCS.rglob("*.*"), *ROOT.glob("labs/*/*.png"), *ROOT.glob("labs/*/*.svg")]
    assert [relative(path) for path in pictures if path.suffix != ".md" and path not in used] == []


def test_the_code_cites_only_pages_that_exist():
    folders = ("grader", "labs", "examples", "benchmarks", "solutions")
    sources = (path for folder in folders for path in ROOT.glob(f"{folder}/**/*.py"))
    cited = {link for path in sources for link in re.findall(r"docs/[\w/-]+\.md", path.read_text("utf-8"))}
    assert [link for link in cited if not leads_somewhere(link, README)] == []


def test_the_architecture_names_only_files_that_exist():
    paths = [each for each in quoted(DOCS / "architecture.md") if re.fullmatch(r"[\w./]+(/|\.py|\.md)", each)]
    assert len(paths) > 50
    assert [each for each in paths if not ((ROOT / each).exists() or (ROOT / "grader" / each).exists())] == []


def test_the_manual_can_be_read_in_an_evening():
    def words(*pages):
        return sum(len(page.read_text("utf-8").split()) for page in pages)

    assert len(MANUAL) <= 12
    assert words(README, *MANUAL) <= 20_000
    assert words(README, GUIDE) < 2_000


def test_the_reference_lists_every_command_and_pinned_name():
    page = DOCS / "interface.md"
    assert set(typer.main.get_command(app).commands) <= set(quoted(page))
    rows = [set(re.findall(r"`([\w.]+)`", line)) for line in page.read_text("utf-8").splitlines()]
    assert [name for name in RELEASED["names"] if not any(set(name.split(":")) <= row for row in rows)] == []


def test_an_option_that_is_named_in_passing_exists():
    """Such as `--drop-missing`, or `remark --files`."""
    top = typer.main.get_command(app).commands
    ours = {**top, **top["moodle"].commands}
    options = {name: {flag for each in ours[name].params for flag in each.opts} for name in ours}
    options[""] = {"--help"}.union(*options.values())
    named = (re.match(r"(?:([\w-]+) )??(--[\w-]+)", each) for page in MANUAL for each in quoted(page))
    assert [each[0] for each in named if each and each[2] not in options.get(each[1] or "", {each[2]})] == []


def commands(page):
    """Each line of a shell block, and each command in the text. `pacgrade mark` there is only a name."""
    found = []
    for token in tokens(page):
        if token.type == "code_inline" and re.match(r"(python3?|pacgrade|pip|uv) ", token.content):
            is_name = re.fullmatch(r"pacgrade [\w-]+", token.content)
            found += [token.content + " --help" * bool(is_name)]
        elif token.type == "fence" and (token.info == "sh" or token.content.startswith("python ")):
            found += re.sub(r" +# .*|\\\n", "", token.content).splitlines()
    return found


class Parsed(Exception):
    """Ends a program once its arguments are accepted."""


def then_stop(method):
    def parse_and_stop(*given):
        method(*given)
        raise Parsed

    return parse_and_stop


def choose_and_stop(*parts):
    run_parts(*(mock.Mock(__name__=part.__name__, side_effect=Parsed) for part in parts))


def parse_python(program, *arguments):
    """Start `python -m MODULE` or a lab's `python p1.py`, and stop it once it has read its arguments."""
    methods = ("parse_args", "parse_intermixed_args")
    stopping = {name: then_stop(getattr(ArgumentParser, name)) for name in methods}
    with mock.patch.object(sys, "argv", [program, *arguments]), pytest.raises(Parsed):
        if program.endswith(".py"):
            with mock.patch("grader.student.lab.running.LabLink", side_effect=Parsed):
                grader.run_lab(program)
        with (
            mock.patch.multiple(ArgumentParser, **stopping),
            mock.patch("benchmarks.labs.figures.run_parts", choose_and_stop),
            warnings.catch_warnings(action="ignore"),  # that another test has imported the module
        ):
            runpy.run_module(program, run_name="__main__")


def parse(command):
    match shlex.split(command):
        case ["pacgrade", *arguments] | ["python3", "run.py", *arguments]:
            with mock.patch.object(TyperCommand, "invoke"):
                parsed = pacgrade(*arguments)
            assert parsed.exit_code == 0, f"{command}\n{parsed.output}"
        case ["python", "-m", module]:
            assert find_spec(module), command
        case ["python", "-m", *words] | [_, *words]:
            parse_python(*words)


def run(command, folder):
    """Returns the exit status, and all that was printed."""
    program, *arguments = shlex.split(command)
    if program == "pacgrade" and not re.search("[~>]", command):  # those need a shell
        result = pacgrade(*arguments)
        return result.exit_code, result.output
    if program == "python":
        result = run_python(*arguments, cwd=folder)
    else:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        environment = os.environ | {"HOME": str(folder), "PATH": path}
        result = subprocess.run(command, shell=True, env=environment, capture_output=True, text=True)
    return result.returncode, result.stdout + result.stderr


def follow(steps, folder, until=()):
    """Give each command and take it off the list. Stop before one that starts with `until`."""
    while steps and not steps[0].startswith(until):
        command = steps.pop(0)
        with chdir(folder):
            if re.match(NOT_OURS, command):
                subprocess.run(["sh", "-n", "-c", command], check=True)
            elif any(re.match(pattern, command) for pattern in ONLY_PARSED):
                parse(command)
            else:
                status, printed = run(command, folder)
                assert status == 0, f"{command}\n{printed}"


def grades_to_upload(folder):
    rows = read_csv(folder / "results/moodle/worksheet.csv")
    return {row["Full name"]: float(row["Grade"]) for row in rows}


PLAY = "python -m grader play"  # only a lab has it
TERM = [GUIDE, DOCS / "review.md", DOCS / "interface.md", DOCS / "machine.md"]


@pytest.mark.slow
def test_a_term_by_the_guide_and_then_the_pages_that_need_a_marked_class(tmp_path):
    """Ann's P4 and P6 only claim to win, and she left P5 out. Bo sent a starter, late."""
    ann = edited(model_answer(), *CLAIMS_EVERY_WIN)
    ann |= {"p2.py": model_answer()["p2.py"], "p5.py": (ROOT / "p5.py").read_text("utf-8")}
    ann["p6.py"] = ann["p6.py"].replace("from p5 import", "#")
    bo = {"p1.py": (ROOT / "p1.py").read_text("utf-8")}
    people = {(48201, "Ann", SUBMITTED): ann, (48202, "Bo", "Submitted for grading - 5 hours late -  - "): bo}
    sent = {
        f"{name}_{id}_assignsubmission_file/{file}": text
        for (id, name, _), files in people.items()
        for file, text in files.items()
    }
    given = {"download.zip": sent, "moodle.csv": as_csv(worksheet_rows(*people)), "last-term/old": bo}
    given |= {"new.zip": {"p3.py": ann["p3.py"] + "# Again.\n"}, "marks.csv": "id,points\n48202,20\n"}
    write(tmp_path, given)

    steps = commands(GUIDE)
    follow(steps, tmp_path, until="pacgrade kit")
    write(tmp_path / "settings.toml", "slips.search = false\n" + toml_in(GUIDE))  # that search is long
    follow(steps, tmp_path, until="pacgrade override")
    assert grades_to_upload(tmp_path) == {"Bo": 0}
    shutil.copytree(tmp_path / "results", tmp_path / "copy")
    follow(steps, tmp_path, until="pacgrade mark")
    assert grades_to_upload(tmp_path) == {"Ann": 57, "Bo": 0}
    follow(steps, tmp_path)
    assert students(tmp_path / "results")["48201"]["total"] == 80

    part = toml_in(DOCS / "course.md").partition("[[part]]")[2]
    write(tmp_path / "part.toml", f"slips.search = false\n[[part]]{part}")
    steps = ["pacgrade mark --out results --settings part.toml"]
    steps += [command for page in TERM[1:] for command in commands(page)]
    follow(steps, tmp_path, until="pacgrade try")
    write(tmp_path / "code/48201/p4.py", model_answer()["p4.py"])
    follow(steps, tmp_path)


@pytest.mark.slow
def test_the_other_pages_in_a_kit_that_holds_the_model_answer(tmp_path):
    write(tmp_path, find_assignment("pacman").kit_files(None) | model_answer())
    compileall.compile_dir(tmp_path / "grader", quiet=1)  # or each command would compile it again
    for name in ("examples", "solutions"):
        shutil.copytree(ROOT / name, tmp_path / name)
    export = [["Student", "ID", "Pac-Man (7)"], ["Points Possible", "", "20"], ["Placeholder, Ann", "11", ""]]
    given = {"submissions.zip": {"placeholderann_11_9001_p1.py": ""}, "export.csv": as_csv(export)}
    given |= {"snake-download.zip": {"p1.py": ""}, "course.toml": toml_in(DOCS / "course.md")}
    write(tmp_path, given)
    pages = [page for page in (*READMES, *MANUAL, HANDOUT) if page not in TERM]
    steps = dict.fromkeys(command for page in pages for command in commands(page))
    assert len(steps) > 60
    follow([step for step in steps if step != PLAY], tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("handout", LAB_HANDOUTS, ids=relative)
def test_a_labs_handout(handout, tmp_path):
    """One case of a table is run. Whole checks and games take minutes, and tests/lab/ runs those."""
    lab, steps = str(handout.parent), dict.fromkeys(commands(handout))
    short = [step for step in steps if re.match(r"python p[1-3]\.py \w+ \d", step)]
    assert short and PLAY in steps
    kit = find_assignment(lab).kit_files(None)
    assert [name for name in kit if name.endswith(("README.md", ".png"))] == []  # those are for the staff
    write(tmp_path, kit | trying.model_answer(lab))
    follow(short, tmp_path)
    with chdir(lab):
        for step in steps.keys() - short:
            parse(step)
