"""How good a probe a board would make.

A good one has a move that the oracle calls wrong, tempts simulated students with a given mistake to play
that move, and is soon over.
"""

import math
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product
from statistics import fmean

from grader.pacman.game.rules import State, Turn, play, random_player, start
from grader.pacman.probes.bank import Family, Search
from grader.pacman.probes.oracle import LOSS, WIN, Oracle, last_food_beats_ghost, plain_search_size
from grader.student.pacman.layout import Layout, manhattan
from grader.student.pacman.variant import STAY

Backup = Callable[[Sequence[float]], float]
Chooser = Callable[[State], list[str]]

_MAX_ROUNDS = 16
_TIE_ORDERS = ("ENSW", "WSNE", "NSWE", "EWSN")
USABLE = 4
_MOST_STATES = 1500
_LEAST_CAUGHT = 0.5
_LEAST_HUNTS_ENDING = 0.5
_LEAST_MISTAKEN_ENDING = 0.7


@dataclass(frozen=True)
class Evaluation:
    food_pull: float
    ghost_fear: float
    flat_endings: bool  # every win has one value and so has every loss, so nobody is in a hurry

    def __call__(self, state: State, turns_left: int) -> float:
        if state.winner and self.flat_endings:
            return 9999 if state.winner == "Pacman" else -9999
        score = -10 * len(state.food) + turns_left // state.turns_per_round
        if state.winner:
            return score + (500 if state.winner == "Pacman" else -500)

        to_food = min(manhattan(state.pacman, food) for food in state.food)
        to_ghost = min(manhattan(state.pacman, ghost) for ghost in state.ghosts)
        return score - self.food_pull * to_food - self.ghost_fear / to_ghost


EVALUATIONS = [
    Evaluation(pull, fear, flat) for (pull, fear), flat in product([(1, 0), (1, 3), (2, 8)], [False, True])
]


@dataclass(frozen=True)
class Searcher:
    evaluate: Callable[[State, int], float]
    turns: int
    backup: Backup  # over a ghost's moves
    first_ghost_only: bool = False
    stuck_is_best: bool = False  # as when the minimum over no moves is left at infinity
    eats: bool = True

    def best_moves(self, state: State) -> list[str]:
        values = {
            move: round(self._value(self._after(state, move), self.turns - 1), 6) for move in state.moves()
        }
        best = (min if state.mover else max)(values.values())
        return [move for move in values if values[move] == best]

    def _after(self, state: State, move: str) -> State:
        after = state.after(move)
        return after if self.eats or after.winner == "Ghost" else after._replace(food=state.food, winner=None)

    @cached_property
    def _value(self) -> Callable[[State, int], float]:
        @cache
        def value(state: State, turns: int) -> float:
            if state.winner or turns <= 0:
                return self.evaluate(state, turns)
            if self.stuck_is_best and state.moves() == [STAY]:
                return math.inf
            moves = [STAY] if self.first_ghost_only and state.mover > 1 else state.moves()
            values = [value(self._after(state, move), turns - 1) for move in moves]
            return self.backup(values) if state.mover else max(values)

        return value


def holding_out(evaluate: Callable[[State, int], float]) -> Callable[[State, int], float]:
    """The same, but a later loss is better than an earlier one."""
    return lambda state, turns_left: (
        -9999 - turns_left if state.winner == "Ghost" else evaluate(state, turns_left)
    )


def games(layout: Layout, searchers: list[Searcher], random_ghosts: bool) -> Iterator[list[Turn]]:
    """Each searcher's games, with each way of breaking ties. A game that goes on too long is cut short."""
    rng = random.Random(0)
    for searcher in searchers:
        best_moves = cache(searcher.best_moves)
        for order in _TIE_ORDERS * (3 if random_ghosts else 1):

            def search(state: State, order: str = order, best_moves: Chooser = best_moves) -> str:
                return min(best_moves(state), key=order.find)

            yield list(play(layout, search, random_player(rng) if random_ghosts else search, _MAX_ROUNDS))


@dataclass(frozen=True)
class Kind:
    search: Search
    family: Family
    k: int
    ghosts: tuple[int, ...]

    def searchers(self, layout: Layout) -> list[Searcher]:
        backup: Backup = min if self.search == Search.MINIMAX else fmean
        return [Searcher(evaluate, self.k * (len(layout.ghosts) + 1), backup) for evaluate in EVALUATIONS]

    def mistaken(self, layout: Layout) -> list[Searcher]:
        """Searchers with the mistake that this family is there to catch."""
        per_round = len(layout.ghosts) + 1

        def spoil(searcher: Searcher) -> Searcher:
            match self.family:
                case Family.QUICK_WIN:
                    return replace(searcher, eats=False)
                case Family.POUNCE:
                    return replace(searcher, evaluate=lambda state, turns_left: 0)  # moves at random
                case Family.HUNT:
                    return replace(searcher, turns=per_round)
                case Family.TRAP:
                    return replace(searcher, turns=searcher.turns - per_round)
                case Family.FAR_PRIZE:
                    return replace(searcher, turns=searcher.turns - 2 * per_round)
                case Family.LATER_GHOST:
                    return replace(searcher, first_ghost_only=True)
                case Family.LAST_TURN:
                    return replace(searcher, turns=searcher.turns - 1)
                case Family.STUCK_GHOST:
                    return replace(searcher, stuck_is_best=True)
                case Family.GAMBLE:
                    return replace(searcher, backup=fmean)
                case Family.DARE:
                    return replace(searcher, backup=min)
                case Family.STALL:
                    return replace(searcher, backup=min, evaluate=holding_out(searcher.evaluate))
                case Family.SURE_THING:
                    return replace(searcher, backup=max)

        return [spoil(searcher) for searcher in self.searchers(layout)]


