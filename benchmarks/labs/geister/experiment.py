"""The paper's experiment: ten-fold cross-validation by game, at four lengths."""

import random
from collections.abc import Callable
from functools import partial
from statistics import fmean

from benchmarks.labs.figures import Bar, difference, mean, print_table
from labs.geister.game.board import PIECES, owner
from labs.geister.game.bots import BOTS
from labs.geister.game.rules import EACH_KIND, Game
from labs.geister.private.learners import LEARNERS
from labs.geister.private.learners.builder import Builder
from labs.geister.private.learners.data import Classifier
from labs.geister.solutions import p1, p2, p4

LENGTHS: dict[str, Callable[[Game], int]] = {
    "5 turns": lambda game: 10,
    "10 turns": lambda game: 20,
    "half": lambda game: len(game.moves) // 2,
    "full": lambda game: len(game.moves),
}
PROTOTYPE, PER_BOT = "Prototype", "A tree per bot"

Rows = list[list[p2.Row]]  # game -> piece -> row
Folds = list[float]


def rows_at(games: list[Game], length: str) -> Rows:
    return [
        [(x, piece in game.bad) for piece, x in enumerate(p1.features(game, LENGTHS[length](game)))]
        for game in games
    ]


def _prototype(rows: list[p2.Row]) -> Classifier:
    return partial(p2.badness, p2.fit_prototypes(rows))


def _reference_tree(rows: list[p2.Row]) -> Classifier:
    return Builder(rows).grow(depth=p4.DEPTH, min_leaf=p4.MIN_LEAF).badness


def _only(games: list[Game], rows: Rows, wanted: Callable[[str], bool]) -> Rows:
    """Every game keeps its place, and so its fold."""
    return [
        [row for piece, row in enumerate(game_rows) if wanted(game.players[owner(piece)])]
        for game, game_rows in zip(games, rows, strict=True)
    ]


def one_bot(games: list[Game], rows: Rows, name: str) -> Folds:
    return p2.cross_validate(_reference_tree, _only(games, rows, name.__eq__))


def compare_learners(games: list[Game], learners: list[str], per_bot: bool) -> dict[str, dict[str, Folds]]:
    """Prints the table, and returns learner -> length -> each fold's accuracy."""
    fits = {PROTOTYPE: _prototype, **{name: LEARNERS[name] for name in learners}}
    results: dict[str, dict[str, Folds]] = {}
    for length in LENGTHS:
        rows = rows_at(games, length)
        for name, fit in fits.items():
            results.setdefault(name, {})[length] = p2.cross_validate(fit, rows)
        if per_bot:
            by_bot = [one_bot(games, rows, bot.name) for bot in BOTS]
            results.setdefault(PER_BOT, {})[length] = list(map(fmean, zip(*by_bot, strict=True)))
    print(f"\nAccuracy on {len(games):,} games; intervals are over the ten folds\n")
    print_table(
        ["Learner", *LENGTHS],
        [[name, *(f"{mean(folds):.1%}" for folds in row.values())] for name, row in results.items()],
    )
    return results


def fixed_sample(games: list[Game], size: int) -> list[Game]:
    return random.Random(0).sample(games, size)


def accuracy_bars(games: list[Game], results: dict[str, dict[str, Folds]]) -> list[Bar]:
    def lead(one: str, other: str, length: str, at_least: float) -> Bar:
        gap = difference(results[one][length], results[other][length], paired=True)
        return Bar(f"{one} - {other}, {length}", gap, at_least=at_least, format=".1%")

    best = max(LEARNERS.keys() & results.keys(), key=lambda name: (fmean(results[name]["full"]), name))
    early = rows_at(games, "5 turns")
    return [
        lead(best, PROTOTYPE, "full", 0.03),
        lead(PER_BOT, "CART", "10 turns", 0.10),
        lead(PER_BOT, "CART", "full", 0.10),
        *(
            Bar(f"Leak check: {name}, 5 turns", mean(one_bot(games, early, name)), 0.46, 0.54, format=".1%")
            for name in ("random", "hunter")
        ),
    ]


def print_strangers(games: list[Game]) -> None:
    """Each bot is read by a tree pooled from the games in which it took no part."""
    rows, rng = rows_at(games, "10 turns"), random.Random(0)
    hits: dict[str, list[float]] = {}
    for bot in BOTS:
        met = [bot.name in game.players for game in games]
        badness = _reference_tree([row for i, game in enumerate(rows) if not met[i] for row in game])
        for game, game_rows in ((games[i], rows[i]) for i in range(len(games)) if met[i]):
            pieces = rng.sample(PIECES[game.players.index(bot.name)], 8)  # so that ties fall by chance
            chances = {piece: badness(game_rows[piece][0]) for piece in pieces}
            likeliest = sorted(chances, key=chances.__getitem__)[-EACH_KIND:]
            for rule, calls in {
                "Each piece alone": chances,
                "The four likeliest": {piece: float(piece in likeliest) for piece in pieces},
                "Given that four are bad": p4.given_count(chances, EACH_KIND),
            }.items():
                right = fmean((calls[piece] > 0.5) == (piece in game.bad) for piece in pieces)
                hits.setdefault(rule, []).append(right)
    print("\nA stranger's eight pieces at 10 turns\n")
    print_table(["Rule", "Accuracy"], [[rule, f"{mean(values):.1%}"] for rule, values in hits.items()])
