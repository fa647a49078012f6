"""Convert the "clips" recordings that release 0.1 stored for Pac-Man transcripts into scene recordings.

The symbols here are frozen with that format. It has no "scene", and a game is {"turns", "ending", "clips"}.
A clip is {"from": a turn, "frames": text}, with a line `heading TAB board TAB score` for each turn:

    heading   `PE` for the usual `7: P moving E`; otherwise `=` and the line as it was written
    board     the characters that changed, each after its offset, as in `21 22P`; or `=` and the whole
              board with U+001F between its rows; or `-` if none was drawn
    score     empty if unchanged, `-` if none was written; otherwise `=` and the score
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from grader.student.watch.scene import Frame, Look, Scene
from grader.student.watch.scene_packing import Plain, pack, to_plain
from grader.student.watch.scene_recording import new_recording

_TILES = {"%": Look("wall", "blue"), ".": Look("dot", "peach"), "P": Look("pacman", "yellow")}
_GHOSTS = {name: Look("ghost", hue, name) for name, hue in zip("WXYZ", ("red", "pink", "cyan", "orange"))}
_SCENE = Scene(_TILES | _GHOSTS, style="text", movers="PWXYZ")


def upgrade(recording: Plain) -> Plain:
    """Convert a clips recording, with every turn that it kept. Any other is returned as it is."""
    if "scene" in recording or recording.get("format") != 1:
        return recording
    games = {side: _converted(game) for side, game in recording.items() if side in ("actual", "expected")}
    return {**recording, **new_recording(_SCENE), **games}


def _converted(game: Plain) -> Plain:
    frames = dict(pair for clip in game["clips"] for pair in _read_clip(clip))
    packed, _ = pack((turn, to_plain(frame)) for turn, frame in frames.items())
    ending = game["ending"] or ("No WIN line" if game["turns"] and frames[max(frames)].tiles else "")
    return {"turns": game["turns"], "ending": ending, "from": min(frames), "frames": packed}


def _read_clip(clip: Plain) -> Iterator[tuple[int, Frame]]:
    board = score = ""
    for turn, line in enumerate(clip["frames"].split("\n"), start=clip["from"]):
        heading, changes, new_score = f"{line}\t\t".split("\t")[:3]
        if changes.startswith("="):
            board = changes[1:]
        else:
            for offset, mark in re.findall(r"(\d+)(\D)", changes):
                board = board[: int(offset)] + mark + board[int(offset) + 1 :]
        score = new_score[1:] if new_score else score
        caption = heading[1:] if heading[0] == "=" else f"{turn}: {heading[0]} moving {heading[1:]}".strip()
        rows = [] if changes == "-" else board.split("\x1f")
        yield turn, Frame(rows, status={"score": score} if score else {}, caption=caption)
