"""P2, P4 and part of P6: how often Pac-Man really wins, against ghosts that really are random."""

from dataclasses import dataclass, replace

from grader.marking.session import Allowance
from grader.marking.verdict import Finding
from grader.pacman.calibration import SEARCH_DEPTH, Calibration
from grader.pacman.games import Ending, Game, Referee, report_troubles
from grader.pacman.ghost_audit import ALARM, GhostAudit
from grader.student.layout import Layout
from grader.student.pass_line import FEWEST_GAMES, wilson_interval

_GAMES_WORTH_OF_TIME = 20  # the time for all the games, as a multiple of the limit for one
_MOST_BROKEN = 0.15  # of the games, before full marks are shown to a person
_MOST_COIN_GAMES = 600
_SECONDS_PER_COIN_GAME = 2
_SECONDS_FOR_COIN_GAMES = 30


@dataclass(frozen=True)
class WinCheck:
    calibration: Calibration
    coin_layouts: list[Layout]

    def __call__(self, referee: Referee) -> list[Finding]:
        arenas, test = self.calibration.arenas, self.calibration.test
        allowance = Allowance(referee.session, _GAMES_WORTH_OF_TIME * max(a.cpu_seconds for a in arenas))
        audit = GhostAudit()

        def play(index: int) -> Game:
            arena = arenas[index % len(arenas)]
            game = referee.play(allowance, arena.layout, SEARCH_DEPTH, index, arena.cpu_seconds)
            audit.observe(game, on_coin_layout=False)
            return game

        games: list[Game] = []
        wins = 0
        while not test.is_decided(wins, len(games)) and not allowance.spent:
            games.append(play(len(games)))
            wins += games[-1].ending == Ending.WON
        share = test.share(wins, len(games))
        findings = [Finding("win-rate", self._describe(games, wins), cost=1 - share)]
        findings += report_troubles(games, len(games), "which do not count as wins")
        if not test.is_decided(wins, len(games)):
            message = (
                f"The time limit ended this problem after {len(games)} games, and the mark rests on those."
            )
            findings.append(Finding("decided-by-limit", message, review=len(games) < FEWEST_GAMES))
        broken = sum(game.ending == Ending.BROKE_RULE for game in games)
        if share == 1 and broken > _MOST_BROKEN * len(games):
            message = f"The wins earn full marks, yet {broken} of {len(games)} games broke a rule."
            findings.append(Finding("often-breaks-rules", message, review=True))
        if not share:
            return findings

        for index in range(len(games), test.max_games):
            if allowance.spent or not audit.wants_more_games:
                break
            play(index)
        return findings + self._audit_ghosts(referee, audit, share)

    def _audit_ghosts(self, referee: Referee, audit: GhostAudit, share: float) -> list[Finding]:
        allowance = Allowance(referee.session, _SECONDS_FOR_COIN_GAMES)
        games: list[Game] = []
        while audit.wants_more_coin_games and len(games) < _MOST_COIN_GAMES and not allowance.spent:
            layout = self.coin_layouts[len(games) % len(self.coin_layouts)]
            games.append(referee.play(allowance, layout, SEARCH_DEPTH, len(games), _SECONDS_PER_COIN_GAME))
            audit.observe(games[-1], on_coin_layout=True)
        if audit.alarms():
            lines = [
                *audit.alarms(),
                f"Random ghosts give a shortfall like that less than once in {ALARM:,} markings.",
                "Check that every ghost picks evenly from all its legal moves, Pac-Man's cell included, "
                "and that each call plays one game.",
                "The points for these wins are held back until a person has looked.",
            ]
            return [Finding("ghosts-not-random", "\n".join(lines), cost=share, review=True)]
        troubles = [
            replace(f, review=False) for f in report_troubles(games, len(games), "played to check the ghosts")
        ]
        seen = audit.coin_captures.chances
        if audit.wants_more_coin_games or seen < len(games) / 4:
            message = (
                f"Whether the ghosts move at random could not be settled: {len(games)} games on small "
                f"layouts gave {seen} chances of a capture. No points were taken for this."
            )
            return [Finding("ghosts-not-checked", message, review=True), *troubles]
        return []

    def _describe(self, games: list[Game], wins: int) -> str:
        test = self.calibration.test
        low, high = wilson_interval(wins, len(games))
        by_case = []
        for arena in self.calibration.arenas:
            endings = [game.ending for game in games if game.layout is arena.layout]
            by_case.append(f"case {arena.case}: {endings.count(Ending.WON)} of {len(endings)}")
        return (
            f"Won {wins} of {len(games)} games: {wins / len(games):.0%}, "
            f"95% interval {low:.0%} to {high:.0%} ({'; '.join(by_case)}).\n"
            f"The line for full marks is {test.line:.0%}; marks start above {test.floor:.0%}. "
            f"A random player wins {self.calibration.random_rate:.0%} here, and one that heads for food "
            f"and keeps away from ghosts wins {self.calibration.baseline_rate:.0%}."
        )
