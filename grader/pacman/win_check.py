"""P2, P4 and part of P6: how often Pac-Man really wins, against ghosts that really are random."""

from dataclasses import dataclass, replace

from grader.marking.sandbox.session import Allowance
from grader.pacman.calibration import SEARCH_DEPTH, Calibration
from grader.pacman.games import Ending, Game, Referee, report_troubles
from grader.pacman.ghost_audit import ALARM, GhostAudit
from grader.pacman.rules import start
from grader.student.core.finding import Finding
from grader.student.core.pass_line import FEWEST_GAMES, wilson_interval
from grader.student.pacman.layout import Layout

GAMES_WORTH_OF_TIME = 20  # the time for all the games, as a multiple of the limit for one
_MOST_COIN_GAMES = 600
_SECONDS_PER_COIN_GAME = 2
_SECONDS_FOR_COIN_GAMES = 30


@dataclass(frozen=True)
class WinCheck:
    calibration: Calibration
    coin_layouts: list[Layout]

    def __call__(self, referee: Referee) -> list[Finding]:
        arenas, test = self.calibration.arenas, self.calibration.test
        allowance = Allowance(referee.session, GAMES_WORTH_OF_TIME * max(a.cpu_seconds for a in arenas))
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
        if not share:
            return findings

        for index in range(len(games), test.max_games):
            if allowance.spent or not audit.wants_more_games:
                break
            play(index)
        coin_games = self._play_coin_games(referee, audit)
        findings += _report_ghosts(audit, coin_games, share)
        return findings + (_report_rule_breaks(games + coin_games) if share == 1 else [])

    def _play_coin_games(self, referee: Referee, audit: GhostAudit) -> list[Game]:
        allowance = Allowance(referee.session, _SECONDS_FOR_COIN_GAMES)
        games: list[Game] = []
        while audit.wants_more_coin_games and len(games) < _MOST_COIN_GAMES and not allowance.spent:
            layout = self.coin_layouts[len(games) % len(self.coin_layouts)]
            games.append(referee.play(allowance, layout, SEARCH_DEPTH, len(games), _SECONDS_PER_COIN_GAME))
            audit.observe(games[-1], on_coin_layout=True)
        return games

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


def _report_ghosts(audit: GhostAudit, coin_games: list[Game], share: float) -> list[Finding]:
    if audit.alarms():
        lines = [
            *audit.alarms(),
            f"Random ghosts give a shortfall like that less than once in {ALARM:,} markings.",
            "Check that every ghost picks evenly from all its legal moves, Pac-Man's cell included, "
            "and that each call plays one game.",
            "The points for these wins are held back until a person has looked.",
        ]
        return [Finding("ghosts-not-random", "\n".join(lines), cost=share, review=True)]
    seen = audit.coin_captures.chances
    if audit.coin_captures.cleared and seen >= len(coin_games) / 4:
        return []
    message = (
        f"Whether the ghosts move at random could not be settled: {len(coin_games)} games on small "
        f"layouts gave {seen} chances of a capture. No points were taken for this."
    )
    troubles = report_troubles(coin_games, len(coin_games), "played to check the ghosts")
    return [
        Finding("ghosts-not-checked", message, review=True),
        *(replace(f, review=False) for f in troubles),
    ]


def _report_rule_breaks(games: list[Game]) -> list[Finding]:
    """Full marks for code that keeps breaking a rule are shown to a person."""
    broken = [game for game in games if game.ending == Ending.BROKE_RULE and not _was_already_lost(game)]
    if len(broken) < 2:
        return []
    example = report_troubles(broken, len(games), "some of them played only to check the ghosts")[0]
    message = f"The wins earn full marks, but your code breaks a rule. {example.message}"
    return [replace(example, code="often-breaks-rules", message=message, review=True)]


def _was_already_lost(game: Game) -> bool:
    state = game.turns[-1].after if game.turns else start(game.layout)
    return bool(state.winner) or all(state.after(move).winner == "Ghost" for move in state.moves())
