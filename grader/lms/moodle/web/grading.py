"""Read and save what Moodle holds for one attempt of one student: grade, comment and feedback files."""

import html
import re
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from grader.lms.moodle.web.activity import Activity, Participant, RemoteFile, Reply, files_in
from grader.lms.moodle.web.receipts import Imprint, Receipt
from grader.lms.moodle.web.site import MoodleRefusal
from grader.marking.errors import SetupError
from grader.reports.feedback import FEEDBACK_NAMES
from grader.student.core.hashing import digest

# Practice feedback has names of its own. So any final push knows it, from whichever folder it came.
PRACTICE_NAMES = {name: f"practice-{name}" for name in FEEDBACK_NAMES}
_PRACTICE_COMMENT = '<div class="pacgrade-practice">'
_SECONDS_TO_STORE = 2  # A grade is dated a moment before Moodle lists it.


class Grading(NamedTuple):
    """What is sent to a student."""

    grade: str
    comment: str  # HTML
    files: dict[str, bytes]

    @property
    def imprint(self) -> Imprint:
        return Imprint(grade=float(self.grade), comment=_words(self.comment), files=_digest(self.files))


class Saved(NamedTuple):
    """What Moodle has."""

    imprint: Imprint = Imprint()
    grader: int = 0  # 0 if nobody has graded it
    time: int = 0
    other_files: Sequence[RemoteFile] = ()  # feedback files that are not ours
    is_sealed: bool = False  # there is a grade, but Moodle shows nothing of it until its release

    def agrees(self, wanted: Imprint) -> bool:
        """Whether all that Moodle shows is as wanted."""
        is_same = (self.imprint.grade, self.imprint.files) == (wanted.grade, wanted.files)
        return self.is_sealed or (is_same and self.imprint.comment in (None, wanted.comment))


class GradebookEntry(NamedTuple):
    grade: float | None
    is_fixed: bool  # locked or overridden, so that the assignment cannot change it
    is_hidden: bool  # and with it the feedback


