"""Work out what the student's `check` runs, from the very checks that the marker builds."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from grader.course_files import TEST_CASES
from grader.marking.assignment import MarkedProblem
from grader.marking.settings import Settings
from grader.pacman.assignment import GameJudge, build_assignment
from grader.pacman.calibration import SEARCH_DEPTH
from grader.pacman.exact_check import ExactCheck
from grader.pacman.probes import bank
from grader.pacman.probes.evidence import show_wrong_move
from grader.pacman.probes.oracle import Oracle
from grader.pacman.probes.trial import Result, Trial
from grader.pacman.rules import State, Turn, start
from grader.pacman.search_check import GHOSTS_SHARE, SearchCheck
from grader.pacman.win_check import WinCheck
from grader.student.core.plan import Arena, ExactPlan, Plan, Probe, ProblemPlan, SearchPlan, WinPlan

EDITION = "pacman"  # the one that has starters
_PUBLIC_DRAW = "the positions that every student may see"  # in place of a secret

_WHAT_IT_TESTS = {
    bank.Family.TRAP: "whether the search sees all k rounds",
    bank.Family.FAR_PRIZE: "whether a large k is obeyed",
    bank.Family.LATER_GHOST: "whether X, Y and Z are searched too",
    bank.Family.LAST_TURN: "whether the last ghost's last move is searched",
    bank.Family.STUCK_GHOST: "whether the search goes on past a stuck ghost",
    bank.Family.GAMBLE: "whether a ghost's turn is worth its minimum",
    bank.Family.DARE: "whether a ghost's turn is worth its average",
    bank.Family.STALL: "whether better odds beat a later loss",
    bank.Family.SURE_THING: "whether a sure win beats a risky one",
    bank.Family.POUNCE: "whether a ghost takes a capture",
    bank.Family.HUNT: "whether the ghosts search k rounds too",
}


def build_plan(settings: Settings, cases: Path = TEST_CASES) -> Plan:
    assignment = build_assignment(EDITION, _PUBLIC_DRAW, cases)
    points = settings.points({problem.id: problem.points for problem in assignment.problems})
    limits = settings.job_limits()
    return Plan(
        files=list(assignment.files),
        cpu_factor=limits.cpu_factor,
        memory_bytes=limits.memory_bytes,
        output_bytes=limits.output_bytes,
        file_bytes=limits.file_bytes,
        problems=[_problem(problem, points[problem.id]) for problem in assignment.problems],
    )


def _problem(problem: MarkedProblem, points: float) -> ProblemPlan:
    judge = problem.judge
    plan = ProblemPlan(problem.id, problem.title, points, list(problem.functions), takes_k=False)
    if isinstance(judge, ExactCheck):
        unmarked = [case.layout.text for case in judge.public.values() if not judge.is_marked(case)]
        return replace(plan, exact=ExactPlan(unmarked, [case.expected for case in judge.examples]))
    assert isinstance(judge, GameJudge)
    for share, check in judge.checks:
        if isinstance(check, WinCheck):
            arenas = [Arena(a.case, a.layout.text, a.cpu_seconds) for a in check.calibration.arenas]
            # Rounded, so that the file is the same whatever the last bit of a machine's arithmetic.
            test = check.calibration.test
            poor, good = round(test.poor_at_best, 9), round(test.good_at_worst, 9)
            test = replace(test, poor_at_best=poor, good_at_worst=good)
            plan = replace(plan, wins=WinPlan(share, SEARCH_DEPTH, arenas, test))
        else:
            assert isinstance(check, SearchCheck)
            probes = [_probe(probe) for pair in check.pairs for probe in pair]
            ghosts_share = GHOSTS_SHARE * any(probe.judges_ghosts for probe in probes)
            plan = replace(plan, search=SearchPlan(share, ghosts_share, probes))
    return replace(plan, takes_k=judge.spec.signature.k)


def _probe(probe: bank.Probe) -> Probe:
    oracle = Oracle()
    wrong_moves = (
        oracle.wrong_for_minimax if probe.search == bank.Search.MINIMAX else oracle.wrong_for_expectimax
    )
    wrong_after = {}
    for moves, state in _judged_positions(start(probe.layout), probe.family.judges_ghosts):
        turns = [Turn(state, move, state.after(move)) for move in sorted(wrong_moves(state, probe.k))]
        if turns:
            explained = {turn.move: show_wrong_move(Trial(probe, Result.WRONG, None, turn)) for turn in turns}
            wrong_after[",".join(moves)] = explained
    family = probe.family
    seconds = round(probe.cpu_seconds, 2)
    return Probe(
        _WHAT_IT_TESTS[family],
        probe.k,
        probe.layout.text,
        seconds,
        family.judges_ghosts,
        family.may_cycle,
        wrong_after,
    )


def _judged_positions(
    state: State, ghosts: bool, moves: tuple[str, ...] = ()
) -> Iterator[tuple[tuple[str, ...], State]]:
    """Pac-Man's first turn, or every way in which a ghost can come to its first turn."""
    if bool(state.mover) == ghosts:
        yield moves, state
    for move in state.moves() if ghosts else ():
        after = state.after(move)
        if after.mover and not after.winner:
            yield from _judged_positions(after, ghosts, (*moves, move))
