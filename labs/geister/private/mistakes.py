"""The usual mistakes, each as an edit of the model answer, with what to tell a student who makes it."""

from grader.lab import Edit, Mistake


def _mistake(code: str, message: str, file: str, *changes: tuple[str, str]) -> Mistake:
    return Mistake(code, message, [Edit(file, old, new) for old, new in changes])


OPENINGS = [
    _mistake(
        "wrong-first-and-second-move",
        "Features 8 and 9 are about each owner's first two moves, not the game's first two plies.",
        "p1.py",
        ("if ply < 4:", "if ply < 2:"),
        ("FIRST_MOVE if ply < 2", "FIRST_MOVE if ply < 1"),
    ),
    _mistake(
        "turns-counted-as-plies",
        "`plies` counts the moves of both players together; you read twice as many.",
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
        "A move off the board is counted. It must not be: only a good piece can make it.",
        "p1.py",
        ("            break  #", "            vectors[move.piece][FORWARDS] += 1\n            break  #"),
    ),
]
ENCOUNTERS = [
    _mistake(
        "capture-counted-twice",
        "A capture is also counted as a threat or an escape. Those are moves that capture nothing.",
        "p1.py",
        ("elif target in contact:", "if target in contact:"),
    ),
    _mistake(
        "escape-into-contact",
        "A move from contact into contact is a threat, and not an escape as well.",
        "p1.py",
        (
            "elif board.squares[move.piece] in",
            "if target not in board.occupants and board.squares[move.piece] in",
        ),
    ),
    _mistake(
        "moving-piece-counted-as-staying",
        "The piece that moves is also counted as staying.",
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
        "You return 1 - badness. A vector far from the good mean is bad: d_good goes on top.",
        "p2.py",
        ("return d_good /", "return d_bad /"),
    ),
]
FOLDS = [
    _mistake(
        "folds-split-a-game",
        "Your folds split a game: some of its pieces are trained on and others tested. "
        "Deal out whole games, not rows.",
        "p2.py",
        (
            "    accuracies = []\n",
            "    games = [[row] for game in games for row in game]\n    accuracies = []\n",
        ),
    ),
    _mistake(
        "trained-on-the-held-out-fold",
        "The held-out fold is among the rows that you pass to fit, so the accuracy flatters.",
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
        "A badness of exactly 0.5 is called bad. A piece is called bad only above 0.5.",
        "p2.py",
        ("badness_of(x) > 0.5", "badness_of(x) >= 0.5"),
    ),
]
SPLITS = [
    _mistake(
        "impurities-not-weighted",
        "The two sides' impurities must be weighted by their numbers of rows.",
        "p3.py",
        (
            "(left * gini(left, left_bad) + right * gini(right, right_bad)) / size",
            "(gini(left, left_bad) + gini(right, right_bad)) / 2",
        ),
    ),
    _mistake(
        "tie-goes-to-the-last-split",
        "Of equally good splits you take the last. Take the first: compare with <, not <=.",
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
        "predict returns the leaf's majority. It must return the share of its rows that are bad.",
        "p3.py",
        ("return float(tree)", "return float(tree > 0.5)"),
    ),
]
THRESHOLDS = [
    _mistake(
        "threshold-on-a-value",
        "Your thresholds lie on a value of the feature. They belong halfway to the next.",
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
