"""Read an assignment on a Moodle site: its settings, its class, and what each student has handed in."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from grader.lms.moodle.web.site import Address, MoodleRefusal, Site
from grader.marking.errors import SetupError
from grader.marking.intake.reading import shown_name
from grader.student.core.hashing import digest

Reply = dict[str, Any]

_NONE_FOUND = "3"  # the one warning that is no fault


@dataclass(frozen=True)
class Participant:
    id: str  # pacgrade's: the participant number if marking is anonymous, else "u" and the user's number
    name: str
    user: int  # Moodle's. It would undo anonymity, so it is never stored or shown
    group: int | None  # 0 for all who are in no group; None unless students submit in groups

    @property
    def team(self) -> int | str:
        """The same for the members of a group, and different for everyone else."""
        return self.group or self.id


@dataclass(frozen=True)
class RemoteFile:
    path: str
    size: int
    changed: int
    url: str


@dataclass(frozen=True)
class SentWork:
    """One attempt of a student or a group."""

    number: int = 0
    status: Literal["submitted", "draft", "none"] = "none"
    time: int = 0
    files: list[RemoteFile] = field(default_factory=list)

    @property
    def stamp(self) -> str:
        """Changes whenever the work does."""
        files = sorted((file.path, file.size, file.changed, file.url) for file in self.files)
        return digest(self.number, self.status, self.time, files)


class Activity:
    """One assignment. What it knows of submissions and extensions is as of the last `refresh`."""

    def __init__(self, site: Site, address: Address) -> None:
        self.site, self.address = site, address
        try:
            module = site.call("core_course_get_course_module", cmid=address.module)["cm"]
        except MoodleRefusal as refusal:
            raise SetupError(f"{address} cannot be opened. Check its number. {refusal}") from None
        courses = site.call(
            "mod_assign_get_assignments", courseids=[module["course"]], includenotenrolledcourses=True
        )["courses"]
        found = [each for course in courses for each in course["assignments"] if each["cmid"] == module["id"]]
        if not found:
            raise SetupError(f"{address} is not an assignment in a course that the token's user teaches.")
        self._settings: Reply = found[0]
        self.id: int = self._settings["id"]
        self.course: int = module["course"]
        self.name = shown_name(module["name"])
        self.maximum: float = self._settings["grade"]  # negative for a scale
        self.has_rubric = any(area["method"] for area in module.get("advancedgrading", ()))
        self.charges_lateness = bool(self._settings.get("gradepenalty"))  # from Moodle 5 on
        self.has_workflow = bool(self._settings["markingworkflow"])
        self.hides_names = bool(self._settings["blindmarking"] and not self._settings["revealidentities"])
        self.takes_comments, self.takes_files = self._has_feedback("comments"), self._has_feedback("file")
        method, most = self._settings["attemptreopenmethod"], self._settings["maxattempts"]
        self.reopens_itself = method in ("untilpass", "automatic") and most != 1
        self._latest: dict[tuple[int, int], Reply] = {}  # by user and group, one of which is 0
        self._flags: dict[int, Reply] = {}
        self.refresh()

    def refresh(self, whole: bool = True) -> None:
        """Read the submissions and flags again. Unless `whole`, only submissions newer than those seen."""
        since = 0 if whole else max((entry["timemodified"] for entry in self._latest.values()), default=0)
        entries = self.listing("mod_assign_get_submissions", "submissions", since=since)
        self._latest = ({} if whole else self._latest) | {(e["userid"], e["groupid"]): e for e in entries}
        self._flags = {row["userid"]: row for row in self.listing("mod_assign_get_user_flags", "userflags")}

    def listing(self, function: str, key: str, **arguments: object) -> list[Reply]:
        """Call a function that lists rows by assignment, and reports a refusal as a mere warning."""
        reply = self.site.call(function, assignmentids=[self.id], **arguments)
        if any(str(warning["warningcode"]) != _NONE_FOUND for warning in reply["warnings"]):
            raise SetupError(f"The token's user may not see the grades of {self.address}. Use a teacher's.")
        return [row for assignment in reply["assignments"] for row in assignment[key]]

    @cached_property
    def group_choices(self) -> list[int]:
        """The groups to one of which Moodle confines the token's user. Empty if it shows them everyone."""
        if not self.site.call("core_group_get_activity_groupmode", cmid=self.address.module)["groupmode"]:
            return []
        reply = self.site.call("core_group_get_activity_allowed_groups", cmid=self.address.module)
        return [] if reply["canaccessallgroups"] else [group["id"] for group in reply["groups"]]

    def participants(self) -> list[Participant]:
        """The class in order of id, or as much of it as Moodle shows to the token's user."""
        # With `tablesort`, Moodle lists only the one group whose due dates it will tell.
        asked = {"assignid": self.id, "filter": "", "onlyids": True, "tablesort": bool(self.group_choices)}
        for group in (0, *self.group_choices) * 2:  # It gives out participant numbers after a first listing.
            rows = self.site.call("mod_assign_list_participants", groupid=group, **asked)
            if rows and not (self._settings["blindmarking"] and any(row["recordid"] < 1 for row in rows)):
                return sorted(map(self._participant, rows), key=lambda person: person.id)
        raise SetupError(f"Moodle lists no students for {self.address}. Use an editing teacher's token.")

    def latest(self, person: Participant) -> SentWork:
        """The newest attempt, which may be empty. A group member's own entry misleads, and is not read."""
        entry = self._latest.get((person.user, 0) if person.group is None else (0, person.group))
        return _attempt(entry) if entry else SentWork()

    def to_mark(self, person: Participant) -> SentWork:
        """The last attempt that was submitted, else the last draft, else an empty first attempt."""
        attempts = [self.latest(person)]
        if attempts[0].number and attempts[0].status != "submitted":
            earlier = self.status(person).get("previousattempts", ())
            attempts += [_attempt(each["submission"]) for each in earlier if "submission" in each]
        sent = [attempt for attempt in attempts if attempt.status != "none"]
        return max(sent, key=lambda each: (each.status == "submitted", each.number), default=SentWork())

    def due(self, person: Participant) -> int:
        """A student's own deadline, after overrides and any extension. 0 if there is none."""
        own = self.site.call("mod_assign_get_participant", assignid=self.id, userid=person.user)["duedate"]
        return int(max(own, self._flags.get(person.user, {}).get("extensionduedate") or 0))

    def workflow_state(self, person: Participant) -> str:
        return self._flags.get(person.user, {}).get("workflowstate") or ""

    def is_released(self, person: Participant) -> bool:
        return not self.has_workflow or self.workflow_state(person) == "released"

    def status(self, person: Participant) -> Reply:
        """All that a student's own page shows: their feedback, and their earlier attempts."""
        reply: Reply = self.site.call(
            "mod_assign_get_submission_status", assignid=self.id, userid=person.user
        )
        return reply

    def _participant(self, row: Reply) -> Participant:
        # The prefix keeps a user's number from being taken for a worksheet's, as in overrides.toml.
        id = str(row["recordid"]) if self._settings["blindmarking"] else f"u{row['id']}"
        # Not Moodle's wording, which adds the real name for a teacher who may see it.
        name = f"Participant {id}" if self.hides_names else shown_name(row["fullname"])
        group = row.get("groupid", 0) if self._settings["teamsubmission"] else None
        return Participant(id, name, row["id"], group)

    def _has_feedback(self, plugin: str) -> bool:
        configs = [(c["subtype"], c["plugin"], c["name"], c["value"]) for c in self._settings["configs"]]
        return ("assignfeedback", plugin, "enabled", "1") in configs


def files_in(plugins: list[Reply]) -> list[RemoteFile]:
    """List the files that the "file" plugin holds, of a submission or of feedback."""
    areas = [area for plugin in plugins if plugin["type"] == "file" for area in plugin.get("fileareas", ())]
    return [
        RemoteFile(f["filepath"][1:] + f["filename"], f["filesize"], f.get("timemodified", 0), f["fileurl"])
        for area in areas
        for f in area.get("files", ())
    ]


def _attempt(entry: Reply) -> SentWork:
    files, is_submitted = files_in(entry.get("plugins", [])), entry["status"] == "submitted"
    if not (files or is_submitted):
        return SentWork(entry["attemptnumber"])
    return SentWork(
        entry["attemptnumber"], "submitted" if is_submitted else "draft", entry["timemodified"], files
    )
