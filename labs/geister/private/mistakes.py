"""The usual mistakes, each as an edit of the model answer, with what to tell a student who makes it."""

from grader.lab import Edit, Mistake


def _mistake(code: str, message: str, file: str, *changes: tuple[str, str]) -> Mistake:
    return Mistake(code, message, [Edit(file, old, new) for old, new in changes])


OPENINGS = [
    _mistake(
        "wrong-first-and-second-move",
        "Features 8 and 9 are about the first two moves of each player, not of the whole game.",
        "p1.py",
        ("if ply < 4:", "if ply < 2:"),
        ("FIRST_MOVE if ply < 2", "FIRST_MOVE if ply < 1"),
    ),
    _mistake(
        "turns-counted-as-plies",
        "`plies` counts the moves of both players together. You read twice as many.",
        "p1.py",
        ("replay.moves[:plies]", "replay.moves[: 2 * plies]"),
    ),
]
STEPS = [
    _mistake(
        "forward-is-north-for-both",
        "Forward is north for player 0, but south for player 1.",
        "p1.py",
        ("FORWARD[player]", "FORWARD[0]"),
        ("BACKWARD[player]", "BACKWARD[0]"),
    ),
    _mistake(
        "leaving-move-counted",
        "You count a move off the board. Do not count it: only a good piece can make it.",
        "p1.py",
        ("            break  #", "            vectors[move.piece][FORWARDS] += 1\n            break  #"),
    ),
]
ENCOUNTERS = [
    _mistake(
        "capture-counted-twice",
        "You also count a capture as a threat or an escape. Those moves must capture nothing.",
        "p1.py",
        ("elif target in contact:", "if target in contact:"),
    ),
    _mistake(
        "escape-into-contact",
        "A move that starts and ends in contact is a threat. Do not also count it as an escape.",
        "p1.py",
        (
            "elif board.squares[move.piece] in",
            "if target not in board.occupants and board.squares[move.piece] in",
        ),
    ),
    _mistake(
        "moving-piece-counted-as-staying",
        "You count a stay for the piece that moves. Count stays only for the other pieces.",
        "p1.py",
        ("piece != move.piece and ", ""),
    ),
]
PROTOTYPES = [
    _mistake(
        "squared-distance",
        "Your distances are squared. Take the square root.",
        "p2.py",
        ("math.dist(x, good), math.dist(x, bad)", "math.dist(x, good) ** 2, math.dist(x, bad) ** 2"),
    ),
    _mistake(
        "badness-reversed",
        "You return 1 - badness. Divide d_good, not d_bad, by the sum of the two.",
        "p2.py",
        ("return d_good /", "return d_bad /"),
    ),
]
FOLDS = [
    _mistake(
        "folds-split-a-game",
        "Your folds split a game. You train on some of its pieces, and test on others. "
        "Put each whole game into one fold.",
        "p2.py",
        (
            "    accuracies = []\n",
            "    games = [[row] for game in games for row in game]\n    accuracies = []\n",
        ),
    ),
    _mistake(
        "trained-on-the-held-out-fold",
        "You also pass the test fold to fit, so the accuracy is too high. Leave that fold out.",
        "p2.py",
        (" if i % FOLDS != fold", ""),
    ),
    _mistake(
        "folds-in-blocks",
        "Your folds are blocks of neighbouring games. Game i belongs to fold i % 10.",
        "p2.py",
        ("i % FOLDS != fold", "i * FOLDS // len(games) != fold"),
        ("i % FOLDS == fold", "i * FOLDS // len(games) == fold"),
    ),
    _mistake(
        "one-half-called-bad",
        "You call a piece bad when its badness is exactly 0.5. It is bad only above 0.5.",
        "p2.py",
        ("badness_of(x) > 0.5", "badness_of(x) >= 0.5"),
    ),
]
SPLITS = [
    _mistake(
        "impurities-not-weighted",
        "You give both sides of a split the same weight. Weight each side by its number of rows.",
        "p3.py",
        (
            "(left * gini(left, left_bad) + right * gini(right, right_bad)) / size",
            "(gini(left, left_bad) + gini(right, right_bad)) / 2",
        ),
    ),
    _mistake(
        "tie-goes-to-the-last-split",
        "If two splits are equally good, you take the last. Take the first: compare with <, not <=.",
        "p3.py",
        ("if impurity < lowest:", "if impurity < lowest or (best and impurity == lowest):"),
    ),
    _mistake(
        "one-level-too-deep",
        "Your tree is one level too deep. A tree of depth 0 is a single leaf.",
        "p3.py",
        ("if depth > 0 else", "if depth >= 0 else"),
    ),
    _mistake(
        "leaves-too-small",
        "min_leaf is the fewest rows on each side of a split, not in the node that is split.",
        "p3.py",
        ("min(left, right) < min_leaf", "size < min_leaf"),
    ),
    _mistake(
        "majority-in-place-of-share",
        "Your predict returns only 0 or 1. Return the share of the leaf's rows that are bad.",
        "p3.py",
        ("return float(tree)", "return float(tree > 0.5)"),
    ),
]
THRESHOLDS = [
    _mistake(
        "threshold-on-a-value",
        "Your thresholds are values of the feature. Put each one halfway between two values.",
        "p3.py",
        ("(value + next_value) / 2", "value"),
    ),
    _mistake(
        "threshold-goes-right",
        "A value equal to the threshold must go left.",
        "p3.py",
        ("x[tree.feature] <= tree.threshold", "x[tree.feature] < tree.threshold"),
    ),
]
