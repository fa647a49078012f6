"""How the checks call your code, and what they make of its answers."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from labs.geister.game.notation import read_moves, write_moves
from labs.geister.game.rules import Game, View

Case = dict[str, Any]
Row = tuple[Sequence[float], bool]

FEATURES = (
    *(f"square {square}" for square in range(8)),
    *("first move", "second move", "forward", "backward", "sideways"),
    *("captures", "escapes", "stays", "threats"),
)


def replay_of(case: Case) -> Game:
    return Game(("first", "second"), frozenset(case["bad"])).after_all(read_moves(case["moves"]))


def feature_changes(student: Any, case: Case) -> str:
    """A line for each number of plies, from none to one more than the game has: the features that changed."""
    replay = replay_of(case)
    labels = ["the start", *write_moves(replay.moves).split(), "past the end"]
    lines, before = [], [[0] * len(FEATURES)] * 16
    for plies, label in enumerate(labels):
        vectors = student.p1.features(replay, plies)
        if not _is_table(vectors):
            lines.append(f"plies = {plies}: {vectors!r:.60} is not 16 lists of 17 numbers")
            break
        changes = [
            f"piece {piece} {FEATURES[feature]} {vector[feature]:g}"
            for piece, vector in enumerate(vectors)
            for feature in case["features"]
            if vector[feature] != before[piece][feature]
        ]
        lines.append(f"plies = {plies} ({label}): {', '.join(changes) or 'no change'}")
        before = [list(vector) for vector in vectors]
    return "\n".join(lines)


def _is_table(vectors: Any) -> bool:
    def has_length(value: Any, length: int) -> bool:
        return isinstance(value, (list, tuple)) and len(value) == length

    return has_length(vectors, 16) and all(
        has_length(vector, len(FEATURES)) and all(isinstance(number, (int, float)) for number in vector)
        for vector in vectors
    )


def read_vectors(lines: Sequence[str]) -> list[list[float]]:
    return [[float(word) if "." in word else int(word) for word in line.split()] for line in lines]


def read_rows(lines: Sequence[str]) -> list[Row]:
    """A case keeps a row as one line: its numbers, a colon, then `good` or `bad`."""
    vectors, kinds = zip(*(line.split(": ") for line in lines))
    return [(x, kind == "bad") for x, kind in zip(read_vectors(vectors), kinds)]


def prototype_badness(student: Any, case: Case) -> dict[str, Any]:
    model = student.p2.fit_prototypes(read_rows(case["rows"]))
    return _answers("badness", case, lambda x: student.p2.badness(model, x))


def tree_predictions(student: Any, case: Case) -> dict[str, Any]:
    tree = student.p3.fit_tree(read_rows(case["rows"]), case["depth"], case["min_leaf"])
    return _answers("predict", case, lambda x: student.p3.predict(tree, x))


def _answers(function: str, case: Case, answer: Callable[[list[float]], Any]) -> dict[str, Any]:
    return {f"{function} for x = {x}": answer(x) for x in read_vectors(case["queries"])}


def fold_accuracies(student: Any, case: Case) -> dict[str, Any]:
    """Each vector here is a game's number and a count. The learner looks up the count."""
    games = [read_rows(game.split(", ")) for game in case["games"]]
    sizes = [len(game) for game in games]
    split: set[int] = set()

    def fit(rows: list[Row]) -> Callable[[Sequence[float]], float]:
        rows = list(rows)
        rows_from = Counter(x[0] for x, _ in rows)
        split.update(number for number, size in enumerate(sizes) if 0 < rows_from[number] < size)
        seen, bad = Counter(x[1] for x, _ in rows), Counter(x[1] for x, is_bad in rows if is_bad)
        return lambda x: bad[x[1]] / seen[x[1]] if seen[x[1]] else 0.5

    accuracies = student.p2.cross_validate(fit, games)
    return {"games split between folds": len(split), "accuracies": accuracies}


class Seat:
    """Your Player. It is sent the corpus, then views and names, and nothing else."""

    def __init__(self, student: Any, rng: random.Random, games: list[Game]) -> None:
        self._player = student.p4.Player(games, rng)

    def guess(self, view: View, opponent: str) -> Any:
        return self._player.guess(view, opponent)

    def guess_if_able(self, view: View, opponent: str) -> Any:
        """For a replay, which can do without."""
        try:
            return self.guess(view, opponent)
        except Exception:
            return None

    def move(self, view: View, opponent: str) -> Any:
        return self._player.move(view, opponent)
