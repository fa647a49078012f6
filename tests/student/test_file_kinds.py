"""A notebook or a document in place of a Python file is named alike at home and at marking."""

import importlib.util
import json

import pytest

from grader.course_files import SUBMITTED_FILES, model_answer
from grader.pacman.course.model import starters
from grader.student.core.file_kinds import kind_by_content
from grader.student.home.commands import pack_command
from grader.student.home.sources import read_submission, source_warnings
from grader.student.tutor.plan import pacman_kit
from tests.fixtures.downloads import codes, read, write, zipped

NOTEBOOK = json.dumps({"cells": [{"execution_count": None, "source": ["x = 1"]}], "nbformat": 4}, indent=1)
COLAB = json.dumps({"nbformat": 4, "cells": []})
DOCX = zipped({"[Content_Types].xml": "", "word/document.xml": ""})
WITHOUT_P1 = {name: text for name, text in model_answer().items() if name != "p1.py"}


def at_marking(folder):
    (submission,) = read(folder).submissions
    return submission


def at_home(folder):
    plan = pacman_kit().plan
    return "\n".join(source_warnings(read_submission(str(folder), plan), plan, str(folder)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("p1.ipynb", NOTEBOOK, "a Jupyter notebook"),
        ("p1.py", NOTEBOOK, "a Jupyter notebook"),
        ("p1.py", NOTEBOOK.encode("utf-16"), "a Jupyter notebook"),
        ("Untitled3", COLAB, "a Jupyter notebook"),
        ("p1.py.txt", COLAB, "a Jupyter notebook"),
        ("P1 final.docx", DOCX, "an Office document"),
        ("p1.py", DOCX, "an Office document"),
        ("p1.py.pdf", "%PDF-1.7", "a PDF"),
        ("p1.py", r"{\rtf1\ansi import parse}", "a rich text document"),
        ("p1.py", "\n\n<!DOCTYPE html>", "a web page"),
        ("p1.pyc", importlib.util.MAGIC_NUMBER + bytes(12), "compiled Python"),
        ("p1.txt", "import parse", "a text file"),
        ("p1.py.bak", "import parse", "a file with a second extension"),
    ],
)
def test_it_is_named_for_what_it_is_and_goes_to_review(tmp_path, capsys, name, content, kind):
    write(tmp_path, WITHOUT_P1 | {name: content})
    found = at_marking(tmp_path)
    assert ("p1.py" in found.files, codes(found)) == (False, {"wrong-kind-of-file": True})
    said = found.findings[0].message
    assert said.startswith(f"{name} is {kind}, not a Python file.") and said.endswith(" p1.py.")
    assert said in at_home(tmp_path)
    with pytest.raises(SystemExit):
        pack_command(["--folder", str(tmp_path)], lambda folder: pacman_kit())
    assert said in capsys.readouterr().err


@pytest.mark.parametrize(("module", "content"), [("helper", NOTEBOOK), ("MyTools", DOCX)])
def test_an_imported_module_of_another_kind_is_named(tmp_path, module, content):
    write(tmp_path, model_answer() | {f"{module}.py": content})
    assert not at_marking(tmp_path).findings
    write(tmp_path, {"p1.py": f"import {module}\n" + model_answer()["p1.py"]})
    (finding,) = at_marking(tmp_path).findings
    assert finding.review and finding.message.startswith(f"{module}.py is a")
    assert finding.message in at_home(tmp_path)


def test_a_notebook_beside_the_blank_starter_is_named(tmp_path):
    write(tmp_path, WITHOUT_P1 | {"p1.py": starters()["p1.py"], "work.ipynb": NOTEBOOK})
    (finding,) = at_marking(tmp_path).findings
    assert finding.review
    assert f"p1.py is still blank. {finding.message}" in at_home(tmp_path)


@pytest.mark.parametrize("name", ["p1.py.txt", "p1.py.py", "P1.PY.TXT"])
def test_python_with_a_second_extension_is_marked_and_goes_to_review(tmp_path, name):
    write(tmp_path, WITHOUT_P1 | {name: model_answer()["p1.py"]})
    found = at_marking(tmp_path)
    assert (set(found.files), codes(found)) == ({*SUBMITTED_FILES}, {"wrong-kind-of-file": True})
    for said in (found.findings[0].message, at_home(tmp_path)):
        assert f"{name} is a file with a second extension" in said


def test_a_submission_of_nothing_else_says_what_it_holds(tmp_path):
    write(tmp_path / "s.zip", {"a2.ipynb": NOTEBOOK, "p1.py": DOCX})
    (finding,) = at_marking(tmp_path).findings
    assert finding.review
    assert "a2.ipynb (a Jupyter notebook), p1.py (an Office document)" in finding.message


def test_other_files_beside_finished_work_are_let_be(tmp_path):
    write(tmp_path, model_answer() | {"plots.ipynb": NOTEBOOK, "p1.ipynb": NOTEBOOK, "p6.pdf": "%PDF-1.7"})
    assert (at_marking(tmp_path).findings, at_home(tmp_path)) == ((), "")


def test_a_report_or_another_problems_notebook_is_not_taken_for_a_missing_file(tmp_path):
    write(tmp_path, WITHOUT_P1 | {"report.pdf": "%PDF-1.7", "p2.ipynb": NOTEBOOK, "p10.txt": ""})
    assert at_marking(tmp_path).findings == ()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32-le"])
def test_python_is_never_taken_for_something_else(encoding):
    sources = [*model_answer().values(), "", '"""<html>"""', "# %PDF-", "L = 1", "book = {'cells': 1}"]
    assert {kind_by_content(source.encode(encoding)) for source in sources} == {None}
