"""Read a folder of cases."""

from __future__ import annotations

import os

from grader.student.pacman.variant import CLASSIC, Variant
from grader.student.text import read_text


def case_numbers(folder: str) -> list[int]:
    """The K of each K.prob in a folder, in order."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return sorted(int(name[:-5]) for name in names if name.endswith(".prob") and name[:-5].isdecimal())


def read_expected_transcript(path: str, variant: Variant = CLASSIC) -> str:
    return variant.tidy(read_text(path))
