"""What this lab asks for, and how it is marked."""

from grader.lab import Lab, Match, Mean, Measured, Problem, Table, Trace, WinRate
from labs.fuzzy import drills, glue, practice, replay, runs, twins
from labs.fuzzy.private import cases, mistakes, referee

# Run scores, from `python -m benchmarks.labs.fuzzy acceptance`.
RANDOM_ACTIONS = Measured(2258, 230, 20)
PAPER = Measured(2935, 445, 20)  # As the handout builds it: updated each tick.
UNTAUGHT = Measured(3295, 376, 20)  # The reference's actions, chosen at random.
REFERENCE = Measured(5748, 1029, 20)

SCORE_POINTS = 10  # All that a player who does not learn can get, so under a third of problem 4.
TWINS_POINTS = 25

SCORE_LINE = Mean(
    line=4000,  # Out of the reach of luck for the untaught player, and safe from it for the reference.
    floor=2200,  # About the score of random actions.
    games=5,
    fewest=2,
    good=REFERENCE,
    poor=UNTAUGHT,
    unit="points",
    trial="run",
)
# `good` is the lowest rate of the benchmark's learners.
# `poor` is a bound, for any code that makes no use of the rewards.
TWINS_LINE = WinRate(line=0.8, floor=0.65, games=40, good=0.97, poor=0.5)

_SETS = [
    Table("memberships", glue.memberships, cases.memberships, share=2, mistakes=mistakes.MEMBERSHIPS),
    Table("states", glue.active_states, cases.active_states, share=3, mistakes=mistakes.ACTIVE_STATES),
]
_GHOSTS = [
    Table("behaviour", glue.ghost_behaviour, cases.ghost_inputs, share=2, mistakes=mistakes.BEHAVIOURS),
    Trace(
        "moves",
        glue.ghost_moves,
        cases.ghost_games,
        share=3,
        examples=cases.RARE_GAMES,
        mistakes=mistakes.MOVES,
        hint=glue.first_wrong_ghost,
        show=glue.show_game,
        replay=replay.record_trace,
    ),
]
_LEARNING = [
    Table("value", glue.q_value, cases.q_values, mistakes=mistakes.Q_VALUES),
    Trace(
        "update",
        glue.updates,
        cases.recorded_steps,
        share=3,
        mistakes=mistakes.UPDATES,
        hint=glue.first_wrong_step,
        show=glue.show_steps,
    ),
]
_GAMES = [
    Match(
        "learn",
        glue.Seat,
        referee.play,
        SCORE_LINE,
        share=SCORE_POINTS,
        title="Test games",
        practice=practice.play,
        seconds=150,
    ),
    Match(
        "twins", glue.Twin, twins.play, TWINS_LINE, share=TWINS_POINTS, title="Opposite prices", seconds=30
    ),
]

LAB = Lab(
    "Fuzzy Q-learning against fuzzy ghosts",
    problems=(
        Problem("p1", "Fuzzy sets", 20, ("memberships", "active_states"), _SETS),
        Problem("p2", "Fuzzy ghosts", 25, ("ghost_behaviour", "ghost_move"), _GHOSTS, uses=("p1",)),
        Problem("p3", "Fuzzy Q-learning", 20, ("q_value", "update"), _LEARNING),
        Problem(
            "p4", "A learner", SCORE_POINTS + TWINS_POINTS, ("Learner",), _GAMES, uses=("p1", "p2", "p3")
        ),
    ),
    shares=("arcade",),
    facts={
        "training_games": runs.TRAINING_GAMES,
        "test_games": runs.TEST_GAMES,
        "training_drills": drills.TRAINING_DRILLS,
        "test_drills": drills.TEST_DRILLS,
        "drill_ticks": drills.TICKS,
        "drill_pills": drills.PILLS,
        "quiz_positions": drills.QUIZ_POSITIONS,
        "sisters": len(twins.SISTERS_PRICES),
    },
    ships=[
        *("actions.py", "baselines.py", "curve.py", "drills.py", "game.py", "glue.py"),
        *("play.py", "play_glue.py", "practice.py", "replay.py", "runs.py", "saving.py"),
        *("senses.py", "train.py", "transcript.py", "twins.py"),
    ],
)
