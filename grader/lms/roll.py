"""What the platforms share: a class joined to its list, and who is left out of an upload."""

from abc import abstractmethod
from collections.abc import Container
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from grader.marking.intake.reading import shown_name
from grader.marking.marks.gate import held_summary, why_held
from grader.marking.results import Results
from grader.marking.submission import Status, Submission
from grader.student.core.finding import Finding

_MOST_NAMED = 8
_NOT_DUE = "not-due"


@dataclass(frozen=True)
class Intake:
    submissions: list[Submission]
    notes: list[str]  # for the instructor
    uploads: dict[str, Any]  # plain data from which the upload files can be written without the download


class ClassList(BaseModel):
    """What a marking keeps of a platform's class, to send the grades back."""

    @property
    def activity(self) -> str:
        """Names the platform's assignment. Empty if the list does not say."""
        return ""

    @abstractmethod
    def forget(self, id: str) -> None: ...

    @abstractmethod
    def write(self, results: Results, folder: Path) -> list[str]:
        """Write the files to upload, after `write_reports`. Returns what to tell the instructor."""


Joined = tuple[list[Submission], list[str], ClassList]  # with notes for the instructor


def for_review(submission: Submission, code: str, question: str | None, seen: str = "") -> Submission:
    """Send a submission to the staff with a question. The student is told only what is `seen`."""
    return replace(submission, findings=(*submission.findings, Finding(code, seen, question=question)))


def not_in_download(absent: Submission, reason: str) -> Submission:
    """Stand in for a student whose files are absent but who may have submitted, and so is sent no zero."""
    message = f"{reason}, but the download has none of their files. No grade is uploaded for them."
    return for_review(replace(absent, status=Status.NOT_RECEIVED), "not-in-download", message)


def not_due(submission: Submission) -> Submission:
    """Give no grade, whatever the policy, to a student who has not submitted but may still be in time."""
    finding = Finding(_NOT_DUE, "Nothing has been submitted yet, and the deadline may not have passed.")
    return replace(submission, status=Status.NOT_RECEIVED, findings=(*submission.findings, finding))


def in_no_group(submission: Submission) -> Submission:
    seen = "You are in no group. Moodle keeps one submission for all such students, so this may not be yours."
    return for_review(submission, "default-group", "Is this their work?", seen)


def left_out(results: Results, uploaded: Container[str]) -> list[str]:
    """Say whom an upload leaves out: how many the gate holds, and by name any others."""
    others = [s for s in results.students if s.id not in uploaded and not why_held(s, results)]
    in_time = [s.name for s in others if any(finding.code == _NOT_DUE for finding in s.findings)]
    rest = [s.name for s in others if all(finding.code != _NOT_DUE for finding in s.findings)]
    lines = {"No grade yet for {}, who may still be in time.": in_time, "No grade is uploaded for {}.": rest}
    told = (line.format(named(some)) for line, some in lines.items() if some)
    return [*filter(None, [held_summary(results)]), *told]


def named(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return "; ".join(names[:_MOST_NAMED]) + more


def better_name(listed: str, sent: str) -> str:
    """Choose a name's spelling: the class list's, unless a spreadsheet has lost some of its letters."""
    return shown_name(listed) if listed and not (sent and {"?", "\ufffd"} & set(listed)) else sent
