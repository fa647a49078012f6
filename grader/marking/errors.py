"""The kinds of fault that are never a student's."""


class SetupError(Exception):
    """Marking cannot start. `except SetupError as error: print(error)` tells what to put right."""


class ReadOnly(SetupError):
    """Nothing can be written to a folder, which can still be read."""


class Damaged(SetupError):
    """A results folder's store does not hold what was written to it."""


class MarkerFault(Exception):
    """Something went wrong in a job that is not the student's doing."""
