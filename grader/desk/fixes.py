"""Try an edit of a student's code, contained and changing no mark, and turn it into a slip."""

import io
import secrets
import tokenize
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher

from grader.appeals import MarkedClass
from grader.desk.files import source_text
from grader.marking.errors import SetupError
from grader.marking.judging.jobs import Job, Progress, run_jobs
from grader.marking.marks.decisions import Override
from grader.marking.results import Explanation, ProblemResult, student_result
from grader.marking.sandbox.machine import limits_here
from grader.marking.slips import share_kept
from grader.marking.store.ledger import Entry
from grader.marking.verdict import Verdict
from grader.student.core.finding import Change
from grader.workflow import deciding
from grader.workflow.deciding import Seen
from grader.workflow.verdicts import job_key

_ROUNDING = 0.015  # a proven slip, typed again, can come out a hundredth higher
_OTHER_CHECKS = (
    "The mark was given by another version of pacgrade, or on another machine, so a difference may not be "
    "the edit's doing. To be sure, mark this student again first."
)


class Fix:
    """Some of a student's files, edited. After `run`, `scores` holds what they would earn."""

    def __init__(
        self, marked: MarkedClass, entry: Entry, edited: Mapping[str, bytes], problems: Sequence[str] = ()
    ) -> None:
        original = marked.code(entry)
        jobs, edition = marked.jobs(entry)
        self.id, self.entry = secrets.token_hex(8), entry
        self._marking, self._assignment = marked.marking, marked.assignment(edition)
        self._limits = limits_here(marked.marking.settings)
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
        self.cautions = [] if is_alike else [_OTHER_CHECKS]
        self.cautions += [
            f"The mark for {id} allows for a proven slip at {slip.place}, which this edit does not mend."
            for id, result in self.before.items()
            for slip in proven_slips(result)
            if (not problems or id in problems) and not self._mends(slip)
        ]

    def run(self, workers: int, progress: Progress = lambda fraction: None) -> None:
        """Judge the edited files as they stand, with no search for further slips. Nothing is stored."""
        verdicts: dict[str, Verdict] = {}
        jobs = {problem.id: Job(problem, "", self._files) for problem in self._problems}
        limits = replace(self._limits, search_for_slips=False)
        run_jobs(self._assignment, jobs, limits, workers, lambda id, v, _: verdicts.update({id: v}), progress)
        weighted = [(each, verdicts[each.id]) for each in self._marking.problems if each.id in verdicts]
        self.scores = student_result(self.entry.submission, weighted).problems

    def slips(self, problem: str) -> int:
        """How many slips the edit seems to be: the proven ones that it mends, and one for all the rest."""
        mended = list(filter(self._mends, proven_slips(self.before[problem])))
        rest = _places(self.edits) - _places(edit for slip in mended for edit in slip.edits)
        return len(mended) + bool(rest or not mended)

    def as_slip(self, problem: str, slips: int | None = None) -> float | None:
        """A problem's mark if the edit counts as `slips`. None if that is no more than it has."""
        kept = share_kept(self._marking.settings.slips.cost, slips or self.slips(problem))
        points = round((self.scores[problem].points or 0) * kept, 2)
        gain = points - (self.before[problem].points or 0)
        return points if gain > _ROUNDING else None

    def raised(self, slips: int | None = None) -> list[str]:
        return [id for id in self.scores if self.as_slip(id, slips) is not None]

    def decisions(
        self, marked: MarkedClass, reason: str, slips: int | None = None, seen: Seen = None
    ) -> list[Override]:
        """The decisions that count the edit as `slips`, on each problem whose mark that raises."""
        if not (raised := self.raised(slips)):
            raise SetupError("Counted as a slip, this edit raises no mark. Nothing was changed.")
        bases = {id: {"mended": self.scores[id].points, "slips": slips or self.slips(id)} for id in raised}
        return [
            deciding.draft(marked, self.entry, id, None, reason, seen, edits=self.edits, **bases[id])
            for id in raised
        ]

    def _mends(self, slip: Explanation) -> bool:
        """Whether the edit changes the slip's lines, in the marker's way or another."""
        return bool(_places(slip.edits) & _places(self.edits))


def proven_slips(result: ProblemResult) -> list[Explanation]:
    """The slips that the marker found, and not those that the staff did."""
    return [finding for finding in result.findings if finding.edits and finding.code != "override"]


def mended_files(marked: MarkedClass, entry: Entry, problem: str | None) -> dict[str, bytes]:
    """The files from which a fix starts: those with the counted fix, or else the proven slips, mended."""
    files = {name: source_text(data).split("\n") for name, data in marked.code(entry).items()}
    decided = marked.decisions.override(entry.submission.id, problem)
    counted = decided.edits[::-1] if decided and decided.work == entry.work else []  # The last line is first.
    if not all("\n".join(files.get(e.file, [])[e.line - 1 :]).startswith(e.old) for e in counted):
        counted = []  # The decision was let stand for other files.
    slips = proven_slips(marked.result(entry).problems[problem]) if problem else []
    edits = counted or [edit for slip in slips for edit in slip.edits]
    for edit in edits:
        old, new = (text.split("\n") if text or not counted else [] for text in (edit.old, edit.new))
        files.setdefault(edit.file, [""])[edit.line - 1 : edit.line - 1 + len(old)] = new
    return {edit.file: as_source("\n".join(files[edit.file])) for edit in edits}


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


def _places(edits: Iterable[Change]) -> set[tuple[str, float]]:
    """The file and number of each line that is changed. Lines that are added lie between two numbers."""
    places: set[tuple[str, float]] = set()
    for edit in edits:
        old, new = (
            [number for number, line in enumerate(text.split("\n"), edit.line) if line.strip()]
            for text in (edit.old, edit.new)
        )
        added = [edit.line - 0.5] if len(new) > len(old) else []
        places |= {(edit.file, number) for number in (*old, *added)}
    return places
