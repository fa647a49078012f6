"""The levels of containment, in words for the instructor."""

from enum import StrEnum


class Level(StrEnum):
    """How strongly student code is contained, weakest first."""

    LIMITS = "limits"
    LANDLOCK = "landlock"
    BUBBLEWRAP = "bubblewrap"

    @property
    def strength(self) -> int:
        return list(Level).index(self)


_DESCRIPTIONS = {
    Level.LIMITS: (
        "Time, memory and output are limited, and nothing else is contained: a submission can read and "
        "change your files, the answers and marks included, and use the network."
    ),
    Level.LANDLOCK: (
        "A submission cannot read your files, write outside its scratch folder or use the network. "
        "It can still tell whether a file that it names exists, and its size."
    ),
    Level.BUBBLEWRAP: (
        "A submission sees only Python and its own files. It cannot write outside its scratch folder, "
        "use the network or see other processes."
    ),
}


def describe(level: Level) -> str:
    return _DESCRIPTIONS[level]
