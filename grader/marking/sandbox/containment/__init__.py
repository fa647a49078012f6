"""Keep student code away from the rest of the machine, by the best means that works on it."""

from grader.marking.sandbox.containment.choice import choose_level

__all__ = ["choose_level"]
