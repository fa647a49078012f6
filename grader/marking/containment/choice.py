"""Find the strongest level that works here."""

from grader.marking.containment.levels import Level


def choose_level(required: Level | None = None) -> Level:
    from grader.marking.assignment import SetupError  # which imports this package

    if required and required.strength > Level.LIMITS.strength:
        raise SetupError(f"Containment '{required}' is required, but only '{Level.LIMITS}' is available.")
    return Level.LIMITS
