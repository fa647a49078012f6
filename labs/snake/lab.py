"""What is marked in the snake lab. README.md gives the reasons for the figures."""

from functools import partial

from grader.lab import Lab, Match, Mean, Measured, Mistake, Problem, Table, Trace, WinRate
from labs.snake import glue, referee, replay
from labs.snake.model import ITERATIONS
from labs.snake.private import cases, mistakes
from labs.snake.private.opponents import marked_game


def _search(name: str, toy: str, *usual: Mistake) -> Table:
    usual += mistakes.SEARCH
    return Table(name, glue.toy_search, partial(cases.searches, toy), show=glue.show_search, mistakes=usual)


def _model(kind: str, *usual: Mistake) -> Table:
    return Table(
        kind, glue.model_tour, partial(cases.positions, kind), show=glue.show_position, mistakes=usual
    )


def _match(opponent: str, title: str, line: WinRate | Mean, forfeit: float = 0) -> Match:
    return Match(
        opponent,
        glue.Seat,
        marked_game,
        line,
        title=title,
        options=opponent,
        practice=referee.practice,
        seconds=10,
        forfeit=forfeit,
    )


PLAYERS = (
    Table(
        "moves",
        glue.simple_moves,
        cases.simple_positions,
        show=glue.show_position,
        mistakes=[mistakes.UNSAFE_RANDOM],
    ),
    Trace(
        "games",
        glue.transcript,
        cases.starts,
        show=glue.show_position,
        replay=replay.record_transcript,
        mistakes=[mistakes.UNSAFE_RANDOM, mistakes.B_FIRST, mistakes.NEEDLESS_DRAW],
    ),
)
SEARCH = (
    _search("solo", "Dice", mistakes.ONE_SAMPLE, mistakes.FIRST_VISIT),
    _search(
        "turns",
        "Nim",
        mistakes.WRONG_PLAYER,
        mistakes.ROOT_PLAYER,
        mistakes.OTHER_PLAYER,
        mistakes.FIRST_VISIT,
    ),
    _search("simultaneous", "Duel", mistakes.WRONG_PLAYER, mistakes.OTHER_PLAYER),
)
MODELS = (
    _model("joint", mistakes.WRONG_SEAT),
    # Wherever WALL_DRAWS shows, NO_WALL looks the same. Between equally likely mistakes, the first is named.
    _model("alternating", *mistakes.IN_TURNS, mistakes.WALL_DRAWS, mistakes.NO_WALL),
    _model("alternating_draw", *mistakes.IN_TURNS, mistakes.WALL_KEPT),
)
MATCHES = (
    _match("random", "Against the random player", WinRate(0.80, 0.40, 120, good=0.92, poor=0.64)),
    _match("scripted", "Against the scripted player", WinRate(0.68, 0.25, 120, good=0.83, poor=0.52)),
    _match(
        "paper",
        "Against the paper's agent",
        Mean(0.20, 0, 100, good=Measured(0.60, 0.68, 200), poor=Measured(0, 0.44, 200)),
        forfeit=-1,
    ),
)

LAB = Lab(
    "Tree search in two-player snake",
    problems=(
        Problem("p1", "Two simple players", 10, ("random_move", "scripted_move", "play"), PLAYERS),
        Problem("p2", "Tree search", 30, ("search",), SEARCH),
        Problem("p3", "The paper's trees", 24, ("make_model",), MODELS),
        Problem("p4", "A stronger player", 36, ("choose_move",), MATCHES, uses=("p1", "p2", "p3")),
    ),
    facts={"iterations": ITERATIONS},
    ships=[
        *("board.py", "game.py", "glue.py", "model.py", "paper.py", "play.py"),
        *("referee.py", "replay.py", "toys.py"),
    ],
)
