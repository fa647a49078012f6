"""A sequential test of a win rate, with error rates that are computed exactly."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace

LINE_POSITION = 0.6  # of the way from the poor player's rate to the good player's
FLOOR_POSITION = 0.1
ERROR_RATE = 1e-4  # per test, each way
FEWEST_GAMES = 20
_CALIBRATION_Z = 4  # a measured rate is off by more than this in one direction 3 times in 100,000
_ODDS_TO_PASS_EARLY = 100
_ODDS_TO_FAIL_EARLY = 1000
_MOST_GAMES = 2000


def wilson_interval(wins: float, games: int, z: float = 1.96) -> tuple[float, float]:
    centre = (wins + z * z / 2) / (games + z * z)
    radius = z * math.sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
    return max(0.0, centre - radius), min(1.0, centre + radius)


@dataclass(frozen=True)
class PassLine:
    """Turns wins into a share of the points, and says when enough games have been played."""

    line: float  # full marks from here
    floor: float  # no marks up to here
    poor_at_best: float  # the two calibration players' rates, allowing for the error in measuring them
    good_at_worst: float
    max_games: int

    @classmethod
    def between(cls, poor: float, good: float, measured_over: int, max_games: int) -> PassLine | None:
        """A test that tells the two players apart, with more games if need be; None if there is none."""
        test = cls(
            line=round(poor + LINE_POSITION * (good - poor), 2),
            floor=round(poor + FLOOR_POSITION * (good - poor), 2),
            poor_at_best=wilson_interval(poor * measured_over, measured_over, _CALIBRATION_Z)[1],
            good_at_worst=wilson_interval(good * measured_over, measured_over, _CALIBRATION_Z)[0],
            max_games=max_games,
        )
        while test.poor_at_best < test.line < test.good_at_worst and test.max_games <= _MOST_GAMES:
            if max(test.error_rates()) < ERROR_RATE:
                return test
            test = replace(test, max_games=test.max_games * 3 // 2)
        return None

    def share(self, wins: float, games: int) -> float:
        """The share of the points earned: in a straight line from none at the floor to all at the line."""
        return min(1.0, max(0.0, (wins / games - self.floor) / (self.line - self.floor)))

    def is_decided(self, wins: int, games: int) -> bool:
        """Whether to stop. Only full marks and no marks come early; partial credit takes every game."""
        if games < FEWEST_GAMES or games >= self.max_games:
            return games >= self.max_games

        def log_odds(rate: float, rival: float) -> float:
            return wins * math.log(rate / rival) + (games - wins) * math.log((1 - rate) / (1 - rival))

        share = self.share(wins, games)
        if share == 1:
            return log_odds(self.good_at_worst, self.line) >= math.log(_ODDS_TO_PASS_EARLY)
        halfway = (self.poor_at_best + self.line) / 2
        return share == 0 and log_odds(self.poor_at_best, halfway) >= math.log(_ODDS_TO_FAIL_EARLY)

    def error_rates(self) -> tuple[float, float]:
        """The chance that the good player loses any marks, and that the poor player gets them all."""
        return 1 - self.chance_of_full_marks(self.good_at_worst), self.chance_of_full_marks(self.poor_at_best)

    def chance_of_full_marks(self, rate: float) -> float:
        """The exact chance that a player with this win rate passes, summed over every sequence of games."""
        undecided = {0: 1.0}  # wins so far -> chance
        passed = 0.0
        for games in range(1, self.max_games + 1):
            reached = {
                wins: undecided.get(wins, 0) * (1 - rate) + undecided.get(wins - 1, 0) * rate
                for wins in range(min(undecided, default=0), max(undecided, default=-2) + 2)
            }
            undecided = {wins: chance for wins, chance in reached.items() if not self.is_decided(wins, games)}
            passed += sum(
                chance
                for wins, chance in reached.items()
                if wins not in undecided and self.share(wins, games) == 1
            )
        return passed
