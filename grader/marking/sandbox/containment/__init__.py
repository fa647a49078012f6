"""Keep student code away from the rest of the machine, by the best means that works on it."""

from grader.marking.sandbox.containment.choice import choose_level
from grader.marking.sandbox.containment.levels import Level, describe, rank

__all__ = ["Level", "choose_level", "describe", "rank"]
