"""One game of problem 4. The grader keeps the position and the score; your code only picks moves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from grader.student.lab import Game
from labs.snake import replay
from labs.snake.game import State, legal_moves, random_start, step

Reply = Callable[[Any, State, int], str]  # (the student's seat, the position, the opponent's number) -> move


def referee(game: Game, reply: Reply) -> float:
    """Each start is played twice, once from each seat."""
    me, opponent = game.number % 2, game.options
    states = [random_start(game.shared_rng("start", game.number // 2))]
    game.replay = lambda: replay.record(states, ("you", opponent) if me == 0 else (opponent, "you"))
    seat = game.seat(me)
    while not (state := states[-1]).result:
        mine = seat.choose(legal_moves(state, me), "choose_move", state)
        theirs = reply(seat, state, 1 - me)
        states.append(step(state, (mine, theirs) if me == 0 else (theirs, mine)))
    won, lost = state.result[me] == 1, state.result[me] == 0
    return float(won - lost if opponent == "paper" else won)


def practice(game: Game) -> float:
    """The opponents are the answers to problems 1 to 3, so at home they have to be your own."""

    def reply(seat: Any, state: State, them: int) -> str:
        seed = game.rng.getrandbits(32)
        move: str = seat.choose(legal_moves(state, them), "practice_opponent", state, game.options, seed)
        return move

    return referee(game, reply)
