"""Turn the settings' pass lines into checks, refuse unsound ones, and say how fair and how costly each is."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from grader.marking.errors import SetupError
from grader.marking.settings import OwnLine, Settings
from grader.pacman.cases import playable_layouts
from grader.pacman.checks import AuditedLineCheck
from grader.pacman.game.editions import ProblemSpec, Task
from grader.student.pacman.checks.lines import LineCheck
from grader.student.pacman.variant import Variant

MOST_WRONGED = 0.001  # the chance that a player who is truly at a line misses it
IN_TIME = 0.95  # a player is at a line of time if this share of their games finish
_GAMES_TO_WIN, _GAMES_TO_FINISH = 50, 7
_MOST_SECONDS = 600  # for a problem's lines together, which keeps it within a child's limit


def line_checks(
    specs: Sequence[ProblemSpec],
    settings: Settings,
    points: Mapping[str, float],
    variant: Variant,
    cases: Path,
) -> list[LineCheck]:
    """A check for each of the settings' lines, in order. Raises SetupError for one that cannot be marked."""
    checks: list[LineCheck] = []
    for number, line in enumerate(settings.line, 1):
        spec = next((spec for spec in specs if spec.id == line.problem and spec.id in points), None)
        if not spec:
            raise _refusal(number, f"there is no problem '{line.problem}'. Choose from: {', '.join(points)}")
        so_far = [each for each in settings.line[:number] if each.problem == spec.id]
        layouts = playable_layouts(cases, spec.id, spec.most_ghosts)
        if cause := next(_faults(so_far, spec, points[spec.id], layouts), None):
            raise _refusal(number, cause)
        check = (AuditedLineCheck if line.win_rate else LineCheck)(
            share=line.points / points[spec.id],
            case=line.case,
            layout=layouts[line.case].under(variant),
            k=line.k,
            win_rate=line.win_rate,
            seconds=line.seconds,
            games=_games(line),
            needed=_needed(line),
            may_repeat=spec.task == Task.MINIMAX,
        )
        checks.append(check)
    return checks


def _faults(
    lines: Sequence[OwnLine], spec: ProblemSpec, points: float, cases: Collection[int]
) -> Iterator[str]:
    """What is wrong with the last of a problem's lines."""
    line = lines[-1]
    if spec.task == Task.RANDOM:
        yield f"{spec.id} plays at random, so it can have no pass line"
    if spec.task == Task.MINIMAX and line.win_rate:
        yield f"{spec.id}'s ghosts are the student's own, so its wins prove nothing. Leave out win_rate"
    if spec.signature.k != bool(line.k):
        yield f"{spec.id} takes no k" if line.k else f"{spec.id} needs a k"
    if sum(each.points for each in lines) >= points * (1 - 1e-9):
        yield f"the lines must leave some of {spec.id}'s {points:g} points. Raise weights.{spec.id}"
    if line.case not in cases:
        yield f"{spec.id} has no case {line.case}. Choose from: {', '.join(map(str, cases))}"
    if not _needed(line):
        yield f"{_games(line)} games are too few to fail anyone fairly. Raise `games`"
    if (seconds := sum(_games(each) * each.seconds for each in lines)) > _MOST_SECONDS:
        cause = f"{spec.id}'s lines could take {seconds:g} seconds, and the most is {_MOST_SECONDS}"
        yield f"{cause}. Lower `games` or `seconds`"


def check_pruning_share(
    specs: Sequence[ProblemSpec], settings: Settings, points: Mapping[str, float]
) -> None:
    """Raises SetupError if the points for alpha-beta are not there, or the pass lines have taken them."""
    share, minimax = settings.alpha_beta.share, [spec.id for spec in specs if spec.task == Task.MINIMAX]
    whole = sum(points.get(problem, 0) for problem in minimax)
    left = whole - sum(line.points for line in settings.line if line.problem in minimax)
    if share and not 0 < share * whole <= left:
        cause = f"its pass lines leave only {left:g}" if whole else "there are none"
        raise SetupError(f"Settings: alpha_beta.share is part of the minimax problem's points, but {cause}.")


def _games(line: OwnLine) -> int:
    return line.games or (_GAMES_TO_WIN if line.win_rate else _GAMES_TO_FINISH)


def _needed(line: OwnLine) -> int:
    """The most successes that can be asked for, if a player at the line is hardly ever to miss it."""
    games, rate = _games(line), line.win_rate or IN_TIME
    return max(count for count in range(games + 1) if chance_of_fewer(count, games, rate) <= MOST_WRONGED)


def chance_of_fewer(needed: int, games: int, rate: float) -> float:
    """The exact chance of fewer successes than are needed."""
    return sum(math.comb(games, n) * rate**n * (1 - rate) ** (games - n) for n in range(needed))


def describe_line(number: int, check: LineCheck, settings: Settings) -> str:
    """Tell the instructor what a line means. Raises SetupError if nobody could win that often."""
    heading = f"Line {number}: {settings.line[number - 1].problem}, {check.where}."
    return "\n  ".join([heading, *_facts(number, check, settings.limits.cpu_factor)])


def _facts(number: int, check: LineCheck, cpu_factor: float) -> Iterator[str]:
    rate, does = (check.win_rate, "wins") if check.win_rate else (IN_TIME, "finishes in time in")
    yield f"It takes {check.needed} of {check.games} games {'won' if check.win_rate else 'finished'}."
    if check.win_rate:
        yield _against_the_best(number, check.win_rate, check)
    wronged = chance_of_fewer(check.needed, check.games, rate)
    even = next(p for p in range(101) if chance_of_fewer(check.needed, check.games, p / 100) <= 0.5)
    odds = "never" if not wronged else f"once in {1 / wronged:,.0f} markings"
    yield f"A player that truly {does} {100 * rate:g}% of games misses it {odds}."
    yield f"One at {even}% meets it about half the time."
    seconds, usual = check.seconds * cpu_factor, min(check.games, round(check.needed / rate))
    yield f"Cost: about {usual} games at the line, each of at most {seconds:g} CPU seconds."
    yield f"At worst {seconds * check.games:g} seconds a student, and that again for each proof of a slip."


def _against_the_best(number: int, win_rate: float, check: LineCheck) -> str:
    from grader.pacman.solver import TooLarge, solve  # NumPy takes a while to import

    try:
        best = solve(check.layout).win_probability
    except TooLarge:
        return "The case is too large to solve, so the best possible is unknown. Try the model answer on it."
    if win_rate > best + 1e-6:
        raise _refusal(
            number,
            f"nobody can win {100 * win_rate:g}% on case {check.case}: the best possible is {best:.2%}",
        )
    return f"The best possible is {best:.1%}."


def _refusal(number: int, cause: str) -> SetupError:
    return SetupError(f"Settings: line.{number}: {cause}.")
