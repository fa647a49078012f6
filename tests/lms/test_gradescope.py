"""Run the autograder's two scripts in the folder layout that Gradescope documents."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import pytest
from typer.testing import CliRunner

from grader.cli import app
from grader.course_files import model_answer
from tests.fixtures.downloads import write
from tests.helpers import ROOT, pacgrade

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="setup.sh would install bubblewrap")

SCRIPTS = ROOT / "grader" / "lms" / "gradescope"


def build(path, *options):
    result = CliRunner().invoke(app, ["gradescope", "--out", str(path), *map(str, options)])
    assert result.exit_code == 0, result.output
    return path


def run(root, script, **more):
    """Offline: pip finds that this environment's packages are all it needs."""
    environment = os.environ | {
        "AUTOGRADER": str(root),
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
        "PYTHONPATH": sysconfig.get_path("purelib"),
        "PIP_NO_INDEX": "1",
        **more,
    }
    return subprocess.run([script], cwd=root, env=environment, capture_output=True, text=True, timeout=600)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("autograder")
    settings = write(
        root / "my settings.toml",
        "weights.p1 = 50\nslips.search = false\npart = [{id='a', title='A', points=5}]",
    )
    with zipfile.ZipFile(build(root / "a.zip", "--settings", settings, "--secret", "hush-hush")) as archive:
        for entry in archive.infolist():
            os.chmod(archive.extract(entry, root / "source"), entry.external_attr >> 16)
    (root / "source" / "constraints.txt").write_text("")  # this environment may not be the locked one
    shutil.copy(root / "source" / "run_autograder", root)
    setup = run(root, root / "source" / "setup.sh")
    assert setup.returncode == 0, setup.stderr
    return root


@pytest.fixture(scope="module", params=["bubblewrap", "wasm"])
def results(root, request):
    """For a right P1, a P2 that looks for the secret, a P3 that plants results, and nothing else."""
    files = {name: model_answer()[name] for name in ("parse.py", "p1.py")}
    files["p2.py"] = f"raise ValueError(open({str(root / 'source' / 'secret.txt')!r}).read())"
    files["p3.py"] = f"open({str(root / 'results' / 'planted.json')!r}, 'w')"
    write(root / "submission" / "a2", files)
    write(root / "submission" / "notes", {"notes.txt": ""})
    marking = run(root, root / "run_autograder", PACGRADE_CONTAINMENT=request.param)
    assert ("WebAssembly" in marking.stdout) == (request.param == "wasm")
    assert "Preparing" not in marking.stderr
    assert marking.returncode == 0, marking.stderr
    return json.loads((root / "results" / "results.json").read_text())


@pytest.mark.slow
def test_the_marks_are_in_gradescopes_format(results):
    receipt, *problems, notice = results["tests"]
    assert results["score"] == 50
    assert [(test["score"], test["visibility"]) for test in problems] == [
        (score, "after_published") for score in (50, 0, 0, 0, 0, 0)
    ]
    assert (receipt["visibility"], receipt["status"]) == ("visible", "failed")
    assert "p6.py" in receipt["output"]
    assert (notice["name"], notice["visibility"]) == ("Provisional mark", "after_published")


@pytest.mark.slow
def test_code_can_neither_read_the_secret_nor_write_the_results(root, results):
    assert os.listdir(root / "results") == ["results.json"]
    assert "planted.json" in results["tests"][3]["output"]
    assert "secret.txt" in results["tests"][2]["output"]
    assert "hush-hush" not in json.dumps(results)


def test_the_zip_has_no_model_answer_and_keeps_its_secret(tmp_path):
    first = build(tmp_path / "a.zip").read_bytes()
    assert build(tmp_path / "a.zip").read_bytes() == first != build(tmp_path / "b.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert [name for name in archive.namelist() if "solutions" in name or name.endswith("/p5.py")] == []


def program(path, script):
    write(path, f"#!/bin/sh\n{script}\n").chmod(0o755)


def test_a_release_candidate_of_python_is_passed_over(tmp_path):
    """Each Python here is the real one, claiming another version. Installing does nothing else."""
    claim = (
        """case $1 in -c) exec {} -c "import sys; sys.version_info = {}; $2";; *) echo "$0"; exit 9;; esac"""
    )
    for name in ("python3", "python3.11", "python3.12", "python3.13"):
        program(tmp_path / "bin" / name, claim.format(sys.executable, "(3, 11, 0, 'candidate', 1)"))
    program(tmp_path / "released", claim.format(sys.executable, "(3, 12, 9, 'final', 0)"))
    program(
        tmp_path / "bin" / "apt-get", 'case "$*" in *python3.12*) cp ../released ../bin/python3.12;; esac'
    )
    program(tmp_path / "bin" / "add-apt-repository", "")
    write(tmp_path / "source" / "options.sh", "course_python=\n")
    environment = {"AUTOGRADER": str(tmp_path), "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    setup = subprocess.run(["bash", SCRIPTS / "setup.sh"], env=environment, capture_output=True, text=True)
    assert setup.stdout.strip() == str(tmp_path / "bin" / "python3.12")


def test_the_courses_python_is_installed_where_the_image_lacks_it(tmp_path):
    write(tmp_path / "settings.toml", '[course]\npython = "3.98"\n')
    pacgrade("gradescope", "--settings", tmp_path / "settings.toml", "--out", tmp_path / "a.zip")
    zipfile.ZipFile(tmp_path / "a.zip").extract("options.sh", tmp_path / "source")
    program(tmp_path / "bin" / "python3", "")
    program(tmp_path / "bin" / "add-apt-repository", "")
    program(tmp_path / "bin" / "apt-get", 'echo "$*"')
    environment = {"AUTOGRADER": str(tmp_path), "PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    setup = subprocess.run(["bash", SCRIPTS / "setup.sh"], env=environment, capture_output=True, text=True)
    assert "install --yes python3.98\n" in setup.stdout
