"""Tell why a player loses, from the games that it lost."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from grader.student.core.finding import Finding, Part, picture, words
from grader.student.pacman.diagnosis.origins import lines_behind
from grader.student.pacman.layout import Layout, manhattan
from grader.student.pacman.moves import check_moves, spell_rounds, written_up_to
from grader.student.pacman.outcome import Outcome
from grader.student.pacman.replay import record
from grader.student.pacman.variant import Cell

_NEAR = 2  # steps. A ghost that is this near is a good reason to turn back, or to leave food
_DITHERING_ROUNDS = 6
_HUNGRY_ROUNDS = 25
_FOOD_PASSED = 3
_WORTH_TELLING = 0.2  # of the lost games
_ROUNDS_SHOWN = 6


class Weakness(NamedTuple):
    title: str  # which also completes "In 3 of 5 lost games, ..."
    remedy: str
    remedy_in_search: str


_AVOID = (
    "Before you compare Pac-Man's moves, remove each move that ends on a ghost or next to a ghost. "
    "Check every ghost, from the cell that Pac-Man would move to. If no move is left, use them all."
)
_FEAR = "In your evaluation, being caught must be worth far less than any other result."
_EAT = (
    "A move is safe if it does not end on or next to a ghost. Among the safe moves, take the one with the "
    "shortest path to any food. Count steps around the walls, with a breadth-first search. "
    "Break ties at random."
)
_REWARD = (
    "In your evaluation, eating food must be worth more than standing near it. "
    "Then subtract the number of steps to the nearest food. Break ties at random."
)
ONTO_GHOST = Weakness("Pac-Man steps onto a ghost", _AVOID, _FEAR)
WITHIN_REACH = Weakness("Pac-Man moves next to a ghost", _AVOID, _FEAR)
TRAPPED = Weakness(
    "Pac-Man gets trapped in a dead end or a corner",
    "When a ghost is three steps away or closer, prefer the cell with more ways out. "
    "Do not enter a dead end then, even for food.",
    "In your evaluation, subtract points when a ghost is near and Pac-Man has few ways out.",
)
DITHERS = Weakness("Pac-Man goes back and forth", _EAT, _REWARD)
IGNORES_FOOD = Weakness("Pac-Man does not go for the food", _EAT, _REWARD)


class _Round(NamedTuple):
    """One of Pac-Man's turns."""

    turn: int  # counted from 0
    start: Cell
    end: Cell
    ghosts: tuple[Cell, ...]
    food: frozenset[Cell]

    def steps_to_ghost(self, cell: Cell) -> int:
        return min(manhattan(cell, ghost) for ghost in self.ghosts)

    def safe_moves(self, layout: Layout) -> list[str]:
        """Those after which no ghost can catch Pac-Man in this round."""
        exits = layout.exits[self.start].items()
        return [move for move, cell in exits if self.steps_to_ghost(cell) > (self.food != {cell})]


class Sighting(NamedTuple):
    weakness: Weakness
    game: Outcome
    turn: int  # at which it starts to show, counted from 0
    comment: str


def sightings(game: Outcome) -> list[Sighting]:
    """The weaknesses that a lost game shows. The first is the one that ended it."""
    rounds = list(_rounds(game.layout, game.moves))
    return [_how_it_ended(game, rounds), *_dithering(game, rounds), *_hunger(game, rounds)]


def _rounds(layout: Layout, moves: Sequence[str]) -> Iterator[_Round]:
    cells, food = [layout.pacman, *layout.ghosts], layout.food
    for turn, move in enumerate(moves):
        mover = turn % len(cells)
        start, cells[mover] = cells[mover], layout.exits[cells[mover]].get(move, cells[mover])
        if not mover:
            yield _Round(turn, start, cells[0], tuple(cells[1:]), food)
            food = food - {cells[0]} if cells[0] in food else food


