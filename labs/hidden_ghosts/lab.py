"""Hidden ghosts: what is asked, and how it is checked."""

from functools import partial

from grader.lab import Lab, Match, Mean, Measured, Problem, Table, WinRate
from labs.hidden_ghosts import escapes, game, glue, pictures, referee
from labs.hidden_ghosts.private import cases, mistakes, spots
from labs.hidden_ghosts.simulation import ITERATIONS

# From `python -m benchmarks.labs.hidden_ghosts`.
ADAPTED = Measured(2259, 708, 100)
STARTER = Measured(4245, 1673, 1000)
REFERENCE = Measured(7754, 2338, 100)

LINE = Mean(
    line=round(1.22 * STARTER.mean, -2),
    half=round(1.5 * ADAPTED.mean, -2),
    floor=round(ADAPTED.mean, -2),  # Handing in Problem 3 again earns next to nothing.
    games=40,
    good=REFERENCE,
    poor=STARTER,
    fewest=8,
    unit="points",
)

BELIEF = Table(
    "belief",
    glue.beliefs,
    cases.belief_cases,
    mistakes=mistakes.BELIEF,
    show=pictures.show_beliefs,
    replay=pictures.record_beliefs,
)
GUESSES = Table(
    "determinise", glue.guesses, cases.guess_cases, 3, mistakes=mistakes.GUESSES, show=pictures.show_guesses
)
VALUE = Table("value", glue.worth, cases.value_cases, mistakes=mistakes.VALUE)

_moves = partial(
    Table, probe=glue.moves, seconds=5, tolerance=0, show=pictures.show_moves, replay=pictures.record_moves
)
INITIAL = _moves("initial", cases=partial(cases.move_cases, False), share=2, mistakes=mistakes.SEARCH)
OVERRIDE = _moves("adapted", cases=partial(cases.move_cases, True), mistakes=mistakes.OVERRIDE)

GAMES = Match("games", glue.Seat, referee.whole_game, LINE, seconds=30)
# Rules of thumb can score well in whole games. So two thirds of the points are for what they cannot do.
ESCAPES = Match(
    "escapes",
    glue.EscapeSeat,
    referee.escape,
    WinRate(line=0.65, floor=0.4, games=60, good=0.85, poor=0.4),
    share=2,
    seconds=3,
    setup=spots.marked_spots,
    practice_setup=escapes.practice_spots,
)

LAB = Lab(
    "Pac-Man who cannot see round corners",
    [
        Problem("p1", "Where might the ghosts be?", 20, ["update_belief"], [BELIEF]),
        Problem("p2", "A guess at the whole state", 20, ["determinise", "value"], [GUESSES, VALUE]),
        Problem("p3", "The thesis's agents", 30, ["paper_move"], [INITIAL, OVERRIDE], uses=["p1", "p2"]),
        Problem("p4", "Your own agent", 30, ["Agent"], [GAMES, ESCAPES], uses=["p1", "p2"]),
    ],
    shares=["arcade", "snake.solutions.p2", "snake.toys"],
    facts={
        "game": game,
        "rules": game.RULES,
        "iterations": ITERATIONS,
        "adapted": ADAPTED,
        "escapes": escapes,
    },
    ships=[
        *("escapes.py", "game.py", "glue.py", "memory.py", "pictures.py", "play.py"),
        *("play_glue.py", "referee.py", "simulation.py", "spots.txt"),
    ],
)
