"""Pass lines: what a match's scores earn, when they are enough, and how often chance gets that wrong."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist, fmean, pstdev, stdev

from grader.student.core.pass_line import PassLine, wilson_interval

_STANDARD_ERRORS_TO_STOP = 3.5
_chance_below = NormalDist().cdf


@dataclass(frozen=True)
class WinRate:
    """A pass line for scores of 1 or 0: `WinRate(line=0.85, floor=0.6, games=60, good=0.97, poor=0.55)`."""

    line: float  # full marks from here
    floor: float  # no marks up to here
    games: int
    good: float  # the two known players' cautious win rates
    poor: float

    code = "win-rate"
    trial = "game"

    def __post_init__(self) -> None:
        if not (0 < self.poor < self.line < self.good < 1 and 0 <= self.floor < self.line):
            raise ValueError("a WinRate needs 0 < poor < line < good < 1, and 0 <= floor < line")

    @property
    def _test(self) -> PassLine:
        return PassLine(self.line, self.floor, self.poor, self.good, self.games)

    def share(self, mean: float) -> float:
        """The share of the points that this win rate earns."""
        return self._test.share(mean, 1)

    def is_decided(self, scores: Sequence[float]) -> bool:
        """Whether these games are enough for a verdict."""
        return self._test.is_decided(round(sum(scores)), len(scores))

    def log_odds(self, scores: Sequence[float]) -> float:
        """How much likelier these scores are from the good player than from the poor one, as a logarithm."""
        win, loss = math.log(self.good / self.poor), math.log((1 - self.good) / (1 - self.poor))
        return sum(scores) * (win - loss) + len(scores) * loss

    def error_rates(self) -> tuple[float, float]:
        """The chance that the good player loses any marks, and that the poor player gets them all. Exact."""
        return self._test.error_rates()

    def interval(self, scores: Sequence[float]) -> tuple[float, float]:
        """The 95% interval of the win rate."""
        return wilson_interval(sum(scores), len(scores))

    def show(self, mean: float) -> str:
        return f"{mean:.0%}"

    def summary(self, scores: Sequence[float]) -> str:
        return f"won {sum(scores):g} of {len(scores)} games: {self.show(fmean(scores))}"

    def result(self, score: float) -> str:
        return {1.0: "was won", 0.0: "was not won"}.get(score, f"scored {round(score, 3):g}")

    def terms(self) -> str:
        """State the line and the floor for a student."""
        return f"Full marks need a win rate of {self.line:.0%}. Marks start above {self.floor:.0%}."


@dataclass(frozen=True)
class Measured:
    """A player's scores, as a benchmark found them: `Measured(mean=7754, sd=2338, games=100)`."""

    mean: float
    sd: float  # of one game
    games: int


@dataclass(frozen=True)
class Mean:
    """A pass line for the mean of any scores: `Mean(5200, 2300, 40, good=REFERENCE, poor=BASELINE)`."""

    line: float
    floor: float
    games: int
    good: Measured
    poor: Measured
    half: float | None = None  # half marks here; by default midway
    fewest: int = 10  # games before a verdict
    unit: str = ""  # of a score; "%" shows 0.5 as 50%
    trial: str = "game"  # what one score is the result of, such as "run"

    code = "mean-score"

    def __post_init__(self) -> None:
        if not (self.poor.mean < self.line < self.good.mean and self.floor < self._half < self.line):
            raise ValueError("a Mean needs poor.mean < line < good.mean, and floor < half < line")

    @property
    def _half(self) -> float:
        return (self.floor + self.line) / 2 if self.half is None else self.half

    def share(self, mean: float) -> float:
        """The share of the points that this mean earns."""
        if mean >= self._half:
            return min(1.0, 0.5 + 0.5 * (mean - self._half) / (self.line - self._half))
        return max(0.0, 0.5 * (mean - self.floor) / (self._half - self.floor))

    def is_decided(self, scores: Sequence[float]) -> bool:
        """Whether to stop playing. Only full marks and no marks come early, once they are beyond doubt."""
        games = len(scores)
        if games < max(2, self.fewest) or games >= self.games:
            return games >= self.games
        margin = self._margin(games, stdev(scores))
        return not self.floor - margin < fmean(scores) < self.line + margin

    def _margin(self, games: int, sd: float = 0) -> float:
        return _STANDARD_ERRORS_TO_STOP * max(self.good.sd, self.poor.sd, sd) / math.sqrt(games)

    def log_odds(self, scores: Sequence[float]) -> float:
        """As for a WinRate. Scores are taken to be normal, with the widest of the three spreads."""
        good, poor, sd = self.good.mean, self.poor.mean, max(self.good.sd, self.poor.sd, pstdev(scores))
        return (good - poor) * len(scores) * (fmean(scores) - (good + poor) / 2) / sd**2 if sd else 0

    def error_rates(self) -> tuple[float, float]:
        """Upper bounds on the chance that the good player loses marks, and that the poor one gets them all.

        Means are taken to be normal, and the error in measuring the two players is allowed for.
        """

        def below(player: Measured, value: float, games: int) -> float:
            error = player.sd * math.sqrt(1 / games + 1 / player.games)
            return _chance_below((value - player.mean) / error) if error else float(player.mean < value)

        early = range(max(2, self.fewest), self.games)
        wronged = [below(self.good, self.floor - self._margin(games), games) for games in early]
        flattered = [1 - below(self.poor, self.line + self._margin(games), games) for games in early]
        return (
            sum(wronged) + below(self.good, self.line, self.games),
            sum(flattered) + 1 - below(self.poor, self.line, self.games),
        )

    def interval(self, scores: Sequence[float]) -> tuple[float, float]:
        """The 95% interval of the mean. With few games, the good player's spread stands in for theirs."""
        sd = stdev(scores) if len(scores) >= 10 else self.good.sd
        radius = 1.96 * sd / math.sqrt(len(scores))
        return fmean(scores) - radius, fmean(scores) + radius

    def show(self, mean: float) -> str:
        if self.unit == "%":
            return f"{mean:.1%}"
        number = f"{mean:,.0f}" if abs(self.line - self.floor) >= 100 else f"{round(mean, 3) + 0:g}"
        return f"{number} {self.unit}".rstrip()

    def summary(self, scores: Sequence[float]) -> str:
        trials = f"{self.trial}s" if len(scores) > 1 else self.trial
        return f"a mean of {self.show(fmean(scores))} over {len(scores)} {trials}"

    def result(self, score: float) -> str:
        return f"scored {self.show(score)}"

    def terms(self) -> str:
        """State the line and the floor for a student."""
        half = "" if self.half is None else f" Half marks need {self.show(self.half)}."
        line, floor = self.show(self.line), self.show(self.floor)
        return f"Full marks need a mean of {line}.{half} Marks start above {floor}."
