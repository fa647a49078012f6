"""A transcript as lines of text."""

from __future__ import annotations

from functools import partial

from grader.student.pacman.replay import describe_difference
from grader.student.watch import screen
from grader.student.watch.frames import Frame, Game, read_game

_COLOURS = {"%": "34;44", "P": "1;30;103", "W": "1;97;41", "X": "1;30;105", "Y": "1;30;106", "Z": "1;30;43"}


def replay(actual: str, expected: str | None, start: int | None, speed: float, step: bool) -> None:
    games, difference = {"": read_game(actual)}, None
    if expected is not None and expected != actual:
        games = {"expected": read_game(expected), "yours": games[""]}
        difference = describe_difference(expected, actual)
    turns = range(max(game.turns for game in games.values()) + 1)
    screen.play(partial(draw, games), turns, difference, start, speed, step)


def draw(
    games: dict[str, Game], turn: int, size: tuple[int, int] | None = None, colour: bool = False
) -> list[str]:
    """The games side by side. On a screen of this size, tall boards scroll."""
    frames = [game.frames[min(turn, game.turns)] for game in games.values()]
    boards = [frame.board.split("\n") if frame.board else [] for frame in frames]
    widest = max((len(row) for board in boards for row in board), default=0)
    cell_width = screen.cell_width(widest, len(games), size) if size else 1
    if size:
        window = _rows_in_view(list(games.values())[-1], turn, size)
        boards = [board[window] for board in boards]
    columns = []
    for (name, game), frame, board in zip(games.items(), frames, boards):
        above, below = _captions(name, game, frame, turn)
        rows = [_paint(row, cell_width, colour) for row in board]
        columns.append([*above, *(rows or ["(no board)"]), *below])
    return screen.side_by_side(columns, size)


def _captions(name: str, game: Game, frame: Frame, turn: int) -> tuple[list[str], list[str]]:
    heading = f"(ended at turn {game.turns})" if turn > game.turns else frame.heading or f"{turn}"
    score = f"score: {frame.score}" if frame.score else ""
    return [*filter(None, [name]), heading], [score, *filter(None, [game.ending] * (turn >= game.turns))]


def _rows_in_view(game: Game, turn: int, size: tuple[int, int]) -> slice:
    """Round the row in which Pac-Man was last seen: once he is caught, he is not drawn."""
    board = next((frame.board for frame in game.frames[turn::-1] if "P" in frame.board), "")
    return screen.rows_round(board.partition("P")[0].count("\n"), board.count("\n") + 1, size)


def _paint(row: str, cell_width: int, colour: bool) -> str:
    cells = ((mark, mark * cell_width if mark == "%" else mark.ljust(cell_width)) for mark in row)
    return "".join(
        f"\x1b[{_COLOURS[mark]}m{cell}\x1b[0m" if colour and mark in _COLOURS else cell
        for mark, cell in cells
    )
