"""Send a marked class to Moodle: work out what would change, save it, and read it back."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from grader.lms.moodle.comments import full_comment, grade_out_of, short_comment
from grader.lms.moodle.web.activity import Activity, Participant
from grader.lms.moodle.web.grading import Grades, Grading, Imprint, Saved
from grader.lms.moodle.web.pulled import PulledClass
from grader.lms.moodle.web.receipts import Receipts
from grader.lms.moodle.web.site import MoodleRefusal
from grader.marking.errors import SetupError
from grader.marking.judging.jobs import Progress
from grader.marking.marks.gate import why_held
from grader.marking.results import Results, StudentResult
from grader.reports.files import written_feedback


class Hold(StrEnum):
    """Why a mark is not sent unless the instructor says so. The value is the option that does."""

    IN_REVIEW = "--in-review"
    RESUBMITTED = "--resubmitted"
    COLLEAGUES = "--overwrite"


_INSTEAD = {Hold.RESUBMITTED: "Pull and mark again", Hold.COLLEAGUES: "Leave it"}
_HAS_RUBRIC = "has a rubric or marking guide. Set its grading method to Simple direct grading"
_STALE = "The work or its deadline has changed since the pull."
_CHARGED_TWICE = "Moodle would charge for lateness again. Turn off its Grade penalties, or our [late]."


class Fate(StrEnum):
    TO_SEND = "to send"
    SENT = "saved"
    UNCHANGED = "already in Moodle"
    NO_GRADE = "with no grade"
    WAITING = "not final"  # held by the gate
    HELD = "held back"
    FAILED = "failed"


@dataclass(frozen=True)
class PushItem:
    """Where one student's mark stands."""

    student: StudentResult
    fate: Fate
    why: str = ""
    grade: float | None = None  # ours, out of Moodle's maximum
    saved: Saved | None = None  # what Moodle has


