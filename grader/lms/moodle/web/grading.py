"""Read and save what Moodle holds for one attempt of one student: grade, comment and feedback files."""

import html
import re
from dataclasses import dataclass
from functools import cached_property

from pydantic import BaseModel

from grader.lms.moodle.web.activity import Activity, Participant, RemoteFile, Reply, files_in
from grader.lms.moodle.web.site import MoodleRefusal
from grader.reports.feedback import FEEDBACK_NAMES
from grader.student.core.hashing import digest


class Imprint(BaseModel, frozen=True):
    """A grade, with digests of its comment and of our feedback files. An empty digest means none."""

    grade: float | None = None
    comment: str | None = ""  # None if Moodle does not show it
    files: str = ""


@dataclass(frozen=True)
class Grading:
    """What is sent to a student."""

    grade: str
    comment: str  # HTML
    files: dict[str, bytes]

    @property
    def imprint(self) -> Imprint:
        return Imprint(grade=float(self.grade), comment=_words(self.comment), files=_digest(self.files))


@dataclass(frozen=True)
class Saved:
    """What Moodle has."""

    imprint: Imprint
    grader: int | None  # None if nobody has graded it
    time: int
    other_files: list[RemoteFile]  # feedback files that are not ours
    is_sealed: bool = False  # there is a grade, but Moodle shows nothing of it until its release


@dataclass(frozen=True)
class GradebookEntry:
    grade: float | None
    is_fixed: bool  # locked or overridden, so that the assignment cannot change it


class Grades:
    """The grades of one assignment."""

    def __init__(self, activity: Activity) -> None:
        self._activity, self._site = activity, activity.site

    @cached_property
    def own_user(self) -> int:
        return int(self._site.call("core_webservice_get_site_info")["userid"])

    def read(self, person: Participant, attempt: int) -> Saved:
        status = self._activity.status(person)
        record, plugins = self._record(person, attempt, status)
        if not record and plugins is None:  # Moodle lists no grade of a group member who never submitted
            return Saved(Imprint(), None, 0, [], is_sealed=status.get("lastattempt", {}).get("graded", False))
        listed = files_in(plugins or [])
        if plugins is None:
            comment, urls = None, self._unlisted_files(record)
        else:
            editors = [e for p in plugins if p["type"] == "comments" for e in p.get("editorfields", ())]
            comment = _words("".join(editor["text"] for editor in editors))
            urls = {file.path: file.url for file in listed if file.path in FEEDBACK_NAMES}
        files = {name: data for name, url in urls.items() if (data := self._site.download(url)) is not None}
        grade = float(record.get("grade") or -1)
        return Saved(
            Imprint(grade=grade if grade >= 0 else None, comment=comment, files=_digest(files)),
            record["grader"] if (record.get("grader") or 0) > 0 else None,
            record.get("timemodified", 0),
            [file for file in listed if file.path not in FEEDBACK_NAMES],
        )

    def save(
        self,
        person: Participant,
        attempt: int,
        grading: Grading,
        keep: list[RemoteFile],
        for_group: bool = False,
    ) -> None:
        """Save a grading. Moodle answers the same whether it stored it or not, so `read` it back."""
        # Moodle fails without a comment, and replaces all the files, so those to `keep` are sent again.
        feedback: Reply = {"assignfeedbackcomments_editor": {"text": grading.comment, "format": 1}}
        if grading.files:
            feedback["files_filemanager"] = self._site.upload(self._contents(keep) | grading.files)
        self._site.call(
            "mod_assign_save_grade",
            assignmentid=self._activity.id,
            userid=person.user,
            grade=grading.grade,
            attemptnumber=attempt,  # never -1, "the latest": saving can itself open a new attempt
            addattempt=False,
            workflowstate=self._activity.workflow_state(person),  # an empty one would withdraw a release
            applytoall=for_group,
            plugindata=feedback,
        )

    def in_gradebook(self, person: Participant) -> GradebookEntry | None:
        """None if the token's user may not read the gradebook."""
        try:
            reply = self._site.call(
                "gradereport_user_get_grade_items", courseid=self._activity.course, userid=person.user
            )
        except MoodleRefusal:
            return None
        for item in (item for user in reply["usergrades"] for item in user["gradeitems"]):
            if item.get("cmid") == self._activity.address.module and not item.get("itemnumber"):
                is_fixed = any(item.get(key) for key in ("gradeisoverridden", "gradeislocked", "locked"))
                return GradebookEntry(item.get("graderaw"), is_fixed)
        return None

    def _record(self, person: Participant, attempt: int, status: Reply) -> tuple[Reply, list[Reply] | None]:
        """An attempt's grade record and feedback. A marking workflow hides the feedback until its release."""
        for earlier in status.get("previousattempts", ()):
            if earlier["attemptnumber"] == attempt:
                return earlier.get("grade", {}), earlier.get("feedbackplugins", [])
        if "grade" in status.get("feedback", {}):
            return status["feedback"]["grade"], status["feedback"].get("plugins", [])
        records = self._activity.listing("mod_assign_get_grades", "grades")
        record = next((r for r in records if (r["userid"], r["attemptnumber"]) == (person.user, attempt)), {})
        return record, [] if self._activity.is_released(person) else None

    def _unlisted_files(self, record: Reply) -> dict[str, str]:
        """The addresses at which Moodle serves our files to a teacher, though it does not list them."""
        area = f"{self._context}/assignfeedback_file/feedback_files/{record['id']}"
        names = FEEDBACK_NAMES if self._activity.takes_files else ()
        return {name: f"{self._site.address}/webservice/pluginfile.php/{area}/{name}" for name in names}

    @cached_property
    def _context(self) -> int:
        only = {"name": "cmid", "value": self._activity.address.module}
        sections = self._site.call("core_course_get_contents", courseid=self._activity.course, options=[only])
        modules = [module for section in sections for module in section["modules"]]
        if not (found := [each["contextid"] for each in modules if each["id"] == only["value"]]):
            raise MoodleRefusal("The course does not list the assignment, so its feedback cannot be read.")
        return int(found[0])

    def _contents(self, files: list[RemoteFile]) -> dict[str, bytes]:
        contents = {file.path: self._site.download(file.url, file.size) for file in files}
        return {path: data for path, data in contents.items() if data is not None}


def _words(comment: str) -> str:
    """Digest a comment by its text, since Moodle's editor rewrites the markup whenever a form is saved."""
    text = "".join(html.unescape(re.sub(r"<(?!img|audio|video)[^<>]*>", "", comment)).split())
    return text and digest(text)


def _digest(files: dict[str, bytes]) -> str:
    return digest(files) if files else ""
