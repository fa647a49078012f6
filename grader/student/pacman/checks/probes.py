"""Play a probe, a tiny position whose wrong moves are known, and judge the first round."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from grader.student.core.link import Allowance
from grader.student.pacman.checks.referee import Referee
from grader.student.pacman.layout import Layout
from grader.student.pacman.outcome import Ending, Outcome

_WATCHING_SLOWDOWN = 5
_FAULTS_TO_LOSE_PATIENCE = 2
_IMPATIENT_SHARE = 1 / 3  # of the limit; the rest is a margin for correct work


class _Named(str, Enum):
    def __str__(self) -> str:
        return str(self.value)


class Search(_Named):
    MINIMAX = "minimax"
    EXPECTIMAX = "expectimax"


class Family(_Named):
    TRAP = "trap"  # the danger shows in round k, and no sooner
    FAR_PRIZE = "far-prize"  # a win many rounds away, with the ghost walled off
    LATER_GHOST = "later-ghost"  # the danger comes from X, Y or Z
    LAST_TURN = "last-turn"  # the danger shows only with the last ghost's move in round k
    STUCK_GHOST = "stuck-ghost"  # a ghost is stuck somewhere in the search
    GAMBLE = "gamble"  # minimax: a move that usually wins against random ghosts loses by force
    DARE = "dare"  # expectimax: every move is risky, and one has far better odds
    STALL = "stall"  # expectimax: every move is risky, and the one that puts death off has far worse odds
    SURE_THING = "sure-thing"  # expectimax: a certain win against a quicker, risky one
    POUNCE = "pounce"  # minimax: a ghost can capture at once, and has no second chance
    HUNT = "hunt"  # minimax: the ghosts can force a capture in round k

    @property
    def judges_ghosts(self) -> bool:
        return self in (Family.POUNCE, Family.HUNT)

    @property
    def may_cycle(self) -> bool:
        """A correct player who sees a sure result may put it off for ever, so these need not finish."""
        return self in (Family.FAR_PRIZE, Family.HUNT)


@dataclass(frozen=True)
class WrongMove:
    """A move that no correct search can play."""

    moves: tuple[str, ...]  # of the game so far, ending with this one
    board: str  # before it
    why: str
    suits_minimax: bool  # whether minimax might play it


@dataclass(frozen=True)
class SolvedProbe:
    """A probe with its answers, which were worked out beforehand so that the kit needs no search."""

    search: Search
    family: Family
    k: int
    states: int  # that a plain search visits in a whole game
    layout: Layout
    cpu_seconds: float
    wrong_moves: Sequence[WrongMove]


class Result(Enum):
    RIGHT = auto()
    WRONG = auto()
    SPOILED = auto()  # the code crashed or broke a rule
    NOT_CHECKED = auto()  # the game never came back


@dataclass(frozen=True)
class Trial:
    probe: SolvedProbe
    result: Result
    game: Outcome | None = None  # None if there was no time left to start it
    wrong_move: WrongMove | None = None


@dataclass
class Prober:
    """Runs probes within one allowance of time."""

    referee: Referee
    allowance: Allowance
    _faults: int = 0
    _has_timed_out: bool = False

    def run(self, probe: SolvedProbe, k: int | None = None, watch: bool = False) -> Trial:
        """Play a probe, giving the code `k` if that is named. The move is judged at the probe's own depth."""
        if self.allowance.spent:
            return Trial(probe, Result.NOT_CHECKED)
        seconds = probe.cpu_seconds * (_WATCHING_SLOWDOWN if watch else 1)
        if self._has_timed_out and self._faults >= _FAULTS_TO_LOSE_PATIENCE and not k:
            seconds *= _IMPATIENT_SHARE
        game = self.referee.play(self.allowance, probe.layout, k or probe.k, "probe", seconds, watch)
        trial = _judge(probe, game)
        self._faults += trial.result in (Result.WRONG, Result.SPOILED)
        self._has_timed_out |= game.ending == Ending.TIMED_OUT
        return trial


def _judge(probe: SolvedProbe, game: Outcome) -> Trial:
    for wrong in probe.wrong_moves:
        if game.moves[: len(wrong.moves)] == wrong.moves:
            return Trial(probe, Result.WRONG, game, wrong)
    # In P6 a later broken rule is paid for in the win rate. P5 has no other check.
    is_broken = game.ending == Ending.BROKE_RULE and (probe.search == Search.MINIMAX or not game.moves)
    if is_broken or game.ending == Ending.FAILED:
        return Trial(probe, Result.SPOILED, game)
    had_the_chance = any(
        len(game.moves) >= len(wrong.moves) and game.moves[: len(wrong.moves) - 1] == wrong.moves[:-1]
        for wrong in probe.wrong_moves
    )
    return Trial(probe, Result.RIGHT if had_the_chance else Result.NOT_CHECKED, game)
