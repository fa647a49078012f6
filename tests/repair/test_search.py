"""The search for edits and their ranking, over a link that runs the code in this process."""

import sys
from types import SimpleNamespace

from grader.repair import expressions, kinds
from grader.repair.ranking import Clues, Ranker
from grader.repair.search import BROKEN, RIGHT, WRONG, PracticeCase, SlipSearch
from grader.repair.source import SourceFile, edited_files

RIGHT_CODE = "def f(n):\n    if n < 3:\n        return n + 10\n    return n * 7\n"


def search(code, at_stake=1):
    """Gives the proposals for making `f` agree with the right one, and the link that counted the runs."""
    link = SimpleNamespace(
        edited={}, steps=0, requests=0, seconds_used=0, lines_run=None, crash=None, wrong_line=None
    )

    def call(source, n):
        exec(compile(source, "p.py", "exec"), namespace := {})
        return namespace["f"](n)

    def trace(frame, event, _):
        link.lines_run.add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    def level(n):
        link.requests, usual = link.requests + 1, sys.gettrace()
        sys.settrace(usual if link.lines_run is None else trace)
        try:
            return RIGHT if call(link.edited.get("p.py", code), n) == call(RIGHT_CODE, n) else WRONG
        except ArithmeticError:
            return BROKEN
        finally:
            sys.settrace(usual)

    cases = [PracticeCase(lambda n=n: level(n), 100) for n in range(1, 7)]
    candidates = lambda sources: list(expressions.propose(sources[0]))  # noqa: E731
    searching = SlipSearch(link, lambda _: cases, candidates, Ranker({"p.py": code.encode()}, {}), at_stake)
    return searching.proposals([SourceFile("p.py", code.encode())]), link


def test_one_slip_is_found():
    proposal = next(search(RIGHT_CODE.replace("n * 7", "n * 8"))[0])
    assert (edited_files(proposal.edits), proposal.is_whole) == ({"p.py": RIGHT_CODE}, True)


def test_an_edit_that_only_helps_is_paired_with_a_second():
    proposals, _ = search(RIGHT_CODE.replace("n * 7", "n * 8").replace("n + 10", "n - 10"))
    assert edited_files(next(each for each in proposals if each.is_whole).edits) == {"p.py": RIGHT_CODE}


def test_less_at_stake_means_fewer_runs():
    runs = []
    for at_stake in (0.005, 1):
        proposals, link = search(RIGHT_CODE.replace("n * 7", "n * 1234 + 99 - 5 * n"), at_stake)
        assert not list(proposals)
        runs.append(link.requests)
    assert runs[0] < runs[1]


def test_only_lines_that_ran_in_a_failing_case_are_edited_and_those_that_ran_only_there_come_first():
    source = SourceFile("p.py", RIGHT_CODE.encode())
    numbers = [edit for edit in expressions.propose(source) if edit.kind == kinds.NUMBER]
    clues = Clues(failing=[{("p.py", 2), ("p.py", 4)}], passing=[{("p.py", 2), ("p.py", 3)}])
    assert [min(edit.lines)[1] for _, edit in Ranker({}, {}).rank(numbers, clues)] == [4, 4, 2, 2]
