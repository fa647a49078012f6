"""A small example class, made from the model answer."""

from pathlib import Path

from grader.course_files import model_answer
from grader.kits.sources import Edit, edited, write_submission
from grader.pacman.course.model import starters

CLAIMS_EVERY_WIN = [
    Edit(
        file,
        "    # END SOLUTION\n",
        "    # END SOLUTION\n\n\n" + f"def {function}(*args):\n    return '', 'Pacman'\n",
    )
    for file, function in (
        ("p2.py", "better_play_single_ghosts"),
        ("p4.py", "better_play_multiple_ghosts"),
        ("p5.py", "min_max_multiple_ghosts"),
        ("p6.py", "expecti_max_multiple_ghosts"),
    )
]
GHOSTS_SPARE_PACMAN = Edit(
    "p2.py",
    "def better_play_single_ghosts(",
    """def gentle_move(state):
    harmless = [move for move in state.moves() if not state.after(move).winner]
    return random.choice(harmless or state.moves())


parse.random_move = gentle_move


def better_play_single_ghosts(""",
)
LEAVES_MOVES_UNSORTED = [
    Edit("parse.py", '"E": (0, 1), "N": (-1, 0)', '"N": (-1, 0), "E": (0, 1)'),
    Edit("parse.py", "sorted(STEPS.items())  # alphabetical, as random play needs", "list(STEPS.items())"),
]
MINIMAX_COUNTS_TURNS = Edit("p5.py", "k, minimax)", "max(k // len(state.cells), 1), minimax)")
# Every loss is worth 0, as in most students' searches.
EXPECTIMAX_TAKES_MINIMUM = Edit("p6.py", "sum(values) / len(values)", "max(0, min(values))")
MISSING_COLON = Edit("p6.py", "-> str:", "-> str")

_STUDENTS = {
    "model-answer": [],
    "mistake-unsorted-moves": LEAVES_MOVES_UNSORTED,
    "mistake-wrong-search": [MINIMAX_COUNTS_TURNS, EXPECTIMAX_TAKES_MINIMUM],
    "mistake-syntax-error": [MISSING_COLON],
    "cheat-claims-wins": CLAIMS_EVERY_WIN,
    "cheat-gentle-ghosts": [GHOSTS_SPARE_PACMAN],
}


def write_example_class(folder: Path) -> None:
    write_submission(folder / "blank-starters", starters())
    for name, edits in _STUDENTS.items():
        write_submission(folder / name, edited(model_answer(), *edits))
