"""Three small games on which problem 2's search is checked: solo, in turns, and both at once."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import NamedTuple


class Hand(NamedTuple):
    sides: int
    points: int
    stopped: bool


class Dice:
    """Alone, roll towards a target without passing it. The die is a secret, so each sample guesses it."""

    def __init__(self, target: int) -> None:
        self.target = target

    def sample(self, rng: Random) -> Hand:
        return Hand(rng.choice([2, 4, 6]), 1, stopped=False)

    def players(self, hand: Hand) -> Sequence[int]:
        return () if hand.stopped or hand.points >= self.target else (0,)

    def actions(self, hand: Hand, player: int) -> Sequence[str]:
        return ["double", "roll", "stop"] if hand.points % 2 else ["roll", "stop"]

    def step(self, hand: Hand, joint: tuple[str, ...], rng: Random) -> Hand:
        if joint[0] == "stop":
            return hand._replace(stopped=True)
        gain = hand.points if joint[0] == "double" else rng.choice(range(1, hand.sides + 1))
        return hand._replace(points=hand.points + gain)

    def playout(self, hand: Hand, depth: int, rng: Random) -> Sequence[float]:
        """The points held, less a little for each step taken."""
        return ((hand.points if hand.points <= self.target else 0) / 8 - depth / 32,)


class Pile(NamedTuple):
    stones: int
    mover: int


class Nim:
    """Two players take turns to remove 1, 2 or 3 stones. Whoever takes the last one wins."""

    def __init__(self, stones: int, first: int) -> None:
        self.start = Pile(stones, first)

    def sample(self, rng: Random) -> Pile:
        return self.start

    def players(self, pile: Pile) -> Sequence[int]:
        return (pile.mover,) if pile.stones else ()

    def actions(self, pile: Pile, player: int) -> Sequence[str]:
        return ["1", "2", "3"][: pile.stones]

    def step(self, pile: Pile, joint: tuple[str, ...], rng: Random) -> Pile:
        return Pile(pile.stones - int(joint[0]), 1 - pile.mover)

    def playout(self, pile: Pile, depth: int, rng: Random) -> Sequence[float]:
        while pile.stones:
            pile = self.step(pile, (rng.choice(self.actions(pile, pile.mover)),), rng)
        return (0.0, 1.0) if pile.mover == 0 else (1.0, 0.0)


Rounds = tuple[str, ...]  # the pairs of actions played so far, such as "ax"


class Duel:
    """Each round player 0 picks a or b while player 1 picks x, y or z. Each pair pays both of them."""

    def __init__(self, rounds: int, pay: dict[str, tuple[int, int]]) -> None:
        self.rounds, self.pay = rounds, pay

    def sample(self, rng: Random) -> Rounds:
        return ()

    def players(self, played: Rounds) -> Sequence[int]:
        return (0, 1) if len(played) < self.rounds else ()

    def actions(self, played: Rounds, player: int) -> Sequence[str]:
        return ["a", "b"] if player == 0 else ["x", "y", "z"]

    def step(self, played: Rounds, joint: tuple[str, ...], rng: Random) -> Rounds:
        return (*played, "".join(joint))

    def playout(self, played: Rounds, depth: int, rng: Random) -> Sequence[float]:
        return [sum(self.pay[pair][player] for pair in played) / 8 for player in (0, 1)]


TOYS = {"Dice": Dice, "Nim": Nim, "Duel": Duel}
