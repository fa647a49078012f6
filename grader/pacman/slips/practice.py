"""The cases with which slips are found. They are the kit's, so the edit does not depend on the secret."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest
from statistics import fmean

from grader.repair.link import EditedLink
from grader.repair.search import BROKEN, RIGHT, WRONG, PracticeCase
from grader.student.core.link import Allowance
from grader.student.pacman.checks.exact import ExactCase, ExactCheck, call_for
from grader.student.pacman.checks.probes import Prober, Result, SolvedProbe
from grader.student.pacman.checks.referee import Check, Referee
from grader.student.pacman.checks.search import ROUNDS_PLAYED_ON, SearchCheck
from grader.student.pacman.checks.wins import WinCheck
from grader.student.pacman.outcome import Ending

_GAMES, _SEARCHED_GAMES = 48, 12
_MOST_ROUNDS = 100
_LOSSES_TO_SPARE = 2.5  # an edit is given up once it is this many wins behind
_STEPS_PER_CASE = 10_000
_STEPS_PER_CHARACTER, _STEPS_PER_STATE, _STEPS_PER_SECOND = 30, 300, 60_000


def practice_cases(
    referee: Referee, check: Check, most_ghosts: int, wrong_move: float
) -> Iterator[PracticeCase]:
    """`wrong_move` is the level of a probe whose move is legal but wrong."""
    if isinstance(check, ExactCheck):
        public = [case for case in check.public.values() if case.layout.text not in check.unmarked]
        for case in sorted([*check.examples, *public], key=lambda case: len(case.expected)):
            steps = _STEPS_PER_CASE + _STEPS_PER_CHARACTER * len(case.expected)
            yield PracticeCase(partial(_transcript, referee, case), steps)
    elif isinstance(check, SearchCheck):
        referee.find_log(most_ghosts)
        pairs = [(pair, None) for pair in zip(check.paired[::2], check.paired[1::2], strict=True)]
        for probes, rounds in [*pairs, *(([probe], ROUNDS_PLAYED_ON) for probe in check.played_on)]:
            steps = _STEPS_PER_CASE + _STEPS_PER_STATE * probes[0].states * (rounds or 1)
            if referee.log or not probes[0].family.may_cycle:
                yield PracticeCase(partial(_first_moves, referee, probes, rounds, wrong_move), steps)
            else:
                yield PracticeCase(lambda: RIGHT, steps)
    elif isinstance(check, WinCheck):
        if not referee.log:
            referee.find_log(most_ghosts)
        steps = round(_STEPS_PER_SECOND * max(arena.cpu_seconds for arena in check.arenas))
        for number in range(_SEARCHED_GAMES if referee.signature.k else _GAMES):
            yield PracticeCase(partial(_keeps_the_rules, referee, check, number), steps)
        if not referee.signature.k:
            yield PracticeCase(partial(_plays_well, referee, check), steps)


def _transcript(referee: Referee, case: ExactCase) -> float:
    """Score from WRONG to RIGHT by the share of the lines that come before the first difference."""
    text = referee.link.call(call_for(referee, case)).value
    if not isinstance(text, str):
        return BROKEN
    if text == case.expected:
        return RIGHT
    lines = zip_longest(text.split("\n"), case.expected.split("\n"))
    right, (given, wanted) = next((number, pair) for number, pair in enumerate(lines) if pair[0] != pair[1])
    assert isinstance(referee.link, EditedLink)
    referee.link.wrong_line = (given or "", wanted or "")
    return WRONG + (RIGHT - WRONG) * right / (case.expected.count("\n") + 2)


def _first_moves(
    referee: Referee, probes: Sequence[SolvedProbe], rounds: int | None, wrong_move: float
) -> float:
    for probe in probes:
        trial = Prober(referee, Allowance(referee.link)).run(probe, rounds=rounds)
        if trial.game and trial.game.is_spoiled:
            return BROKEN
        if trial.result != Result.RIGHT and not rounds:
            return wrong_move if trial.result == Result.WRONG else BROKEN
    return RIGHT


def _keeps_the_rules(referee: Referee, check: WinCheck, number: int) -> float:
    game = check.play(referee, Allowance(referee.link), number, _MOST_ROUNDS)
    return BROKEN if game.is_spoiled or game.ending == Ending.TIMED_OUT else RIGHT


def _plays_well(referee: Referee, check: WinCheck) -> float:
    """Well above the line, so that no edit passes by tuning a weak player until it scrapes through."""
    wanted = (check.test.line + fmean(arena.baseline_rate for arena in check.arenas)) / 2
    wins = 0
    for number in range(_GAMES):
        wins += check.play(referee, Allowance(referee.link), number, _MOST_ROUNDS).ending == Ending.WON
        if wins < wanted * (number + 1) - _LOSSES_TO_SPARE:
            return WRONG
    return RIGHT if wins >= wanted * _GAMES else WRONG
