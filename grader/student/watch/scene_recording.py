"""Record any game on a grid, or an expected game and an actual one, for the replay page.

A recording is {"format", "scene", "turn", "actual"}, with "expected" and "difference" if two games differ.
A game is {"turns", "ending", "from": the first turn kept, "frames": as scene_packing describes}.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import zip_longest
from typing import Any

from grader.student.watch.scene import Frame, Scene
from grader.student.watch.scene_packing import Plain, from_plain, pack, to_plain, unpack

FORMAT = 1
_MOST_BYTES = 300_000
_SHRINK = 0.8  # of the frames that should just fit; any nearer to 1, and a game could take many tries

_Moment = tuple[Plain, str]  # a frame and, if it is the game's last, how the game ended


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
    """Record a game, whose first frame is the opening: `record_scene(SCENE, map(picture, states))`.

    The page opens at `turn`, or else at the first difference. A game that packs into more than `most_bytes`
    keeps its start, its end and the turns round that one.
    """
    wanted = [] if expected is None else _moments(_checked(scene, expected), expected_ending)
    return _record(new_recording(scene), _moments(_checked(scene, frames), ending), wanted, turn, most_bytes)


def compare(expected: dict[str, Any], actual: dict[str, Any]) -> dict[str, Any]:
    """Put two recordings side by side: `compare(record_scene(SCENE, right), record_scene(SCENE, yours))`.

    If they are the same, or either was cut, the actual one is returned alone.
    """
    games = [recording["actual"] for recording in (actual, expected)]
    given, wanted = (_moments(unpack(game["frames"], 0).values(), game["ending"]) for game in games)
    if given == wanted or [len(given), len(wanted)] != [game["turns"] + 1 for game in games]:
        return actual
    return _record({"format": FORMAT, "scene": actual["scene"]}, given, wanted, None, _MOST_BYTES)


def read_frames(recording: dict[str, Any], side: str = "actual") -> dict[int, Frame]:
    """Return a recording's frames by turn. Status values come back as text, and heat as a power of a half."""
    game = recording[side]
    return {turn: from_plain(plain) for turn, plain in unpack(game["frames"], game["from"]).items()}


def full_title(recording: Plain, occasion: str) -> str:
    """Put the game's name, if the recording has one, before the words for this game of it."""
    return ": ".join(filter(None, [recording.get("scene", {}).get("title"), occasion]))


def new_recording(scene: Scene) -> Plain:
    """Begin a recording. It still lacks its games and the turn at which it opens."""
    tiles = {mark: dict(vars(look)) for mark, look in scene.tiles.items()}
    layers = [dict(vars(layer)) for layer in scene.layers]
    legend = [[text, dict(vars(look))] for text, look in scene.legend.items()]
    return {"format": FORMAT, "scene": {**vars(scene), "tiles": tiles, "layers": layers, "legend": legend}}


def pack_game(
    frame_at: Callable[[int], Plain], turns: int, ending: str, turn: int, most_bytes: int, most_frames: int
) -> Plain:
    """Pack one game of a recording, cut down round `turn` until it is within both limits.

    Frames are asked for one at a time, so a huge game is never converted whole.
    """
    while True:
        kept = _turns_to_keep(turns, turn, max(1, most_frames))
        packed, count = pack(((number, frame_at(number)) for number in kept), most_bytes)
        if len(packed) <= most_bytes or len(kept) == 1:
            return {"turns": turns, "ending": ending, "from": kept[0], "frames": packed}
        most_frames = int(_SHRINK * count * most_bytes / len(packed))


def _turns_to_keep(last: int, turn: int, count: int) -> list[int]:
    """Choose `count` turns: a quarter at the start, a quarter at the end and the rest round `turn`."""
    count = min(count, last + 1)
    edge = count // 4
    middle, end = count - 2 * edge, last + 1 - edge
    start = max(edge, min(turn - middle // 2, end - middle))
    return [*range(edge), *range(start, start + middle), *range(end, last + 1)]


def _record(
    recording: Plain, actual: list[_Moment], expected: list[_Moment], turn: int | None, most_bytes: int
) -> Plain:
    games, pairs = {"actual": actual}, list(zip_longest(expected, actual))
    turn = None if turn is None else min(max(turn, 0), len(pairs) - 1)
    if expected and expected != actual:
        games["expected"] = expected
        turn = next(n for n, (one, other) in enumerate(pairs) if one != other) if turn is None else turn
        facts = zip_longest(*map(_facts, pairs[turn]), fillvalue="nothing")
        wanted, given = next((pair for pair in facts if pair[0] != pair[1]), ("", ""))
        headline = f"The pictures first differ at {recording['scene']['unit']} {turn}."
        recording["difference"] = {"headline": headline, "expected": wanted, "actual": given}
    focus = len(pairs) - 1 if turn is None else turn
    for side, game in games.items():
        frames, endings = zip(*game)
        recording[side] = pack_game(
            frames.__getitem__, len(game) - 1, endings[-1], focus, most_bytes, len(game)
        )
    return {**recording, "turn": turn or 0}


def _checked(scene: Scene, frames: Iterable[Frame]) -> Iterator[Plain]:
    for turn, frame in enumerate(frames):
        try:
            scene.check(frame)
        except ValueError as error:
            raise ValueError(f"Frame {turn}: {error}") from None
        yield to_plain(frame)


def _moments(frames: Iterable[Plain], ending: str) -> list[_Moment]:
    if not (game := list(frames)):
        raise ValueError("A game needs at least one frame, its opening.")
    return [*((frame, "") for frame in game[:-1]), (game[-1], ending)]


def _facts(moment: _Moment | None) -> Iterator[str]:
    """Put a frame into words, the most telling first."""
    if not moment:
        yield "the game is over"
        return
    frame, ending = from_plain(moment[0]), moment[1]
    if frame.caption:
        yield frame.caption
    for name, (row, column), _, facing, *_ in frame.pieces:
        yield f"{name} at ({row:g}, {column:g})" + (f", facing {facing}" if facing else "")
    yield from (f"{piece.name}: {note}" for piece in frame.pieces for note in piece.notes.values())
    yield from (f"{name} {value}" for name, value in frame.status.items())
    yield from (f"row {number}: {row!r}" for number, row in enumerate(frame.tiles))
    yield ending or "the game goes on"
    yield from (f"{piece.name} as a {piece.look.colour} {piece.look.shape}" for piece in frame.pieces)
    for layer, cells in frame.shading.items():
        for cell in sorted(cells):
            yield f"{layer} at {cell}" + (f": about {cells[cell]:.0%}" if isinstance(cells, Mapping) else "")
