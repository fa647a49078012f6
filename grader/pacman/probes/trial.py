"""Play one probe with the student's code, and judge the first round."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import lru_cache

from grader.marking.sandbox.session import Allowance
from grader.pacman.games import Ending, Game, Referee
from grader.pacman.probes.bank import Probe, Search
from grader.pacman.probes.oracle import Oracle, last_food_beats_ghost
from grader.pacman.rules import POSITIONS_REMEMBERED, State, Turn
from grader.student.pacman.layout import Layout

_WATCHING_SLOWDOWN = 5
_FAULTS_TO_LOSE_PATIENCE = 2
_IMPATIENT_SHARE = 1 / 3  # of the limit; the rest is a margin for correct work


class Result(Enum):
    RIGHT = auto()
    WRONG = auto()
    SPOILED = auto()  # the code crashed or broke a rule
    NOT_CHECKED = auto()  # the game never came back


@dataclass(frozen=True)
class Trial:
    probe: Probe
    result: Result
    game: Game | None = None  # None if there was no time left to start it
    wrong_turn: Turn | None = None


@dataclass
class Prober:
    referee: Referee
    allowance: Allowance
    _faults: int = 0
    _has_timed_out: bool = False

    def run(self, probe: Probe, k: int | None = None, watch: bool = False) -> Trial:
        """The student's function is given `k`, if that is named; the move is judged at the probe's own."""
        if self.allowance.spent:
            return Trial(probe, Result.NOT_CHECKED)
        seconds = probe.cpu_seconds * (_WATCHING_SLOWDOWN if watch else 1)
        if self._has_timed_out and self._faults >= _FAULTS_TO_LOSE_PATIENCE and not k:
            seconds *= _IMPATIENT_SHARE
        game = self.referee.play(self.allowance, probe.layout, k or probe.k, "probe", seconds, watch)
        trial = self._judge(probe, game)
        self._faults += trial.result in (Result.WRONG, Result.SPOILED)
        self._has_timed_out |= game.ending == Ending.TIMED_OUT
        return trial

    @staticmethod
    def _judge(probe: Probe, game: Game) -> Trial:
        if game.ending == Ending.TIMED_OUT:
            return Trial(probe, Result.NOT_CHECKED, game)

        first_round = game.turns[: len(probe.layout.ghosts) + 1]
        judged = first_round[1:] if probe.family.judges_ghosts else first_round[:1]
        for turn in judged:
            if turn.move in _wrong_moves(probe.search, turn.before, probe.k):
                return Trial(probe, Result.WRONG, game, turn)
        # In P6 a later broken rule is paid for in the win rate. P5 has no other check.
        if game.ending == Ending.BROKE_RULE and (probe.search == Search.MINIMAX or not judged):
            return Trial(probe, Result.SPOILED, game)
        if game.ending == Ending.FAILED:
            return Trial(probe, Result.SPOILED, game)
        was_seen = any(_wrong_moves(probe.search, turn.before, probe.k) for turn in judged)
        return Trial(probe, Result.RIGHT if was_seen else Result.NOT_CHECKED, game)


def later_wrong_move(trial: Trial) -> Trial | None:
    """The trial with the first wrong move anywhere in its game, under either reading of the open rule.

    Judging stops once Pac-Man is back where he was: from there an honest player may be breaking a loop.
    """
    search, k = trial.probe.search, trial.probe.k
    visited = set()
    for turn in trial.game.turns if trial.game else ():
        state = turn.before
        if state.mover == 0:
            if (state.pacman, state.food) in visited:
                break
            visited.add((state.pacman, state.food))
        searches = state.mover == 0 or search == Search.MINIMAX
        if searches and all(turn.move in _wrong_moves(search, state, k, other) for other in (False, True)):
            return replace(trial, wrong_turn=turn)
    return None


@lru_cache(POSITIONS_REMEMBERED)
def _wrong_moves(search: Search, state: State, k: int, other_reading: bool = False) -> frozenset[str]:
    """Remembered, since a class meets the same few positions."""
    oracle = _oracle_for(state.layout, other_reading)
    judge = oracle.wrong_for_minimax if search == Search.MINIMAX else oracle.wrong_for_expectimax
    return frozenset(judge(state, k))


@lru_cache(4)
def _oracle_for(layout: Layout, other_reading: bool) -> Oracle:
    return Oracle(last_food_beats_ghost) if other_reading else Oracle()
