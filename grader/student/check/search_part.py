"""P5 and most of P6: small positions whose wrong moves were worked out when the kit was built."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass

from grader.student.check.calls import Caller
from grader.student.check.part import Part, describe_troubles
from grader.student.core.pass_line import wilson_interval
from grader.student.core.plan import Probe, SearchPlan
from grader.student.pacman.layout import Layout, parse_layout
from grader.student.pacman.outcome import Ending, Outcome

_MOST_UNFINISHED = 1 / 3
_SURE_TO_RECUR = 5  # with fewer wrong moves here, the marker's own positions may well show only one


@dataclass(frozen=True)
class _Trial:
    probe: Probe
    layout: Layout
    outcome: Outcome
    wrong_move: str  # its explanation, if there was one
    spoiled: bool  # by a crash or a broken rule


def check_search(caller: Caller, plan: SearchPlan) -> Part:
    trials = [_run(caller, probe, ghosts_search=plan.ghosts_share > 0) for probe in plan.probes]
    wrong = [trial for trial in trials if trial.wrong_move]
    spoiled = [trial for trial in trials if trial.spoiled]
    timed_out = [trial for trial in trials if trial.outcome.ending == Ending.TIMED_OUT]
    required = sum(not probe.may_cycle for probe in plan.probes)
    unseen = sum(not trial.probe.may_cycle for trial in timed_out) / required

    finished = len(trials) - len(timed_out)
    # The marker draws other positions, so its share of spoiled games will differ by chance.
    least, most = wilson_interval(finished - len(spoiled), finished) if spoiled else (1, 1)
    least *= 1 - unseen if unseen > _MOST_UNFINISHED else 1
    details = describe_troubles([(trial.layout, trial.outcome) for trial in spoiled], len(trials))
    least_lost = most_lost = 0.0
    for judges_ghosts, stake in ((False, 1 - plan.ghosts_share), (True, plan.ghosts_share)):
        if some := [trial for trial in wrong if trial.probe.judges_ghosts == judges_ghosts]:
            # The marker takes half the stake for a mistake that it can name, and nothing for a lone move.
            least_lost += stake * (0.5 if len(some) >= _SURE_TO_RECUR else 0)
            most_lost += stake * (1 if some[1:] else 0.5)
            details.append(_explain(some, plan.probes, caller.problem.id))
    if timed_out:
        details.append(
            f"{len(timed_out)} of {len(trials)} games did not finish in time, so they were not checked. "
            "A few cost nothing. If a game goes round in circles, end it as a draw."
        )
    right = sum(not (trial.wrong_move or trial.spoiled) for trial in trials) - len(timed_out)
    passed = not wrong and not spoiled and unseen <= _MOST_UNFINISHED
    summary = f"{right}/{len(trials)} positions right"
    return Part(
        passed, summary, plan.share * least * (1 - most_lost), plan.share * most * (1 - least_lost), details
    )


def _run(caller: Caller, probe: Probe, ghosts_search: bool) -> _Trial:
    layout = parse_layout(probe.layout)
    if caller.out_of_time:
        return _Trial(probe, layout, Outcome(Ending.TIMED_OUT), "", spoiled=False)
    outcome = caller.play(layout, probe.k, probe.seconds, seed=len(probe.layout))
    first_round = outcome.moves[: len(layout.ghosts) + 1]
    explanations = (
        probe.wrong_after.get(",".join(first_round[:turn]), {}).get(move)
        for turn, move in enumerate(first_round)
    )
    # With random ghosts, a rule broken later in the game is paid for in the win rate.
    broke_rule = outcome.ending == Ending.BROKE_RULE and (ghosts_search or not first_round)
    spoiled = broke_rule or outcome.ending == Ending.FAILED
    return _Trial(probe, layout, outcome, next(filter(None, explanations), ""), spoiled)


def _explain(wrong: list[_Trial], probes: list[Probe], problem_id: str) -> str:
    out_of = Counter(probe.tests for probe in probes)
    tallies = Counter(trial.probe.tests for trial in wrong)
    example = min(wrong, key=lambda trial: (trial.probe.k, trial.probe.seconds))
    lines = [
        f"Wrong in {count} of {out_of[tests]} positions that test {tests}."
        for tests, count in tallies.items()
    ]
    is_shown = "\n".join(example.layout.rows) in example.wrong_move
    what = "a line `seed: -1` and that board" if is_shown else "the lines below"
    lines += [example.wrong_move, f"To try it, save {what} as test_cases/{problem_id}/99.prob."]
    lines.append(f"Then run: python {problem_id}.py 99 {example.probe.k} 1 1")
    return "\n".join(lines if is_shown else [*lines, example.probe.layout])
