"""What the arcade labs share when a person plays Pac-Man."""

from __future__ import annotations

from grader.student.lab.play import Sitting
from grader.student.watch.scene import Frame
from labs.arcade import DEATH, NEW_LEVEL, Observation, State
from labs.arcade.maze import Maze
from labs.arcade.replay import PACMAN

TICK_SECONDS = 0.17
HOW_SHE_MOVES = (
    "Pac-Man never stops. Ask for a turn early, and she takes it at the next opening. "
    "If you press nothing, she follows the corridor."
)


def her_move(game: Sitting, picture: Frame, maze: Maze, now: State | Observation) -> str:
    """Show the picture, and get the person's move. After a death or a new level, the game waits for them."""
    onward = maze.onward[now.pacman][now.heading]
    ahead = now.heading if now.heading in onward else onward[0]
    game.steer(
        picture, PACMAN, maze.moves[now.pacman], ahead, hold=bool({DEATH, NEW_LEVEL} & set(now.events))
    )
    move: str = game.answer()
    return move
