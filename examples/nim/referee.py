"""One game against an opponent who moves at random. It runs in the marker, out of the student's reach."""

from grader.student.lab import Game
from grader.student.watch.scene import Frame, Look, Scene
from grader.student.watch.scene_recording import record_scene
from labs.nim.game import Heaps, after, moves

LARGEST_HEAP = 7
STONE = Look("ball", "yellow")
SCENE = Scene({"o": STONE}, legend={"stone": STONE}, title="Nim")


def play(game: Game) -> float:
    history = [tuple(game.rng.randint(3, LARGEST_HEAP) for _ in range(3))]
    game.replay = lambda: record_scene(SCENE, map(picture, history))
    player = game.seat()
    while True:
        history.append(after(history[-1], player.choose(moves(history[-1]), "move", history[-1])))
        if not any(history[-1]):
            return 1
        history.append(after(history[-1], game.rng.choice(moves(history[-1]))))
        if not any(history[-1]):
            return 0


def picture(heaps: Heaps) -> Frame:
    return Frame([("o" * size).ljust(LARGEST_HEAP) for size in heaps])
