"""Turn frames into plain data, and pack a game's frames into one short string.

The string is base64 of zlib of a JSON list. Each item is a JSON merge patch (RFC 7396) that turns one plain
frame into the next, starting from {}. After turns that were left out, it also has the number of its `turn`.
A plain frame has:

    tiles     {row number: text}
    pieces    {name: the other fields of a Piece}, and `order`, their names from the bottom up
    status    [[name, text]]
    caption   text
    shading   {layer: text}. For each shaded cell in reading order, the number of cells skipped (if any) and a
              letter: `a` for a heat of 1, each later letter for half as much, or `t` for the flat tint
"""

from __future__ import annotations

import base64
import json
import math
import re
import zlib
from collections.abc import Iterable, Mapping
from typing import Any

from grader.student.watch.scene import Cell, Frame, Look, Piece, Shading

Plain = dict[str, Any]

_HEATS = "abcdefgh"
_FAINTEST = 2 ** (0.5 - len(_HEATS))
_TINT = "t"
_JSON = json.JSONEncoder(separators=(",", ":"))


def pack(frames: Iterable[tuple[int, Plain]], most_bytes: float = math.inf) -> tuple[str, int]:
    """Pack (turn, frame) pairs, and count them. It stops reading once the string is sure to be too long."""
    compressor = zlib.compressobj()
    data = bytearray(compressor.compress(b"["))
    before: Plain = {}
    count = next_turn = 0
    for turn, frame in frames:
        patch = _patch(before, frame)
        if count and turn != next_turn:
            patch["turn"] = turn
        data += compressor.compress(f"{',' if count else ''}{_JSON.encode(patch)}".encode())
        before, next_turn, count = frame, turn + 1, count + 1
        if len(data) > most_bytes:
            break
    return base64.b64encode(data + compressor.compress(b"]") + compressor.flush()).decode(), count


def unpack(text: str, first_turn: int) -> dict[int, Plain]:
    """Return the packed frames by turn."""
    frames = {}
    frame: Plain = {}
    turn = first_turn - 1
    for patch in json.loads(zlib.decompress(base64.b64decode(text))):
        turn = patch.pop("turn", turn + 1)
        frames[turn] = frame = _patched(frame, patch)
    return frames


def to_plain(frame: Frame) -> Plain:
    size = len(frame.tiles), max(map(len, frame.tiles), default=0)
    return {
        "tiles": dict(enumerate(frame.tiles)),
        "pieces": {str(piece.name): _plain_piece(piece) for piece in frame.pieces},
        "order": [str(piece.name) for piece in frame.pieces],
        "status": [[name, str(value)] for name, value in frame.status.items()],
        "caption": frame.caption,
        "shading": {layer: _shading_text(cells, *size) for layer, cells in frame.shading.items()},
    }


def from_plain(plain: Plain) -> Frame:
    tiles = list(plain["tiles"].values())
    pieces = [_piece(name, plain["pieces"][name]) for name in plain["order"]]
    shading = {layer: _shading(text, max(map(len, tiles))) for layer, text in plain["shading"].items()}
    return Frame(tiles, pieces, dict(plain["status"]), plain["caption"], shading)


def _plain_piece(piece: Piece) -> Plain:
    plain = {
        **piece._asdict(),
        "cell": list(piece.cell),
        "look": vars(piece.look),
        "faint": bool(piece.faint),
    }
    del plain["name"]
    notes = {layer: str(note) for layer, note in piece.notes.items()}
    return {**plain, "trail": list(map(list, piece.trail)), "notes": notes}


def _piece(name: str, plain: Plain) -> Piece:
    cell, trail = tuple(plain["cell"]), tuple(map(tuple, plain["trail"]))
    return Piece(name, **{**plain, "cell": cell, "look": Look(**plain["look"]), "trail": trail})


def _shading_text(cells: Shading, rows: int, columns: int) -> str:
    """Write a layer's shading as text. Heat may be a student's answer, so what cannot be drawn is dropped."""
    heats = cells if isinstance(cells, Mapping) else None
    parts, next_place = [], 0
    for row, column in sorted(set(cells)):
        if 0 <= row < rows and 0 <= column < columns and (not heats or heats[row, column] > _FAINTEST):
            letter = _HEATS[round(-math.log2(min(heats[row, column], 1)))] if heats else _TINT
            place = row * columns + column
            parts.append(f"{place - next_place or ''}{letter}")
            next_place = place + 1
    return "".join(parts)


def _shading(text: str, columns: int) -> Shading:
    letters: dict[Cell, str] = {}
    place = -1
    for skipped, letter in re.findall(r"(\d*)(\D)", text):
        place += int(skipped or 0) + 1
        letters[divmod(place, columns)] = letter
    if _TINT in text:
        return set(letters)
    return {cell: 0.5 ** _HEATS.index(letter) for cell, letter in letters.items()}


def _patch(before: Plain, after: Plain) -> Plain:
    patch: Plain = {key: None for key in before if key not in after}
    for key, value in after.items():
        if value != before.get(key):
            patch[key] = _patch(before.get(key, {}), value) if isinstance(value, dict) else value
    return patch


def _patched(before: Plain, patch: Plain) -> Plain:
    after = dict(before)
    for key, value in patch.items():
        if value is None:
            del after[key]
        else:
            after[key] = _patched(before.get(key, {}), value) if isinstance(value, dict) else value
    return after
