"""Pac-Man against fuzzy ghosts, for a person: python -m grader play"""

from __future__ import annotations

from random import Random

from grader.student.lab import Illegal
from grader.student.lab.play import GameOver, Opponent, Playable, Sitting
from grader.student.watch.scene import Layer
from labs.arcade import State, step
from labs.arcade.replay import Overlay, ending, frame, scene
from labs.arcade.steering import HOW_SHE_MOVES, TICK_SECONDS, her_move
from labs.fuzzy.game import RULES, new_game
from labs.fuzzy.play_glue import Ghosts
from labs.fuzzy.replay import LAYER, LEGEND, TITLE, tagged
from labs.fuzzy.transcript import follow

CHASE_CHANCE = 0.5

PLAIN = Opponent(
    "plain ghosts", "They have no rules yet. At each junction, they choose at random to chase you or not."
)
YOURS = Opponent("your fuzzy ghosts (p1, p2)", "Each ghost shows the behaviour that your rules chose for it.")


def play(game: Sitting) -> GameOver:
    yours = game.seat("p2", Ghosts) if game.opponent == YOURS else None
    state, overlay = new_game(), Overlay()
    while not state.over:
        move = her_move(game, frame(state, overlay), state.maze, state)
        if yours:
            state, overlay = _follow(state, yours.call("reply", state.to_data(), move))
        else:
            state = step(state, move, _plain_move, game.rng)
    return GameOver(frame(state, overlay), ending(state), state.score)


def _follow(state: State, line: str) -> tuple[State, Overlay]:
    try:
        after, decisions = next(follow(state, [line]))
    except ValueError:
        raise Illegal(f"A behaviour must be one word, and your ghosts chose: {line}") from None
    return after, tagged(after, decisions)


def _plain_move(state: State, i: int, rng: Random) -> str:
    maze, ghost = state.maze, state.ghosts[i]
    onward = maze.onward[ghost.cell][ghost.heading]
    if rng.random() >= CHASE_CHANCE:
        return rng.choice(onward)
    return (maze.away_from if ghost.edible else maze.towards)(ghost.cell, state.pacman, onward)


HOW_TO_PLAY = [
    f"Eat the pills, and keep away from the ghosts. You have {RULES.lives} lives.",
    f"A power pill turns them blue for a while. Eat them then, for {RULES.ghost_points[0]} points and more.",
    HOW_SHE_MOVES,
]
PLAY = Playable(scene([Layer(LAYER)], TITLE, LEGEND), play, [PLAIN, YOURS], HOW_TO_PLAY, TICK_SECONDS)
