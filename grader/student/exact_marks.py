"""The weights and time limits of P1 and P3, for the marker and for `check`."""

PUBLIC_SHARE = 0.1  # the answers to these are in the student's hands
SECONDS_PER_PROBLEM = 40
SECONDS_PER_CASE = 2
_SECONDS_PER_CHARACTER = 1e-5


def seconds_for_case(expected: str) -> float:
    return SECONDS_PER_CASE + _SECONDS_PER_CHARACTER * len(expected)
