"""Name the mistake behind a set of wrong moves.

The oracle has already decided that the moves are wrong. What is observed here, by giving the code a
larger k, counting its calls or reading its names, only chooses the words and the share of credit kept.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from grader.student.pacman.checks.probes import Family, Prober, Result, Search, SolvedProbe, Trial

_RERUNS = 6
_WIDESPREAD = 0.25  # of the moves checked


@dataclass(frozen=True)
class SearchMistake:
    code: str
    title: str
    cause: str
    remedy: str
    cost: float = 0.5  # of the part of the mark that is at stake; 0 means that a person decides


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
NO_SEARCH = replace(
    IGNORES_K,
    cause="your code does the same work whatever k is, and misses what happens even two rounds ahead.",
    cost=1,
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
)
MIN_FOR_MEAN = SearchMistake(
    "min-for-mean",
    "Minimum taken in place of the average",
    "your search expects the worst: when every move is risky, Pac-Man does not pick the best odds.",
    "In expectimax a ghost's turn is worth the average over its legal moves.",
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
    "many of Pac-Man's moves are ones that this search cannot choose, in no one pattern.",
    "Print the value of each of his moves on this board, and follow one down the tree.",
    1,
)
INFINITE_VALUES = SearchMistake(
    "infinite-values",
    "Infinite values",
    "your code uses an infinite value, and the average of an infinity is the same whatever the odds.",
    "Give wins and losses large finite values.",
    0,
)
UNEXPLAINED = SearchMistake(
    "unexplained-moves",
    "Unexplained moves",
    "none of the usual mistakes. Your evaluation may rate some position below a loss or above a win.",
    "Make a win worth far more, and a loss far less, than any unfinished state.",
    0,
)
RANDOM_GHOSTS = SearchMistake(
    "ghosts-not-minimax",
    "Ghosts do not search",
    "your ghosts let Pac-Man escape even when the capture is one move away, as random ghosts do.",
    "Each ghost searches too, and plays the move with the lowest value.",
    1,
)
LATER_GHOSTS_IDLE = replace(
    RANDOM_GHOSTS, cause="the first ghost plays well, but a later one lets Pac-Man escape.", cost=0.5
)
SHALLOW_GHOSTS = SearchMistake(
    "ghosts-too-shallow",
    "Ghosts search too little",
    "your ghosts miss captures that take more than one round.",
    "Let each ghost search k rounds too.",
)


def diagnose_ghosts(trials: list[Trial]) -> SearchMistake:
    wrong = _wrong(trials)
    if len(wrong) < 2:
        return UNEXPLAINED
    if all(trial.wrong_move and len(trial.wrong_move.moves) > 2 for trial in wrong):
        return LATER_GHOSTS_IDLE
    return RANDOM_GHOSTS if any(trial.probe.k == 1 for trial in wrong) else SHALLOW_GHOSTS


def diagnose_pacman(
    prober: Prober, pairs: list[tuple[Trial, Trial]], infinite: bool
) -> tuple[SearchMistake, Trial]:
    """The mistake, and the smallest wrong move that shows it."""
    trials = [trial for pair in pairs for trial in pair]
    wrong = sorted(_wrong(trials), key=lambda trial: (trial.probe.k, trial.probe.states))
    if infinite:  # only where the ghost is walled off is there no average for an infinity to spoil
        beyond_doubt = [trial for trial in wrong if trial.probe.family == Family.FAR_PRIZE]
        mistake = _depth_mistake(prober, beyond_doubt, trials) if len(beyond_doubt) > 1 else None
        return (mistake, beyond_doubt[0]) if mistake else (INFINITE_VALUES, wrong[0])
    if len(wrong) < 2:
        return UNEXPLAINED, wrong[0]
    mistake = _depth_mistake(prober, wrong, trials) or _pattern(pairs, _mentions_pruning(prober))
    typical = {
        MEAN_FOR_MIN: Family.GAMBLE,
        MIN_FOR_MEAN: Family.DARE,
        FIRST_GHOST_ONLY: Family.LATER_GHOST,
        STOPS_AT_STUCK_GHOST: Family.STUCK_GHOST,
    }
    return mistake, next((trial for trial in wrong if trial.probe.family == typical.get(mistake)), wrong[0])


def _depth_mistake(prober: Prober, wrong: list[Trial], trials: list[Trial]) -> SearchMistake | None:
    """Find a mistake in the depth, by asking again with a larger k."""
    sample = wrong if len(wrong) <= _RERUNS else wrong[: _RERUNS - 2] + wrong[-2:]

    def is_cured_by(deeper: Callable[[SolvedProbe], int]) -> bool:
        cured = 0
        for trial in sample:
            result = prober.run(trial.probe, deeper(trial.probe)).result
            if result in (Result.WRONG, Result.SPOILED):
                return False
            cured += result == Result.RIGHT
        return cured >= max(2, len(sample) / 2)

    # On a cramped board any search ends early, so the largest that finished is asked as well.
    finished = (
        trial for trial in trials if trial.result in (Result.RIGHT, Result.WRONG) and trial.probe.k <= 3
    )
    largest = max(finished, key=lambda trial: trial.probe.states, default=sample[-1])
    if _ignores_k(prober, [sample[0], sample[-1], largest]):
        shallow = [trial for trial in trials if trial.probe.k <= 2]
        return NO_SEARCH if _share_wrong(shallow) >= _WIDESPREAD else IGNORES_K
    if is_cured_by(lambda probe: probe.k + 1):
        return ONE_ROUND_SHORT
    if is_cured_by(lambda probe: probe.k * (len(probe.layout.ghosts) + 1)):
        return COUNTS_TURNS
    return None


def _ignores_k(prober: Prober, sample: list[Trial]) -> bool:
    def work(probe: SolvedProbe, k: int) -> tuple[int, object] | None:
        game = prober.run(probe, k, watch=True).game
        return (
            (game.answer.calls, game.answer.value) if game and game.answer and game.answer.returned else None
        )

    return all(
        (first := work(trial.probe, trial.probe.k)) and first == work(trial.probe, trial.probe.k + 2)
        for trial in sample
    )


def _pattern(pairs: list[tuple[Trial, Trial]], mentions_pruning: bool) -> SearchMistake:
    """Read the mistake from which families went wrong."""
    trials = [trial for pair in pairs for trial in pair]

    def share(*families: Family) -> float:
        return _share_wrong([trial for trial in trials if trial.probe.family in families])

    one_ghost = [trial for trial in trials if len(trial.probe.layout.ghosts) == 1]
    if not _wrong(one_ghost) and share(Family.STUCK_GHOST) >= 0.5 > share(Family.LATER_GHOST):
        return STOPS_AT_STUCK_GHOST
    if not _wrong(one_ghost) and share(Family.LATER_GHOST) >= _WIDESPREAD:
        return FIRST_GHOST_ONLY
    if trials[0].probe.search == Search.MINIMAX:
        no_gain = [
            trial for trial in one_ghost if trial.probe.k == 1 or trial.probe.family == Family.FAR_PRIZE
        ]
        if share(Family.GAMBLE) > 0.5 and not _wrong(no_gain) and not _depends_on_order(pairs):
            return MEAN_FOR_MIN
    elif len(_wrong(trials)) > 2 and all(each.wrong_move.suits_minimax for each in trials if each.wrong_move):
        return MIN_FOR_MEAN
    # Where code often crashes or breaks a rule, that explains an odd move better than pruning does.
    is_sound = sum(trial.result == Result.SPOILED for trial in trials) < _WIDESPREAD * len(trials)
    if mentions_pruning and is_sound and _depends_on_order(pairs):
        return BAD_PRUNING
    return NOT_THE_SEARCH if _share_wrong(trials) >= _WIDESPREAD else UNEXPLAINED


def _depends_on_order(pairs: list[tuple[Trial, Trial]]) -> bool:
    """Whether at least half the boards that went wrong went right when turned round."""
    results = [{first.result, second.result} for first, second in pairs]
    return results.count({Result.RIGHT, Result.WRONG}) >= max(1, results.count({Result.WRONG}))


def _mentions_pruning(prober: Prober) -> bool:
    """Whether the source speaks of pruning. Another problem's file does not count."""
    link = prober.referee.link
    return any(
        re.search(rb"(?i)alpha(?!bet[^a])|prun", source)
        for name, source in link.files.items()
        if name == f"{link.module}.py" or not re.fullmatch(r"p\d\.py", name)
    )


def _wrong(trials: list[Trial]) -> list[Trial]:
    return [trial for trial in trials if trial.result == Result.WRONG]


def _share_wrong(trials: list[Trial]) -> float:
    return len(_wrong(trials)) / max(1, sum(trial.result in (Result.RIGHT, Result.WRONG) for trial in trials))
