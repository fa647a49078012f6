"""Fetch an assignment's class and work into a folder. What is already there is not fetched again."""

import re
import time
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from grader.lms.moodle.web.activity import Activity, Participant, SentWork
from grader.lms.moodle.web.pulled import CLASS_FILE, WORK, ZIP_NAME, PulledClass, PulledStudent, read_pulled
from grader.lms.moodle.web.site import MoodleRefusal, several_at_once
from grader.marking.errors import SetupError
from grader.marking.judging.jobs import Progress
from grader.marking.writing import remove_drafts, replacing, write_atomically, write_zip
from grader.student.text import printable


def pull(activity: Activity, folder: Path, progress: Progress) -> tuple[list[PulledStudent], int]:
    """Return the class, and how many in it changed. Until the end, `folder` holds the last pull whole."""
    sharing, profiles = defaultdict(list), activity.profiles()
    for person in activity.participants():
        sharing[person.owner].append(person)
    earlier = _claim(folder, activity.address)
    started = time.time()
    activity.refresh()  # after the time is taken, so that no deadline can pass between the two
    zips = {student.stamp: student.zip for student in earlier if student.zip}

    def pull_together(people: list[Participant]) -> list[PulledStudent]:
        students = [_pull_one(activity, person, folder / WORK, zips) for person in people]
        for person, student in zip(people, students, strict=True):
            student.is_open = any(each.due > started for each in (students if person.group else [student]))
            profile = profiles.get(person.user, {})
            student.student_number, student.email = profile.get("idnumber", ""), profile.get("email", "")
        return students

    students = sorted(several_at_once(pull_together, [*sharing.values()], progress), key=lambda each: each.id)
    _write_list(folder, activity.address, students)
    for name in {path.name for path in (folder / WORK).glob("*.zip")} - {each.zip for each in students}:
        if re.fullmatch(ZIP_NAME, name):
            (folder / WORK / name).unlink()
    before = {student.id: student for student in earlier}
    return students, sum(before.get(student.id) != student for student in students)


def _claim(folder: Path, address: str) -> list[PulledStudent]:
    """Read the folder's last pull, or start one. A folder that is used for something else is refused."""
    if not (folder / CLASS_FILE).is_file():
        if any(path.name != WORK for path in folder.glob("[!.]*")):
            raise SetupError(f"{folder} holds other files. Give --out a folder of its own.")
        _write_list(folder, address, [])
    earlier = read_pulled(folder)
    if earlier.address != address:
        raise SetupError(f"{folder} holds {printable(earlier.address)}. Give --out a folder of its own.")
    remove_drafts(folder)
    return earlier.students


def _write_list(folder: Path, address: str, students: list[PulledStudent]) -> None:
    pulled = PulledClass(format=1, address=address, students=students)
    write_atomically(folder / CLASS_FILE, pulled.model_dump_json(indent=1) + "\n")


def _pull_one(activity: Activity, person: Participant, folder: Path, zips: dict[str, str]) -> PulledStudent:
    """Fetch one student's work. `zips` names the zip of each stamp, so that a group's is fetched once."""
    try:
        attempt, latest, name = activity.to_mark(person), activity.latest(person), None
        if attempt.status != "none":
            name = zips.setdefault(attempt.stamp, f"{person.id}-{attempt.stamp[:12]}.zip")
            if not zipfile.is_zipfile(folder / name):
                with replacing(folder / name) as file:
                    write_zip(file, _downloads(activity, attempt), method=zipfile.ZIP_STORED)
        due = activity.due(person)
    except MoodleRefusal as refusal:
        return PulledStudent(id=person.id, name=person.name, fault=str(refusal))
    return PulledStudent(
        id=person.id,
        name=person.name,
        attempt=attempt.number,
        status=attempt.status,
        time=attempt.time,
        due=due,
        stamp=attempt.stamp,
        zip=name,
        group=str(person.group or ""),
        in_no_group=person.group == 0,
        has_later_draft=latest.number > attempt.number and latest.status == "draft",
    )


def _downloads(activity: Activity, attempt: SentWork) -> Iterator[tuple[str, bytes]]:
    for file in attempt.files:
        if (content := activity.site.download(file.url, file.size)) is None:
            raise MoodleRefusal(f"Moodle lists {printable(file.path)}, but cannot find it.")
        yield file.path, content
