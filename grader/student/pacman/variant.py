"""The rules' symbols and numbers, and the grammar of a transcript. The rest of the grader is handed these."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

Cell = tuple[int, int]  # row, column

MAX_ROUNDS = 5000  # after which a player may stop, with a draw
STAY = ""  # the "move" of a ghost that has no legal one


class Variant(NamedTuple):
    """One way of writing and scoring the game. The defaults are the classic assignment's."""

    wall: str = "%"
    food: str = "."
    actors: str = "PWXYZ"  # in turn order: Pac-Man, then the ghosts

    east: str = "E"
    north: str = "N"
    south: str = "S"
    west: str = "W"

    moving_score: int = -1
    food_score: int = 10
    win_score: int = 500
    eaten_score: int = -500

    seed_word: str = "seed"
    move_word: str = "moving"
    move_synonyms: tuple[str, ...] = ("moves", "moved", "move")  # accepted where only the moves are marked
    score_word: str = "score"
    result_word: str = "WIN"
    result_synonyms: tuple[str, ...] = ("winner",)  # accepted in a replay

    @property
    def pacman(self) -> str:
        return self.actors[0]

    @property
    def ghosts(self) -> str:
        return self.actors[1:]

    @property
    @cache  # noqa: B019
    def steps(self) -> dict[str, Cell]:
        """What each move adds to a cell, in alphabetical order, as random play needs."""
        steps = {self.east: (0, 1), self.north: (-1, 0), self.south: (1, 0), self.west: (0, -1)}
        return dict(sorted(steps.items()))

    def neighbours(self, cell: Cell) -> dict[str, Cell]:
        """Where each move leads, walls or not."""
        return {move: (cell[0] + down, cell[1] + right) for move, (down, right) in self.steps.items()}

    def fill_in(self, text: str) -> str:
        """Put this variant into words that name it as `v`, such as "Food scores {v.food_score}"."""
        vertical = "north and south" if self.north == CLASSIC.north else f"{self.north} and {self.south}"
        return text.format(
            v=self, actors=", ".join(self.actors), moves=", ".join(self.steps), vertical=vertical
        )

    # Writing a transcript

    def seed_line(self, seed: object) -> str:
        return f"{self.seed_word}: {seed}"

    def move_line(self, number: object, actor: str, move: str) -> str:
        return f"{number}: {actor} {self.move_word} {move}"

    def score_line(self, score: object) -> str:
        return f"{self.score_word}: {score}"

    def result_line(self, winner: str) -> str:
        return f"{self.result_word}: {winner}"

    # Reading one

    def read_seed(self, line: str) -> int | None:
        """Also with the full-width colon and true minus sign that input methods put in."""
        pattern = rf"{re.escape(self.seed_word)}\s*[:\uff1a]\s*([-+\u2212]?[0-9]{{1,100}})"
        match = re.fullmatch(pattern, line.strip(), re.IGNORECASE)
        return int(match[1].replace("\u2212", "-")) if match else None

    def read_score(self, line: str) -> int | None:
        match = re.fullmatch(re.escape(self.score_line("")) + "(-?[0-9]{1,9})", line)
        return int(match[1]) if match else None

    @property
    @cache  # noqa: B019
    def turn_start(self) -> re.Pattern[str]:
        """Matches a correct move line, up to the move itself."""
        actors, word = re.escape(self.actors), re.escape(self.move_word)
        return re.compile(f"(?P<number>[0-9]+): (?P<actor>[{actors}]) {word}")

    @property
    @cache  # noqa: B019
    def move_pattern(self) -> str:
        """Finds `P moving E` and its near misses, such as `Pacman moves East`: an actor, then a move.

        It starts with a set of single letters because `re` can then skip the boards quickly.
        """
        verbs = "|".join(map(re.escape, (self.move_word, *self.move_synonyms)))
        return (
            rf"([{re.escape(self.actors)}PpGg])(?<![A-Za-z].)(?i:ac-?man|host)?[ \t]{{0,9}}(?i:{verbs})"
            r"[ \t:(\[']{0,9}(?:to )?([A-Za-z]{0,9})"
        )

    def read_moves(self, transcript: str) -> Iterator[tuple[str, str]]:
        """(actor, move) for each move line. The move is STAY if the line names no direction."""
        actors = dict.fromkeys("Pp", self.pacman) | dict.fromkeys("Gg", self.ghosts[0])
        actors |= {name: name for name in self.actors}
        for match in re.finditer(self.move_pattern, transcript):
            yield actors[match[1]], self.read_move(match[2])

    @lru_cache(64)  # noqa: B019
    def read_move(self, word: str) -> str:
        """The move that a word such as `e` or `East` names, or else STAY."""
        moves = {"EAST": self.east, "NORTH": self.north, "SOUTH": self.south, "WEST": self.west}
        return (moves | {move.upper(): move for move in self.steps}).get(word.upper(), STAY)

    def tidy(self, transcript: str) -> str:
        """Put right the seed line, and the blank lines and trailing spaces that editors add or remove."""
        lines = [line.rstrip() for line in transcript.split("\n") if line.strip()]
        if lines and (seed := self.read_seed(lines[0])) is not None:
            lines[0] = self.seed_line(seed)
        return "\n".join(f"{line} " if line.endswith(f" {self.move_word}") else line for line in lines)


CLASSIC = Variant()
