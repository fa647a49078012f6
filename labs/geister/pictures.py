"""A game as the replay page shows it, from one player's seat."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from grader.student.watch.scene import Frame, Layer, Look, Piece, Scene
from grader.student.watch.scene_recording import record_scene
from labs.geister.game.board import PIECES, Move, owner
from labs.geister.game.rules import Game, View

Guesses = dict[int, dict[int, float]]  # plies played -> piece -> the probability that it is bad

_GUESSES, _TRUE_KINDS = "Guesses", "True kinds"
_KINDS = {False: "good", True: "bad"}
_TILES = ["^    ^", *["      "] * 4, "v    v"]


def _look(is_bad: bool | None, mine: bool, label: str = "") -> Look:
    colour = "grey" if is_bad is None else "red" if is_bad else "blue"
    shape = "ghost" if is_bad or is_bad is None else "scared"  # so that the kinds differ by more than colour
    return Look(shape, colour, label, base="white" if mine else "purple")


_EXITS = {"^": Look("arrow", "green", facing="N"), "v": Look("arrow", "green", facing="S")}
SCENE = Scene(
    tiles=_EXITS,
    unit="ply",
    layers=[Layer(_GUESSES, "red"), Layer(_TRUE_KINDS, shown=False)],
    legend={
        "good": _look(False, True),
        "bad": _look(True, True),
        "opponent's": _look(None, False),
        "exit": _EXITS["^"],
    },
    title="Geister",
)


def record(
    game: Game, me: int, guesses: Guesses, turn: int | None = None, captions: Sequence[str] = ()
) -> dict[str, Any]:
    """`captions` replace the usual ones, from the opening on."""
    frames = list(_frames(game, me, guesses))
    for plies, caption in enumerate(captions[: len(frames)]):
        frames[plies] = frames[plies]._replace(caption=caption)
    return record_scene(SCENE, frames, ending=_ending(game, me), turn=turn)


def _frames(whole: Game, me: int, guesses: Guesses) -> Iterator[Frame]:
    game = whole.until(0)
    chances = guesses.get(0, {})
    yield _with_true_kinds(game, me, chances, f"Against {game.players[1 - me]}")
    for move in whole.moves:
        caption, game = describe(game, move), game.after(move)
        chances = guesses.get(len(game.moves), chances)
        yield _with_true_kinds(game, me, chances, caption)


def describe(before: Game, move: Move) -> str:
    victim = before.board.victim(move)
    words = f"Piece {move.piece} " + (f"goes {move.direction}" if before.board.target(move) else "leaves")
    return (
        words if victim is None else f"{words} and takes {victim}, which was {_KINDS[victim in before.bad]}"
    )


def frame(view: View, chances: dict[int, float], caption: str) -> Frame:
    """Made from a view alone, so it gives no hidden kind away."""
    pieces = []
    for piece, square in sorted(view.board.squares.items()):
        look = _look(view.is_bad.get(piece), owner(piece) == view.me, str(piece))
        notes = {_GUESSES: f"{chances[piece]:.0%} bad"} if piece in chances else {}
        pieces.append(Piece(f"Piece {piece}", square, look, notes=notes))
    status = {"You took": _taken(view, 1 - view.me), "They took": _taken(view, view.me)}
    return Frame(_TILES, pieces, status, caption)


def _with_true_kinds(game: Game, me: int, chances: dict[int, float], caption: str) -> Frame:
    view = game.view(me)
    picture, squares = frame(view, chances, caption), game.board.squares
    revealed = [
        Piece(
            f"Piece {piece} revealed",
            squares[piece],
            _look(piece in game.bad, False, str(piece)),
            layer=_TRUE_KINDS,
        )
        for piece in view.hidden
    ]
    mine = {}  # in words too, for a terminal with no colour
    for is_bad, kind in _KINDS.items():
        names = [str(piece) for piece in game.board.pieces_of(me) if view.is_bad[piece] == is_bad]
        mine[f"Your {kind}"] = " ".join(names) or "none"
    return picture._replace(pieces=[*picture.pieces, *revealed], status={**mine, **picture.status})


def _taken(view: View, player: int) -> str:
    # The piece that moved last cannot have been taken. If it is off the board, it has escaped.
    free = {*view.board.squares, *(move.piece for move in view.moves[-1:])}
    kinds = [view.is_bad[piece] for piece in PIECES[player] if piece not in free]
    return f"{kinds.count(False)} good, {kinds.count(True)} bad"


def _ending(game: Game, me: int) -> str:
    if game.winner is None:
        return "Drawn" if game.over else ""
    return "You win" if game.winner == me else "You lose"
