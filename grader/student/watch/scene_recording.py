"""Record any game on a grid, or an expected game and an actual one, for the replay page.

A recording is {"format", "scene", "turn", "actual"}, with "expected" and "difference" if two games differ.
A game is {"turns", "ending", "from": the first turn kept, "frames": as scene_packing describes}.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from grader.student.watch.scene import Frame, Piece, Scene
from grader.student.watch.scene_packing import Plain, from_plain, pack, to_plain, unpack

FORMAT = 1
_MOST_BYTES = 300_000


class _Game(NamedTuple):
    frames: list[Plain]
    ending: str

    @property
    def turns(self) -> int:
        return len(self.frames) - 1

    def at(self, turn: int) -> tuple[Plain | None, str]:
        return self.frames[turn] if turn <= self.turns else None, self.ending if turn == self.turns else ""


def record_scene(
    scene: Scene,
    frames: Iterable[Frame],
    *,
    ending: str = "",
    expected: Iterable[Frame] | None = None,
    expected_ending: str = "",
    turn: int | None = None,
    most_bytes: int = _MOST_BYTES,
) -> dict[str, Any]:
    """Frame 0 is the opening. The page opens at `turn`, or else at the first difference.

    A game that packs into more than `most_bytes` keeps the turns round that one, or else its end.
    """
    wanted = None if expected is None else _game(scene, expected, expected_ending)
    return _record(_plain_scene(scene), _game(scene, frames, ending), wanted, turn, most_bytes)


def compare(expected: dict[str, Any], actual: dict[str, Any]) -> dict[str, Any]:
    """Two recordings of one game each, side by side. If either was cut, the actual one alone."""
    games = [recording["actual"] for recording in (actual, expected)]
    given, wanted = (_Game(list(unpack(game["frames"])), game["ending"]) for game in games)
    if [given.turns, wanted.turns] != [game["turns"] for game in games]:
        return actual
    return actual if given == wanted else _record(actual["scene"], given, wanted, None, _MOST_BYTES)


def read_frames(recording: dict[str, Any], side: str = "actual") -> dict[int, Frame]:
    """By turn. Status values come back as text, and heat as the nearest power of a half."""
    game = recording[side]
    return dict(enumerate(map(from_plain, unpack(game["frames"])), start=game["from"]))


def _record(scene: Plain, actual: _Game, expected: _Game | None, turn: int | None, most_bytes: int) -> Plain:
    games = {"actual": actual}
    recording: Plain = {"format": FORMAT, "scene": scene}
    last = max(actual.turns, (expected or actual).turns)
    turn = None if turn is None else min(max(turn, 0), last)
    if expected and expected != actual:
        games["expected"] = expected
        if turn is None:
            turn = next(n for n in range(last + 1) if expected.at(n) != actual.at(n))
        recording["difference"] = _difference(expected, actual, turn, scene["unit"])
    for name, game in games.items():
        recording[name] = _pack(game, last if turn is None else turn, most_bytes)
    return {**recording, "turn": turn or 0}


def _game(scene: Scene, frames: Iterable[Frame], ending: str) -> _Game:
    game = _Game([], ending)
    for turn, frame in enumerate(frames):
        try:
            scene.check(frame)
        except ValueError as error:
            raise ValueError(f"Frame {turn}: {error}") from None
        game.frames.append(to_plain(frame))
    if not game.frames:
        raise ValueError("A game needs at least one frame, its opening.")
    return game


def _plain_scene(scene: Scene) -> Plain:
    return {
        **vars(scene),
        "tiles": {mark: dict(vars(look)) for mark, look in scene.tiles.items()},
        "layers": [dict(vars(layer)) for layer in scene.layers],
        "legend": [[text, dict(vars(look))] for text, look in scene.legend.items()],
    }


def _pack(game: _Game, turn_of_interest: int, most_bytes: int) -> Plain:
    kept = len(game.frames)
    while True:
        start = max(0, min(turn_of_interest - kept // 2, len(game.frames) - kept))
        packed = pack(game.frames[start : start + kept])
        if len(packed) <= most_bytes or kept == 1:
            return {"turns": game.turns, "ending": game.ending, "from": start, "frames": packed}
        kept = max(1, int(0.95 * kept * most_bytes / len(packed)))


def _difference(expected: _Game, actual: _Game, turn: int, unit: str) -> dict[str, str]:
    pairs = zip_longest(_facts(expected, turn), _facts(actual, turn), fillvalue="nothing")
    wanted, given = next((pair for pair in pairs if pair[0] != pair[1]), ("", ""))
    return {"headline": f"The pictures first differ at {unit} {turn}.", "expected": wanted, "actual": given}


def _facts(game: _Game, turn: int) -> Iterator[str]:
    """A frame in words, the most telling first."""
    plain, ending = game.at(turn)
    if plain is None:
        yield "the game is over"
        return
    frame = from_plain(plain)
    if frame.caption:
        yield frame.caption
    yield from (_describe(piece) for piece in frame.pieces)
    yield from (f"{piece.name}: {note}" for piece in frame.pieces for note in piece.notes.values())
    yield from (f"{name} {value}" for name, value in frame.status.items())
    yield from (f"row {number}: {row!r}" for number, row in enumerate(frame.tiles))
    yield ending or "the game goes on"
    yield from (f"{piece.name} as a {piece.look.colour} {piece.look.shape}" for piece in frame.pieces)
    for layer, cells in frame.shading.items():
        for cell in sorted(cells):
            yield f"{layer} at {cell}" + (f": about {cells[cell]:.0%}" if isinstance(cells, Mapping) else "")


def _describe(piece: Piece) -> str:
    row, column = piece.cell
    return f"{piece.name} at ({row:g}, {column:g})" + (f", facing {piece.facing}" if piece.facing else "")
