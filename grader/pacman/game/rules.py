"""The rules of the game, as the marker knows them. `solutions/` states them again, independently.

A *turn* is one actor's move; a *round* is a turn by everyone, Pac-Man first.
"""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from grader.student.pacman.layout import Layout
from grader.student.pacman.variant import STAY, Cell

POSITIONS_REMEMBERED = 20_000  # games on a small board pass through the same few again and again


class State(NamedTuple):
    """A position. It holds no score, so equal positions are equal states."""

    layout: Layout
    pacman: Cell
    ghosts: tuple[Cell, ...]
    food: frozenset[Cell]
    mover: int = 0  # whose turn it is, as an index into the layout's actors
    winner: str | None = None

    @property
    def actor(self) -> str:
        return self.layout.actors[self.mover]

    @property
    def turns_per_round(self) -> int:
        return len(self.ghosts) + 1

    def moves(self) -> list[str]:
        """The mover's legal moves, alphabetically; just STAY for a stuck ghost."""
        if self.mover == 0:
            return list(self.layout.exits[self.pacman])
        exits = self.layout.exits[self.ghosts[self.mover - 1]]
        return [move for move, cell in exits.items() if cell not in self.ghosts] or [STAY]

    def after(self, move: str) -> "State":
        layout, pacman, ghosts, food, mover, _ = self
        if mover == 0:
            pacman = layout.exits[pacman][move]
            if pacman in food and pacman not in ghosts:
                food = food - {pacman}
        elif move != STAY:
            ghosts = (*ghosts[: mover - 1], layout.exits[ghosts[mover - 1]][move], *ghosts[mover:])
        winner = "Ghost" if pacman in ghosts else None if food else "Pacman"
        return State(layout, pacman, ghosts, food, (mover + 1) % (len(ghosts) + 1), winner)

    def draw(self) -> str:
        return self.layout.draw(self.pacman, self.ghosts, self.food)


class Turn(NamedTuple):
    before: State
    move: str
    after: State

    @property
    def points(self) -> int:
        variant = self.before.layout.variant
        points = variant.moving_score if self.before.mover == 0 else 0
        points += variant.food_score * (len(self.before.food) - len(self.after.food))
        return (
            points + {"Pacman": variant.win_score, "Ghost": variant.eaten_score, None: 0}[self.after.winner]
        )


Strategy = Callable[[State], str]


def start(layout: Layout) -> State:
    return State(layout, layout.pacman, layout.ghosts, layout.food)


def play(layout: Layout, pacman: Strategy, ghosts: Strategy, max_rounds: int) -> Iterator[Turn]:
    state = start(layout)
    for _ in range(max_rounds * state.turns_per_round):
        move = (ghosts if state.mover else pacman)(state)
        turn = Turn(state, move, state.after(move))
        yield turn
        state = turn.after
        if state.winner:
            return


def replay(layout: Layout, moves: Iterable[str]) -> Iterator[Turn]:
    """The turns of a game whose moves are known to be legal."""
    state = start(layout)
    for move in moves:
        turn = _take_turn(state, move)
        yield turn
        state = turn.after


@lru_cache(POSITIONS_REMEMBERED)
def _take_turn(state: State, move: str) -> Turn:
    return Turn(state, move, state.after(move))


def random_player(rng: random.Random) -> Strategy:
    """A forced move uses a random number; a stuck ghost does not."""

    def choose(state: State) -> str:
        moves = state.moves()
        return STAY if moves == [STAY] else rng.choice(moves)

    return choose


def seeded_game(layout: Layout, max_rounds: int) -> list[Turn]:
    """The game of P1 and P3: everyone moves at random, from the layout's seed."""
    everyone = random_player(random.Random(layout.seed))
    return list(play(layout, everyone, everyone, max_rounds))


def transcript(layout: Layout, turns: Iterable[Turn]) -> str:
    variant = layout.variant
    lines = [variant.seed_line(layout.seed), "0", *layout.rows]
    score, winner = 0, None
    for number, turn in enumerate(turns, 1):
        score += turn.points
        winner = turn.after.winner
        lines += [variant.move_line(number, turn.before.actor, turn.move), turn.after.draw()]
        lines.append(variant.score_line(score))
    return "\n".join([*lines, variant.result_line(winner or "Draw")])
