"""The checks of a lab, as they run both at home and at marking. A referee needs only these names."""

from grader.student.lab.link import Illegal
from grader.student.lab.match import Game, Player
from grader.student.runner.plain import Opaque

__all__ = ["Game", "Illegal", "Opaque", "Player"]