def _how_it_ended(game: Outcome, rounds: Sequence[_Round]) -> Sighting:
    last = rounds[-1]
    if safe := last.safe_moves(game.layout):
        weakness = ONTO_GHOST if last.end in last.ghosts else WITHIN_REACH
        comment = f"Pac-Man moved {game.moves[last.turn]}, and lost. A safe move was {' or '.join(safe)}."
        return Sighting(weakness, game, last.turn, comment)
    return Sighting(TRAPPED, game, rounds[-2:][0].turn, "At his last turn, Pac-Man had no safe move.")


def _dithering(game: Outcome, rounds: Sequence[_Round]) -> Iterator[Sighting]:
    run = 0
    for number, (before, now) in enumerate(zip(rounds, rounds[1:]), 1):
        run = run + 1 if now.end == before.start and now.steps_to_ghost(now.start) > _NEAR else 0
        if run == _DITHERING_ROUNDS:
            comment = "Pac-Man only moves between two cells, and gets no closer to the food."
            yield Sighting(DITHERS, game, rounds[number - run].turn, comment)
            return


def _hunger(game: Outcome, rounds: Sequence[_Round]) -> Iterator[Sighting]:
    def passes_food(each: _Round) -> bool:
        beside = each.food.intersection(game.layout.exits[each.start].values())
        return each.end not in each.food and any(each.steps_to_ghost(cell) > _NEAR for cell in beside)

    passes = list(filter(passes_food, rounds))
    hungry = [then for then, now in zip(rounds, rounds[_HUNGRY_ROUNDS:]) if then.food == now.food]
    if len(passes) >= _FOOD_PASSED:
        comment = "There was safe food next to Pac-Man, and he did not eat it."
        yield Sighting(IGNORES_FOOD, game, passes[0].turn, comment)
    elif hungry:
        comment = f"Pac-Man then ate nothing for {_HUNGRY_ROUNDS} rounds."
        yield Sighting(IGNORES_FOOD, game, hungry[0].turn, comment)


def with_reasons(finding: Finding, lost: Sequence[Outcome], searches: bool) -> Finding:
    """Add the usual weaknesses of these games, the shortest game with the commonest, and what to try."""
    by_weakness = defaultdict(list)
    for sighting in (each for game in lost for each in sightings(game)):
        by_weakness[sighting.weakness].append(sighting)
    first, *others = sorted(by_weakness.values(), key=lambda some: -len(some))
    usual = [first, *(some for some in others if len(some) >= _WORTH_TELLING * len(lost))]
    counts = [words(f"In {len(some)} of {len(lost)} lost games, {some[0].weakness.title}.") for some in usual]
    example = min(first, key=lambda each: len(each.game.moves))
    finding = finding.adding(*counts, words(f"Here is the shortest game in which {example.weakness.title}."))
    finding = with_sighting(finding, example)
    remedies = (some[0].weakness.remedy_in_search if searches else some[0].weakness.remedy for some in usual)
    finding = finding.adding(*(Part("remedy", text) for text in dict.fromkeys(remedies)), *example.game.again)
    replay = record(example.game.transcript, turn=example.turn + 1, variant=example.game.layout.variant)
    return replace(finding, title=example.weakness.title, replay=replay)


def with_sighting(finding: Finding, sighting: Sighting) -> Finding:
    """Add the board, the moves that followed, and the line that chose the first of them."""
    game, turn, layout = sighting.game, sighting.turn, sighting.game.layout
    finding = finding.adding(
        words(f"The board before turn {turn + 1}:"),
        picture(check_moves(layout, game.moves[:turn]).draw(layout)),
        words("The next moves:"),
        picture("\n".join(spell_rounds(layout, game.moves[turn:])[:_ROUNDS_SHOWN])),
        words(sighting.comment),
    )
    written = written_up_to(layout, game.transcript, turn)
    found = lines_behind(game.watch, written, game.moves[turn], layout.variant) if game.watch else {}
    if found.get("set") == found.get("wrote"):
        return finding
    finding = finding.adding(words("This line chose Pac-Man's move:"), found["set"].part)
    return replace(finding, place=found["set"])
