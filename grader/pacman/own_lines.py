"""Turn the settings' pass lines into checks, refuse unsound ones, and say how fair and how costly each is."""

import math
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from grader.marking.errors import SetupError
from grader.marking.settings import OwnLine, Settings
from grader.pacman.cases import load_layouts
from grader.pacman.checks import AuditedLineCheck
from grader.pacman.game.editions import ProblemSpec, Task
from grader.student.pacman.checks.lines import LineCheck
from grader.student.pacman.layout import parse_layout
from grader.student.pacman.variant import Variant

MOST_WRONGED = 0.001  # the chance that a player who is truly at a line misses it
IN_TIME = 0.95  # a player is at a line of time if this share of their games finish
_GAMES_TO_WIN, _GAMES_TO_FINISH = 50, 7
_MOST_SECONDS = 600  # for a problem's lines together, which keeps it within a child's limit


def line_checks(
    spec: ProblemSpec, settings: Settings, points: Mapping[str, float], variant: Variant, cases: Path
) -> dict[int, LineCheck]:
    """A problem's lines, by their number in the settings. Raises SetupError for one that cannot be marked."""
    checks = {}
    for number, line in enumerate(settings.line, 1):
        if line.problem not in points:
            raise _refusal(number, f"there is no problem '{line.problem}'. Choose from: {', '.join(points)}")
        if line.problem == spec.id:
            checks[number] = _check(number, line, spec, points[spec.id], variant, cases)
            if sum(check.share for check in checks.values()) > 1 - 1e-9:
                raise _refusal(number, _too_many_points(spec, points[spec.id]))
            if (seconds := sum(check.games * check.seconds for check in checks.values())) > _MOST_SECONDS:
                cause = f"{spec.id}'s lines could take {seconds:g} seconds, and the most is {_MOST_SECONDS}"
                raise _refusal(number, f"{cause}. Lower `games` or `seconds`")
    return checks


def _check(
    number: int, line: OwnLine, spec: ProblemSpec, points: float, variant: Variant, cases: Path
) -> LineCheck:
    if spec.task == Task.RANDOM:
        raise _refusal(number, f"{spec.id} plays at random, so it can have no pass line")
    if spec.task == Task.MINIMAX and line.win_rate:
        raise _refusal(
            number, f"{spec.id}'s ghosts are the student's own, so its wins prove nothing. Leave out win_rate"
        )
    if spec.signature.k != bool(line.k):
        raise _refusal(number, f"{spec.id} takes no k" if line.k else f"{spec.id} needs a k")
    if line.points >= points:
        raise _refusal(number, _too_many_points(spec, points))
    layouts = load_layouts(cases, spec.id, most_ghosts=4)
    playable = [case for case, layout in layouts.items() if len(layout.ghosts) <= spec.most_ghosts]
    if line.case not in playable:
        raise _refusal(
            number, f"{spec.id} has no case {line.case}. Choose from: {', '.join(map(str, playable))}"
        )
    games = line.games or (_GAMES_TO_WIN if line.win_rate else _GAMES_TO_FINISH)
    rate = line.win_rate or IN_TIME
    needed = max(count for count in range(games + 1) if chance_of_fewer(count, games, rate) <= MOST_WRONGED)
    if not needed:
        raise _refusal(number, f"{games} games are too few to fail anyone fairly. Raise `games`")
    return (AuditedLineCheck if line.win_rate else LineCheck)(
        share=line.points / points,
        case=line.case,
        layout=layouts[line.case].under(variant),
        k=line.k,
        win_rate=line.win_rate,
        seconds=line.seconds,
        games=games,
        needed=needed,
        may_repeat=spec.task == Task.MINIMAX,
    )


def chance_of_fewer(needed: int, games: int, rate: float) -> float:
    """The exact chance of fewer successes than are needed."""
    return sum(math.comb(games, n) * rate**n * (1 - rate) ** (games - n) for n in range(needed))


def describe_line(number: int, problem: str, check: LineCheck, cpu_factor: float) -> str:
    """Tell the instructor what a line means. Raises SetupError if nobody could win that often."""
    return "\n  ".join([f"Line {number}: {problem}, {check.where}.", *_facts(number, check, cpu_factor)])


def _facts(number: int, check: LineCheck, cpu_factor: float) -> Iterator[str]:
    rate, does = (check.win_rate, "wins") if check.win_rate else (IN_TIME, "finishes in time in")
    yield f"It takes {check.needed} of {check.games} games {'won' if check.win_rate else 'finished'}."
    if check.win_rate:
        best = _best_possible(check.layout.text, check.layout.variant)
        if best is not None and check.win_rate > best + 1e-6:
            cause = f"nobody can win {100 * rate:g}% on case {check.case}: the best possible is {best:.2%}"
            raise _refusal(number, cause)
        yield (
            "The case is too large to solve, so the best possible is unknown. Try the model answer on it."
            if best is None
            else f"The best possible is {best:.1%}."
        )
    wronged = chance_of_fewer(check.needed, check.games, rate)
    even = next(p for p in range(101) if chance_of_fewer(check.needed, check.games, p / 100) <= 0.5)
    odds = "never" if not wronged else f"once in {1 / wronged:,.0f} markings"
    yield f"A player that truly {does} {100 * rate:g}% of games misses it {odds}."
    yield f"One at {even}% meets it about half the time."
    seconds, usual = check.seconds * cpu_factor, min(check.games, round(check.needed / rate))
    yield f"Cost: about {usual} games at the line, each of at most {seconds:g} CPU seconds."
    yield f"At worst {seconds * check.games:g} seconds a student, and that again for each proof of a slip."


@cache
def _best_possible(text: str, variant: Variant) -> float | None:
    from grader.pacman.solver import TooLarge, solve  # NumPy takes a while to import

    try:
        return solve(parse_layout(text, variant=variant)).win_probability
    except TooLarge:
        return None


def _too_many_points(spec: ProblemSpec, points: float) -> str:
    return f"the lines must leave some of {spec.id}'s {points:g} points. Raise weights.{spec.id}"


def _refusal(number: int, cause: str) -> SetupError:
    return SetupError(f"Settings: line.{number}: {cause}.")
