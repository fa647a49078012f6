"""Try an edit of a student's code, contained and changing no mark, and turn it into a slip."""

import io
import tokenize
from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher

from grader.appeals import MarkedClass, Seen
from grader.desk.files import source_text
from grader.marking.assignment import Verdict
from grader.marking.class_run import job_key, jobs_of
from grader.marking.errors import SetupError
from grader.marking.jobs import Job, Progress, run_jobs
from grader.marking.marks.decisions import Override
from grader.marking.marks.slips import charge_for_slips, share_kept
from grader.marking.results import ProblemResult, student_result
from grader.marking.store.ledger import Entry
from grader.student.core.finding import Change


class Fix:
    """Some of a student's files, edited. After `run`, `scores` holds what they would earn."""

    def __init__(
        self, marked: MarkedClass, entry: Entry, edited: Mapping[str, bytes], problems: Sequence[str] = ()
    ) -> None:
        original, (jobs, edition) = (
            marked.ledger.files(entry.work),
            jobs_of(marked.ledger, entry, marked.decisions),
        )
        self.entry = entry
        self._marking, self._assignment = marked.marking, marked.assignment(edition)
        self._limits = marked.marking.settings.job_limits()
        if unknown := sorted(edited.keys() - {*original, *self._assignment.files}):
            raise SetupError(f"{unknown[0]} is not one of this student's files, nor the assignment's.")
        if unknown := sorted(set(problems) - {each.id for each in self._assignment.problems}):
            raise SetupError(f"No code is run for '{unknown[0]}'.")
        self.edits = [e for name in edited for e in _edits(name, original.get(name, b""), edited[name])]
        if not self.edits:
            raise SetupError("Nothing was edited, so there is nothing to try.")
        self.edited = {edit.file: edited[edit.file] for edit in self.edits}
        self._files = original | self.edited
        self._problems = [each for each in self._assignment.problems if not problems or each.id in problems]
        self.before = marked.result(entry).problems
        self.scores: dict[str, ProblemResult] = {}
        is_alike = all(jobs.get(p.id) == job_key(entry.work, p, self._limits) for p in self._problems)
        self.caution = "" if is_alike else _OTHER_CHECKS

    def run(self, workers: int, progress: Progress = lambda fraction: None) -> None:
        """Judge the edited files as the marking would. Nothing is stored."""
        verdicts: dict[str, Verdict] = {}
        jobs = {problem.id: Job(problem, "", self._files) for problem in self._problems}
        cost = self._marking.settings.slips.cost

        def keep(id: str, verdict: Verdict, _: object) -> None:
            verdicts[id] = charge_for_slips(verdict, cost)

        run_jobs(self._assignment, jobs, self._limits, workers, keep, progress)
        weighted = [(each, verdicts[each.id]) for each in self._marking.problems if each.id in verdicts]
        self.scores = student_result(self.entry.submission, weighted).problems

    def as_slip(self, problem: str, slips: int = 1) -> float | None:
        """A problem's mark if the edit counts as `slips`. None if that is no more than it has."""
        mended = self.scores[problem].points or 0
        points = round(mended * share_kept(self._marking.settings.slips.cost, slips), 2)
        return points if points > (self.before[problem].points or 0) else None

    def raised(self, slips: int = 1) -> list[str]:
        return [id for id in self.scores if self.as_slip(id, slips) is not None]

    def decisions(
        self, marked: MarkedClass, reason: str, slips: int = 1, seen: Seen = None
    ) -> list[Override]:
        """The decisions that count the edit as `slips`, on each problem whose mark that raises."""
        entry = marked.find(self.entry.submission.id)
        if entry != self.entry or marked.marking.points != self._marking.points:
            raise SetupError("This student was marked again after the fix was tried. Try it again.")
        basis = {"slips": slips, "edits": [vars(edit) for edit in self.edits]}
        if not (raised := self.raised(slips)):
            raise SetupError("Counted as a slip, this edit raises no mark. Nothing was changed.")
        return [
            marked.draft(entry, id, None, reason, seen, mended=self.scores[id].points, **basis)
            for id in raised
        ]


_OTHER_CHECKS = (
    "The mark was given by another version of pacgrade, or on another machine, so a difference may not be "
    "the edit's doing. To be sure, mark this student again first."
)


def as_source(text: str) -> bytes:
    """Encode typed code in the encoding that it declares."""
    text = text.replace("\r\n", "\n")
    data = text.encode("utf-8", "replace")
    with suppress(SyntaxError, LookupError):
        return text.encode(tokenize.detect_encoding(io.BytesIO(data).readline)[0], "backslashreplace")
    return data


def _edits(file: str, before: bytes, after: bytes) -> list[Change]:
    old, new = (source_text(each).removesuffix("\n").split("\n") for each in (before, after))
    return [
        Change(file, start + 1, "\n".join(old[start:end]), "\n".join(new[new_start:new_end]))
        for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes()
        if kind != "equal"
    ]
