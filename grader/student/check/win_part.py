"""P2, P4 and part of P6: the win rate, on the marker's layouts and by the marker's test."""

from __future__ import annotations

from grader.student.check.calls import Caller
from grader.student.check.part import Part, Played, describe_troubles
from grader.student.core.pass_line import wilson_interval
from grader.student.core.plan import WinPlan
from grader.student.pacman.layout import Layout, parse_layout
from grader.student.pacman.outcome import Ending


def check_wins(caller: Caller, plan: WinPlan) -> Part:
    test, layouts = plan.test, [parse_layout(arena.layout) for arena in plan.arenas]
    games: list[Played] = []
    wins = 0
    while not games or not (test.is_decided(wins, len(games)) or caller.out_of_time):
        index = len(games) % len(layouts)
        outcome = caller.play(layouts[index], plan.k, plan.arenas[index].seconds, seed=len(games))
        games.append((layouts[index], outcome))
        wins += outcome.ending == Ending.WON

    summary = f"won {wins}/{len(games)} ({wins / len(games):.0%}; full marks at {test.line:.0%})"
    details = describe_troubles(games, len(games))
    if not test.is_decided(wins, len(games)):
        details.append(f"Time ran out after {len(games)} games. At marking the mark would rest on as few.")
    passed = test.share(wins, len(games)) == 1
    if not passed and any(outcome.moves for _, outcome in games):
        details.insert(0, f"Wins on {_by_case(plan, layouts, games)}. Marks start above {test.floor:.0%}.")
    # The marker plays other games, so its count will differ by chance.
    rates = wilson_interval(wins, len(games)) if wins else (0, 0)
    least, most = (plan.share * test.share(rate, 1) for rate in rates)
    is_beyond_doubt = passed and len(games) < test.max_games and test.is_decided(wins, len(games))
    return Part(passed, summary, most if is_beyond_doubt else least, most, details)


def _by_case(plan: WinPlan, layouts: list[Layout], games: list[Played]) -> str:
    tallies = []
    for arena, layout in zip(plan.arenas, layouts):
        endings = [outcome.ending for played_on, outcome in games if played_on is layout]
        tallies.append(f"case {arena.case}: {endings.count(Ending.WON)}/{len(endings)}")
    return "; ".join(tallies)
