"""Send a practice round's feedback to those whose work has changed, and never a grade."""

from grader.lms.moodle.comments import full_comment
from grader.lms.moodle.web.activity import Participant
from grader.lms.moodle.web.grading import PRACTICE_NAMES, GradebookEntry, Grading, Saved
from grader.lms.moodle.web.push import Fate, Push, PushItem
from grader.lms.moodle.web.receipts import Imprint, Receipt
from grader.marking.results import StudentResult

_NO_GRADE = "-1"


class PracticePush(Push):
    def _why_not(self, student: StudentResult) -> Fate | None:
        return Fate.NO_WORK if student.total is None else None

    def _compare(self, student: StudentResult, person: Participant, closely: bool) -> PushItem:
        pulled = self._pulled[student.id]
        if self._receipt(student.id).practised == pulled.stamp:
            return PushItem(student, Fate.UNCHANGED)
        saved = self._grades.read(person, pulled.attempt) if closely else Saved()
        if self._activity.to_mark(person).stamp != pulled.stamp:
            return PushItem(student, Fate.HELD, "The work has changed since the pull. Pull and mark again.")
        return PushItem(student, Fate.TO_SEND, saved=saved)

    def _send(self, item: PushItem) -> PushItem:
        id = item.student.id
        person, pulled = self._people[id], self._pulled[id]
        if self._may_have_files(person, item.saved):
            files = {PRACTICE_NAMES[name]: data for name, data in self._feedback(id).items()}
            self._grades.save(person, pulled.attempt, Grading(_NO_GRADE, "", files), item.saved)
            self._grades.set_practice_comment(person)
        else:
            self._grades.set_practice_comment(person, full_comment(self._results, item.student))
        self._keep(id, Receipt(practised=pulled.stamp))
        return item._replace(fate=Fate.SENT)

    def _may_have_files(self, person: Participant, saved: Saved) -> bool:
        """Whether feedback files would change nothing else, and the student would see them.

        They come only with a grading. Even an empty one wipes a grade and a comment, the gradebook's grade
        for an earlier attempt too, and may reopen the attempt. A workflow or a hidden grade hides it.
        """
        activity = self._activity
        is_plain = not (activity.has_workflow or activity.reopens_itself or activity.has_rubric)
        is_blank = saved.imprint == Imprint() and activity.latest(person).number == 0
        untouched = GradebookEntry(grade=None, is_fixed=False, is_hidden=False)
        return (
            activity.takes_files and is_plain and is_blank and self._grades.in_gradebook(person) == untouched
        )
