"""Record a transcript as a scene, for replay. Nothing is corrected: a wrong board stays wrong."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import cycle, islice
from typing import Any

from grader.student.pacman.difference import first_difference
from grader.student.pacman.variant import CLASSIC, Variant
from grader.student.watch.scene import Frame, Look, Scene
from grader.student.watch.scene_packing import Plain, to_plain
from grader.student.watch.scene_recording import new_recording, pack_game

_MOST_BYTES = 125_000  # two games of this size and the player fit in a page of 300 KB
_BYTES_A_TURN = 15  # a little over what a real turn packs into; it bounds the turns that are converted
_GHOST_COLOURS = ("red", "pink", "cyan", "orange")

# Far beyond any real game. They bound the work that a runaway transcript can cause.
_MOST_TURNS = 100_000
_MOST_ROWS = 64
_WIDEST_LINE = 100

# Control characters would act on a terminal, and those beyond U+FFFF count as two in JavaScript.
_UNSHOWABLE = re.compile("[^ -~\xa0-\u2027\u202f-\u2065\u206a-\ud7ff\ue000-\uffff]")


@dataclass
class WrittenTurn:
    """One turn as the transcript has it. A part that it leaves out is empty."""

    heading: str = ""  # as in `4: P moving N`
    board: str = ""
    score: str = ""


def record(
    actual: str,
    expected: str | None = None,
    turn: int | None = None,
    most_bytes: int = _MOST_BYTES,
    variant: Variant = CLASSIC,
) -> dict[str, Any] | None:
    """Record a transcript, beside the expected one if they differ. Return None if neither draws a board.

    The page opens at the first difference, or else at `turn`. A game that packs into more than `most_bytes`
    keeps its start, its end and the turns round that one.

        page = replay_page(record(transcript), "Game 1")
    """
    recording = new_recording(_scene(variant))
    games = {"actual": read_game(actual, variant)}
    if expected is not None and expected != actual:
        games["expected"] = read_game(expected, variant)
        difference = first_difference(expected, actual, variant)
        # Quoted, so that invisible characters show.
        wanted, given = ("nothing" if line is None else ascii(line[:80]) for line in difference.wrong_lines)
        recording["difference"] = {"headline": difference.headline(), "expected": wanted, "actual": given}
        turn = difference.turn
    if not any(written.board for turns, _ in games.values() for written in turns):
        return None
    recording["turn"] = min(max(turn or 0, 0), max(len(turns) - 1 for turns, _ in games.values()))
    for side, (turns, ending) in games.items():
        recording[side] = _pack_turns(turns, ending, recording["turn"], most_bytes, variant)
    return recording


def read_game(transcript: str, variant: Variant = CLASSIC) -> tuple[list[WrittenTurn], str]:
    """Cut any text into the turns that it draws, of which turn 0 is the opening, and its result line."""
    turns, ending = [WrittenTurn()], ""
    for kind, text in islice(_parts(transcript, variant), 3 * _MOST_TURNS):
        if kind == "heading" or (kind == "board" and turns[-1].board):
            turns.append(WrittenTurn())
        if kind == "ending":
            ending = text
        else:
            setattr(turns[-1], kind, text)
    return turns, ending


def split_games(output: str, variant: Variant = CLASSIC) -> list[str]:
    """Divide what `python p2.py 1 10 1` prints into its transcripts, at opening lines and result lines."""
    result, seed = re.escape(variant.result_word), re.escape(variant.seed_word)
    texts = re.sub(rf"(?m)^({result}:.*)|^({seed} ?:.*(?:\n+0$)?|0$)", "\\1\0\\2", output).split("\0")
    return [text for text in texts if any(kind == "board" for kind, _ in _parts(text, variant))]


def _parts(transcript: str, variant: Variant) -> Iterator[tuple[str, str]]:
    """Find the boards, headings, scores and endings, despite slips of format, and name each one's kind."""
    for match in _part_pattern(variant).finditer(transcript.replace("\r", "\n")):
        kind = str(match.lastgroup)
        yield kind, match[kind] if kind == "board" else _showable(match[kind].strip())


@cache
def _part_pattern(variant: Variant) -> re.Pattern[str]:
    row = rf"[ \t{re.escape(variant.actors + variant.food)}]{{0,{_WIDEST_LINE}}}{re.escape(variant.wall)}.*"
    results = "|".join(map(re.escape, (variant.result_word, *variant.result_synonyms)))
    return re.compile(
        rf"(?m)^(?=.)(?:(?P<board>{row}(?:\n{{1,3}}{row}){{1,{_MOST_ROWS - 1}}})"
        rf"|(?P<heading>.{{0,20}}?{variant.move_pattern}.*)"
        rf"|[ \t]{{0,9}}(?i:{re.escape(variant.score_word)})[ \t:=]{{0,9}}(?P<score>.*)"
        rf"|(?P<ending>[ \t]{{0,9}}(?i:{results}) ?:.*))"
    )


def _scene(variant: Variant) -> Scene:
    tiles = {variant.wall: Look("wall", "blue"), variant.food: Look("dot", "peach")}
    tiles[variant.pacman] = Look("pacman", "yellow")
    tiles |= {
        name: Look("ghost", colour, name) for name, colour in zip(variant.ghosts, cycle(_GHOST_COLOURS))
    }
    return Scene(tiles, style="text", movers=variant.actors)


def _pack_turns(turns: list[WrittenTurn], ending: str, turn: int, most_bytes: int, variant: Variant) -> Plain:
    showable = lru_cache(maxsize=1024)(_showable)  # most rows are the same as on the turn before

    def frame_at(number: int) -> Plain:
        written = turns[number]
        rows = list(map(showable, filter(None, written.board.split("\n"))))
        status = {variant.score_word: written.score} if written.score else {}
        return to_plain(Frame(rows, status=status, caption=written.heading))

    if not ending and len(turns) > 1 and turns[-1].board:
        ending = f"No {variant.result_word} line"
    return pack_game(frame_at, len(turns) - 1, ending, turn, most_bytes, most_bytes // _BYTES_A_TURN)


def _showable(line: str) -> str:
    return _UNSHOWABLE.sub("?", line[:_WIDEST_LINE])
