"""An axis of a chart: round numbers to mark, and where a value falls."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

_MOST_STEPS = 7


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    start: float  # where `low` is drawn
    end: float
    ticks: list[float]
    logarithmic: bool = False

    def __call__(self, value: float) -> float:
        """A value beyond the axis is drawn at its end."""
        scale = math.log if self.logarithmic else float
        low, at, high = map(scale, (self.low, min(max(value, self.low), self.high), self.high))
        return round(self.start + (self.end - self.start) * (at - low) / (high - low), 1)


def linear_axis(values: Sequence[float], start: float, end: float, widen: bool, whole: bool = False) -> Axis:
    """With `widen`, it runs from one round number to another."""
    low, high = min(values), max(values)
    if math.isclose(low, high, abs_tol=1e-12):
        room = abs(low) / 2 if low and not whole else 1
        low, high = low - room, high + room
    power = 10.0 ** math.floor(math.log10((high - low) / _MOST_STEPS))
    step = next(n * power for n in (1, 2, 5, 10, 20) if (high - low) / (n * power) <= _MOST_STEPS)
    step = max(step, 1) if whole else step
    first, last = round(low / step, 9), round(high / step, 9)
    if widen:
        first, last = math.floor(first), math.ceil(last)
        low, high = first * step, last * step
    return Axis(low, high, start, end, [n * step for n in range(math.ceil(first), math.floor(last) + 1)])


def log_axis(values: Sequence[float], start: float, end: float) -> Axis:
    if min(values) <= 0:
        raise ValueError(f"A logarithmic axis cannot show {min(values):g}.")
    first = math.floor(math.log10(min(values)))
    last = max(math.ceil(math.log10(max(values))), first + 1)
    powers = range(first, last + 1, math.ceil((last - first) / _MOST_STEPS))
    return Axis(10.0**first, 10.0**last, start, end, [10.0**power for power in powers], logarithmic=True)
