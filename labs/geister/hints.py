"""What is shown beside a wrong answer to Problems 1 to 3."""

from __future__ import annotations

from typing import Any

from labs.geister.glue import Case, replay_of
from labs.geister.pictures import record


def about_replay(case: Case) -> str:
    return f"Moves: {case['moves']}\nEach line below lists the features that change with one more move."


def game_with_features(case: Case, trace: str) -> dict[str, Any]:
    """The board at each ply, captioned with that ply's line."""
    return record(replay_of(case), 0, {}, captions=trace.splitlines())


def split_games(case: Case, expected: Any, got: Any) -> str | None:
    """However the rows were dealt out, which a list of known wrong answers could not cover."""
    if got["games split between folds"]:
        return "Your folds split a game. All the rows of game i belong to fold i % 10."
    return None


def training_rows(case: Case) -> str:
    settings = "".join(f"{key} = {case[key]}, " for key in ("depth", "min_leaf") if key in case)
    rows = case["rows"]
    return f"{settings}{len(rows)} rows" + (f": {', '.join(rows)}" if len(rows) < 10 else "")


def about_games(case: Case) -> str:
    return f"{len(case['games'])} short games. The `fit` here notes any game of which it gets only a part."
