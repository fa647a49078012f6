"""What is marked in Lab 4, and how. README.md gives the measurements behind the lines."""

from functools import partial

from grader.lab import Lab, Match, Mean, Measured, Problem, Table, Trace, WinRate
from labs.geister import glue, hints, referee
from labs.geister.game.board import START
from labs.geister.game.bots import BOTS, GAMES_PER_PAIRING
from labs.geister.game.notation import draw
from labs.geister.game.rules import MOST_PLIES
from labs.geister.private import cases, mistakes
from labs.geister.private.bots import altered_league
from labs.geister.solutions.p1 import features

# `good` and `poor` are the model answer's mean over secrets, and the baseline's, moved towards the line
# by at least one and a half standard deviations.
ACCURACY = Mean(0.72, 0.60, 800, good=Measured(0.76, 0.21, 800), poor=Measured(0.64, 0.27, 800), unit="%")
CAPTURES = Mean(
    0.80,
    0.55,
    1600,  # So many that luck moves a partial mark by little over a point.
    good=Measured(0.86, 0.35, 16_000),
    poor=Measured(0.53, 0.5, 16_000),
    unit="%",
    trial="position",
)
WINS = WinRate(0.75, 0.60, 640, good=0.84, poor=0.68)
SECONDS_TO_LEARN = 60

_FEATURES = [
    Trace(
        name,
        glue.feature_changes,
        make,
        share,
        mistakes=usual,
        show=hints.about_replay,
        replay=hints.game_with_features,
    )
    for name, make, share, usual in [
        ("openings", cases.openings, 1, mistakes.OPENINGS),
        ("steps", cases.steps, 1, mistakes.STEPS),
        ("encounters", cases.encounters, 2, mistakes.ENCOUNTERS),
    ]
]
_PROTOTYPES = Table(
    "prototypes",
    glue.prototype_badness,
    cases.prototypes,
    examples=cases.PROTOTYPE_EXAMPLES,
    mistakes=mistakes.PROTOTYPES,
    show=hints.training_rows,
)
_FOLDS = Table(
    "folds",
    glue.fold_accuracies,
    cases.folds,
    mistakes=mistakes.FOLDS,
    hint=hints.split_games,
    show=hints.about_games,
)
_tree = partial(Table, probe=glue.tree_predictions, seconds=5, show=hints.training_rows)
_TREES = [
    _tree("splits", cases=cases.splits, share=3, examples=cases.SPLIT_EXAMPLES, mistakes=mistakes.SPLITS),
    _tree(
        "thresholds", cases=cases.thresholds, examples=cases.THRESHOLD_EXAMPLES, mistakes=mistakes.THRESHOLDS
    ),
]
_match = partial(
    Match,
    seconds=1,
    setup=altered_league,
    practice_setup=referee.public_league,
    keep_seat=True,
    seat_seconds=SECONDS_TO_LEARN,
)
_MATCHES = [
    _match("guesses", glue.Seat, referee.guess, ACCURACY, title="Accuracy after ten turns"),
    _match("wins", glue.Seat, referee.play, WINS, title="Games against the eight bots"),
    # Games can be won without reading a piece. So two thirds of the points are for what cannot.
    _match("captures", glue.Seat, referee.capture, CAPTURES, share=4, title="Right choices of what to take"),
]

LAB = Lab(
    "Reading hidden pieces in Geister",
    problems=(
        Problem("p1", "Features", 20, ("features",), _FEATURES),
        Problem(
            "p2",
            "Prototypes and folds",
            20,
            ("fit_prototypes", "badness", "cross_validate"),
            [_PROTOTYPES, _FOLDS],
        ),
        Problem("p3", "A decision tree", 24, ("fit_tree", "predict"), _TREES),
        Problem("p4", "A player", 36, ("Player",), _MATCHES, uses=("p1", "p2", "p3")),
    ),
    facts={
        "start": draw(START),
        "most_plies": MOST_PLIES,
        "bots": BOTS,
        "seconds_to_learn": SECONDS_TO_LEARN,
        "games_per_pairing": GAMES_PER_PAIRING,
        "example": features(glue.replay_of({"bad": (), "moves": "5N 14S 0W"}), 3),
    },
    ships=["game", "glue.py", "hints.py", "pictures.py", "play.py", "referee.py"],
)