def quality(kind: Kind, layout: Layout) -> float:
    """Rises with each requirement met. From USABLE up, it rises with the mistakes caught, and a sure end."""
    oracle = Oracle()
    state = _judged_state(kind, layout, oracle)
    if not state:
        return 0
    wrong = _wrong_moves(kind, state, oracle)
    if not wrong or any(state.after(move).winner for move in wrong):
        return 0.5 if oracle.forced(state, kind.k * state.turns_per_round) == LOSS and state.mover else 0.2
    if wrong != _wrong_moves(kind, state, Oracle(last_food_beats_ghost)):
        return 0
    choices = (searcher.best_moves(state) for searcher in kind.mistaken(layout))
    caught = fmean(len(wrong.intersection(moves)) / len(moves) for moves in choices)
    temptation = min(1, caught / _LEAST_CAUGHT)
    if temptation < 0.5:
        return 1 + temptation
    ending = _share_ending(kind, layout, kind.searchers(layout))
    if kind.family == Family.HUNT and temptation == 1 and ending >= _LEAST_HUNTS_ENDING:
        return USABLE + (caught + ending) / 2 if most_states(kind, layout) <= _MOST_STATES else 3
    if temptation < 1 or ending < 1:
        return 1 + temptation + ending
    wanders = kind.k == 1 or kind.family == Family.QUICK_WIN  # the mistaken searcher, which sees no end
    mistaken_ending = 1 if wanders else _share_ending(kind, layout, kind.mistaken(layout))
    shortfall = min(mistaken_ending / _LEAST_MISTAKEN_ENDING, _MOST_STATES / most_states(kind, layout))
    if shortfall < 1:
        return 3 + shortfall
    is_sure_to_end = kind.search == Search.EXPECTIMAX or always_ends(layout, kind.k, oracle)
    return USABLE + (caught + is_sure_to_end) / 2


def _judged_state(kind: Kind, layout: Layout, oracle: Oracle) -> State | None:
    """The opening; for a capture, the first ghost's turn with a choice to make, after forced moves."""
    state = start(layout)
    if kind.family == Family.QUICK_WIN:
        can_win = oracle.forced(state, kind.k * state.turns_per_round) == WIN
        return state if can_win and len(state.food) == kind.k else None
    if not kind.family.judges_ghosts:
        return state
    for _ in layout.ghosts:
        if len(state.moves()) > 1:
            break
        state = state.after(state.moves()[0])
        if state.winner:
            return None
    is_seen_sooner = kind.k > 1 and oracle.forced(state, (kind.k - 1) * state.turns_per_round) == LOSS
    return state if state.mover and not is_seen_sooner else None


def _wrong_moves(kind: Kind, state: State, oracle: Oracle) -> set[str]:
    if kind.search == Search.MINIMAX:
        return oracle.wrong_for_minimax(state, kind.k)
    return oracle.wrong_for_expectimax(state, kind.k)


def _share_ending(kind: Kind, layout: Layout, searchers: list[Searcher]) -> float:
    """Many submissions have no move limit, and a game that never returns shows nothing."""
    if kind.family == Family.FAR_PRIZE:
        return 1  # a search with one value for every win may dawdle here; that is never held against it
    return fmean(bool(turns[-1].after.winner) for turns in _games(kind, layout, searchers))


def _games(kind: Kind, layout: Layout, searchers: list[Searcher]) -> Iterator[list[Turn]]:
    return games(layout, searchers, random_ghosts=kind.search == Search.EXPECTIMAX)


def always_ends(layout: Layout, k: int, oracle: Oracle) -> bool:
    """Whether no position can repeat under correct minimax play, with any evaluation and any tie-breaks."""
    path: set[State] = set()

    def playable(state: State) -> set[str]:
        turns = k * state.turns_per_round
        return {
            move
            for horizon in (turns, turns - state.mover)
            for move in state.moves()
            if oracle.forced(state.after(move), horizon - 1) == oracle.forced(state, horizon)
        }

    @cache
    def ends(state: State) -> bool:
        if state.winner or state in path:
            return bool(state.winner)
        path.add(state)
        result = all(ends(state.after(move)) for move in sorted(playable(state)))
        path.remove(state)
        return result

    return ends(start(layout))


def most_states(kind: Kind, layout: Layout) -> int:
    random_ghosts = kind.search == Search.EXPECTIMAX
    searchers = kind.searchers(layout)
    if kind.family == Family.FAR_PRIZE:
        searchers = searchers[:1]  # one that does not dawdle
    size = cache(lambda state: plain_search_size(state, searchers[0].turns))
    return max(
        sum(size(turn.before) for turn in turns if not (random_ghosts and turn.before.mover))
        for turns in _games(kind, layout, searchers)
        if turns[-1].after.winner or kind.family != Family.HUNT
    )
