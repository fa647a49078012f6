"""Join Moodle's download to its worksheet: students by participant id, groups by name."""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path

from grader.lms.download import Label
from grader.lms.moodle.status import Standing, read_status
from grader.lms.moodle.uploads import Recipient, Uploads
from grader.lms.moodle.worksheet import Worksheet, as_in_file_names, parse_worksheet
from grader.lms.roll import Joined, better_name, for_review, in_no_group, named, not_due, not_in_download
from grader.lms.sheet import read_sheet
from grader.marking.errors import SetupError
from grader.marking.submission import Status, Submission
from grader.student.text import printable

Sent = tuple[Label, Submission]


def join(sent: list[Sent], worksheet: Path | None) -> Joined:
    if worksheet is None:
        return _without_worksheet(sent)
    senders = [label.name for label, _ in sent]
    sheet, guess = read_sheet(worksheet, "worksheet", lambda text: parse_worksheet(text, senders))
    members = _members(sent, sheet)
    if not any(members):
        cause = (
            f"Nobody in the download is on the worksheet {worksheet}: the download has {sent[0][1].name} "
            f"({sent[0][1].id}), and the worksheet {next(iter(sheet.rows))}. Moodle numbers students afresh "
            "in each assignment, so download both from the same one."
        )
        raise SetupError("\n".join([cause, *guess]))
    standings = {id: read_status(sheet.cell(id, sheet.columns.status)) for id in sheet.rows}
    usual = Counter(standings[id].phrase for ids in members for id in ids).most_common(1)[0][0]

    submissions, recipients = [], []
    for (label, work), ids in zip(sent, members, strict=True):
        recipients += [Recipient(id=label.id, name=label.name, members=ids)] if ids else []
        copies = (_own_copy(work, label, id, sheet, is_guess=bool(guess)) for id in ids)
        joined = [_with_standing(own, standings[own.id], usual) for own in copies]
        submissions += joined or [_not_on_worksheet(work, sheet)]
    present, columns = {id for ids in members for id in ids}, sheet.columns
    for id in (id for id in sheet.rows if id not in present):
        absent = _listed(Submission(id, "", status=Status.MISSING), sheet)
        submissions.append(_with_absence(absent, standings[id], usual))
        recipients += [Recipient(id=id, name=absent.name, members=[id])] if columns.group is None else []
    in_time = _may_be_in_time(sheet, standings)
    uploads = Uploads(
        recipients=recipients,
        header=sheet.header,
        rows=sheet.rows,
        grade=columns.grade,
        comments=columns.comments,
        maximum=sheet.maximum,
        workflow=columns.workflow is not None,
    )
    submissions = [_with_time_left(each) if each.id in in_time else each for each in submissions]
    return submissions, [*guess, *_notes(sheet, usual)], uploads


def _may_be_in_time(sheet: Worksheet, standings: dict[str, Standing]) -> set[str]:
    """Who has a deadline of their own that Moodle does not say has passed, or is in such a one's group."""
    dates = {id: tuple(sheet.cell(id, column) for column in sheet.columns.dates) for id in sheet.rows}
    usual = Counter(dates.values()).most_common(1)[0][0]
    # Where most dates are overridden, the usual one may be the later. Then only the others are overdue.
    all_in_doubt = sheet.columns.dates and any(standing.is_overdue for standing in standings.values())
    own = {id for id, standing in standings.items() if standing.has_extension or dates[id] != usual}
    own |= {id for id, standing in standings.items() if all_in_doubt and standing.status == Status.MISSING}
    own = {id for id in own if not standings[id].is_overdue}
    groups = {sheet.cell(id, sheet.columns.group) for id in own} - {""}
    return own | {id for id in sheet.rows if sheet.cell(id, sheet.columns.group) in groups}


def _with_time_left(work: Submission) -> Submission:
    if work.status == Status.DRAFT:  # the worksheet never calls a draft overdue
        return for_review(work, "own-deadline", "This student has a deadline of their own. Has it passed?")
    return not_due(work) if work.status == Status.MISSING else work


def _members(sent: list[Sent], sheet: Worksheet) -> list[list[str]]:
    """For each sender, the participants whose work it is."""
    if sheet.columns.group is None:
        return [[label.id] if label.id in sheet.rows else [] for label, _ in sent]
    groups = defaultdict(list)
    for id in sheet.rows:
        groups[as_in_file_names(sheet.cell(id, sheet.columns.group))].append(id)
    names = [as_in_file_names(label.name) for label, _ in sent]
    senders = Counter(names)
    members = []
    for name in names:
        # Team_A and "Team A" have one name in the download, and nothing tells whose work is whose.
        spellings = {sheet.cell(id, sheet.columns.group) for id in groups[name]}
        members.append(groups[name] if senders[name] == len(spellings) == 1 else [])
    return members


