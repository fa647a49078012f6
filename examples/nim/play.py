"""Nim for a person: python -m grader play"""

from dataclasses import replace

from grader.student.lab.play import LOST, WON, Ending, Opponent, Playable, Sitting
from labs.nim import glue
from labs.nim.game import after, moves
from labs.nim.referee import LARGEST_HEAP, SCENE, picture

RANDOM, YOURS = Opponent("a random player"), Opponent("your player (p2)")


def play(game: Sitting) -> Ending:
    yours = game.seat("p2", glue.Seat) if game.opponent == YOURS else None
    heaps = tuple(game.rng.randint(3, LARGEST_HEAP) for _ in range(3))
    while any(heaps):
        game.pick(
            picture(heaps), {((heap, heaps[heap] - stones),): (heap, stones) for heap, stones in moves(heaps)}
        )
        heaps = after(heaps, game.answer())
        if not any(heaps):
            return Ending(picture(heaps), "You win", WON)
        game.show(picture(heaps))
        heaps = after(
            heaps, yours.choose(moves(heaps), "move", heaps) if yours else game.rng.choice(moves(heaps))
        )
    return Ending(picture(heaps), "You lose", LOST)


RULES = ["Pick a stone to take it, with all those to its right. Whoever takes the last stone wins."]
PLAY = Playable(replace(SCENE, title="Nim"), play, [RANDOM, YOURS], RULES)
