"""Cut any text into the turns that it draws. Nothing is corrected: a wrong board stays wrong."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from grader.student.pacman.variant import CLASSIC

# Far beyond any real game. They bound the work that a runaway transcript can cause.
_MOST_TURNS = 100_000
_MOST_ROWS = 64
_WIDEST_LINE = 100

_ROW = rf"[ \tPWXYZ.]{{0,{_WIDEST_LINE}}}%.*"
_PIECE = re.compile(
    rf"^(?:(?P<board>{_ROW}(?:\n{{1,3}}{_ROW}){{1,{_MOST_ROWS - 1}}})"
    rf"|(?P<heading>.{{0,20}}?{CLASSIC.move_pattern}.*)"
    r"|(?i:[ \t]{0,9}score[ \t:=]{0,9})(?P<score>.*)"
    r"|(?P<ending>[ \t]{0,9}(?i:win(?:ner)?) ?:.*))",
    re.MULTILINE,
)
# Control characters would act on a terminal, and those beyond U+FFFF count as two in JavaScript.
_UNSHOWABLE = re.compile("[^\n -~\xa0-\u2027\u202f-\u2065\u206a-\ud7ff\ue000-\uffff]")


@dataclass
class Frame:
    """One turn as the transcript has it. A part that it leaves out is empty."""

    heading: str = ""  # as in `4: P moving N`
    board: str = ""
    score: str = ""


@dataclass
class Game:
    frames: list[Frame] = field(default_factory=lambda: [Frame()])  # frame 0 is the opening
    ending: str = ""  # as in `WIN: Ghost`

    @property
    def turns(self) -> int:
        return len(self.frames) - 1

    @property
    def has_board(self) -> bool:
        return any(frame.board for frame in self.frames)


def read_game(transcript: str) -> Game:
    game = Game()
    for kind, text in islice(_pieces(transcript), 3 * _MOST_TURNS):
        if kind == "heading" or (kind == "board" and game.frames[-1].board):
            game.frames.append(Frame())
        setattr(game if kind == "ending" else game.frames[-1], kind, text)
    return game


def split_games(output: str) -> list[str]:
    """The transcripts in what `python p2.py 1 10 1` prints, divided at opening lines and WIN lines."""
    marked = re.sub(r"(?m)^(WIN:.*)|^(seed ?:.*(?:\n+0$)?|0$)", "\\1\0\\2", output)
    return [text for text in marked.split("\0") if any(kind == "board" for kind, _ in _pieces(text))]


def _pieces(transcript: str) -> Iterator[tuple[str, str]]:
    """The boards, headings, scores and endings, made safe to print."""
    for match in _PIECE.finditer(transcript.replace("\r", "\n")):
        kind = str(match.lastgroup)
        text = match[kind]
        if kind != "board":
            text = text.strip()[:_WIDEST_LINE]
        elif "\n\n" in text or max(map(len, text.split("\n"))) > _WIDEST_LINE:
            text = "\n".join(row[:_WIDEST_LINE] for row in text.split("\n") if row)
        yield kind, _UNSHOWABLE.sub("?", text)
