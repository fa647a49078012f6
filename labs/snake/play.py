"""Snake for a person: python -m grader play"""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from grader.student.lab.play import DRAWN, LOST, WON, GameOver, Opponent, Playable, Sitting
from labs.snake import glue, replay
from labs.snake.game import DRAW, NAMES, NEXT, WINS, State, choices, distance, legal_moves, random_start, step

YOU, THEM = 0, 1

DAWDLER = Opponent("the dawdler", "It turns whenever it can, and ignores you.")
CHASER = Opponent("the chaser", "It goes for the cell in front of you, to block you.")
SCRIPTED = Opponent("your scripted player (p1)", "It goes straight until it is blocked.")
PAPER = Opponent(
    "the paper's agent (p2, p3)", "Your search, on your tree. In the paper, people won 2 games of 15."
)
YOURS = Opponent("your player (p4)", "Can you beat your own code?")


def play(game: Sitting) -> GameOver:
    their_move = _opponent(game)
    players = ("you", game.opponent.name)
    states = [random_start(game.rng)]
    game.replay = lambda: replay.record(states, players)
    while not (state := states[-1]).result:
        game.steer(replay.frame(states), NAMES[YOU], legal_moves(state, YOU), state.headings[YOU])
        theirs = their_move(state)  # while the person thinks
        states.append(step(state, (game.answer(), theirs)))
    if state.result == DRAW:
        return GameOver(replay.frame(states), replay.ending(states, players), DRAWN)
    words, result = ("You win!", WON) if state.result == WINS[YOU] else ("You crashed", LOST)
    return GameOver(replay.frame(states), words, result)


def _opponent(game: Sitting) -> Callable[[State], str]:
    """The supplied ones are weak on purpose: a strong one would be an answer to problem 4."""
    if game.opponent == DAWDLER:
        return lambda state: _dawdle(state, game.rng)
    if game.opponent == CHASER:
        return lambda state: _chase(state, game.rng)
    if game.opponent == YOURS:
        player = game.seat("p4", glue.Seat, THEM)
        return lambda state: player.choose(legal_moves(state, THEM), "choose_move", state)
    problem, name = ("p1", "scripted") if game.opponent == SCRIPTED else ("p3", "paper")
    seat = game.seat(problem, glue.Seat, YOU)
    return lambda state: seat.choose(
        legal_moves(state, THEM), "practice_opponent", state, name, game.rng.getrandbits(32)
    )


def _dawdle(state: State, rng: Random) -> str:
    return max(choices(state, THEM), key=lambda move: (move != state.headings[THEM], rng.random()))


def _chase(state: State, rng: Random) -> str:
    """It aims two cells ahead of the person. Half the time it shuns every cell where heads could meet."""
    beside, heading = NEXT[state.heads[YOU]], state.headings[YOU]
    target = NEXT[beside[heading]][heading]
    risky = list(beside.values()) if rng.random() < 0.5 else [beside[heading]]
    cells = {move: NEXT[state.heads[THEM]][move] for move in choices(state, THEM)}
    return min(cells, key=lambda move: (cells[move] in risky, distance(cells[move], target), rng.random()))


RULES = [
    "You are the green snake, A. Both snakes move at once, and their tails never move.",
    "Run into either snake and you lose. If both crash, or both enter one cell, it is a draw.",
    "The board wraps round: leave by one edge, and you come back at the other.",
]
PLAY = Playable(
    replay.scene(("you", "your opponent")), play, [DAWDLER, CHASER, SCRIPTED, PAPER, YOURS], RULES, tick=0.5
)
