"""Fetch an assignment's class and work into a folder. What is already there is not fetched again."""

import re
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path

from grader.lms.moodle.web.activity import Activity, Participant, SentWork
from grader.lms.moodle.web.pulled import (
    CLASS_FILE,
    WORK_FOLDER,
    ZIP_NAME,
    PulledClass,
    PulledStudent,
    is_pulled,
    read_pulled,
)
from grader.lms.moodle.web.records import write_record
from grader.lms.moodle.web.site import MoodleRefusal
from grader.marking.errors import SetupError
from grader.marking.judging.jobs import Progress
from grader.marking.writing import remove_drafts, replacing, write_zip
from grader.student.text import printable


def pull(activity: Activity, folder: Path, progress: Progress) -> tuple[list[PulledStudent], int]:
    """Return the class, and how many in it changed. Until the end, `folder` holds the last pull whole."""
    people = activity.participants()
    earlier = _claim(folder, str(activity.address))
    started = int(time.time())
    activity.refresh()  # after the time is taken, so that no deadline can pass between the two
    students, zips = [], {student.stamp: student.zip for student in earlier.students if student.zip}
    for person in people:
        try:
            students.append(_pull_one(activity, person, folder / WORK_FOLDER, zips))
        except MoodleRefusal as refusal:
            students.append(PulledStudent(id=person.id, name=person.name, fault=str(refusal)))
        progress(len(students) / len(people))
    pairs = list(zip(people, students, strict=True))
    still_open = {person.team for person, student in pairs if student.due >= started}
    for person, student in pairs:
        student.is_open = person.team in still_open
    write_record(folder / CLASS_FILE, PulledClass(format=1, address=earlier.address, students=students))
    kept = {student.zip for student in students}
    for path in list((folder / WORK_FOLDER).glob("*.zip")):
        if re.fullmatch(ZIP_NAME, path.name) and path.name not in kept:
            path.unlink()
    before = {student.id: student for student in earlier.students}
    return students, sum(before.get(student.id) != student for student in students)


def _claim(folder: Path, address: str) -> PulledClass:
    """Read the folder's last pull, or start one. A folder that is used for something else is refused."""
    if not is_pulled(folder):
        if any(path.name != WORK_FOLDER for path in folder.glob("[!.]*")):
            raise SetupError(f"{folder} holds other files. Give --out a folder of its own.")
        write_record(folder / CLASS_FILE, PulledClass(format=1, address=address, students=[]))
    earlier = read_pulled(folder)
    if earlier.address != address:
        raise SetupError(f"{folder} holds {printable(earlier.address)}. Give --out a folder of its own.")
    remove_drafts(folder)
    return earlier


def _pull_one(activity: Activity, person: Participant, folder: Path, zips: dict[str, str]) -> PulledStudent:
    """Fetch one student's work. `zips` names the zip of each stamp, so that a group's is fetched once."""
    attempt, latest, name = activity.to_mark(person), activity.latest(person), None
    if attempt.status != "none":
        name = zips.setdefault(attempt.stamp, f"{person.id}-{attempt.stamp[:12]}.zip")
        if not zipfile.is_zipfile(folder / name):
            with replacing(folder / name) as file:
                write_zip(file, _downloads(activity, attempt), method=zipfile.ZIP_STORED)
    return PulledStudent(
        id=person.id,
        name=person.name,
        attempt=attempt.number,
        status=attempt.status,
        time=attempt.time,
        due=activity.due(person),
        stamp=attempt.stamp,
        zip=name,
        group=str(person.group or ""),
        in_no_group=person.group == 0,
        has_later_draft=latest.number > attempt.number and latest.status == "draft",
    )


def _downloads(activity: Activity, attempt: SentWork) -> Iterator[tuple[str, bytes]]:
    for file in attempt.files:
        content = activity.site.download(file.url, file.size)
        if content is None:
            raise MoodleRefusal(f"Moodle lists {printable(file.path)}, but cannot find it.")
        yield file.path, content
