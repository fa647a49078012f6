"""Which moves no correct search can play, whatever its evaluation function.

The one assumption is the handout's: a win is worth far more, and a loss far less, than any other state.
A move counts as wrong only if it stays wrong when the search goes deeper, because an honest evaluation
function may itself look a little ahead.
"""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from grader.pacman.game.rules import State
from grader.student.pacman.checks.probes import Search

WIN, OPEN, LOSS = 1, 0, -1
# Wins and losses need not all have one value: a sixth of the 1,000 points between them covers the score.
ODDS_MARGIN = 0.166


class Odds(NamedTuple):
    """Against random ghosts, each under the play that makes it greatest."""

    win: float
    survive: float  # includes winning


class Oracle:
    """Remembers what it has searched, so keep one only for as long as its layout is in use."""

    def __init__(self, winner: Callable[[State], str | None] = lambda state: state.winner) -> None:
        self._winner = winner
        self.forced = cache(self._forced)
        self.odds = cache(self._odds)

    def wrong_moves(self, search: Search, state: State, k: int) -> set[str]:
        return (self.wrong_for_minimax if search == Search.MINIMAX else self.wrong_for_expectimax)(state, k)

    def wrong_for_minimax(self, state: State, k: int) -> set[str]:
        """For Pac-Man, moves that lose or let a win go. For a ghost, moves that let a forced capture go."""
        turns, per_round = k * state.turns_per_round, state.turns_per_round

        def outcome(move: str, spare_rounds: int) -> int:
            return self.forced(state.after(move), turns + spare_rounds * per_round - 1)

        if state.mover:  # a ghost may count from the start of the round, and so see fewer turns
            can_capture = self.forced(state, turns - state.mover) == LOSS
            return {move for move in state.moves() if can_capture and outcome(move, 2) != LOSS}
        if self.forced(state, turns) == WIN:
            return {move for move in state.moves() if outcome(move, 1) != WIN}
        losing = {move for move in state.moves() if outcome(move, 0) == LOSS}
        return losing if losing and self.forced(state, turns + 2 * per_round) != LOSS else set()

    def wrong_for_expectimax(self, state: State, k: int) -> set[str]:
        """A lower risk of death is not enough: how much risk food is worth is the student's own choice."""
        best = self.odds(state, k * state.turns_per_round)

        def is_wrong(move: str) -> bool:
            odds = self.odds_of(state, move, k)
            if best.win - odds.survive >= ODDS_MARGIN:
                return True  # even if every survivor were worth a win
            if best.win == 1:
                return self.odds_of(state, move, k + 1).win <= 1 - 2 * ODDS_MARGIN
            deeper = (k + 2) * state.turns_per_round
            return odds.survive == 0 and self.odds(state, deeper).survive >= 3 * ODDS_MARGIN

        return set(filter(is_wrong, state.moves()))

    def odds_of(self, state: State, move: str, rounds: int) -> Odds:
        return self.odds(state.after(move), rounds * state.turns_per_round - 1)

    def _forced(self, state: State, turns: int) -> int:
        """WIN or LOSS if a side can force that within `turns`, else OPEN."""
        if state.winner:
            return WIN if self._winner(state) == "Pacman" else LOSS
        if turns == 0:
            return OPEN
        choose, ideal = (min, LOSS) if state.mover else (max, WIN)
        best = -ideal
        for move in state.moves():
            best = choose(best, self.forced(state.after(move), turns - 1))
            if best == ideal:
                break
        return best

    def _odds(self, state: State, turns: int) -> Odds:
        if state.winner:
            won = float(self._winner(state) == "Pacman")
            return Odds(won, won)
        if turns == 0:
            return Odds(0, 1)
        wins, survivals = zip(
            *(self.odds(state.after(move), turns - 1) for move in state.moves()), strict=True
        )
        if state.mover == 0:
            return Odds(max(wins), max(survivals))
        return Odds(sum(wins) / len(wins), sum(survivals) / len(survivals))


def last_food_beats_ghost(state: State) -> str | None:
    """The other reading of the rule that the original assignment leaves open."""
    return "Pacman" if state.mover == 1 and state.food == {state.pacman} else state.winner


def plain_search_size(state: State, turns: int) -> int:
    """How many states a search with no pruning and no memory visits. Time limits are set by this."""

    @cache
    def size(state: State, turns: int) -> int:
        if state.winner or turns == 0:
            return 1
        return 1 + sum(size(state.after(move), turns - 1) for move in state.moves())

    return size(state, turns)
