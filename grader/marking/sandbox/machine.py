"""Fit a course's limits to this machine."""

from grader.marking.levels import Level
from grader.marking.limits import Limits
from grader.marking.sandbox.containment import choose_level
from grader.marking.sandbox.pythons import installed, path_of
from grader.marking.settings import Settings


def limits_here(settings: Settings) -> Limits:
    """The limits with this machine's containment. Raises SetupError if it cannot meet the settings."""
    limits = settings.job_limits(choose_level(Level(settings.limits.require_containment)))
    if limits.containment != Level.WASM:
        path_of(limits.python)
    return limits


def pythons_to_try(limits: Limits) -> tuple[str, ...]:
    """The versions on which code that crashed may be run again."""
    return tuple(installed()) if limits.other_pythons is None else limits.other_pythons
