"""List the games behind a mark, and play one again."""

import threading
from dataclasses import replace

from grader.marking.calls import Calls
from grader.marking.errors import SetupError
from grader.marking.judging.problem import open_link
from grader.marking.sandbox.machine import limits_here
from grader.marking.sandbox.pythons import installed
from grader.marking.store.ledger import Entry
from grader.marking.verdict import Rerun
from grader.workflow.folder import ResultsFolder


def games(marked: ResultsFolder, entry: Entry, problem: str) -> Calls:
    """The record of each case or game that was run for this problem."""
    marked.out_of(problem)
    return marked.ledger.calls(marked.jobs(entry)[0].get(problem, ""))


def play_again(marked: ResultsFolder, entry: Entry, problem: str, number: int) -> Rerun:
    """Run one of those again, counting from 1."""
    calls = games(marked, entry, problem)
    if not 1 <= number <= len(calls):
        raise SetupError(f"{entry.submission.id} has {len(calls)} games on record for {problem}.")
    record, files = calls[number - 1], marked.code(entry)
    limits, cancel = limits_here(marked.marking.settings), threading.Event()
    jobs, edition = marked.jobs(entry)
    if (verdict := marked.ledger.verdict(jobs[problem])) and verdict.python in installed():
        limits = replace(limits, python=verdict.python)
    assignment = marked.assignment(edition)
    declared = next(each for each in assignment.problems if each.id == problem)
    with open_link(assignment, declared, files, limits, cancel) as link:
        return declared.again(link, record)
