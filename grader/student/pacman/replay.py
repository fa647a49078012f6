"""Pack a game, or an expected game and an actual one, into plain data for the replay page.

A game is {"turns", "ending", "clips"}. A clip is {"from": a turn, "frames": text} and holds consecutive
turns, one to a line, as `heading TAB board TAB score`:

    heading   `PE` for the usual `7: P moving E`; otherwise `=` and the line as it was written
    board     the characters that changed, each after its offset, as in `21 22P`; or `=` and the whole
              board with U+001F between its rows; or `-` if none was drawn
    score     empty if unchanged, `-` if none was written; otherwise `=` and the score

A game too long to keep whole has a clip for its start, for the turn of interest and for its end.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from grader.student.pacman.difference import first_difference
from grader.student.watch.frames import Frame, Game, read_game

FORMAT = 1

# In bytes of JSON. Two games of the largest size and the player fit in a page of 300 KB.
_WHOLE_GAME_BYTES = 125_000
_CLIP_BYTES = 8_000
_TURNS_EITHER_SIDE = 150

_USUAL_HEADING = re.compile(r"([1-9][0-9]*): ([PWXYZ]) moving(?: ([ENSW]))?")


def record(
    actual: str, expected: str | None = None, turn: int | None = None, most_bytes: int = _WHOLE_GAME_BYTES
) -> dict[str, Any] | None:
    """None if neither text draws a board. The page opens at the first difference, or else at `turn`.

    A game that packs into more than `most_bytes` is cut down to clips.
    """
    games = {"actual": read_game(actual)}
    if expected is not None and expected != actual:
        games["expected"] = read_game(expected)
    if not any(game.has_board for game in games.values()):
        return None
    recording: dict[str, Any] = {"format": FORMAT}
    if expected is not None and "expected" in games:
        turn, recording["difference"] = describe_difference(expected, actual)
    recording["turn"] = min(max(turn or 0, 0), max(game.turns for game in games.values()))
    return {**recording, **{name: _pack(game, recording["turn"], most_bytes) for name, game in games.items()}}


def describe_difference(expected: str, actual: str) -> tuple[int, dict[str, str]]:
    """The first turn that differs, and its two lines, quoted so that invisible characters show."""
    difference = first_difference(expected, actual)
    wanted, given = ("nothing" if line is None else ascii(line[:80]) for line in difference.wrong_lines)
    return difference.turn, {"headline": difference.headline(), "expected": wanted, "actual": given}


def _pack(game: Game, turn_of_interest: int, most_bytes: int) -> dict[str, Any]:
    whole = _within(most_bytes, _lines(game, 0))
    clips = {0: whole}
    if len(whole) < len(game.frames):
        clips = {}
        kept_to = 0
        for turn in sorted({0, min(turn_of_interest, game.turns), game.turns}):
            start, lines = _clip_around(game, turn, not_before=kept_to)
            if lines:
                clips[start], kept_to = lines, start + len(lines)
    return {
        "turns": game.turns,
        "ending": game.ending,
        "clips": [{"from": start, "frames": "\n".join(lines)} for start, lines in clips.items()],
    }


def _clip_around(game: Game, turn: int, not_before: int) -> tuple[int, list[str]]:
    """The lead-in is dropped where the boards are so large that the clip would end before `turn`."""
    for start in (max(turn - _TURNS_EITHER_SIDE, not_before), max(turn, not_before)):
        lines = _within(_CLIP_BYTES, _lines(game, start))[: 2 * _TURNS_EITHER_SIDE]
        if start + len(lines) > turn:
            break
    return start, lines


def _within(budget: int, lines: Iterable[str]) -> list[str]:
    """The first line is kept whatever its size, which the limits on a board bound."""
    kept: list[str] = []
    for line in lines:
        budget -= len(to_json(line))
        if budget < 0 and kept:
            break
        kept.append(line)
    return kept


def to_json(value: object) -> str:
    """With no `<`, so that it cannot end the script element that holds it."""
    return json.dumps(value, separators=(",", ":")).replace("<", "\\u003c")


def _lines(game: Game, start: int) -> Iterator[str]:
    board = score = ""
    for turn in range(start, len(game.frames)):
        frame = game.frames[turn]
        new_score = "" if frame.score == score else f"={frame.score}" if frame.score else "-"
        yield "\t".join((_heading(frame, turn), _changes(board, frame.board), new_score)).rstrip("\t")
        board, score = frame.board or board, frame.score


def _heading(frame: Frame, turn: int) -> str:
    usual = _USUAL_HEADING.fullmatch(frame.heading)
    return usual[2] + (usual[3] or "") if usual and usual[1] == str(turn) else f"={frame.heading}"


def _changes(before: str, after: str) -> str:
    if not after:
        return "-"
    whole = "=" + after.replace("\n", "\x1f")
    if len(before) != len(after) or not (before.isascii() and after.isascii()):
        return whole
    changed = {
        offset: after[offset]
        for block in range(0, len(after), 32)  # most blocks are equal, and comparing those is quick
        if before[block : block + 32] != after[block : block + 32]
        for offset in range(block, min(block + 32, len(after)))
        if before[offset] != after[offset]
    }
    if len(changed) * 4 > len(whole) or any(mark in "0123456789\n" for mark in changed.values()):
        return whole
    return "".join(f"{offset}{mark}" for offset, mark in changed.items())
