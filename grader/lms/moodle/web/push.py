"""Send a marked class to Moodle: work out what would change, save it, and read it back."""

from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from grader.lms.moodle.comments import full_comment, grade_out_of, short_comment
from grader.lms.moodle.web.activity import Activity, Participant
from grader.lms.moodle.web.grading import Grades, Grading, Saved
from grader.lms.moodle.web.pulled import PulledClass, PulledStudent
from grader.lms.moodle.web.receipts import Imprint, Receipt, Receipts
from grader.lms.moodle.web.site import MoodleRefusal, several_at_once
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
_FIXED = "The grade is locked or overridden in the gradebook. Undo that in Moodle first."


class Fate(StrEnum):
    TO_SEND = "to send"
    SENT = "saved"
    UNCHANGED = "already in Moodle"
    NO_GRADE = "with no grade"
    NO_WORK = "with no marked work"
    WAITING = "not final"  # held by the gate
    HELD = "held back"
    FAILED = "failed"


class PushItem(NamedTuple):
    """Where one student's mark stands."""

    student: StudentResult
    fate: Fate
    why: str = ""
    grade: float | None = None  # ours, out of Moodle's maximum
    saved: Saved = Saved()  # what Moodle has


class Push:
    """One push of a results folder, whose reports must be up to date."""

    def __init__(
        self,
        activity: Activity,
        pulled: PulledClass,
        results: Results,
        folder: Path,
        despite: Collection[Hold],
    ) -> None:
        if not results.practice:
            _check_set_up(activity)
        self._activity, self._results, self._despite = activity, results, despite
        self._grades, self._receipts = Grades(activity), Receipts(folder)
        self._feedback = written_feedback(results, folder)
        self._pulled = {student.id: student for student in pulled.students}
        self._people = {person.id: person for person in activity.participants()}

    def plan(self, students: list[StudentResult], progress: Progress) -> list[PushItem]:
        """Compare each mark with what Moodle has, by its lists of the class where they tell enough."""
        return several_at_once(lambda student: [self._inspect(student, closely=False)], students, progress)

    def send(self, plan: list[PushItem], progress: Progress) -> list[PushItem]:
        """Carry out a plan. In a group the best grade goes first, as a failing one can end the attempt."""
        self._activity.refresh()
        teams = defaultdict(list)
        for item in sorted(plan, key=lambda item: -(item.grade or 0)):
            if item.fate == Fate.TO_SEND:
                teams[self._people[item.student.id].group or item.student.id].append(item.student)
        sent = {
            item.student.id: item for item in several_at_once(self._send_team, [*teams.values()], progress)
        }
        return [sent.get(item.student.id, item) for item in plan]

    def notes(self, items: list[PushItem]) -> list[str]:
        """Say what still keeps the saved marks from the students."""
        there = [
            item for item in items if item.grade is not None and item.fate in (Fate.SENT, Fate.UNCHANGED)
        ]
        people = [self._people[item.student.id] for item in there]
        notes = []
        if unreleased := sum(not self._activity.is_released(person) for person in people):
            notes.append(
                f"{unreleased} are not released, so students see nothing, and not all could be read back. "
                'Set their marking state to "Released" in Moodle, then push again to check.'
            )
        if people and self._activity.hides_names:
            notes.append(
                "The grades may stay out of the gradebook until you reveal the students' identities."
            )
        return notes

    def _send_team(self, students: list[StudentResult]) -> list[PushItem]:
        """Look at each student again, since time has passed, and send what is still to be sent."""
        items = [self._inspect(student, closely=True) for student in students]
        self._grade_together([item for item in items if item.fate == Fate.TO_SEND and item.grade is not None])
        for place, item in enumerate(items):
            if item.fate == Fate.TO_SEND:
                try:
                    items[place] = self._send(item)
                except MoodleRefusal as refusal:
                    items[place] = item._replace(fate=Fate.FAILED, why=str(refusal))
        return items

    def _inspect(self, student: StudentResult, closely: bool) -> PushItem:
        if fate := self._why_not(student):
            return PushItem(student, fate)
        if student.id not in self._people:
            return PushItem(student, Fate.HELD, "Moodle no longer lists this student for the assignment.")
        try:
            return self._compare(student, self._people[student.id], closely)
        except MoodleRefusal as refusal:
            return PushItem(student, Fate.FAILED, str(refusal))

    def _why_not(self, student: StudentResult) -> Fate | None:
        if why_held(student, self._results, despite_review=Hold.IN_REVIEW in self._despite):
            return Fate.WAITING
        return Fate.NO_GRADE if student.total is None else None

    def _compare(self, student: StudentResult, person: Participant, closely: bool) -> PushItem:
        activity, grades, pulled = self._activity, self._grades, self._pulled[student.id]
        if activity.charges_lateness and any(f.code == "late" and f.points_lost for f in student.findings):
            return PushItem(student, Fate.HELD, _CHARGED_TWICE)
        if pulled.fault or pulled.attempt > activity.latest(person).number:  # a grade would create it
            return PushItem(student, Fate.HELD, "The attempt to grade is not known. Pull and mark again.")
        receipt, wanted = self._receipt(student.id), self._grading(student).imprint
        saved = (
            grades.read(person, pulled.attempt) if closely else grades.glance(person, pulled.attempt, receipt)
        )
        item = PushItem(student, Fate.TO_SEND, "", wanted.grade, saved)
        stale = _STALE if self._is_stale(person, pulled, closely) else ""
        # What Moodle hides is taken on trust from a receipt, or a comment from the files saved with it.
        is_hidden = saved.is_sealed or (saved.imprint.comment is None and not wanted.files)
        if saved.agrees(wanted) and (receipt.sent == [wanted] or not is_hidden):
            if receipt.sent != [wanted]:
                self._keep(student.id, Receipt(sent=[wanted], time=saved.time))
            return item._replace(fate=Fate.UNCHANGED, why=stale or self._gradebook_doubt(person, item))
        if (entry := grades.in_gradebook(person)) and entry.is_fixed:
            return item._replace(fate=Fate.HELD, why=_FIXED)
        holds = {Hold.RESUBMITTED: stale, Hold.COLLEAGUES: self._others_change(receipt, saved, wanted)}
        if standing := [hold for hold, why in holds.items() if why and hold not in self._despite]:
            why = " ".join(f"{holds[hold]} {_INSTEAD[hold]}, or use {hold}." for hold in standing)
            return item._replace(fate=Fate.HELD, why=why)
        return item._replace(why=" ".join(filter(None, holds.values())))

    def _is_stale(self, person: Participant, pulled: PulledStudent, closely: bool) -> bool:
        """Whether the work or its deadline has changed. Work that was in time seldom gets an override."""
        was_in_time = pulled.status == "submitted" and (pulled.time <= pulled.due or not pulled.due)
        if self._activity.to_mark(person).stamp != pulled.stamp:
            return True
        if was_in_time and not closely and self._activity.due(person, with_override=False) == pulled.due:
            return False
        return self._activity.due(person) != pulled.due

    def _others_change(self, receipt: Receipt, saved: Saved, wanted: Imprint) -> str:
        """Say what a person has changed in Moodle, which a push would destroy. Empty if nothing."""
        was_cut_off, ours = len(receipt.sent) > 1, [*receipt.sent, wanted]
        if saved.is_sealed and not was_cut_off:
            return "Moodle hides this grade until its release. It may be a colleague's."
        is_changed = {
            "grade": saved.imprint.grade not in [each.grade for each in ours],
            "comment": saved.imprint.comment not in [None, *(each.comment for each in ours)],
            "feedback files": saved.imprint.files not in [each.files for each in ours],
        }
        if not saved.is_sealed and (changed := [part for part, is_so in is_changed.items() if is_so]):
            return f"Someone set the {' and '.join(changed)} in Moodle."
        is_unseen = saved.imprint.comment is None and saved.grader and saved.time != receipt.time
        if is_unseen and not (was_cut_off and saved.grader == self._grades.own_user):
            return "Someone saved feedback in Moodle that is not yet released."
        return ""

    def _grade_together(self, members: list[PushItem]) -> None:
        """Give a group that agrees its grade in one call, where a grade can reopen the group's attempt.

        Once it has, the grades of the other members would no longer reach the gradebook.
        """
        activity, people = self._activity, {self._people[item.student.id] for item in members}
        if len(members) < 2 or not activity.reopens_itself or activity.has_workflow or activity.group_choices:
            return
        gradings = [self._grading(item.student)._replace(files={}) for item in members]
        first, grading = self._people[members[0].student.id], gradings[0]
        attempts = {self._pulled[person.id].attempt for person in people}
        # Asked afresh, since Moodle grades whoever is in the group now.
        group = {each for each in activity.participants() if each.group == first.group}
        if group == people and len(attempts) == 1 and all(each == grading for each in gradings):
            for person in people:
                self._announce(person.id, grading.imprint)
            with suppress(MoodleRefusal):  # each member's own save follows, and reports it
                self._grades.save(first, self._pulled[first.id].attempt, grading, old=None)

    def _send(self, item: PushItem) -> PushItem:
        id, grading = item.student.id, self._grading(item.student)
        person, attempt, wanted = self._people[id], self._pulled[id].attempt, grading.imprint
        self._grades.set_practice_comment(person)
        self._announce(id, wanted)
        self._grades.save(person, attempt, grading, item.saved)
        item = item._replace(saved=(saved := self._grades.read(person, attempt)))
        if not saved.is_sealed and saved.imprint.grade != wanted.grade:
            raise SetupError(
                f"Moodle did not keep the grade of {id} {item.student.name}, so the push stopped. "
                f"Most likely the assignment {_HAS_RUBRIC}, and push again."
            )
        if not saved.agrees(wanted):
            return item._replace(fate=Fate.FAILED, why="Moodle did not keep the feedback. Look at it there.")
        self._keep(id, Receipt(sent=[wanted], time=saved.time))
        return item._replace(fate=Fate.SENT, why=self._gradebook_doubt(person, item))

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
        return Grading(
            grade_out_of(student, activity.maximum), comment if activity.takes_comments else "", files
        )

    def _receipt(self, id: str) -> Receipt:
        return self._receipts.get(self._activity.address, f"{id}/{self._pulled[id].attempt}")

    def _keep(self, id: str, receipt: Receipt) -> None:
        self._receipts.keep(self._activity.address, {f"{id}/{self._pulled[id].attempt}": receipt})

    def _announce(self, id: str, imprint: Imprint) -> None:
        """Note what is about to be sent, since it may arrive even if no answer does."""
        self._keep(id, self._receipt(id).joined(Receipt(sent=[imprint])))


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
