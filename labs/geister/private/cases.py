"""The cases of Problems 1 to 3, made from games between the public bots."""

import random
from collections.abc import Iterator, Sequence

from labs.geister.game.board import PIECES
from labs.geister.game.bots import BOTS, play
from labs.geister.game.notation import write_moves
from labs.geister.game.rules import MOST_PLIES, Game
from labs.geister.glue import FEATURES, Case, Row
from labs.geister.solutions.p1 import features

REPLAYS = 6
CASES = 10
QUERIES = 24
_TREE_SHAPES = [(1, 1), (2, 1), (2, 20), (3, 10), (4, 1), (4, 5), (5, 3), (6, 8), (8, 1), (8, 2)]


def _any_game(rng: random.Random) -> Game:
    first, second = rng.sample(BOTS, 2)
    return play(first, second, rng)


def _leaves(game: Game) -> bool:
    return game.until(len(game.moves) - 1).board.target(game.moves[-1]) is None


def _replays(rng: random.Random, wanted: range) -> Iterator[Case]:
    """Every other game ends with a piece leaving the board."""
    for number in range(REPLAYS):
        game = _any_game(rng)
        while _leaves(game) != bool(number % 2):
            game = _any_game(rng)
        yield {"moves": write_moves(game.moves), "bad": sorted(game.bad), "features": list(wanted)}


def openings(rng: random.Random) -> Iterator[Case]:
    return _replays(rng, range(FEATURES.index("forward")))


def steps(rng: random.Random) -> Iterator[Case]:
    return _replays(rng, range(FEATURES.index("forward"), FEATURES.index("captures")))


def encounters(rng: random.Random) -> Iterator[Case]:
    return _replays(rng, range(FEATURES.index("captures"), len(FEATURES)))


def _rows(rng: random.Random, count: int) -> list[Row]:
    """Some of one bot's pieces, so that there is a habit to find and the kinds are not evenly split."""
    bot = rng.choice(BOTS)
    rows: list[Row] = []
    while len(rows) < 2 * count:
        game = play(bot, rng.choice(BOTS), rng)
        vectors = features(game, MOST_PLIES)
        rows += [(vectors[piece], piece in game.bad) for piece in PIECES[0]]
    return rng.sample(rows, count)


def _line(x: Sequence[float]) -> str:
    return " ".join(f"{number:g}" for number in x)


def _lines(rows: list[Row]) -> list[str]:
    return [f"{_line(x)}: {'bad' if is_bad else 'good'}" for x, is_bad in rows]


def prototypes(rng: random.Random) -> Iterator[Case]:
    for _ in range(CASES):
        rows = _rows(rng, 45)
        yield {"rows": _lines(rows[4:]), "queries": [_line(x) for x, _ in rows[:4]]}


def splits(rng: random.Random) -> Iterator[Case]:
    """The queries are training rows, which go the same way wherever in its gap a threshold lies."""
    for depth, min_leaf in _TREE_SHAPES:
        rows = _rows(rng, 80)
        queries = [_line(x) for x, _ in rows[:QUERIES]]
        yield {"depth": depth, "min_leaf": min_leaf, "rows": _lines(rows), "queries": queries}


def thresholds(rng: random.Random) -> Iterator[Case]:
    """One feature and room for a leaf a row: the answers are the same in whatever order splits are chosen."""
    for _ in range(CASES):
        kinds = rng.sample([False, True] * 4, 8)
        rows: list[Row] = [((value,), is_bad) for value, is_bad in zip(rng.sample(range(0, 32, 2), 8), kinds)]
        yield {"depth": 8, "min_leaf": 1, "rows": _lines(rows), "queries": list(map(str, range(-1, 32)))}


def folds(rng: random.Random) -> Iterator[Case]:
    """Games differ in size, so that no way of dealing out rows keeps them whole by luck."""
    for _ in range(CASES):
        games = []
        for number in range(rng.randrange(21, 30)):
            kinds = [rng.random() < 0.5 for _ in range(rng.randrange(2, 7))]
            rows: list[Row] = [((number, rng.randrange(16) + 4 * is_bad), is_bad) for is_bad in kinds]
            games.append(", ".join(_lines(rows)))
        yield {"games": games}


PROTOTYPE_EXAMPLES = [
    {"rows": ["0 0: good", "2 0: good", "4 4: bad"], "queries": ["1 0", "4 4", "4 0"]},
    {"rows": ["0 2: good", "2 0: good", "1 1: bad"], "queries": ["1 1", "5 0"]},  # the two means are equal
]
SPLIT_EXAMPLES = [
    {"depth": 0, "min_leaf": 1, "rows": ["0: good", "1: good", "2: good", "6: bad"], "queries": ["0", "6"]},
    {"depth": 1, "min_leaf": 1, "rows": ["0: good", "1: good", "2: good", "6: bad"], "queries": ["2", "6"]},
    {"depth": 1, "min_leaf": 2, "rows": ["0: good", "1: good", "2: good", "6: bad"], "queries": ["1", "2"]},
    {"depth": 1, "min_leaf": 1, "rows": ["0 0: good", "1 1: bad"], "queries": ["0 1", "1 0"]},  # a tie
    {  # no one split helps, though two would
        "depth": 2,
        "min_leaf": 1,
        "rows": ["0 0: good", "0 1: bad", "1 0: bad", "1 1: good"],
        "queries": ["0 0", "0 1"],
    },
]
THRESHOLD_EXAMPLES = [
    {"depth": 1, "min_leaf": 1, "rows": ["2: good", "6: bad"], "queries": ["3", "4", "4.5"]}
]