class Push:
    """One push of a results folder, whose reports must be up to date."""

    def __init__(
        self,
        activity: Activity,
        pulled: PulledClass,
        results: Results,
        folder: Path,
        despite: Collection[Hold] = (),
    ) -> None:
        _check_set_up(activity)
        self._activity, self._results, self._despite = activity, results, despite
        self._grades, self._receipts = Grades(activity), Receipts(folder, pulled.address)
        self._feedback = written_feedback(results, folder)
        self._pulled = {student.id: student for student in pulled.students}
        self._people = {person.id: person for person in activity.participants()}

    def plan(self, students: list[StudentResult], progress: Progress) -> list[PushItem]:
        """Compare each mark with what Moodle has. No grade is changed."""
        items = []
        for student in students:
            items.append(self._inspect(student))
            progress(len(items) / len(students))
        return items

    def send(self, plan: list[PushItem], progress: Progress) -> list[PushItem]:
        """Carry out a plan. Each student is looked at again first, since time has passed."""
        items = {item.student.id: item for item in plan}
        batches = self._batches([item for item in plan if item.fate == Fate.TO_SEND])
        for done, batch in enumerate(batches):
            self._activity.refresh(whole=not done)
            fresh = [self._inspect(item.student) for item in batch]
            due = [item for item in fresh if item.fate == Fate.TO_SEND]
            self._grade_together(due)
            items |= {item.student.id: item for item in (*fresh, *map(self._send, due))}
            progress((done + 1) / len(batches))
        return list(items.values())

    def notes(self, items: list[PushItem]) -> list[str]:
        """Say what still keeps the saved marks from the students."""
        people = [self._people[i.student.id] for i in items if i.fate in (Fate.SENT, Fate.UNCHANGED)]
        unreleased = sum(not self._activity.is_released(person) for person in people)
        notes = {
            f"{unreleased} are not released, so students see nothing, and not all could be read back. Set "
            'their marking state to "Released" in Moodle, then push again to check.': unreleased,
            "The grades may stay out of the gradebook until you reveal the students' identities.": (
                people and self._activity.hides_names
            ),
        }
        return [note for note, applies in notes.items() if applies]

    def _inspect(self, student: StudentResult) -> PushItem:
        if why_held(student, self._results, despite_review=Hold.IN_REVIEW in self._despite):
            return PushItem(student, Fate.WAITING)
        if student.total is None:
            return PushItem(student, Fate.NO_GRADE)
        if student.id not in self._people:
            return PushItem(student, Fate.HELD, "Moodle no longer lists this student for the assignment.")
        if self._activity.charges_lateness and any(
            f.code == "late" and f.points_lost for f in student.findings
        ):
            return PushItem(student, Fate.HELD, _CHARGED_TWICE)
        try:
            return self._compare(student, self._people[student.id])
        except MoodleRefusal as refusal:
            return PushItem(student, Fate.FAILED, str(refusal))

    def _compare(self, student: StudentResult, person: Participant) -> PushItem:
        activity, pulled, wanted = self._activity, self._pulled[student.id], self._grading(student).imprint
        if pulled.fault or pulled.attempt > activity.latest(person).number:  # a grade would create it
            return PushItem(student, Fate.HELD, "The attempt to grade is not known. Pull and mark again.")
        saved = self._grades.read(person, pulled.attempt)
        item = PushItem(student, Fate.TO_SEND, "", wanted.grade, saved)
        receipt = self._receipts.get(student.id, pulled.attempt)
        is_confirmed = receipt.sent == [wanted]
        is_stale = activity.to_mark(person).stamp != pulled.stamp or activity.due(person) != pulled.due
        # What Moodle hides is taken on trust from a receipt, or a comment from the files saved with it.
        is_known = is_confirmed or not (
            saved.is_sealed or (saved.imprint.comment is None and not wanted.files)
        )
        if is_known and _agree(saved, wanted):
            if not is_confirmed:
                self._receipts.confirm(student.id, pulled.attempt, wanted, saved.time)
            why = _STALE if is_stale else self._gradebook_doubt(person, item)
            return replace(item, fate=Fate.UNCHANGED, why=why)
        entry = self._grades.in_gradebook(person)
        if entry and entry.is_fixed:
            why = "The grade is locked or overridden in the gradebook. Undo that in Moodle first."
            return replace(item, fate=Fate.HELD, why=why)
        holds = {
            Hold.RESUBMITTED: _STALE if is_stale else "",
            Hold.COLLEAGUES: self._others_change(student.id, saved, wanted),
        }
        if standing := [hold for hold, why in holds.items() if why and hold not in self._despite]:
            why = " ".join(f"{holds[hold]} {_INSTEAD[hold]}, or use {hold}." for hold in standing)
            return replace(item, fate=Fate.HELD, why=why)
        return replace(item, why=" ".join(filter(None, holds.values())))

    def _others_change(self, id: str, saved: Saved, wanted: Imprint) -> str:
        """Say what a person has changed in Moodle, which a push would destroy. Empty if nothing."""
        receipt = self._receipts.get(id, self._pulled[id].attempt)
        was_cut_off, ours = receipt.sent[1:], [*receipt.sent, wanted]
        if saved.is_sealed:
            return (
                "" if was_cut_off else "Moodle hides this grade until its release. It may be a colleague's."
            )
        is_changed = {
            "grade": saved.imprint.grade not in [each.grade for each in ours],
            "comment": saved.imprint.comment not in [None, *(each.comment for each in ours)],
            "feedback files": saved.imprint.files not in [each.files for each in ours],
        }
        if changed := [part for part, is_so in is_changed.items() if is_so]:
            return f"Someone set the {' and '.join(changed)} in Moodle."
        is_unseen = saved.imprint.comment is None and saved.grader and saved.time != receipt.time
        if is_unseen and not (was_cut_off and saved.grader == self._grades.own_user):
            return "Someone saved feedback in Moodle that is not yet released."
        return ""

    def _batches(self, items: list[PushItem]) -> list[list[PushItem]]:
        """A batch for each student or group. The best grade is first, as a failing one can end an attempt."""
        batches: dict[int | str, list[PushItem]] = {}
        for item in sorted(items, key=lambda item: -(item.grade or 0)):
            batches.setdefault(self._people[item.student.id].team, []).append(item)
        return list(batches.values())

    def _grade_together(self, members: list[PushItem]) -> None:
        """Give a group that agrees its grade in one call, where a grade can reopen the group's attempt.

        Once it has, the grades of the other members would no longer reach the gradebook.
        """
        people = [self._people[item.student.id] for item in members]
        activity = self._activity
        if not people[1:] or not activity.reopens_itself or activity.has_workflow or activity.group_choices:
            return
        gradings = [replace(self._grading(item.student), files={}) for item in members]
        attempts = [self._pulled[person.id].attempt for person in people]
        terms = set(zip((grading.imprint for grading in gradings), attempts, strict=True))
        # Asked afresh, since Moodle grades whoever is in the group now.
        group = {person for person in activity.participants() if person.team == people[0].team}
        if len(terms) == 1 and group == set(people):
            for person in people:
                self._receipts.announce(person.id, attempts[0], gradings[0].imprint)
            with suppress(MoodleRefusal):  # each member's own save follows, and reports it
                self._grades.save(people[0], attempts[0], gradings[0], [], for_group=True)

    def _send(self, item: PushItem) -> PushItem:
        id, grading = item.student.id, self._grading(item.student)
        person, attempt, wanted = self._people[id], self._pulled[id].attempt, grading.imprint
        self._receipts.announce(id, attempt, wanted)
        try:
            self._grades.save(person, attempt, grading, item.saved.other_files if item.saved else [])
            item = replace(item, saved=(saved := self._grades.read(person, attempt)))
        except MoodleRefusal as refusal:
            return replace(item, fate=Fate.FAILED, why=str(refusal))
        if not saved.is_sealed and saved.imprint.grade != wanted.grade:
            raise SetupError(
                f"Moodle did not keep the grade of {id} {item.student.name}, so the push stopped. "
                f"Most likely the assignment {_HAS_RUBRIC}, and push again."
            )
        if not _agree(saved, wanted):
            return replace(item, fate=Fate.FAILED, why="Moodle did not keep the feedback. Look at it there.")
        self._receipts.confirm(id, attempt, wanted, saved.time)
        return replace(item, fate=Fate.SENT, why=self._gradebook_doubt(person, item))

    def _gradebook_doubt(self, person: Participant, item: PushItem) -> str:
        """Say so if the gradebook, which is what counts, should have the saved grade and has another."""
        if self._activity.hides_names or not self._activity.is_released(person):
            return ""
        entry = self._grades.in_gradebook(person)
        if entry is None or (entry.grade is not None and round(entry.grade, 5) == item.grade):
            return ""
        cause = "an override or a penalty there" if entry.is_fixed else "a later attempt, or a penalty there"
        has = "no grade" if entry.grade is None else f"{entry.grade:g}"
        return f"But the gradebook has {has}, as after {cause}. If that is wrong, set it in the gradebook."

    def _grading(self, student: StudentResult) -> Grading:
        activity = self._activity
        comment = (short_comment if activity.takes_files else full_comment)(self._results, student)
        files = self._feedback(student.id) if activity.takes_files else {}
        return Grading(grade_out_of(student, activity.maximum), comment * activity.takes_comments, files)


def _agree(saved: Saved, wanted: Imprint) -> bool:
    """Whether all that Moodle shows is as wanted."""
    seen = saved.imprint
    is_same = (seen.grade, seen.files) == (wanted.grade, wanted.files)
    return saved.is_sealed or (is_same and seen.comment in (None, wanted.comment))


def _check_set_up(activity: Activity) -> None:
    faults = {
        "is not graded in points. Set its grade type to Point": activity.maximum <= 0,
        _HAS_RUBRIC: activity.has_rubric,  # which Moodle tells only to editing teachers
        "takes no feedback. Turn on its Feedback comments and Feedback files": not (
            activity.takes_comments or activity.takes_files
        ),
    }
    if fault := next((fault for fault, applies in faults.items() if applies), None):
        raise SetupError(f"{activity.name} {fault}, and push again.")