class Grades:
    """The grades of one assignment."""

    def __init__(self, activity: Activity) -> None:
        self._activity, self._site, self._lock = activity, activity.site, threading.Lock()
        self._records: dict[tuple[int, int], Reply] = {}  # by user and attempt
        self._list_records()

    @cached_property
    def own_user(self) -> int:
        return int(self._site.call("core_webservice_get_site_info")["userid"])

    def glance(self, person: Participant, attempt: int, receipt: Receipt) -> Saved:
        """Like `read`, but without a call if the list of grades shows none, or none saved since ours."""
        activity, record = self._activity, self._records.get((person.user, attempt))
        would_be_listed = person.group is None and activity.latest(person).number == attempt
        if would_be_listed and not record:
            return Saved()
        is_ours = record and (record["timemodified"], _grade(record)) == (receipt.time, receipt.sent[0].grade)
        return Saved(receipt.sent[0]) if is_ours and not activity.has_workflow else self.read(person, attempt)

    def read(self, person: Participant, attempt: int) -> Saved:
        status = self._activity.status(person)
        record, plugins = self._record(person, attempt, status)
        if not record and plugins is None:  # Moodle lists no grade of a group member who never submitted
            return Saved(is_sealed=status.get("lastattempt", {}).get("graded", False))
        listed = files_in(plugins or [])
        if plugins is None:
            comment, urls = None, self._unlisted_files(record)
        else:
            editors = [e for p in plugins if p["type"] == "comments" for e in p.get("editorfields", ())]
            comment = _words("".join(editor["text"] for editor in editors))
            urls = {file.path: file.url for file in listed if file.path in FEEDBACK_NAMES}
        files = {name: data for name, url in urls.items() if (data := self._site.download(url)) is not None}
        return Saved(
            Imprint(grade=_grade(record), comment=comment, files=_digest(files)),
            max(0, record.get("grader") or 0),
            record.get("timemodified", 0),
            [file for file in listed if file.path not in (*FEEDBACK_NAMES, *PRACTICE_NAMES.values())],
        )

    def save(self, person: Participant, attempt: int, grading: Grading, old: Saved | None) -> None:
        """Save a grading in place of the `old` one, or with None for the whole group.

        Moodle answers the same whether it stored it or not, so `read` it back.
        """
        # Moodle fails without a comment, and replaces all the files, so those of others are sent again.
        feedback: Reply = {"assignfeedbackcomments_editor": {"text": grading.comment, "format": 1}}
        if old and grading.files:
            kept = {file.path: self._site.download(file.url, file.size) for file in old.other_files}
            others = {path: data for path, data in kept.items() if data is not None}
            feedback["files_filemanager"] = self._site.upload(others | grading.files)
        self._site.call(
            "mod_assign_save_grade",
            assignmentid=self._activity.id,
            userid=person.user,
            grade=grading.grade,
            attemptnumber=attempt,  # never -1, "the latest": saving can itself open a new attempt
            addattempt=False,
            workflowstate=self._activity.workflow_state(person),  # an empty one would withdraw a release
            applytoall=old is None,
            plugindata=feedback,
        )

    def set_practice_comment(self, person: Participant, text: str = "") -> None:
        """Put `text` among a submission's comments, which are no part of its grading. Delete our others."""
        work, newest = self._activity.to_mark(person), float("inf")
        place = {"contextlevel": "module", "instanceid": self._activity.module, "itemid": work.id}
        place |= {"component": "assignsubmission_comments", "area": "submission_comments"}
        if text:
            new = place | {"content": f"{_PRACTICE_COMMENT}{text}</div>"}
            newest = self._site.call("core_comment_add_comments", comments=[new])[0]["id"]
        with suppress(SetupError):  # A site may have comments turned off, and that must hold up no grade.
            found = self._site.call("core_comment_get_comments", **place)["comments"] if work.id else []
            if old := [c["id"] for c in found if _PRACTICE_COMMENT in c["content"] and c["id"] < newest]:
                self._site.call("core_comment_delete_comments", comments=old)

    def in_gradebook(self, person: Participant) -> GradebookEntry | None:
        """None if the token's user may not read the gradebook."""
        with suppress(MoodleRefusal):
            asked = {"courseid": self._activity.course, "userid": person.user}
            users = self._site.call("gradereport_user_get_grade_items", **asked)["usergrades"]
            for item in (item for user in users for item in user["gradeitems"]):
                if item.get("cmid") == self._activity.module and not item.get("itemnumber"):
                    is_fixed = any(item.get(key) for key in ("gradeisoverridden", "gradeislocked", "locked"))
                    return GradebookEntry(item.get("graderaw"), is_fixed, bool(item.get("gradeishidden")))
        return None

    def _record(self, person: Participant, attempt: int, status: Reply) -> tuple[Reply, list[Reply] | None]:
        """An attempt's grade record and feedback. A marking workflow hides the feedback until its release."""
        for earlier in status.get("previousattempts", ()):
            if earlier["attemptnumber"] == attempt:
                return earlier.get("grade", {}), earlier.get("feedbackplugins", [])
        if "grade" in status.get("feedback", {}):
            return status["feedback"]["grade"], status["feedback"].get("plugins", [])
        is_released = self._activity.is_released(person)
        if is_released and not status.get("lastattempt", {}).get("graded", True):
            return {}, []
        self._list_records()
        return self._records.get((person.user, attempt), {}), [] if is_released else None

    def _list_records(self) -> None:
        """Fetch the grades that are newer than those seen. Moodle lists only those on latest attempts."""
        with self._lock:
            newest = max((each["timemodified"] for each in self._records.values()), default=0)
            rows = self._activity.listing("mod_assign_get_grades", "grades", newest - _SECONDS_TO_STORE)
            self._records |= {(row["userid"], row["attemptnumber"]): row for row in rows}

    def _unlisted_files(self, record: Reply) -> dict[str, str]:
        """The addresses at which Moodle serves our files to a teacher, though it does not list them."""
        area = f"{self._context}/assignfeedback_file/feedback_files/{record['id']}"
        names = FEEDBACK_NAMES if self._activity.takes_files else ()
        return {name: f"{self._site.address}/webservice/pluginfile.php/{area}/{name}" for name in names}

    @cached_property
    def _context(self) -> int:
        only = {"name": "cmid", "value": self._activity.module}
        for section in self._site.call(
            "core_course_get_contents", courseid=self._activity.course, options=[only]
        ):
            for module in section["modules"]:
                if module["id"] == self._activity.module:
                    return int(module["contextid"])
        raise MoodleRefusal("The course does not list the assignment, so its feedback cannot be read.")


def _grade(record: Reply) -> float | None:
    grade = float(record.get("grade") or -1)
    return grade if grade >= 0 else None


def _words(comment: str) -> str:
    """Digest a comment by its text, since Moodle's editor rewrites the markup whenever a form is saved."""
    text = "".join(html.unescape(re.sub(r"<(?!img|audio|video)[^<>]*>", "", comment)).split())
    return text and digest(text)


def _digest(files: dict[str, bytes]) -> str:
    return digest(files) if files else ""
