"""Problem 3: the paper's three ways to fit a game of simultaneous moves into a tree.

Return a model: an object with the same five methods as SnakeModel in labs/snake/model.py. Its
sample() gives the position `state`. What a model's states look like is up to you. Nobody moves
once the game is over. The kinds are:

joint             Only `me` moves. An action is two letters: one of my game.choices, then one of
                  the opponent's, such as "EN".
alternating_draw  I pick one of my game.choices, then the opponent picks one of its own. Only then
                  is the turn played, by the real rules.
alternating       The same, but the cell that I have just picked is a wall to the opponent. If that
                  leaves it no safe move, its one action is forward, and it crashes. So I win,
                  unless I crash too.

A playout is game.random_playout(position, rng). In the middle of a turn, first finish the turn
with one rng.choice of the opponent's sorted actions, even when there is only one.

Try it:  python p3.py

Do not change what is already written in this file. Replace `raise NotImplementedError`
with your code, and add any functions and standard-library imports that you need.
"""

from __future__ import annotations

# BEGIN SOLUTION
from collections.abc import Sequence
from random import Random

# END SOLUTION
from typing import Any

import grader
from labs.snake import game

# BEGIN SOLUTION
HalfTurn = tuple[game.State, str]  # a position, and my move if I have already picked it


def seated(me: int, mine: str, theirs: str) -> tuple[str, str]:
    """The two moves, player 0's first."""
    return (mine, theirs) if me == 0 else (theirs, mine)


class Joint:
    """I choose for both snakes, so I expect the opponent to help me."""

    def __init__(self, start: game.State, me: int) -> None:
        self.start, self.me = start, me

    def sample(self, rng: Random) -> game.State:
        return self.start

    def players(self, state: game.State) -> Sequence[int]:
        return () if state.result else (self.me,)

    def actions(self, state: game.State, player: int) -> Sequence[str]:
        replies = game.choices(state, 1 - self.me)
        return [mine + theirs for mine in game.choices(state, self.me) for theirs in replies]

    def step(self, state: game.State, joint: tuple[str, ...], rng: Random) -> game.State:
        pair = joint[0]
        return game.step(state, seated(self.me, pair[0], pair[1]))

    def playout(self, state: game.State, depth: int, rng: Random) -> game.Values:
        return game.random_playout(state, rng)


class AlternatingDraw:
    """The opponent sees my move before it picks its own."""

    def __init__(self, start: game.State, me: int) -> None:
        self.start, self.me = start, me

    def sample(self, rng: Random) -> HalfTurn:
        return self.start, ""

    def players(self, half: HalfTurn) -> Sequence[int]:
        state, mine = half
        if state.result:
            return ()
        return (1 - self.me,) if mine else (self.me,)

    def actions(self, half: HalfTurn, player: int) -> Sequence[str]:
        state, _ = half
        return game.choices(state, player)

    def step(self, half: HalfTurn, joint: tuple[str, ...], rng: Random) -> HalfTurn:
        state, mine = half
        return (self.play_turn(state, mine, joint[0]), "") if mine else (state, joint[0])

    def playout(self, half: HalfTurn, depth: int, rng: Random) -> game.Values:
        state, mine = half
        if mine:
            state = self.play_turn(state, mine, rng.choice(self.actions(half, 1 - self.me)))
        return game.random_playout(state, rng)

    def play_turn(self, state: game.State, mine: str, theirs: str) -> game.State:
        return game.step(state, seated(self.me, mine, theirs))


class Alternating(AlternatingDraw):
    """I get to a cell first, so I expect never to meet the opponent head on."""

    def actions(self, half: HalfTurn, player: int) -> Sequence[str]:
        state, mine = half
        if mine:
            my_cell = game.NEXT[state.heads[self.me]][mine]
            state = state._replace(taken=state.taken | {my_cell})
        return game.choices(state, player)

    def play_turn(self, state: game.State, mine: str, theirs: str) -> game.State:
        after = super().play_turn(state, mine, theirs)
        seized = after.heads[0] == after.heads[1] and after.heads[0] not in state.taken
        return after._replace(result=game.WINS[self.me]) if seized else after


KINDS = {"joint": Joint, "alternating": Alternating, "alternating_draw": AlternatingDraw}
# END SOLUTION


def make_model(state: game.State, me: int, kind: str) -> Any:
    # BEGIN SOLUTION
    return KINDS[kind](state, me)
    # END SOLUTION


if __name__ == "__main__":
    grader.run_lab(__file__)
