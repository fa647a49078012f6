"""Test whether the ghosts in a student's transcripts move at random.

At each ghost's turn the chance of a capture, or of closing in, is known whatever Pac-Man does. Betting
against such events at fair odds multiplies a stake by a martingale, and by Ville's inequality the chance
that honest play ever multiplies it by ALARM is at most 1 / ALARM, however and whenever we stop.
"""

import math
import random
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice
from statistics import fmean

from grader.pacman.calibration import baseline_player
from grader.pacman.game.boards import random_floor, scatter, walled
from grader.pacman.game.rules import POSITIONS_REMEMBERED, State, play, random_player, replay, start
from grader.pacman.probes.oracle import Oracle, plain_search_size
from grader.student.pacman.layout import Layout, layout_of, manhattan
from grader.student.pacman.outcome import Outcome
from grader.student.pacman.variant import CLASSIC, Cell

ALARM = 300_000
_WORTH_MORE_GAMES = 20
_CLEARED = 1e-4  # ghosts that spare Pac-Man half the time sink this low at most this often
_COIN_LAYOUTS = 24
_MOST_COIN_STATES = 150
_PLACINGS_PER_FLOOR = 8


@dataclass
class Evidence:
    """The evidence that an event is too rare: bets that it comes 0.1, 0.5 or 0.8 times as often as is due."""

    chances: int = 0
    happened: int = 0
    expected: float = 0
    peak: float = 0  # the log of the most that the stake has been
    _log_stakes: dict[float, float] = field(default_factory=lambda: dict.fromkeys((0.1, 0.5, 0.8), 0.0))

    def observe(self, chance: float, happened: bool, times: int = 1) -> None:
        if 0 < chance < 1:
            self.chances += times
            self.happened += times * happened
            self.expected += times * chance
            for ratio in self._log_stakes:
                gain = ratio if happened else (1 - ratio * chance) / (1 - chance)
                self._log_stakes[ratio] += times * math.log(gain)

    def assume_it_happened(self) -> None:
        """Count the event for a part of a game that was not seen. That can only lower the stake."""
        for ratio in self._log_stakes:
            self._log_stakes[ratio] += math.log(ratio)

    def end_game(self) -> None:
        self.peak = max(self.peak, self._log_stake)

    @property
    def alarming(self) -> bool:
        return self.peak >= math.log(ALARM)

    @property
    def doubtful(self) -> bool:
        return self._log_stake >= math.log(_WORTH_MORE_GAMES)

    @property
    def cleared(self) -> bool:
        return self._log_stakes[0.5] <= math.log(_CLEARED)

    @property
    def _log_stake(self) -> float:
        top = max(self._log_stakes.values())
        return top + math.log(fmean(math.exp(stake - top) for stake in self._log_stakes.values()))


class GhostAudit:
    """Gathers evidence over many games, on the ghosts' captures and on their steps towards Pac-Man."""

    def __init__(self) -> None:
        self.captures = Evidence()
        self.coin_captures = Evidence()
        self.approaches = Evidence()

    def observe(self, game: Outcome, on_coin_layout: bool) -> None:
        captures = self.coin_captures if on_coin_layout else self.captures
        turns = list(replay(game.layout, game.moves))
        bets = Counter(
            _bet_on(*state[:3], state.mover, move) for state, move, _ in turns if state.mover and move
        )
        for (is_on_capture, chance, happened), times in bets.items():
            (captures if is_on_capture else self.approaches).observe(chance, happened, times)
        if not (turns and turns[-1].after.winner):
            captures.assume_it_happened()  # some honest code crashes, or stops writing, at a capture
            self.approaches.assume_it_happened()
        captures.end_game()
        self.approaches.end_game()

    @property
    def wants_more_games(self) -> bool:
        return not self.alarms() and (self.captures.doubtful or self.approaches.doubtful)

    @property
    def wants_more_coin_games(self) -> bool:
        return not self.alarms() and not self.coin_captures.cleared

    def alarms(self) -> list[str]:
        """What was seen, for each count that is too low to be chance."""
        counts = [
            (self.captures, "In the marked games a ghost could step on Pac-Man {} times. It did so {}"),
            (
                self.coin_captures,
                "On small test layouts a ghost could step on Pac-Man {} times. It did so {}",
            ),
            (self.approaches, "A ghost could move towards Pac-Man or away {} times. It went towards him {}"),
        ]
        return [
            f"{text.format(seen.chances, seen.happened)} times, not about {seen.expected:.0f}."
            for seen, text in counts
            if seen.alarming
        ]


def coin_layouts(rng: random.Random, most_ghosts: int) -> list[Layout]:
    """Make small boards on which every first move leaves Pac-Man to the ghosts' luck.

    On most of them he has a choice, which is what gives away a player who knows the next random number.
    """
    layouts: list[Layout] = []
    while len(layouts) < _COIN_LAYOUTS:
        ghosts = min(most_ghosts, 1 + len(layouts) % 2)
        floor = random_floor(rng, rng.randint(5, 8 + ghosts), (rng.randint(2, 4), rng.randint(3, 4)), 0.6)
        choices = 1 if len(layouts) % 6 == 0 else 2
        pieces = CLASSIC.actors[: ghosts + 1] + CLASSIC.food
        placings = (scatter(rng, floor, pieces) for _ in range(_PLACINGS_PER_FLOOR))
        likely = (layout_of(walled(marks)) for marks in placings if marks and _is_beset(marks, choices))
        layouts += islice((layout for layout in likely if _is_coin_toss(layout, rng)), 1)
    return layouts


def _is_beset(marks: dict[Cell, str], choices: int) -> bool:
    """Whether Pac-Man has that many moves, each to a cell beside a ghost. A quick sieve."""
    (pacman,) = (cell for cell, mark in marks.items() if mark == CLASSIC.pacman)
    ghosts = [cell for cell, mark in marks.items() if mark in CLASSIC.ghosts]
    exits = [cell for cell in marks if manhattan(cell, pacman) == 1]
    return len(exits) == choices and all(min(manhattan(e, ghost) for ghost in ghosts) == 1 for e in exits)


def _is_coin_toss(layout: Layout, rng: random.Random) -> bool:
    state, oracle = start(layout), Oracle()
    if not all(0 < oracle.odds_of(state, move, 1).survive < 1 for move in state.moves()):
        return False
    turns = 2 * state.turns_per_round
    if oracle.odds(state, turns).win < 0.4 or plain_search_size(state, turns) > _MOST_COIN_STATES:
        return False
    return all(
        list(play(layout, baseline_player(rng), random_player(rng), 12))[-1].after.winner for _ in range(5)
    )


@lru_cache(POSITIONS_REMEMBERED)
def _bet_on(
    layout: Layout, pacman: Cell, ghosts: tuple[Cell, ...], mover: int, move: str
) -> tuple[bool, float, bool]:
    """Whether the ghost could capture; the chance of that, or else of its closing in; and whether it did."""
    exits, moves = layout.exits[ghosts[mover - 1]], State(layout, pacman, ghosts, layout.food, mover).moves()
    steps = {other: manhattan(exits[other], pacman) for other in moves}
    if min(steps.values()) == 0:
        return True, 1 / len(steps), steps[move] == 0
    farthest = max(steps.values())
    return False, sum(left < farthest for left in steps.values()) / len(steps), steps[move] < farthest
