"""P2, P4 and part of P6: how often Pac-Man really wins."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import ClassVar

from grader.student.core.finding import Checked, Finding, Part, method
from grader.student.core.link import Allowance
from grader.student.core.pass_line import FEWEST_GAMES, PassLine, wilson_interval
from grader.student.pacman.checks.referee import BREAK_CIRCLES, Referee, report_troubles
from grader.student.pacman.diagnosis.weak_play import with_reasons
from grader.student.pacman.layout import Layout
from grader.student.pacman.moves import check_moves
from grader.student.pacman.outcome import Ending, Outcome

SEARCH_DEPTH = 2  # the k of every game in which wins are counted
GAMES_WORTH_OF_TIME = 20  # the time for all the games, as a multiple of the limit for one
MOST_GAMES = 1500
GAME = "game"  # with its number, what `show` calls one
_STANDARD_ERROR = 0.035  # aimed for in a partial mark, as a share of the problem
_MOST_TURNS = 150_000  # in all the games; a count, so that the same games are played on any machine


@dataclass(frozen=True)
class Arena:
    """A layout on which wins are counted."""

    case: int
    layout: Layout
    cpu_seconds: float  # the limit for one game
    random_rate: float  # how often the two players that set the pass line win
    baseline_rate: float
    best_possible: float | None


@dataclass(frozen=True)
class WinCheck:
    share: float
    arenas: Sequence[Arena]
    test: PassLine

    judges_moves: ClassVar[bool] = True

    def run(self, referee: Referee) -> Checked:
        """Wins that a faulty search loses are not charged twice: only a loss beyond its faults' counts."""
        forgiven = referee.search_loss / self.share
        if forgiven > 1 - 1e-9:
            seen = "We did not count your wins, and you lost no points for that. Fix your search first."
            return Checked([Finding("win-rate", seen)], "wins not counted", 1, 1, self.share)
        checked = self._count(referee, forgiven)
        lost = sum(finding.cost for finding in checked.findings)
        scale = max(0, 1 - forgiven / lost) if lost else 1
        findings = [replace(finding, cost=finding.cost * scale) for finding in checked.findings]
        least, most = (min(1, kept + forgiven) for kept in (checked.least, checked.most))
        return replace(checked, findings=findings, least=least, most=most)

    def _count(self, referee: Referee, forgiven: float) -> Checked:
        test = self.test
        seconds = GAMES_WORTH_OF_TIME * max(each.cpu_seconds for each in self.arenas)
        allowance = Allowance(referee.link, seconds)
        games: list[Outcome] = []
        wins = 0
        while not test.is_decided(wins, len(games)) and not allowance.spent:
            games.append(self.play(referee, allowance, len(games)))
            wins += games[-1].ending == Ending.WON
        is_decided = test.is_decided(wins, len(games))
        if is_decided and 0 < test.share(wins, len(games)) < 1 - forgiven:
            games += self._steadying_games(referee, Allowance(referee.link, seconds), games, wins)
            wins = sum(game.ending == Ending.WON for game in games)
        lawful = _lawful_games(games)
        earned = min(test.share(wins, len(games)), lawful / len(games))
        findings = self._losses(games, wins, earned, referee.signature.k)
        if not is_decided:
            seen = f"Your code used up its time after {len(games)} games. The mark comes from those games."
            question = "Is the code slow, or stuck?" if len(games) < FEWEST_GAMES else None
            findings.append(Finding("decided-by-limit", seen, question=question))
        findings += self.audit_ghosts(referee, allowance, games, earned) if earned else []

        # Other games would give another count, unless this one was beyond doubt.
        rates = wilson_interval(wins, len(games)) if wins else (0, 0)
        least, most = (test.share(rate, 1) for rate in rates)
        if lawful < len(games):
            least = min(least, wilson_interval(lawful, len(games))[0])
        is_beyond_doubt = earned == 1 and is_decided and len(games) < test.max_games
        rate = self._rate(wins, len(games))
        summary = f"won {wins} of {len(games)} ({rate}; full marks at {test.line:.0%})"
        return Checked(findings, summary, most if is_beyond_doubt else least, most, self.share)

    def play(self, referee: Referee, allowance: Allowance, number: int, rounds: int = 0) -> Outcome:
        arena = self.arenas[number % len(self.arenas)]
        turns = rounds * len(arena.layout.actors)
        name = f"{GAME}{number + 1}"
        return referee.play(allowance, arena.layout, SEARCH_DEPTH, number, arena.cpu_seconds, turns, name)

    def audit_ghosts(
        self, referee: Referee, allowance: Allowance, games: list[Outcome], earned: float
    ) -> list[Finding]:
        """Test that the ghosts really move at random. How is hidden, so only the marker does."""
        return []

    def _steadying_games(
        self, referee: Referee, allowance: Allowance, games: list[Outcome], wins: int
    ) -> list[Outcome]:
        """Play on, so that a partial mark hardly depends on which games were drawn."""
        rate, slope = wins / len(games), self.share / (self.test.line - self.test.floor)
        wanted = min(MOST_GAMES, rate * (1 - rate) * (slope / _STANDARD_ERROR) ** 2)
        more: list[Outcome] = []
        turns = sum(len(game.moves) for game in games)
        while len(games) + len(more) < wanted and turns < _MOST_TURNS and not allowance.spent:
            more.append(self.play(referee, allowance, len(games) + len(more)))
            turns += len(more[-1].moves)
        return more

    def _losses(self, games: list[Outcome], wins: int, earned: float, searches: bool) -> list[Finding]:
        """Charge each trouble with the wins that it cost, and the play itself with the rest."""
        test, ended = self.test, [game for game in games if not game.trouble]
        deserved = max(earned, test.share(wins, len(ended))) if ended else 1
        are_few = 0 < len(ended) < min(FEWEST_GAMES, len(games))
        if are_few and wilson_interval(wins, len(ended))[1] > test.line:
            deserved = 1  # Too few games ended to show that the play is weak.
        seen = f"You won {wins} of {len(games)} games ({self._rate(wins, len(games))}). "
        rate = Finding("win-rate", f"{seen}Full marks need {test.line:.0%}.", cost=1 - deserved)
        lost = [game for game in ended if game.ending == Ending.LOST]
        rate = with_reasons(rate, lost, searches) if rate.cost and lost else rate
        sums = Part("sums", f"Points rise evenly from {test.floor:.0%} of games won to {test.line:.0%}.")
        rate = rate.adding(*([sums] if rate.cost else []), method(self._describe(games, wins)))
        advised = list(map(_with_advice, games))
        return [rate, *report_troubles(advised, len(games), "(they do not count as wins)", deserved - earned)]

    def _rate(self, wins: int, games: int) -> str:
        """The win rate, to as many places as show on which side of the line it is."""
        rate, line = wins / games, self.test.line
        places = next(n for n in range(6) if rate >= line or f"{rate:.{n}%}" != f"{line:.{n}%}")
        return f"{rate:.{places}%}"

    def _describe(self, games: list[Outcome], wins: int) -> str:
        low, high = wilson_interval(wins, len(games))
        by_case = []
        for arena in self.arenas:
            endings = [game.ending for game in games if game.layout is arena.layout]
            by_case.append(f"case {arena.case}: {endings.count(Ending.WON)} of {len(endings)}")
        poor, good = map(fmean, zip(*((each.random_rate, each.baseline_rate) for each in self.arenas)))
        earned = self.test.share(wins, len(games))
        needed = math.ceil(round(self.test.line * len(games), 6))
        shortfall = f"Full marks take {needed} wins here, so these earn {earned:.1%} of the points for wins. "
        return (
            f"The 95% interval is {low:.0%} to {high:.0%} ({'; '.join(by_case)}). "
            f"{shortfall if 0 < earned < 1 else ''}A random player wins {poor:.0%} here, and one that "
            f"heads for food and keeps away from ghosts wins {good:.0%}."
        )


def _lawful_games(games: list[Outcome]) -> int:
    """How many kept the rules until they were lost. One break is let pass, as meeting a rare one is luck."""
    broken = sum(
        not check_moves(game.layout, game.transcript).is_lost(game.layout)
        for game in games
        if game.ending == Ending.BROKE_RULE
    )
    return len(games) - (broken if broken > 1 else 0)


def _with_advice(game: Outcome) -> Outcome:
    if game.trouble and game.ending in (Ending.CUT_SHORT, Ending.TIMED_OUT):
        return replace(game, trouble=game.trouble.adding(BREAK_CIRCLES))
    return game
