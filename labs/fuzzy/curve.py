"""Draw how a learner's score changed as it trained."""

from __future__ import annotations

from collections.abc import Sequence
from statistics import fmean

from grader.student.chart import Panel, Series, line_chart
from labs.fuzzy.runs import Played, run_score

WINDOW = 10


def recent_mean(scores: Sequence[float]) -> float:
    return fmean(scores[-WINDOW:])


def learning_curve(games: Sequence[Played], games_before: int = 0) -> str:
    """An SVG. `games_before` counts the training games behind a table that was loaded."""
    scores = [game.score for game in games if game.training]
    means = [recent_mean(scores[max(0, end - WINDOW) : end]) for end in range(1, len(scores) + 1)]
    series = [
        Series("each game", list(enumerate(scores, games_before + 1)), dashed=True),
        Series(f"mean of the last {WINDOW}", list(enumerate(means, games_before + 1))),
    ]
    tested = {"test games": run_score(games)} if len(scores) < len(games) else {}
    return line_chart([Panel(series, "Training game", "Score", references=tested)], title="Learning curve")
