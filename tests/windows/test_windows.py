"""The kit, the marker and the desk under Windows' own Python. .ci/windows runs this under Wine."""

import csv
import json
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest

from grader.kits.sources import write_submission
from tests.fixtures.desk import served, signed_in
from tests.fixtures.misbehaving import HARMFUL, HARMLESS, Misbehaviour

pytestmark = pytest.mark.skipif(sys.platform != "win32", reason="for Windows; .ci/windows runs it under Wine")

AWKWARD = "my caf\xe9 \u4f5c\u696d"
POOL = """
def in_worker():
    return 1


def use_pool():
    import multiprocessing
    with multiprocessing.Pool(1) as pool:
        return pool.apply(in_worker)
"""
CLASS = {
    "Student \u5b78\u751f": Misbehaviour("import os; os.system('cls'); print('\\u8c46')", None),
    "\xc9tudiant \u0130": HARMFUL["an exception"],
    "loop": HARMFUL["an endless loop at import"],
    "sleeper": Misbehaviour("import time; time.sleep(999)", "waiting", at_import=True),
    "hog": Misbehaviour("kept = [b'x' * 10**7 for _ in range(10**6)]", "out-of-memory", at_import=True),
    "printer": Misbehaviour("while True: print('x' * 9999)", "too-much-output", at_import=True),
    "quitter": Misbehaviour("import os; os._exit(0)", "died", at_import=True),
    "wanderer": HARMLESS["changing folder"],
    "reader": Misbehaviour(f"open({__file__!r})", "crashed", at_import=True),
}


def python(*words, cwd, **environment):
    done = subprocess.run(
        [sys.executable, *map(str, words)],
        cwd=cwd,
        env=os.environ | environment,
        input=b"",
        capture_output=True,
        timeout=300,
    )
    said = (done.stdout + done.stderr).decode("cp1252", "replace").replace("\r\n", "\n")
    assert "Traceback" not in said, said
    return said


def pacgrade(*words, cwd, **environment):
    return python(Path(__file__).with_name("pacgrade.py"), *words, cwd=cwd, **environment)


def kit_with(files, folder, *options):
    pacgrade("kit", "--out", "kit.zip", *options, cwd=folder)
    with zipfile.ZipFile(folder / "kit.zip") as archive:
        archive.extractall(folder / AWKWARD)
    for name, source in files.items():
        (folder / AWKWARD / name).write_text(source, encoding="utf-8-sig", newline="\r\n")  # as Notepad did
    return lambda *words: python("-S", "-E", *words, cwd=folder / AWKWARD)


def test_the_kits_commands(tmp_path):
    files = Misbehaviour("problem.seed == 8 and use_pool()", None).files
    files["p1.py"] = files["p1.py"].replace("import parse\n", "import parse\n" + POOL)
    (tmp_path / "settings.toml").write_text("limits.cpu_factor = 10")  # a process is slow to start here
    run = kit_with(files, tmp_path, "--settings", "settings.toml")
    assert run("p1.py", "-6").count("PASSED") == 6
    assert "win %" in run("p5.py", "1", "2", "1", "0")
    assert "WIN" in run("-m", "grader", "watch", "p1", "1")
    assert "Pac-Man" in run("-m", "grader", "tree", "p6")
    packed = run("-m", "grader", "pack")
    assert re.search(r"Total +100 / 100", packed) and "warning" not in packed


def test_a_class_is_marked_and_then_settled_at_the_desk(tmp_path):
    folder = tmp_path / AWKWARD
    for name, student in CLASS.items():
        write_submission(folder / "class" / name, student.files)
    (folder / "temporary").mkdir()
    (folder / "settings.toml").write_text(
        "slips.search = false\n"
        "limits = { cpu_factor = 0.3, waiting_seconds = 8, memory_mb = 200, output_mb = 1 }"
    )
    command = "mark", "class", "--out", "out", "--only", "p1", "--settings", "settings.toml"
    assert "Marked 9" in pacgrade(*command, cwd=folder, TMPDIR=str(folder / "temporary"))

    def marked():
        return {
            each["id"]: each for each in json.loads((folder / "out/results.json").read_bytes())["students"]
        }

    assert json.loads((folder / "out/results.json").read_bytes())["containment"] == "wasm"
    for name, result in marked().items():
        codes = [finding["code"] for finding in result["problems"]["p1"]["findings"]]
        assert result["total"] == (0 if CLASS[name].code else 15), name
        assert CLASS[name].code in (None, *codes), name
    with (folder / "out/grades.csv").open(encoding="utf-8-sig", newline="") as sheet:
        assert {row["id"] for row in csv.DictReader(sheet)} == set(CLASS)
    assert not list((folder / "temporary").iterdir())
    assert not [each for each in psutil.process_iter(["cmdline"]) if "host.py" in str(each.info["cmdline"])]
    assert "WIN" in pacgrade("game", "out", "wanderer", "p1", "1", cwd=folder)

    item = {"student": "\xc9tudiant \u0130", "problem": "p1"}
    with served(folder / "out") as (_, address), signed_in(address, "Assistant \u52a9\u6559") as desk:
        assert item["student"] in desk.get("/").text
        (version,) = re.findall('data-page-version="(.*?)"', desk.get("/item", params=item).text)
        form = {"page_version": version, "points": "7", "reason": "Tr\xe8s \u597d."}
        desk.post("/decide", params=item, data=form).raise_for_status()
    pacgrade(*command, cwd=folder)
    assert marked()[item["student"]]["total"] == 7
