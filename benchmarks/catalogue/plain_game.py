"""A second correct answer, written as many students would: one grid, copied for each move, no move limit.

The catalogue hands this file in as parse.py, with one-line p1.py to p6.py that call into it.
"""

import copy
import random
from collections.abc import Callable
from typing import Any

Game = dict[str, Any]
Cell = tuple[int, int]

STEPS = {"N": (-1, 0), "S": (1, 0), "W": (0, -1), "E": (0, 1)}


def read_layout_problem(file_path: str) -> Game:
    with open(file_path) as file:
        lines = file.read().split("\n")
    game: Game = {"seed": int(lines[0][6:]), "grid": lines[1:], "at": {}, "food": [], "score": 0}
    for r, row in enumerate(game["grid"]):
        for c, mark in enumerate(row):
            if mark == ".":
                game["food"].append((r, c))
            elif mark.isalpha():
                game["at"][mark] = (r, c)
    game["order"] = sorted(game["at"])
    return game


def ghost_cells(game: Game) -> list[Cell]:
    return [game["at"][name] for name in game["order"][1:]]


def target(game: Game, name: str, move: str) -> Cell:
    return game["at"][name][0] + STEPS[move][0], game["at"][name][1] + STEPS[move][1]


def legal(game: Game, name: str) -> list[str]:
    moves = []
    for move in STEPS:
        r, c = target(game, name, move)
        if game["grid"][r][c] != "%" and (name == "P" or (r, c) not in ghost_cells(game)):
            moves.append(move)
    return sorted(moves)


def winner(game: Game) -> str:
    if game["at"]["P"] in ghost_cells(game):
        return "Ghost"
    return "" if game["food"] else "Pacman"


def moved(game: Game, name: str, move: str) -> Game:
    game = {**game, "at": dict(game["at"]), "food": copy.copy(game["food"])}
    if move:
        game["at"][name] = target(game, name, move)
    if name == "P":
        game["score"] -= 1
        if game["at"]["P"] in game["food"] and not winner(game):
            game["food"].remove(game["at"]["P"])
            game["score"] += 10
    game["score"] += {"Pacman": 500, "Ghost": -500, "": 0}[winner(game)]
    return game


def draw(game: Game) -> str:
    marks = dict.fromkeys(game["food"], ".") | {game["at"][name]: name for name in game["order"]}
    return "\n".join(
        "".join("%" if mark == "%" else marks.get((r, c), " ") for c, mark in enumerate(row))
        for r, row in enumerate(game["grid"])
    )


def play(game: Game, pacman: Callable[[Game], str], ghost: Callable[[Game, str], str]) -> tuple[str, str]:
    if game["seed"] != -1:
        random.seed(game["seed"], version=1)
    text = f"seed: {game['seed']}\n0\n{draw(game)}\n"
    turn = 0
    while not winner(game):
        name = game["order"][turn % len(game["order"])]
        turn += 1
        move = pacman(game) if name == "P" else ghost(game, name)
        game = moved(game, name, move)
        text += f"{turn}: {name} moving {move}\n{draw(game)}\nscore: {game['score']}\n"
    return text + f"WIN: {winner(game)}", winner(game)


def random_move(game: Game, name: str = "P") -> str:
    return random.choice(legal(game, name)) if legal(game, name) else ""


def nearest(game: Game, cells: list[Cell]) -> int:
    r, c = game["at"]["P"]
    return min((abs(r - row) + abs(c - column) for row, column in cells), default=0)


def reflex_move(game: Game) -> str:
    def rating(move: str) -> float:
        after = moved(game, "P", move)
        danger = 100 * (not winner(after) and nearest(after, ghost_cells(after)) < 2)
        return float(after["score"] + 5 / (1 + nearest(after, after["food"])) - danger + random.random() / 99)

    return max(legal(game, "P"), key=rating)


def evaluate(game: Game) -> float:
    score: float = game["score"]
    if winner(game):
        return score
    return score + 5 / nearest(game, game["food"]) - 2 / nearest(game, ghost_cells(game))


def search(game: Game, index: int, rounds: int, average: bool) -> tuple[float, str]:
    """The value of the game, and the best move for the actor at `index`."""
    if index == len(game["order"]):
        index, rounds = 0, rounds - 1
    if winner(game) or rounds == 0:
        return evaluate(game), ""
    name = game["order"][index]
    options = [
        (search(moved(game, name, move), index + 1, rounds, average)[0], move)
        for move in legal(game, name) or [""]
    ]
    if name != "P" and average:
        return sum(value for value, _ in options) / len(options), ""
    return (max if name == "P" else min)(options, key=lambda option: option[0])


def play_minimax(game: Game, k: int) -> tuple[str, str]:
    def ghost(game: Game, name: str) -> str:
        return search(game, game["order"].index(name), k, average=False)[1]

    return play(game, lambda game: search(game, 0, k, average=False)[1], ghost)


def play_expectimax(game: Game, k: int) -> tuple[str, str]:
    return play(game, lambda game: search(game, 0, k, average=True)[1], random_move)
