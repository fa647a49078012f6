"""What a lab's play.py declares, and what its game is handed."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from queue import SimpleQueue
from random import Random
from typing import Any, NamedTuple, Union

from grader.student.home.check import Kit
from grader.student.home.commands import problem_named
from grader.student.home.sources import read_submission
from grader.student.lab.link import Stop
from grader.student.lab.match import Player, Recording
from grader.student.lab.play.own_code import OwnCode
from grader.student.watch.scene import Cell, Frame, Scene
from grader.student.watch.scene_packing import to_plain

WON, DRAWN, LOST = "Won", "Drawn", "Lost"

Gesture = Union[str, tuple[Cell, ...]]  # the words on a button, or the cells to click, in order
View = dict[str, Any]  # plain data: what the page shows next


class Opponent(NamedTuple):
    name: str
    about: str = ""  # a sentence or two, shown while it is chosen


class GameOver(NamedTuple):
    frame: Frame
    words: str
    result: str | float  # for the tally: WON, DRAWN, LOST, or the person's points


@dataclass(frozen=True)
class Playable:
    """A game that a person can play. A lab's play.py sets PLAY to one."""

    scene: Scene  # its title is the page's
    play: Callable[[Sitting], GameOver]  # plays one game
    opponents: Sequence[Opponent]  # the first is met first, so it should need none of the student's code
    rules: Sequence[str]  # short paragraphs. The page explains its own controls
    tick: float = 0  # seconds to a move, in a game that is steered

    def __post_init__(self) -> None:
        if not self.opponents:
            raise ValueError("A game needs at least one opponent.")


class Abandoned(BaseException):
    """The game was left. It unwinds the game's thread, so a lab's `except Exception` must not catch it."""


class Sitting:
    """One game with the person. The page is sent the frames that are given here, and no more."""

    def __init__(self, playable: Playable, opponent: Opponent, rng: Random, kit: Kit, folder: str) -> None:
        self.opponent = opponent
        self.rng = rng
        self.replay: Callable[[], Recording] | None = None  # for after the game. By default, `frames`
        self.frames: list[Frame] = []  # all that the person has seen
        self.views: SimpleQueue[View] = SimpleQueue()  # on their way to the page
        self._answers: SimpleQueue[tuple[int, int]] = SimpleQueue()  # the numbers of a view and of a choice
        self._choices: Sequence[object] = ()  # of the latest view
        self._playable, self._kit, self._folder = playable, kit, folder
        self._own_code: list[OwnCode] = []
        self._is_abandoned = False

    def seat(self, problem: str, glue: Callable[..., object], *arguments: object) -> Player:
        """Have `glue(student, rng, *arguments)` make a player, as in a match. The files are read afresh."""
        planned = problem_named(problem, self._kit.plan)
        child = self._kit.link_to(read_submission(self._folder, self._kit.plan), planned)
        self._own_code.append(link := OwnCode(child))
        if obstacle := link.require(planned.functions):
            raise Stop.because(obstacle)
        self._go_on()
        link.seat(f"{glue.__module__}:{glue.__qualname__}", self.rng.getrandbits(128), arguments)
        return Player(link)

    def show(self, frame: Frame) -> None:
        """Show a frame for a moment, or until the next is ready."""
        self._send(frame, {})

    def pick(self, frame: Frame, choices: Mapping[Gesture, object]) -> None:
        """Show a frame and ask for one of the choices, with no limit of time."""
        self._send(frame, {"pick": list(choices)}, list(choices.values()))

    def steer(self, frame: Frame, piece: str, moves: Sequence[str], ahead: str, hold: bool = False) -> None:
        """Show a frame and ask for the piece's next move, of E, N, S and W. Left alone, it goes `ahead`.

        With `hold`, the clock waits for a key.
        """
        if not self._playable.tick or ahead not in moves:
            raise ValueError("To steer, the game needs a tick, and `ahead` must be one of the moves.")
        question = {"piece": piece, "moves": list(moves), "ahead": ahead, "hold": hold}
        self._send(frame, {"steer": question}, moves)

    def answer(self) -> Any:
        """Wait for the answer to `pick` or `steer`. What comes between them is done as the person thinks."""
        if not self._choices:
            raise ValueError("There is nothing to answer. Call `pick` or `steer` first, with a choice.")
        view = choice = -1
        while view != len(self.frames) - 1:
            view, choice = self._answers.get()
            self._go_on()
        return self._choices[choice]

    def _send(self, frame: Frame, question: Mapping[str, object], choices: Sequence[object] = ()) -> None:
        self._go_on()
        self._playable.scene.check(frame)
        self._choices = choices
        self.frames.append(frame)
        note = max((code.note_on_speed(self._playable.tick) for code in self._own_code), default="")
        self.views.put({"frame": to_plain(frame), "note": note, **question})

    def _go_on(self) -> None:
        if self._is_abandoned:
            raise Abandoned
