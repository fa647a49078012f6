"""The two kinds of fault that are never a student's."""


class SetupError(Exception):
    """Marking cannot start. The message tells the instructor what to put right."""


class MarkerFault(Exception):
    """Something went wrong in a job that is not the student's doing."""
