"""`python p2.py` and `p4.py` to `p6.py`: play a case many times, print the win rate and warn of faults.

What goes to stdout is fixed by the assignment. Progress and warnings go to stderr.
"""

from __future__ import annotations

import copy
import time
from collections import defaultdict
from collections.abc import Iterator

from grader.student.console import prepare_console, print_verdict, warn
from grader.student.core.tracebacks import describe_value
from grader.student.home.kit import StudentFunction
from grader.student.home.progress import Progress
from grader.student.pacman.layout import UNSEEDED, Layout, LayoutError, read_layout
from grader.student.pacman.outcome import Ending, Outcome, judge_game
from grader.student.tutor.cases import case_path, kit_variant
from grader.student.tutor.starters import attempt, read_arguments

_MINIMAX_PROBLEM = 5
# A very short game can repeat by chance, so sameness is reported once this many turns have repeated.
_FEWEST_REPEATED_TURNS = 12


def run(problem_id: int, play: StudentFunction, parse: StudentFunction, takes_k: bool) -> None:
    prepare_console()
    if takes_k:
        case, *depth, trials, verbose = read_arguments("CASE", "K", "TRIALS", "VERBOSE", example="1 4 10 0")
    else:
        case, *depth, trials, verbose = read_arguments("CASE", "TRIALS", "VERBOSE", example="1 10 0")
    path = case_path(problem_id, case)
    print("test_case_id:", case)
    if takes_k:
        print("k:", *depth)
    print("num_trials:", trials)
    print("verbose:", bool(verbose), flush=True)

    review = _Review(path)
    wrong_return, crash = attempt(
        lambda: _play_trials(play, parse(path), depth, trials, bool(verbose), review),
        lambda: f"game {review.games + 1} of {trials}",
    )
    if crash or wrong_return:
        print_verdict(case, passed=False)
        print(crash or wrong_return)
    for message in review.warnings(random_ghosts=problem_id != _MINIMAX_PROBLEM):
        warn(message)


def _play_trials(
    play: StudentFunction, problem: object, depth: list[int], trials: int, verbose: bool, review: _Review
) -> str | None:
    """Print the time and the win rate, or return what stood in the way."""
    seconds, wins = 0.0, 0
    with Progress() as progress:
        for number in range(1, trials + 1):
            progress.status = f"playing game {number} of {trials}, {wins} won so far"
            started = time.perf_counter()
            result = play(copy.deepcopy(problem), *depth)
            seconds += time.perf_counter() - started
            if not isinstance(result, (tuple, list)) or len(result) != 2:
                return f"Your function returned {describe_value(result)}, not (transcript, winner)."
            transcript, winner = result
            wins += winner == "Pacman"
            review.add(transcript, winner)
            if verbose:
                progress.clear()
                print(transcript)
    print("time: ", seconds)
    print("win %", 100 * wins / trials)
    return None


class _Review:
    """Checks each trial's moves against the rules, and collects warnings."""

    def __init__(self, layout_path: str) -> None:
        self.games = self._claimed_wins = self._real_wins = 0
        self._complaints: dict[str, list[str]] = defaultdict(list)  # by kind, one for each game
        self._plays: set[tuple[str, ...]] = set()  # the moves of the first two games that differ
        self._layout: Layout | None = None
        try:
            self._layout = read_layout(layout_path, kit_variant())
        except LayoutError as error:
            warn(f"The games are not checked against the rules. {error}")

    def add(self, transcript: object, winner: object) -> None:
        self.games += 1
        if self._layout:
            outcome = judge_game(self._layout, (transcript, winner))
            self._claimed_wins += winner == "Pacman"
            self._real_wins += outcome.ending == Ending.WON
            if len(self._plays) < 2:
                self._plays.add(outcome.moves)
            for kind, message in _complaints(outcome, winner).items():
                self._complaints[kind].append(f"The first was game {self.games}.\n{message}")

    def warnings(self, random_ghosts: bool) -> Iterator[str]:
        for kind, examples in self._complaints.items():
            yield f"{len(examples)} of {self.games} games {kind}. {examples[0]}"
        if (wins := self._real_wins) != self._claimed_wins:
            yield f"We would count {wins} of these {self.games} games as wins, not {self._claimed_wins}."
        repeated = len(min(self._plays)) * (self.games - 1) if len(self._plays) == 1 else 0
        if self._layout and repeated >= _FEWEST_REPEATED_TURNS:
            yield f"Every trial was the same game. {_why_the_same(self._layout, random_ghosts)}"


def _why_the_same(layout: Layout, random_ghosts: bool) -> str:
    if not random_ghosts:
        return "That is fine for minimax, if ties are always broken the same way. One trial is enough."
    unseeded = layout.variant.seed_line(UNSEEDED)
    if layout.seed != UNSEEDED:
        return f"This layout has the seed {layout.seed}. Use `{unseeded}` to get different games."
    return f"`{unseeded}` means do not call random.seed at all, and the ghosts must move at random."


def _complaints(outcome: Outcome, winner: object) -> dict[str, str]:
    """What is wrong with one game. Each key completes the sentence '3 of 10 games ...'."""
    if outcome.ending == Ending.CUT_SHORT and winner == "Ghost":
        return {"named the wrong winner": "Pac-Man was not caught. A game that you stop is a 'Draw'."}
    if outcome.trouble and outcome.ending != Ending.CUT_SHORT:
        kind = "broke a rule" if outcome.ending == Ending.BROKE_RULE else "could not be checked"
        return {kind: outcome.trouble.message}
    kinds = {"wrong-winner": "named the wrong winner", "return-value": "returned the wrong form"}
    return {kinds[advice.code]: advice.message for advice in outcome.advice}
