"""Pac-Man who cannot see round corners, for a person: python -m grader play"""

from __future__ import annotations

from grader.student.lab.play import GameOver, Opponent, Playable, Sitting
from labs.arcade import Observation, State
from labs.arcade.replay import Overlay, ending, frame
from labs.arcade.steering import HOW_SHE_MOVES, TICK_SECONDS, her_move
from labs.hidden_ghosts import game as rules
from labs.hidden_ghosts.memory import Memory
from labs.hidden_ghosts.pictures import BELIEFS, SIGHT, as_she_knows_it, record_game, scene_with
from labs.hidden_ghosts.play_glue import Beliefs

UNAIDED = Opponent("the ghost team", "What one ghost sees, they all know.")
AIDED = Opponent(
    "the team, with your beliefs (p1)",
    "Once she has seen a ghost, the maze glows in its colour where your code thinks that it is.",
)


def play(game: Sitting) -> GameOver:
    yours = game.seat("p1", Beliefs) if game.opponent == AIDED else None
    memory = Memory(rules.load_mazes())
    states: list[State] = []
    beliefs: list[object] = []
    game.replay = lambda: record_game(states, beliefs)

    def choose(obs: Observation) -> str:
        memory.update(obs)
        beliefs.append(yours.call("after", obs) if yours else ())
        return her_move(game, as_she_knows_it(obs, memory, beliefs[-1]), memory.maze, obs)

    for state in rules.play(memory.mazes, choose, game.rng):
        states.append(state)
    return GameOver(frame(state, Overlay()), ending(state), state.score)


HOW_TO_PLAY = [
    "You see only what Pac-Man sees: straight along the lit corridors. Four ghosts move in the dark.",
    f"Eat pills, and a power pill to make the ghosts edible. You have {rules.RULES.lives} lives, and "
    f"{rules.RULES.game_ticks:,} ticks. Afterwards, the replay shows where the ghosts were.",
    HOW_SHE_MOVES,
]
PLAY = Playable(scene_with([SIGHT, *BELIEFS]), play, [UNAIDED, AIDED], HOW_TO_PLAY, TICK_SECONDS)
