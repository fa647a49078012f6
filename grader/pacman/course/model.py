"""The model answer and the starters, as a course's settings make them."""

import re
from collections.abc import Collection

from grader.course_files import model_answer
from grader.kits.sources import Edit, cut_starter, edited, with_imported
from grader.pacman.game.editions import default_points, submitted_files
from grader.student.pacman.variant import CLASSIC, Variant

_ALL = tuple(default_points("pacman"))
_ASKING_FOR_PRUNING = Edit(
    "p5.py",
    "You are marked on the moves that your search chooses, not on how often Pac-Man wins.",
    "Use alpha-beta pruning: skip the moves that cannot change the result, and no others.\n"
    "You are marked on your search's moves and on its pruning, not on how often Pac-Man wins.",
)


def course_answer(
    problems: Collection[str], variant: Variant, asks_for_pruning: bool = False
) -> dict[str, str]:
    """The model answer to these problems. Another problem's file stays only if one of them imports it."""
    pairs = zip(_passages(CLASSIC), _passages(variant), strict=True)
    edits = [Edit(file, old, new) for (file, old), (_, new) in pairs]
    answer = edited(model_answer(), *edits, *([_ASKING_FOR_PRUNING] if asks_for_pruning else []))
    files = {name: _without_others(source, problems) for name, source in answer.items()}
    return with_imported(files, submitted_files(problems))


def starters(
    problems: Collection[str] = _ALL, variant: Variant = CLASSIC, asks_for_pruning: bool = False
) -> dict[str, str]:
    """Cut the starters from the model answer. A problem's type becomes `Any`: it is the student's choice."""
    answer, files = course_answer(problems, variant, asks_for_pruning), {}
    for name in submitted_files(problems):
        source = re.sub(r"(?<=: )parse\.Problem\b|(?<=-> )Problem\b", "Any", cut_starter(answer[name]))
        files[name] = source.replace("import grader\n", "from typing import Any\n\nimport grader\n", 1)
    return files


def _passages(v: Variant) -> list[tuple[str, str]]:
    """Each piece of the model answer that states the variant, with its file."""
    steps = ", ".join(f'"{move}": {step}' for move, step in v.steps.items())
    food = "a dot" if v.food == "." else v.food
    in_parse = (
        f"`{v.seed_line('N')}`. The rest is the board: {v.wall} is a wall, {v.pacman} is Pac-Man, "
        f"{' '.join(v.ghosts)} are ghosts,\n{food} is food",
        f"PACMAN_MOVING_SCORE = {v.moving_score}\nEAT_FOOD_SCORE = {v.food_score}\n"
        f"PACMAN_WIN_SCORE = {v.win_score}\nPACMAN_EATEN_SCORE = {v.eaten_score}\n",
        f'WALL = "{v.wall}"\nFOOD = "{v.food}"\nACTORS = "{v.actors}"',
        f"STEPS = {{{steps}}}",
        f'SEED_LINE = "{v.seed_line("{seed}")}"',
        f'MOVE_LINE = "{v.move_line("{turn}", "{actor}", "{move}")}"',
        f'SCORE_LINE = "{v.score_line("{score}")}"',
        f'RESULT_LINE = "{v.result_line("{winner}")}"',
    )
    return [
        *(("parse.py", passage) for passage in in_parse),
        ("p2.py", f"`{v.seed_line(-1)}`"),
        ("p3.py", f"the ghosts {', '.join(v.ghosts[:-1])} and {v.ghosts[-1]} move"),
    ]


def _without_others(source: str, problems: Collection[str]) -> str:
    """Point to the handout where a docstring points to a problem that is not set."""

    def redirected(mention: re.Match[str]) -> str:
        lead = "As in" if mention[1] == "As" else mention[1]
        return mention[0] if f"p{mention[2]}" in problems else f"{lead} the handout"

    first, last = min(problems)[1:], max(problems)[1:]
    source = source.replace("p1.py to p6.py", " to ".join(dict.fromkeys((f"p{first}.py", f"p{last}.py"))))
    source = source.replace("parse.py 1 1      (problem 1,", f"parse.py {first} 1      (problem {first},")
    return re.sub(r"\b(As|as in|of) problem (\d)", redirected, source)
