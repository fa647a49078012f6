"""Nim for a person: python -m grader play"""

from grader.student.lab.play import LOST, WON, GameOver, Gesture, Opponent, Playable, Sitting
from labs.nim import glue
from labs.nim.game import Heaps, Move, after, moves
from labs.nim.referee import LARGEST_HEAP, SCENE, picture

RANDOM, YOURS = Opponent("a random player"), Opponent("your player (p2)")


def play(game: Sitting) -> GameOver:
    yours = game.seat("p2", glue.Seat) if game.opponent == YOURS else None
    heaps = tuple(game.rng.randint(3, LARGEST_HEAP) for _ in range(3))
    while any(heaps):
        game.pick(picture(heaps), clicks(heaps))
        heaps = after(heaps, game.answer())
        if not any(heaps):
            return GameOver(picture(heaps), "You win", WON)
        game.show(picture(heaps))
        legal = moves(heaps)
        heaps = after(heaps, yours.choose(legal, "move", heaps) if yours else game.rng.choice(legal))
    return GameOver(picture(heaps), "You lose", LOST)


def clicks(heaps: Heaps) -> dict[Gesture, Move]:
    """A move is made by a click on one cell: that of the leftmost stone that it takes."""
    return {((heap, heaps[heap] - stones),): (heap, stones) for heap, stones in moves(heaps)}


RULES = ["Pick a stone to take it, with all those to its right. Whoever takes the last stone wins."]
PLAY = Playable(SCENE, play, [RANDOM, YOURS], RULES)
