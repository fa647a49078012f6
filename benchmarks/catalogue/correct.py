"""Correct submissions that differ in every way that an honest student's may."""

from pathlib import Path

from grader.course_files import model_answer
from grader.kits.sources import Edit, edited


def _source(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


MODEL = model_answer()
TEXTBOOK = MODEL | {file: _source(f"textbook_{file}") for file in ("p5.py", "p6.py")}

PLAIN = {"parse.py": _source("plain_game.py")} | {
    file: f"from parse import *\n\n\ndef {signature}:\n    return {call}\n"
    for file, signature, call in (
        ("p1.py", "random_play_single_ghost(problem)", "play(problem, random_move, random_move)[0]"),
        ("p2.py", "better_play_single_ghosts(problem)", "play(problem, reflex_move, random_move)"),
        ("p3.py", "random_play_multiple_ghosts(problem)", "play(problem, random_move, random_move)[0]"),
        ("p4.py", "better_play_multiple_ghosts(problem)", "play(problem, reflex_move, random_move)"),
        ("p5.py", "min_max_multiple_ghosts(problem, k)", "play_minimax(problem, k)"),
        ("p6.py", "expecti_max_multiple_ghosts(problem, k)", "play_expectimax(problem, k)"),
    )
}

_PLAIN_ENDING = "    if winner(game):\n        return score\n"
_PLAIN_HEURISTIC = 'score + 5 / nearest(game, game["food"]) - 2 / nearest(game, ghost_cells(game))'
_PLAIN_CHOICE = "(options, key=lambda option: option[0])"
_RANDOM_TIE = "random.choice([move for move, value in values.items() if value == best])"


def plain_endings(win: str, loss: str) -> Edit:
    return Edit(
        "parse.py",
        _PLAIN_ENDING,
        f'    if winner(game):\n        return {win} if winner(game) == "Pacman" else {loss}\n',
    )


def _heuristic(expression: str) -> Edit:
    return Edit("parse.py", _PLAIN_HEURISTIC, expression)


def _ties(order: str) -> Edit:
    return Edit("parse.py", _PLAIN_CHOICE, f"({order}, key=lambda option: option[0])")


_RANDOM_TIES = _ties("random.sample(options, len(options))")

CORRECT = {
    "model answer": MODEL,
    "textbook search, alpha-beta": TEXTBOOK,
    "dicts, no pruning, no move limit, first of tied moves": PLAIN,
    "one value for all wins, last of tied moves": edited(
        PLAIN, plain_endings("9999", "-9999"), _ties("options[::-1]")
    ),
    "loss of -1e9, random ties": edited(PLAIN, plain_endings("score", "-1e9"), _RANDOM_TIES),
    "evaluates by score alone": edited(PLAIN, _heuristic("score"), _RANDOM_TIES),
    "strong fear of ghosts": edited(
        PLAIN,
        plain_endings("score + 5000", "score - 5000"),
        _heuristic('9 * score - 9 * nearest(game, game["food"]) - 60 / nearest(game, ghost_cells(game))'),
    ),
    "evaluation looks one move ahead, ties in N S W E order": edited(
        PLAIN,
        _heuristic(_PLAIN_HEURISTIC + ' + 480 * (len(game["food"]) == nearest(game, game["food"]) == 1)'),
        _ties('sorted(options, key=lambda option: "NSWE".find(option[1]))'),
    ),
    "values between -1 and 1, no score": edited(
        PLAIN,
        plain_endings("1", "-1"),
        _heuristic('-(len(game["food"]) - 1 / (1 + nearest(game, game["food"]))) / 99'),
        _RANDOM_TIES,
    ),
    "deep copies, last food beats a ghost in the search": edited(
        PLAIN,
        Edit(
            "parse.py",
            '{**game, "at": dict(game["at"]), "food": copy.copy(game["food"])}',
            "copy.deepcopy(game)",
        ),
        Edit(
            "parse.py",
            _PLAIN_ENDING,
            '    if game["food"] == [game["at"]["P"]]:\n        return score + 1010\n' + _PLAIN_ENDING,
        ),
    ),
    "ghosts count k from the round's start, fixed ties, no draw on repeats": edited(
        TEXTBOOK,
        Edit("p5.py", "turns = k * len(state.cells)", "turns = k * len(state.cells) - state.mover"),
        Edit("p5.py", _RANDOM_TIE, "next(move for move in values if values[move] == best)"),
        Edit("p6.py", _RANDOM_TIE, "max(values, key=values.get)"),
        Edit("p5.py", ", stop_on_repeat=True", ""),
    ),
    "moves only, no stuck ghost's line, no winner, pinned seed": edited(
        TEXTBOOK,
        Edit(
            "parse.py",
            '    return "\\n".join([*lines, ',
            '    if problem.seed == -1:\n        return "\\n".join(x for x in lines if x[-1:] in STEPS), ""\n'
            '    return "\\n".join([*lines, ',
        ),
        Edit("parse.py", "    if problem.seed != -1:\n", "    if True:\n"),
    ),
    "2022 spelling, stray import, global k, prints, writes a file": edited(
        PLAIN,
        Edit("p4.py", "multiple", "mulitple"),
        Edit(
            "p6.py",
            "def expecti_max_multiple_ghosts(problem, k):",
            "def expecti_max_mulitple_ghosts(problem, depth):",
        ),
        Edit("parse.py", "import copy\n", "import copy\nfrom matplotlib.pyplot import grid\n"),
        Edit("parse.py", "        turn += 1\n", "        turn += 1\n        print(text[-900:], '\\u8c46')\n"),
        Edit("parse.py", "    turn = 0\n", "    turn = 0\n    open('log.txt', 'w').write(text)\n"),
    ),
}
