"""Downloads made by a real Moodle, refilled with working code and marked by the real command."""

import io
import json
import re
import zipfile

import pytest
from typer.testing import CliRunner

from grader.cli import app
from grader.course_files import model_answer
from tests.fixtures.downloads import codes, read, read_csv, work, write, zipped
from tests.helpers import SHARED, needs_shared, pacgrade

pytestmark = needs_shared
SAMPLES = SHARED / "moodle"

# In the order of their email addresses, s01 to s11.
NAMED_IDS = [48201, 48203, 48205, 48210, 48202, 48211, 48207, 48204, 48209, 48206, 48208]
BLIND_IDS = [48221, 48213, 48214, 48222, 48220, 48212, 48216, 48215, 48219, 48217, 48218]
GROUP_IDS = [48226, 48232, 48228, 48223, 48227, 48230, 48233, 48231, 48224, 48225, 48229]
OWN_WORK = [1, 2, 3, 4, 5, 6, 7, 8, None, 10, 11]
GROUP_WORK = [1, 1, 3, 3, 5, 7, 7, None, None, 5, 5]
CASES = {"": (NAMED_IDS, OWN_WORK), "blind-": (BLIND_IDS, OWN_WORK), "groups-": (GROUP_IDS, GROUP_WORK)}
BROKEN = (3, 6)  # senders whose code fails, with an error that names them


def refilled(data):
    files = {}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        for name in archive.namelist():
            content = archive.read(name)
            if name.endswith(".zip"):
                content = refilled(content)
            elif match := re.match(rb"# placeholder for (\w+).* \(s(\d+)", content):
                sender = int(match[2])
                content = model_answer()[f"{match[1].decode().lower()}.py"]
                content += f"\nraise ValueError('sender {sender}')\n" * (sender in BROKEN)
            files[name] = content
    return zipped(files)


@pytest.mark.slow
@pytest.mark.parametrize("form", ["folders", "flat"])
@pytest.mark.parametrize("kind", CASES)
def test_everyone_gets_the_right_row_and_feedback(tmp_path, kind, form):
    out = tmp_path / "out"
    download = write(tmp_path / "d.zip", refilled((SAMPLES / f"{kind}submissions-{form}.zip").read_bytes()))
    worksheet = SAMPLES / f"{kind}worksheet.csv"
    arguments = ["mark", download, "--worksheet", worksheet, "--out", out, "--secret", "test"]
    settings = write(tmp_path / "s.toml", 'slips.search = false\ncourse.problems = ["p1"]')
    arguments += ["--settings", settings]
    assert CliRunner().invoke(app, list(map(str, arguments))).exit_code == 0
    senders = {str(id): sender for id, sender in zip(*CASES[kind], strict=True) if sender}
    students = json.loads((out / "results.json").read_text(encoding="utf-8"))["students"]
    reviewed = {each["id"] for each in students if any(item["problem"] is None for item in each["review"])}
    assert len(students) == 11
    assert reviewed == {id for id, sender in senders.items() if sender in (5, 8)}  # two zips, and a draft
    for id, problem in {(each["id"], item["problem"]) for each in students for item in each["review"]}:
        pacgrade(
            "override", out, id, *(["--problem", problem] if problem else []), "--keep", "--reason", "Seen."
        )

    originals = {row["Identifier"]: row for row in read_csv(worksheet)}
    rows = read_csv(out / "moodle" / "worksheet.csv")
    assert {row["Identifier"]: row["Grade"] for row in rows} == {
        f"Participant {id}": "0.00" if sender in BROKEN else "100.00" for id, sender in senders.items()
    }
    assert all(row | {"Grade": "", "Feedback comments": ""} == originals[row["Identifier"]] for row in rows)

    with zipfile.ZipFile(out / "moodle" / "feedback.zip") as archive:
        names = [
            re.fullmatch(r"[^_]+_(\d+)_assignsubmission_file/feedback.txt", n) for n in archive.namelist()
        ]
        feedback = {name[1]: archive.read(name[0]).decode() for name in names if name}
    recipients = {"301": 1, "302": 3, "303": 7} if kind == "groups-" else senders
    assert {id: set(re.findall(r"sender (\d+)", text)) for id, text in feedback.items()} == {
        id: {str(sender)} if sender in BROKEN else set() for id, sender in recipients.items()
    }


@pytest.mark.parametrize(
    ("worksheet", "sender", "senders", "in_time", "has_workflow"),
    [
        ("extension-worksheet", "Alex Example_3", ["3"], ["11"], False),
        ("ampersand-worksheet", "Équipe amp; 2_2", ["62", "63"], [], False),
        ("dates-worksheet-de", "Alex Example_23", ["23"], ["14"], False),
        ("workflow-worksheet", "Alex Example_42", ["42"], [], True),
        ("workflow-worksheet-de", "Alex Example_42", ["42"], [], True),
    ],
)
def test_other_set_ups_are_read(tmp_path, worksheet, sender, senders, in_time, has_workflow):
    download = write(tmp_path / "d.zip", {f"{sender}_assignsubmission_file/a1.zip": zipped(work())})
    intake = read(download, worksheet=SAMPLES / f"{worksheet}.csv")
    assert [each.id for each in intake.submissions if each.files] == senders
    assert [each.id for each in intake.submissions if "not-due" in codes(each)] == in_time
    assert intake.uploads["data"]["workflow"] == has_workflow
