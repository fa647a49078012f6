"""Rows as arrays."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from labs.geister.solutions.p2 import Row, Vector

Array = NDArray[Any]
Classifier = Callable[[Vector], float]


def as_arrays(rows: list[Row]) -> tuple[Array, Array]:
    """The vectors, one to a line, and which of them are bad."""
    return np.array([x for x, _ in rows], float), np.array([is_bad for _, is_bad in rows], bool)
