"""What runs beside the student's code."""

from random import Random
from typing import Any

from labs.nim.game import Heaps


def verdict(student: Any, heaps: Heaps) -> object:
    return student.p1.is_winning(heaps)


class Seat:
    def __init__(self, student: Any, rng: Random) -> None:
        self._choose, self._rng = student.p2.choose_move, rng

    def move(self, heaps: Heaps) -> object:
        return self._choose(heaps, self._rng)
