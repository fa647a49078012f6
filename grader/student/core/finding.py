"""One thing that a check has to say. Points are only ever lost through a finding."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    cost: float = 0  # the share of the problem's points that it takes away
    review: bool = False  # whether a person should look at it
    replay: dict[str, Any] | None = None  # plain data from which a page can show the game
