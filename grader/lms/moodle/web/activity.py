"""Read an assignment on a Moodle site: its settings, its class, and what each student has handed in."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, Literal, NamedTuple

from grader.lms.moodle.web.site import MoodleRefusal, Site
from grader.marking.errors import SetupError
from grader.marking.intake.reading import shown_name
from grader.student.core.hashing import digest

Reply = dict[str, Any]

_NONE_FOUND = "3"  # the one warning that is no fault
_ON = ("enabled", "1")


class Participant(NamedTuple):
    id: str  # pacgrade's: the participant number if marking is anonymous, else "u" and the user's number
    name: str
    user: int  # Moodle's. It would undo anonymity, so it is never stored or shown
    group: int | None  # 0 for all who are in no group; None unless students submit in groups

    @property
    def owner(self) -> tuple[int, int]:
        """The user and group under which Moodle keeps their work. A group member's own entry misleads."""
        return (self.user, 0) if self.group is None else (0, self.group)


class RemoteFile(NamedTuple):
    path: str
    size: int
    changed: int
    url: str


class SentWork(NamedTuple):
    """One attempt of a student or a group."""

    number: int = 0
    status: Literal["submitted", "draft", "none"] = "none"
    time: int = 0
    files: Sequence[RemoteFile] = ()
    id: int = 0

    @property
    def stamp(self) -> str:
        """Changes whenever the work does."""
        return digest(self.number, self.status, self.time, sorted(map(tuple, self.files)))


