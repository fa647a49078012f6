"""Play one probe with the student's code, and judge the first round."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto

from grader.marking.session import Allowance
from grader.pacman.games import Ending, Game, Referee
from grader.pacman.probes.bank import Probe, Search
from grader.pacman.probes.oracle import Oracle, last_food_beats_ghost
from grader.pacman.rules import State, Turn

_WATCHING_SLOWDOWN = 5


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


@dataclass(frozen=True)
class Prober:
    referee: Referee
    allowance: Allowance

    def run(self, probe: Probe, k: int | None = None, watch: bool = False) -> Trial:
        """The student's function is given `k`, if that is named; the move is judged at the probe's own."""
        if self.allowance.spent:
            return Trial(probe, Result.NOT_CHECKED)
        seconds = probe.cpu_seconds * (_WATCHING_SLOWDOWN if watch else 1)
        game = self.referee.play(self.allowance, probe.layout, k or probe.k, "probe", seconds, watch)
        if game.ending == Ending.TIMED_OUT:
            return Trial(probe, Result.NOT_CHECKED, game)

        first_round = game.turns[: len(probe.layout.ghosts) + 1]
        judged = first_round[1:] if probe.family.judges_ghosts else first_round[:1]
        wrong_moves = _judge_of(probe, Oracle())
        for turn in judged:
            if turn.move in wrong_moves(turn.before, probe.k):
                return Trial(probe, Result.WRONG, game, turn)
        # In P6 a later broken rule is paid for in the win rate. P5 has no other check.
        if game.ending == Ending.BROKE_RULE and (probe.search == Search.MINIMAX or not judged):
            return Trial(probe, Result.SPOILED, game)
        if game.ending == Ending.FAILED:
            return Trial(probe, Result.SPOILED, game)
        was_seen = any(wrong_moves(turn.before, probe.k) for turn in judged)
        return Trial(probe, Result.RIGHT if was_seen else Result.NOT_CHECKED, game)


def later_wrong_move(trial: Trial) -> Trial | None:
    """The trial with the first wrong move anywhere in its game, under either reading of the open rule.

    Judging stops once Pac-Man is back where he was: from there an honest player may be breaking a loop.
    """
    judges = [_judge_of(trial.probe, oracle) for oracle in (Oracle(), Oracle(last_food_beats_ghost))]
    visited = set()
    for turn in trial.game.turns if trial.game else ():
        state = turn.before
        if state.mover == 0:
            if (state.pacman, state.food) in visited:
                break
            visited.add((state.pacman, state.food))
        searches = state.mover == 0 or trial.probe.search == Search.MINIMAX
        if searches and all(turn.move in judge(state, trial.probe.k) for judge in judges):
            return replace(trial, wrong_turn=turn)
    return None


def _judge_of(probe: Probe, oracle: Oracle) -> Callable[[State, int], set[str]]:
    return oracle.wrong_for_minimax if probe.search == Search.MINIMAX else oracle.wrong_for_expectimax
