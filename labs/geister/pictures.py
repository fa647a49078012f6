"""A game as the replay page shows it, from one player's seat."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from grader.student.watch.scene import Frame, Layer, Look, Piece, Scene
from grader.student.watch.scene_recording import record_scene
from labs.geister.game.board import PIECES, owner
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
    yield _frame(game, me, chances, f"Against {game.players[1 - me]}")
    for move in whole.moves:
        victim = game.board.victim(move)
        caption = f"Piece {move.piece} " + (f"goes {move.direction}" if game.board.target(move) else "leaves")
        if victim is not None:
            caption += f" and takes {victim}, which was {_KINDS[victim in game.bad]}"
        game = game.after(move)
        chances = guesses.get(len(game.moves), chances)
        yield _frame(game, me, chances, caption)


def _frame(game: Game, me: int, chances: dict[int, float], caption: str) -> Frame:
    view, pieces = game.view(me), []
    for piece, square in game.board.squares.items():
        name, label = f"Piece {piece}", str(piece)
        notes = {_GUESSES: f"{chances[piece]:.0%} bad"} if piece in chances else {}
        pieces.append(
            Piece(name, square, _look(view.is_bad.get(piece), owner(piece) == me, label), notes=notes)
        )
        if owner(piece) != me:
            look = _look(piece in game.bad, False, label)
            pieces.append(Piece(f"{name} revealed", square, look, layer=_TRUE_KINDS))
    status = {"You took": _taken(view, 1 - me), "They took": _taken(view, me)}
    return Frame(_TILES, pieces, status, caption)


def _taken(view: View, player: int) -> str:
    kinds = [view.is_bad[piece] for piece in PIECES[player] if piece not in view.board.squares]
    return f"{kinds.count(False)} good, {kinds.count(True)} bad"


def _ending(game: Game, me: int) -> str:
    if game.winner is None:
        return "Drawn" if game.over else ""
    return "You win" if game.winner == me else "You lose"