class Activity:
    """One assignment. What it knows of a student is as of the last `refresh`, or their last `status`."""

    def __init__(self, site: Site, module: int) -> None:
        self.site, self.module, self.address = site, module, f"{site.address}/mod/assign/view.php?id={module}"
        try:
            about = site.call("core_course_get_course_module", cmid=module)["cm"]
        except MoodleRefusal as refusal:
            raise SetupError(f"{self.address} cannot be opened. Check its number. {refusal}") from None
        self.course: int = about["course"]
        reply = site.call("mod_assign_get_assignments", courseids=[self.course], includenotenrolledcourses=1)
        found = [
            each for course in reply["courses"] for each in course["assignments"] if each["cmid"] == module
        ]
        if not found:
            raise SetupError(
                f"{self.address} is not an assignment in a course that the token's user teaches."
            )
        self._settings = settings = found[0]
        self.id: int = settings["id"]
        self.name = shown_name(about["name"])
        self.maximum: float = settings["grade"]  # negative for a scale
        self.has_rubric = any(area["method"] for area in about.get("advancedgrading", ()))
        self.charges_lateness = bool(settings.get("gradepenalty"))  # from Moodle 5 on
        self.has_workflow = bool(settings["markingworkflow"])
        self.hides_names = bool(settings["blindmarking"] and not settings["revealidentities"])
        self.reopens_itself = (
            settings["attemptreopenmethod"] in ("untilpass", "automatic") and settings["maxattempts"] != 1
        )
        on = {(c["subtype"], c["plugin"]) for c in settings["configs"] if (c["name"], c["value"]) == _ON}
        self.takes_comments, self.takes_files = (
            ("assignfeedback", kind) in on for kind in ("comments", "file")
        )
        self.refresh()

    def refresh(self) -> None:
        """Read everyone's submission, extension and marking state again."""
        entries = self.listing("mod_assign_get_submissions", "submissions")
        self._latest = {(entry["userid"], entry["groupid"]): _attempt(entry) for entry in entries}
        self._flags = {row["userid"]: row for row in self.listing("mod_assign_get_user_flags", "userflags")}

    def status(self, person: Participant) -> Reply:
        """Read all that one student's page shows. In a large class that costs far less than `refresh`."""
        reply: Reply = self.site.call(
            "mod_assign_get_submission_status", assignid=self.id, userid=person.user
        )
        last, flags = reply.get("lastattempt", {}), self._flags.setdefault(person.user, {})
        if entry := last.get("submission" if person.group is None else "teamsubmission"):
            self._latest[person.owner] = _attempt(entry)
        flags["extensionduedate"] = last.get("extensionduedate", flags.get("extensionduedate"))
        if self.has_workflow and "gradingstatus" in last:
            flags["workflowstate"] = last["gradingstatus"]
        return reply

    def listing(self, function: str, key: str, since: int | None = None) -> list[Reply]:
        """Call a function that lists rows by assignment, and reports a refusal as a mere warning."""
        reply = self.site.call(function, assignmentids=[self.id], since=since)
        if any(str(warning["warningcode"]) != _NONE_FOUND for warning in reply["warnings"]):
            raise SetupError(f"The token's user may not see the grades of {self.address}. Use a teacher's.")
        return [row for assignment in reply["assignments"] for row in assignment[key]]

    @cached_property
    def group_choices(self) -> list[int]:
        """The groups to one of which Moodle confines the token's user. Empty if it shows them everyone."""
        if not self.site.call("core_group_get_activity_groupmode", cmid=self.module)["groupmode"]:
            return []
        reply = self.site.call("core_group_get_activity_allowed_groups", cmid=self.module)
        return [] if reply["canaccessallgroups"] else [group["id"] for group in reply["groups"]]

    def participants(self) -> list[Participant]:
        """The class in order of id, or as much of it as Moodle shows to the token's user."""
        # With `tablesort`, Moodle lists only the one group whose due dates it will tell.
        asked = {"assignid": self.id, "filter": "", "onlyids": True, "tablesort": bool(self.group_choices)}
        for group in (0, *self.group_choices) * 2:  # It gives out participant numbers after a first listing.
            rows = self.site.call("mod_assign_list_participants", groupid=group, **asked)
            if rows and not (self._settings["blindmarking"] and any(row["recordid"] < 1 for row in rows)):
                return sorted(map(self._participant, rows))
        raise SetupError(f"Moodle lists no students for {self.address}. Use an editing teacher's token.")

    def profiles(self) -> dict[int, Reply]:
        """Each user's email and ID number, as far as Moodle shows them. Marking can do without."""
        fields = [{"name": "userfields", "value": "id,email,idnumber"}]
        with suppress(SetupError):
            if not self.hides_names:
                rows = self.site.call("core_enrol_get_enrolled_users", courseid=self.course, options=fields)
                return {row["id"]: row for row in rows}
        return {}

    def latest(self, person: Participant) -> SentWork:
        """The newest attempt, which may be empty."""
        return self._latest.get(person.owner, SentWork())

    def to_mark(self, person: Participant) -> SentWork:
        """The last attempt that was submitted, else the last draft, else an empty first attempt."""
        attempts = [self.latest(person)]
        if attempts[0].number and attempts[0].status != "submitted":
            earlier = self.status(person).get("previousattempts", ())
            attempts += [_attempt(each["submission"]) for each in earlier if "submission" in each]
        sent = [attempt for attempt in attempts if attempt.status != "none"]
        return max(sent, key=lambda each: (each.status == "submitted", each.number), default=SentWork())

    def due(self, person: Participant, with_override: bool = True) -> int:
        """A student's deadline after any extension, or 0 for none. Looking for an override takes a call."""
        own = self._settings
        if with_override:
            own = self.site.call("mod_assign_get_participant", assignid=self.id, userid=person.user)
        return int(max(own["duedate"], self._flags.get(person.user, {}).get("extensionduedate") or 0))

    def workflow_state(self, person: Participant) -> str:
        return self._flags.get(person.user, {}).get("workflowstate") or ""

    def is_released(self, person: Participant) -> bool:
        return not self.has_workflow or self.workflow_state(person) == "released"

    def _participant(self, row: Reply) -> Participant:
        # The prefix keeps a user's number from being taken for a worksheet's, as in overrides.toml.
        id = str(row["recordid"]) if self._settings["blindmarking"] else f"u{row['id']}"
        # Not Moodle's wording, which adds the real name for a teacher who may see it.
        name = f"Participant {id}" if self.hides_names else shown_name(row["fullname"])
        group = row.get("groupid", 0) if self._settings["teamsubmission"] else None
        return Participant(id, name, row["id"], group)


def files_in(plugins: list[Reply]) -> list[RemoteFile]:
    """List the files that the "file" plugin holds, of a submission or of feedback."""
    areas = [area for plugin in plugins if plugin["type"] == "file" for area in plugin.get("fileareas", ())]
    return [
        RemoteFile(f["filepath"][1:] + f["filename"], f["filesize"], f.get("timemodified", 0), f["fileurl"])
        for area in areas
        for f in area.get("files", ())
    ]


def _attempt(entry: Reply) -> SentWork:
    files, number = files_in(entry.get("plugins", [])), entry["attemptnumber"]
    if entry["status"] == "submitted":
        return SentWork(number, "submitted", entry["timemodified"], files, entry["id"])
    return SentWork(number, "draft", entry["timemodified"], files, entry["id"]) if files else SentWork(number)
