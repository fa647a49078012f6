"""Name the mistake behind a set of wrong moves.

The oracle has already decided that the moves are wrong. What is observed here, by giving the code a
larger k, counting its calls or reading its names, only chooses the words, or shows that there is no search.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from grader.student.core.answer import Answer
from grader.student.core.finding import Place
from grader.student.pacman.checks.probes import Family, Prober, Result, Search, SolvedProbe, Trial, share_of
from grader.student.pacman.layout import layout_of
from grader.student.runner.loading import source_line
from grader.student.text import printable

_RERUNS = 10
_WIDESPREAD = 0.25  # of the moves checked


@dataclass(frozen=True)
class SearchMistake:
    code: str
    title: str
    cause: str
    remedy: str
    in_source: str = ""  # a pattern for the line of the search that is to blame


@dataclass(frozen=True, eq=False)
class Diagnosis:
    mistake: SearchMistake
    example: Trial  # the smallest wrong move that shows it
    place: Place | None = None


ONE_ROUND_SHORT = SearchMistake(
    "one-round-short",
    "Search stops a round too soon",
    "your search stops too soon, by up to a round: given k + 1 it finds the right moves.",
    "Let Pac-Man and every ghost, the last one too, move k times, counting the move that is being chosen.",
)
COUNTS_TURNS = SearchMistake(
    "k-counts-turns",
    "Depth counted in turns, not rounds",
    "k is counted in single turns: given k times the number of actors, your search finds the right moves.",
    "One unit of depth is a round, a move by Pac-Man and by every ghost.",
)
IGNORES_K = SearchMistake(
    "k-ignored", "Depth ignored", "your search does the same work whatever k is.", "Look k rounds ahead."
)
NO_SEARCH = SearchMistake(
    "no-search",
    "No search",
    "your code does not search: none of its functions calls itself, and it does the same work whatever k is.",
    "Value each move by a function that tries every reply, and calls itself on the result.",
)
WIN_HAS_NO_VALUE = SearchMistake(
    "win-has-no-value",
    "A win has no value",
    "your search sees that eating the last food ends the game, but does not value that as a win.",
    "Test for a win first, and make it worth far more than any unfinished state.",
)
FOOD_NOT_EATEN = SearchMistake(
    "food-not-eaten",
    "Food is not eaten inside the search",
    "your search plays on past the last food: it does not take food off the board, or never tests for a win.",
    "Let Pac-Man eat in the search as he does in the game, and stop with a win when no food is left.",
)
FIRST_GHOST_ONLY = SearchMistake(
    "first-ghost-only",
    "Search sees only the first ghost",
    "your search goes wrong only when there are several ghosts.",
    "Give every ghost its own layer, in which a stuck ghost has one move: staying.",
)
STOPS_AT_STUCK_GHOST = SearchMistake(
    "stuck-ghost-in-search",
    "Stuck ghost in the search",
    "your search goes wrong where a ghost is stuck. The minimum over no moves is not infinity.",
    "Give a stuck ghost one move, staying, and go on to the next actor.",
)
MEAN_FOR_MIN = SearchMistake(
    "mean-for-min",
    "Average taken in place of the minimum",
    "your search averages: Pac-Man takes gambles that pay against random ghosts but lose to perfect ones.",
    "In minimax a ghost's turn is worth its minimum.",
    r"/ *len\(|mean\(|\bsum\(|prob",
)
MIN_FOR_MEAN = SearchMistake(
    "min-for-mean",
    "Minimum taken in place of the average",
    "your search expects the worst: when every move is risky, Pac-Man does not pick the best odds.",
    "In expectimax a ghost's turn is worth the average over its legal moves.",
    r"\bmin\b",
)
MAX_FOR_MEAN = SearchMistake(
    "max-for-mean",
    "Maximum taken in place of the average",
    "your search expects the best: Pac-Man plays as if the ghosts would help him.",
    MIN_FOR_MEAN.remedy,
    r"\bmax\b",
)
MAX_FOR_MIN = replace(
    MAX_FOR_MEAN,
    code="max-for-min",
    title="Maximum taken in place of the minimum",
    remedy=MEAN_FOR_MIN.remedy,
)
BAD_PRUNING = SearchMistake(
    "pruning-changes-value",
    "Pruning changes a value",
    "pruning changes a value: your search gets a board right one way round and wrong the other.",
    "Compare with pruning switched off. A pruned move's value is only a bound, so it must not win a tie; "
    "and an average cannot be pruned with alpha and beta.",
)
NOT_THE_SEARCH = SearchMistake(
    "not-the-search",
    "Moves that this search cannot choose",
    "none that the moves alone can show.",
    "Follow this move down your tree. See that every actor gets its turn, that no branch changes a state "
    "which the next one uses, and that no evaluation is below a loss or above a win.",
)
INFINITE_VALUES = SearchMistake(
    "infinite-values",
    "Infinite values",
    "your code uses an infinite value, and the average of an infinity is the same whatever the odds.",
    "Give wins and losses large finite values.",
)
RANDOM_GHOSTS = SearchMistake(
    "ghosts-not-minimax",
    "Ghosts do not search",
    "your ghosts let Pac-Man escape even when the capture is one move away, as random ghosts do.",
    "Each ghost searches too, and plays the move with the lowest value.",
)
LATER_GHOSTS_IDLE = replace(
    RANDOM_GHOSTS, cause="the first ghost plays well, but a later one lets Pac-Man escape."
)
SHALLOW_GHOSTS = SearchMistake(
    "ghosts-too-shallow",
    "Ghosts search too little",
    "your ghosts miss captures that take more than one round.",
    "Let each ghost search k rounds too.",
)

# These are what the problems teach, so mending one is never a slip.
OTHER_ALGORITHMS = (MEAN_FOR_MIN, MIN_FOR_MEAN, MAX_FOR_MEAN, MAX_FOR_MIN)

_TYPICAL_FAMILY = {
    MEAN_FOR_MIN: Family.GAMBLE,
    MIN_FOR_MEAN: Family.DARE,
    FIRST_GHOST_ONLY: Family.LATER_GHOST,
    STOPS_AT_STUCK_GHOST: Family.STUCK_GHOST,
    WIN_HAS_NO_VALUE: Family.QUICK_WIN,
    FOOD_NOT_EATEN: Family.QUICK_WIN,
}
_AVERAGE = r"(?i:/|sum|mean|av(era)?g|prob|chance|weight)"
_MINIMUM = r"(?i:min(?!i?_?max)|<)"
_FORCED_WIN = layout_of(["%%%%%%%", "%P.% W%", "%%%%%%%"])


def diagnose_ghosts(trials: list[Trial]) -> Diagnosis | None:
    if not (wrong := _wrong(trials)):
        return None
    pounces = [trial for trial in wrong if trial.probe.k == 1]
    if not pounces:
        return Diagnosis(SHALLOW_GHOSTS, wrong[0])
    is_later_ghost = all(trial.wrong_move and len(trial.wrong_move.moves) > 2 for trial in pounces)
    return Diagnosis(LATER_GHOSTS_IDLE if is_later_ghost else RANDOM_GHOSTS, wrong[0])


def diagnose_pacman(prober: Prober, trials: list[Trial]) -> Diagnosis | None:
    """`trials` are in pairs: a board, then its half-turn."""
    if not (wrong := _wrong(trials)):
        return None
    far = min((t.probe for t in trials if t.probe.family == Family.FAR_PRIZE), key=lambda probe: probe.states)
    shallow, deep = (prober.run(far, k, watch=True).answer for k in (2, 4))
    recursive = deep.recursive if deep else ()
    if _is_same_work(shallow, deep):
        return Diagnosis(IGNORES_K if recursive else NO_SEARCH, wrong[0])
    if far.search == Search.EXPECTIMAX and _uses_infinity(prober, wrong):
        # Only where the ghost is walled off is there no average for an infinity to spoil.
        beyond_doubt = [trial for trial in wrong if trial.probe.family == Family.FAR_PRIZE]
        mistake = _depth_mistake(prober, beyond_doubt) or INFINITE_VALUES
    else:
        mistake = _depth_mistake(prober, wrong) or _pattern(prober, trials, recursive)
    example = next((trial for trial in wrong if trial.probe.family == _TYPICAL_FAMILY.get(mistake)), wrong[0])
    return Diagnosis(mistake, example, _last_match(prober, mistake.in_source, recursive))


def _is_same_work(first: Answer | None, second: Answer | None) -> bool:
    return bool(
        first and second and first.returned and (first.calls, first.value) == (second.calls, second.value)
    )


def _uses_infinity(prober: Prober, wrong: list[Trial]) -> bool:
    watched = (prober.run(trial.probe, watch=True).answer for trial in _one_of_each_kind(wrong)[:4])
    return any(answer.infinite for answer in watched if answer)


def _one_of_each_kind(wrong: list[Trial]) -> list[Trial]:
    """The smallest of each kind, those with the most wrong moves first."""
    kinds = Counter(trial.probe.kind for trial in wrong)
    return [next(trial for trial in wrong if trial.probe.kind == kind) for kind, _ in kinds.most_common()]


def _depth_mistake(prober: Prober, wrong: list[Trial]) -> SearchMistake | None:
    """Find a mistake in the depth, by asking again with a larger k."""
    sample = sorted(wrong, key=lambda trial: trial.probe.states)[:: max(1, len(wrong) // _RERUNS)]

    def is_cured_by(deeper: Callable[[SolvedProbe], int]) -> bool:
        results: Counter[Result] = Counter()
        for trial in sample:
            results[prober.run(trial.probe, deeper(trial.probe)).result] += 1
            if results[Result.WRONG] + results[Result.SPOILED] > len(sample) / 6:
                return False
            if results[Result.NOT_CHECKED]:  # and the rest are larger still
                break
        return results[Result.RIGHT] >= max(2, len(sample) / 2)

    if is_cured_by(lambda probe: probe.k + 1):
        return ONE_ROUND_SHORT
    return COUNTS_TURNS if is_cured_by(lambda probe: probe.k * len(probe.layout.actors)) else None


def _pattern(prober: Prober, trials: list[Trial], recursive: Sequence[tuple[Place, int]]) -> SearchMistake:
    """Read the mistake from which families went wrong."""

    def share(*families: Family) -> float:
        return share_of(Result.WRONG, [trial for trial in trials if trial.probe.family in families])

    is_minimax, pairs = trials[0].probe.search == Search.MINIMAX, list(zip(trials[::2], trials[1::2]))
    # Where code often crashes or breaks a rule, that explains an odd move better than these two do.
    is_sound = share_of(Result.SPOILED, trials) < _WIDESPREAD / 2
    may_be_pruning = is_sound and _mentions_pruning(prober) and _depends_on_order(pairs)
    misses_wins = share(Family.QUICK_WIN) >= (1 if share(Family.FAR_PRIZE) else 2) * _WIDESPREAD
    if is_sound and not may_be_pruning and misses_wins:
        win = replace(trials[0].probe, layout=_FORCED_WIN.under(prober.referee.variant))
        sees_the_end = _is_same_work(*(prober.run(win, k, watch=True).answer for k in (2, 3)))
        return WIN_HAS_NO_VALUE if sees_the_end else FOOD_NOT_EATEN
    one_ghost = [trial for trial in trials if len(trial.probe.layout.ghosts) == 1]
    if not _wrong(one_ghost) and share(Family.STUCK_GHOST) > 2 * share(Family.LATER_GHOST):
        return STOPS_AT_STUCK_GHOST
    if not _wrong(one_ghost) and share(Family.LATER_GHOST) >= _WIDESPREAD:
        return FIRST_GHOST_ONLY
    if recursive and not (is_minimax or share(Family.FAR_PRIZE) or _last_match(prober, _AVERAGE, recursive)):
        return MIN_FOR_MEAN if _last_match(prober, MIN_FOR_MEAN.in_source, recursive) else MAX_FOR_MEAN
    if not share(Family.FAR_PRIZE) and not _depends_on_order(pairs):  # so the depth is right
        if is_minimax and recursive and not _last_match(prober, _MINIMUM + "|" + _AVERAGE, recursive):
            return MAX_FOR_MIN
        if is_minimax and share(Family.GAMBLE) > 0.5:
            return MEAN_FOR_MIN
    wrong_moves = [trial.wrong_move for trial in trials if trial.wrong_move]
    if not is_minimax and len(wrong_moves) > 2 and all(move.suits_minimax for move in wrong_moves):
        return MIN_FOR_MEAN
    return BAD_PRUNING if may_be_pruning else NOT_THE_SEARCH


def _last_match(prober: Prober, pattern: str, recursive: Sequence[tuple[Place, int]]) -> Place | None:
    """The last line of a recursive function that fits the pattern: a ghost's turn comes after Pac-Man's."""
    found = None
    for start, last_line in recursive if pattern else ():
        source = prober.referee.link.files[start.file]
        for number in range(start.line + 1, last_line + 1):
            line = source_line(source, number) or ""
            if re.search(pattern, line.split("#")[0]):
                found = Place(start.file, number, printable(line.strip()))
    return found


def _depends_on_order(pairs: list[tuple[Trial, Trial]]) -> bool:
    """Whether at least half the boards that went wrong went right when turned round."""
    results = [{first.result, second.result} for first, second in pairs]
    return results.count({Result.RIGHT, Result.WRONG}) >= max(1, results.count({Result.WRONG}))


def _mentions_pruning(prober: Prober) -> bool:
    """Whether the source speaks of pruning. Another problem's file does not count."""
    link = prober.referee.link
    return any(
        re.search(rb"(?i)(?<!is)alpha(?!bet[^a])|prun", source)
        for name, source in link.files.items()
        if name == f"{link.module}.py" or not re.fullmatch(r"p\d\.py", name)
    )


def _wrong(trials: list[Trial]) -> list[Trial]:
    """Those with a wrong move, the simplest first."""
    wrong = (trial for trial in trials if trial.result == Result.WRONG)
    return sorted(wrong, key=lambda trial: (trial.probe.k, trial.probe.states))
