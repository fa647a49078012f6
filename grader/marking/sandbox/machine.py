"""Fit a course's limits to this machine."""

import os

from grader.marking.errors import SetupError
from grader.marking.levels import Level
from grader.marking.limits import Limits
from grader.marking.sandbox.containment import choose_level
from grader.marking.sandbox.pythons import installed, path_of
from grader.marking.settings import Settings

TOKEN_VARIABLE = "PACGRADE_MOODLE_TOKEN"


def limits_here(settings: Settings) -> Limits:
    """The limits with this machine's containment. Raises SetupError if it cannot meet the settings."""
    limits = settings.job_limits(choose_level(Level(settings.limits.require_containment)))
    path_of(limits.python)
    if limits.containment == Level.LIMITS and os.environ.get(TOKEN_VARIABLE):
        raise SetupError(f"Unset {TOKEN_VARIABLE} first: on this machine student code could read it.")
    return limits


def pythons_to_try(limits: Limits) -> tuple[str, ...]:
    """The versions on which code that crashed may be run again."""
    return tuple(installed()) if limits.other_pythons is None else limits.other_pythons
