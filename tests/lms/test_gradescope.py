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
from grader.marking.sandbox.containment import Level, choose_level
from tests.fixtures.downloads import write

pytestmark = pytest.mark.skipif(not shutil.which("bwrap"), reason="setup.sh would install bubblewrap")


def build(path, *options):
    result = CliRunner().invoke(app, ["gradescope", "--out", str(path), *map(str, options)])
    assert result.exit_code == 0, result.output
    return path


def run(root, script):
    """Offline: pip finds that this environment's packages are all it needs."""
    environment = os.environ | {
        "AUTOGRADER": str(root),
        "PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]]),
        "PYTHONPATH": sysconfig.get_path("purelib"),
        "PIP_NO_INDEX": "1",
    }
    return subprocess.run([script], cwd=root, env=environment, capture_output=True, text=True, timeout=600)


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("autograder")
    settings = write(root / "my settings.toml", "weights.p1 = 50\npart = [{id='a', title='A', points=5}]")
    with zipfile.ZipFile(build(root / "a.zip", "--settings", settings, "--secret", "hush-hush")) as archive:
        for entry in archive.infolist():
            os.chmod(archive.extract(entry, root / "source"), entry.external_attr >> 16)
    (root / "source" / "constraints.txt").write_text("")  # this environment may not be the locked one
    shutil.copy(root / "source" / "run_autograder", root)
    setup = run(root, root / "source" / "setup.sh")
    assert setup.returncode == 0, setup.stderr
    return root


@pytest.fixture(scope="module")
def results(root):
    """For a right P1, a P2 that looks for the secret, and nothing else."""
    files = {name: model_answer()[name] for name in ("parse.py", "p1.py")}
    files["p2.py"] = f"raise ValueError(open({str(root / 'source' / 'secret.txt')!r}).read())"
    write(root / "submission" / "a2", files)
    write(root / "submission" / "notes", {"notes.txt": ""})
    marking = run(root, root / "run_autograder")
    assert marking.returncode == 0, marking.stderr
    return json.loads((root / "results" / "results.json").read_text())


def test_the_marks_are_in_gradescopes_format(results):
    receipt, *problems = results["tests"]
    assert results["score"] == 50
    assert [(test["score"], test["visibility"]) for test in problems] == [
        (score, "after_published") for score in (50, 0, 0, 0, 0, 0)
    ]
    assert (receipt["visibility"], receipt["status"]) == ("visible", "failed")
    assert "p6.py" in receipt["output"]


def test_contained_code_cannot_read_the_secret(results):
    if choose_level() == Level.LIMITS:
        pytest.skip("this machine has no containment")
    assert "secret.txt" in results["tests"][2]["output"]
    assert "hush-hush" not in json.dumps(results)


def test_the_zip_has_no_model_answer_and_keeps_its_secret(tmp_path):
    first = build(tmp_path / "a.zip").read_bytes()
    assert build(tmp_path / "a.zip").read_bytes() == first != build(tmp_path / "b.zip").read_bytes()
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        assert [name for name in archive.namelist() if "solutions" in name or name.endswith("/p5.py")] == []
