"""The marked games. The opponents are the model answer's, and run in the marker."""

from types import SimpleNamespace

from grader.student.lab import Game
from labs.snake.glue import opponent
from labs.snake.referee import referee
from labs.snake.solutions import p1, p2, p3

MODEL_ANSWER = SimpleNamespace(p1=p1, p2=p2, p3=p3)


def marked_game(game: Game) -> float:
    player = opponent(MODEL_ANSWER, game.options)
    return referee(game, lambda _seat, state, them: player(state, them, game.rng))
