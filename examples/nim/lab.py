"""Nim: what is asked, and how it is checked."""

from random import Random

from grader.lab import Edit, Lab, Match, Mistake, Problem, Table, WinRate
from labs.nim import glue, referee
from labs.nim.game import Heaps


def positions(rng: Random) -> list[Heaps]:
    """Half of them are lost, so that a constant answer cannot do well."""
    pairs = [(rng.randint(1, 7), rng.randint(1, 7)) for _ in range(20)]
    return [(a, b, a ^ b ^ (rng.randint(1, 7) if n % 2 else 0)) for n, (a, b) in enumerate(pairs)]


ADDS = Mistake("adds-heaps", "You add the heaps. Combine them with ^.", [Edit("p1.py", "^=", "+=")])
VERDICTS = Table("verdicts", glue.verdict, positions, mistakes=[ADDS])
LINE = WinRate(line=0.85, floor=0.6, games=60, good=0.97, poor=0.55)
GAMES = Match("random", glue.Seat, referee.play, LINE)

LAB = Lab(
    "Nim",
    [
        Problem("p1", "Who wins?", 40, ["is_winning"], [VERDICTS]),
        Problem("p2", "A player", 60, ["choose_move"], [GAMES], uses=["p1"]),
    ],
    ships=["game.py", "glue.py", "play.py", "referee.py"],
)