def _own_copy(work: Submission, label: Label, id: str, sheet: Worksheet, is_guess: bool) -> Submission:
    """The work under one participant's id and name. The download's spelling beats a guessed one."""
    sent_as = work.name if sheet.columns.group is None and sheet.columns.name is not None else ""
    group = "" if sheet.columns.group is None else label.id
    own = _listed(replace(work, id=id, name=sent_as, group=group), sheet)
    if is_guess and sent_as and as_in_file_names(own.name) != as_in_file_names(sent_as):
        own = replace(own, name=sent_as)
    return own if label.id else in_no_group(own)


def _listed(work: Submission, sheet: Worksheet) -> Submission:
    """Add what the worksheet says of who the student is."""
    cell, columns = partial(sheet.cell, work.id), sheet.columns
    name = better_name(cell(columns.name), work.name) or printable(cell(columns.identifier))
    return replace(work, name=name, student_number=cell(columns.student_number), email=cell(columns.email))


def _with_standing(work: Submission, standing: Standing, usual: str) -> Submission:
    """Add the worksheet's status and lateness. In another language, the `usual` one means "submitted"."""
    if standing.status in (Status.SUBMITTED, Status.DRAFT):
        return replace(work, status=standing.status, seconds_late=standing.seconds_late)
    if standing.status is None and standing.phrase == usual:
        return replace(work, seconds_late=standing.seconds_late)
    doubt = "It may be older than the download" if standing.status else "That may mean a draft"
    message = (
        f'The worksheet says "{printable(standing.phrase)}". {doubt}. The files were marked as submitted.'
    )
    return for_review(replace(work, seconds_late=None), "unclear-status", message)


def _with_absence(absent: Submission, standing: Standing, usual: str) -> Submission:
    in_english = read_status(usual).status is not None
    if standing.status == Status.MISSING or not (in_english or standing.status or standing.phrase == usual):
        return absent
    return not_in_download(absent, f'The worksheet says "{printable(standing.phrase)}" for this student')


def _not_on_worksheet(work: Submission, sheet: Worksheet) -> Submission:
    if sheet.columns.group is None:
        message = "This work has no row on the worksheet, so no grade is uploaded for it."
    else:
        message = "No one group on the worksheet has this name, so no grade is uploaded for this work."
        work = replace(work, id=f"group {work.id}")  # a group's number can equal a participant's
    return for_review(replace(work, seconds_late=None), "not-on-worksheet", message)


def _notes(sheet: Worksheet, usual: str) -> list[str]:
    columns = sheet.columns
    fixed = (id for id in sheet.rows if sheet.cell(id, columns.changeable).lower() == "no")
    locked = [_listed(Submission(id, ""), sheet).name for id in fixed]
    filled = sum(bool(sheet.cell(id, columns.grade) or sheet.cell(id, columns.comments)) for id in sheet.rows)
    statuses = (sheet.cell(id, columns.status) for id in sheet.rows)
    notes = {
        "Some attempts were reopened. If that is automatic, use `pacgrade moodle pull`: an upload would "
        "land on the new, empty attempt.": any(status.startswith("Reopened") for status in statuses),
        f"Moodle will ignore a grade that is locked or overridden in its gradebook: {named(locked)}.": locked,
        f"The upload replaces the grade or comment that {filled} on the worksheet already have.": filled,
        'The worksheet has no column for comments. To send them, turn on "Feedback comments" and download '
        "it again.": columns.comments is None,
        "The worksheet has no Status column, so drafts and late work cannot be told.": columns.status is None,
        f'"{printable(usual)}" on the worksheet was taken to mean "submitted". For drafts and lateness to be '
        "read, download it with Moodle set to English.": usual and read_status(usual).status is None,
    }
    return [note for note, applies in notes.items() if applies]


def _without_worksheet(sent: list[Sent]) -> Joined:
    question = "This is the one submission of all who are in no group. Nothing is uploaded for it."
    works = [work if label.id else for_review(work, "default-group", question) for label, work in sent]
    recipients = [Recipient(id=label.id, name=label.name, members=[work.id]) for label, work in sent]
    note = "Without --worksheet, drafts, late work, groups and students who sent nothing are not known."
    return [replace(work, seconds_late=None) for work in works], [note], Uploads(recipients=recipients)
