"""The faults that a search can have, how sure the tree is of each, and what they cost."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from grader.student.pacman.audit.calls import Line
from grader.student.pacman.audit.tree import Node, Tree

SHARE_BY_FAULTS = (1, 0.8, 0.7, 0.6, 0.5, 0.45, 0.42, 0.4, 0.38, 0.36, 0.35)
WRONG_IDEA_SHARE = 0.35
_AT_STAKE_BESIDE_AN_IDEA = 0.25  # of that share, for the other faults


class Proof(Enum):
    """What it takes to be certain. A right search may leave out work, or hold its values in an odd way."""

    TREE = auto()  # no right search does this
    WRONG_MOVE = auto()  # the search must also play a move that no right search can
    LAST_RESORT = auto()  # the same, and no other fault explains that move


@dataclass(frozen=True)
class Kind:
    code: str
    title: str
    remedy: str
    proof: Proof = Proof.WRONG_MOVE
    weight: float = 1  # as a number of faults
    is_wrong_idea: bool = False  # it is what the problem teaches, so it is never a slip


@dataclass(frozen=True)
class Fault:
    kind: Kind
    seen: str  # what the search did, and what it should have done
    lines: Sequence[Line]  # the likeliest to need a change first
    tree: Tree
    node: Node  # where it shows
    twins: Sequence[Line] = ()  # other lines that have the same fault, so that all must change
    remedy: str = ""  # in place of its kind's, where more is known


def share_kept(kinds: Collection[Kind]) -> float:
    """The share of the problem's points that a search with these faults earns. Each mend raises it."""
    weight = sum(kind.weight for kind in kinds)
    if any(kind.is_wrong_idea for kind in kinds):
        return WRONG_IDEA_SHARE * (1 - _AT_STAKE_BESIDE_AN_IDEA * (1 - _on_the_scale(weight - 1)))
    return _on_the_scale(weight)


def _on_the_scale(weight: float) -> float:
    """A light fault alone counts as a whole one. Between two steps, the share falls evenly."""
    count = min(max(1, weight), len(SHARE_BY_FAULTS) - 1) if weight else 0
    upper, lower = SHARE_BY_FAULTS[math.floor(count)], SHARE_BY_FAULTS[math.ceil(count)]
    return upper - count % 1 * (upper - lower)


def first_of_each_kind(found: Sequence[Fault]) -> list[Fault]:
    """Each fault once, with its twins, less those that may only be the effects of another."""
    leaks = any(fault.kind == LEAK for fault in found)
    order = next((fault.kind for fault in found if fault.kind in (TURN_ORDER, GHOST_ORDER)), None)
    stuck_at = [fault.lines for fault in found if fault.kind == STUCK_GHOST]
    by_kind: dict[Kind, list[Fault]] = {}
    for fault in found:
        is_of_leak = leaks and not fault.node.is_first and fault.kind not in _SAFE_FROM_LEAKS
        is_of_order = fault.kind != order and fault.kind in (TURN_ORDER, GHOST_ORDER)
        if not (is_of_leak or is_of_order or (fault.kind == STOPS_EARLY and fault.lines in stuck_at)):
            by_kind.setdefault(fault.kind, []).append(fault)
    effects = {effect for kind in by_kind for effect in _EXPLAINS.get(kind, ())}
    kinds = [kind for kind in by_kind if kind not in effects]
    ideas = [kind for kind in kinds if kind.is_wrong_idea]  # such as the two halves of swapped roles
    return [_with_twins(by_kind[kind]) for kind in kinds if kind not in ideas[1:]]


def _with_twins(sightings: Sequence[Fault]) -> Fault:
    """Past the first line of play, pruning may make a right call look as if it skipped a turn."""
    first = sightings[0]
    sure = [each for each in sightings if each.kind != TURN_ORDER or each.node.is_first]
    twins = [each.lines[0] for each in sure if each.lines] if first.kind in _MAY_HAVE_TWINS else []
    remedy = next((each.remedy for each in sightings if each.remedy), "")
    return replace(first, twins=[*first.twins, *twins], remedy=remedy)


def proved(suspects: Sequence[Fault], plays_wrong_moves: bool) -> list[Fault]:
    """The faults that are certain, given whether the search plays any move that a right one cannot."""
    ties = [
        fault for fault in suspects if fault.kind == BAD_PRUNING and is_in_the_choice(fault)
    ]  # the surest
    suspects = first_of_each_kind([*ties, *suspects])
    if plays_wrong_moves:
        return [fault for fault in suspects if fault.kind.proof != Proof.LAST_RESORT] or suspects[:1]
    # A search whose turns are out of order cannot be right every time. So then we have misread it.
    is_misread = any(fault.kind in (TURN_ORDER, LEAK) for fault in suspects)
    return [fault for fault in suspects if fault.kind.proof == Proof.TREE and not is_misread]


def is_in_the_choice(fault: Fault) -> bool:
    """Whether a fault is in the code that chooses and makes the move, where it may break the game's rules."""
    return fault.node is fault.tree.root or fault.kind == GHOSTS_SEARCH_AS_PACMAN


def leads_to(found: Sequence[Fault], node: Node) -> bool:
    """Whether one of these faults has taken the search to a position that it should never have met."""
    kinds = {fault.kind for fault in found}
    is_over = any(each.position.is_over for each in node.line)
    is_illegal = any(each.is_in_turn and not each.is_lawful for each in node.line)
    return bool(
        (is_over and kinds & {PAST_THE_WIN, PAST_THE_CAPTURE})
        or (is_illegal and kinds & {OVERLAP, LEAK, ILLEGAL_MOVE})
    )


# The steps of the tree

_STAYS = "A ghost with no legal move stays where it is, and your search goes on with the next player."
_ORDER = (
    "After each move, call your search for the next player. After Pac-Man, that is the first ghost. After a "
    f"ghost, it is the next ghost in alphabetical order. After the last ghost, it is Pac-Man. {_STAYS}"
)
LEAK = Kind(
    "state-leaks",
    "One branch changes the state of the next",
    "Make a new state for each move. Or undo the whole move inside your loop, straight after the call and "
    "before any `return` or `break`. Do so in every loop over moves, also in the one that chooses the move.",
)
FOOD_LOST = Kind(
    "food-lost-under-ghost",
    "Food is lost under a ghost",
    "Put the food back when a ghost leaves its cell. If a list or a dict says which ghosts stand on food, "
    "copy it for each move that you try, as you copy the board.",
    weight=0.5,
)
ONE_GHOST_A_CALL = (
    "Your search tries the moves of several players in one call. Give it the number of the player to move, "
    f"and try only that player's moves. Then change every call of it. {_ORDER}"
)
TURN_ORDER = Kind("wrong-turn-order", "The wrong player moves next", _ORDER)
_BY_NAME = "Sort the ghosts by name. Your search must move them in that order, wherever they stand."
GHOST_ORDER = Kind(
    "ghosts-in-wrong-order", "The ghosts move in the wrong order", _BY_NAME, Proof.TREE, weight=0.5
)
OVERLAP = Kind(
    "ghosts-not-blocked",
    "A ghost moves onto another ghost",
    f"Leave out a ghost's moves to the cells where the other ghosts stand now, in this state. {_STAYS}",
    Proof.TREE,
)
BUMPS = replace(OVERLAP, title="A ghost tries a move that is blocked", weight=0.5)
ILLEGAL_MOVE = Kind(
    "illegal-move-in-search",
    "A move that is not legal",
    "Try only the legal moves: one cell, and not into a wall. Only a stuck ghost may stay.",
    Proof.TREE,
)
WAITS = replace(ILLEGAL_MOVE, title="A player waits")
MISSING_MOVE = Kind(
    "move-not-tried",
    "A legal move is not tried",
    "Try every legal move of the player, each from the same state: copy the state, or undo each move. Check "
    "that the loop which tries the moves runs after the list of moves is complete.",
)
STALE_CACHE = replace(
    MISSING_MOVE,
    remedy="Do both of these. First remove the cache, unless the arguments hold the whole position: it gives "
    "one position the value of another. Then check that each move starts from the same state. In every loop "
    "over moves, copy the state. Or undo each move before the next, and before any `return` or `break`.",
)
STUCK_GHOST = Kind(
    "stuck-ghost-in-search",
    "A stuck ghost is handled wrongly",
    "Give a stuck ghost one move: it stays. Then go on to the next player, with the same depth as after any "
    "other move of that ghost.",
    Proof.TREE,
)
AFTER_STUCK_GHOST = replace(STUCK_GHOST, title="The wrong player moves after a stuck ghost")
PAST_THE_WIN = Kind(
    "food-not-eaten",
    "The search goes on after the last food",
    "Start your search function with a test for a win: no food is left. If that test is right, check that "
    "every move of Pac-Man takes the food off the board, for that branch only.",
    Proof.TREE,
)
PAST_THE_CAPTURE = Kind(
    "capture-not-seen",
    "The search goes on after a capture",
    "Start your search function with a test: does Pac-Man share a cell with any ghost? If so, return a loss.",
    Proof.TREE,
)
STOPS_EARLY = Kind(
    "stops-early",
    "A branch stops too soon",
    "Stop only when the game is over or the rounds are used up. If you remember values, store them by the "
    "whole state, the player to move and the depth.",
)

# Its depth

_ROUND = (
    "Change your depth once in each round: after the last ghost has moved. After any other move, pass it on "
    "as it is. Or count single moves, and start from k times the number of players."
)
K_IGNORED = Kind(
    "k-ignored",
    "k has no effect",
    "After the last ghost has moved, search on from there, until k rounds are used up.",
    Proof.TREE,
    is_wrong_idea=True,
)
COUNTS_TURNS = Kind("k-counts-turns", "Depth is not counted in rounds", _ROUND)
ROUND_SHORT = Kind(
    "one-round-short",
    "The search stops too soon",
    "Let Pac-Man and every ghost move k times. The move that is being chosen is part of the first round.",
)
TOO_DEEP = Kind("too-deep", "The search goes deeper than k", ROUND_SHORT.remedy, Proof.TREE)

# Its values

_ENDING = "Test for a {} first, whoever is to move. Give it a value far {} that of any unfinished game."
WIN_UNVALUED = Kind("win-has-no-value", "A win is not the best result", _ENDING.format("win", "above"))
LOSS_UNVALUED = Kind("loss-has-no-value", "A loss is not the worst result", _ENDING.format("loss", "below"))
INFINITY = Kind(
    "infinite-values",
    "An infinite value is averaged",
    "Give a win and a loss large finite values, such as 10000 and -10000.",
    Proof.TREE,
)
_COMBINING = {
    "max": "Pac-Man's turn is worth the maximum of his moves.",
    "min": "In minimax, a ghost's turn is worth the minimum of its moves.",
    "mean": "In expectimax, a ghost's turn is worth the average of its legal moves.",
}
WAY_NAMES = {"max": "maximum", "min": "minimum", "mean": "average", "sum": "sum"}
OTHER_WAYS = {
    (taken, right): Kind(
        f"{taken}-for-{right}",
        f"The {WAY_NAMES[taken]} is taken in place of the {WAY_NAMES[right]}",
        remedy,
        is_wrong_idea=(taken, right) != ("sum", "mean"),  # which only lacks its division
    )
    for right, remedy in _COMBINING.items()
    for taken in WAY_NAMES
    if taken != right
}
BY_NEXT_PLAYER = (
    "This test calls the other side's function. Make it test who moves next, not who has just moved."
)
MISCOMBINED = {
    # With pruning, a right maximum or minimum may be only a bound.
    right: Kind(f"not-the-{right}", f"The {WAY_NAMES[right]} is worked out wrongly", remedy, proof)
    for (right, remedy), proof in zip(
        _COMBINING.items(), (Proof.LAST_RESORT, Proof.LAST_RESORT, Proof.WRONG_MOVE)
    )
}
BAD_PRUNING = Kind(
    "pruning-changes-value",
    "Pruning changes a value",
    "Compare with pruning switched off. A pruned move's value is only a bound, so it must not win a tie. "
    "The ghosts are all on one side, so only a choice of Pac-Man's can cut a ghost's moves. "
    "An average cannot be pruned with alpha and beta.",
    Proof.LAST_RESORT,
)

# The move that is played

BEST_NOT_PLAYED = Kind(
    "best-move-not-played",
    "The best move is not played",
    "Pac-Man plays the move with the highest value. A minimax ghost plays the move with the lowest. Check "
    "that the move line writes the move that you chose, and not the last one that you tried.",
    weight=2,
)
GHOSTS_BEST_NOT_PLAYED = replace(BEST_NOT_PLAYED, weight=1)
IDLE_GHOSTS = Kind(
    "ghosts-not-minimax",
    "The ghosts do not search",
    "At its own turn each ghost searches k rounds too. It plays the move with the lowest value.",
    weight=3,
)
GHOSTS_SEARCH_AS_PACMAN = Kind(
    "ghosts-search-as-pacman",
    "A ghost's search starts with Pac-Man",
    "Give the search Pac-Man's own cell, and tell it which ghost moves first. Try each move of that ghost, "
    "search on from the next player, and return the move with the lowest value.",
    is_wrong_idea=True,
)
SHALLOW_GHOSTS = Kind("ghosts-too-shallow", "The ghosts' search stops too soon", IDLE_GHOSTS.remedy)
UNEXPLAINED = Kind(
    "not-the-search",
    "Your search plays a wrong move",
    "Follow this move down your tree. Check that every player gets a turn, and that no branch changes the "
    "state of the next. No unfinished game may be worth more than a win, or less than a loss.",
)
BREAKDOWN = Kind("breakdown", "A crash, or a broken rule, in some games", "")
NO_SEARCH = Kind(
    "no-search",
    "No search",
    "Value each move with a function that tries every reply, and calls itself on the result.",
    is_wrong_idea=True,
)

ALL_KINDS = [
    each
    for each in (*globals().values(), *OTHER_WAYS.values(), *MISCOMBINED.values())
    if isinstance(each, Kind)
]
DEPTH_KINDS = (COUNTS_TURNS, ROUND_SHORT, TOO_DEEP, SHALLOW_GHOSTS)
_MAY_HAVE_TWINS = (TURN_ORDER, OVERLAP, STUCK_GHOST, INFINITY, *OTHER_WAYS.values())
_SAFE_FROM_LEAKS = (
    LEAK,
    K_IGNORED,
    COUNTS_TURNS,
    ROUND_SHORT,
    INFINITY,
    *OTHER_WAYS.values(),
    MISCOMBINED["mean"],
)
# Where the first kind is found, the others may only be its effects.
_EXPLAINS: dict[Kind, tuple[Kind, ...]] = {
    LEAK: (MISSING_MOVE, STALE_CACHE, FOOD_LOST, STOPS_EARLY, WIN_UNVALUED, LOSS_UNVALUED),
    FOOD_LOST: (STOPS_EARLY, WIN_UNVALUED, LOSS_UNVALUED),
    STALE_CACHE: (MISSING_MOVE,),
    OVERLAP: (BUMPS,),
    TURN_ORDER: (AFTER_STUCK_GHOST, WAITS, BUMPS, STOPS_EARLY, SHALLOW_GHOSTS),
    GHOST_ORDER: (AFTER_STUCK_GHOST, SHALLOW_GHOSTS),
    STUCK_GHOST: (AFTER_STUCK_GHOST,),
    ILLEGAL_MOVE: (WAITS, BUMPS),
    PAST_THE_WIN: (WIN_UNVALUED,),
    PAST_THE_CAPTURE: (LOSS_UNVALUED,),
    BEST_NOT_PLAYED: (GHOSTS_BEST_NOT_PLAYED,),
    GHOSTS_SEARCH_AS_PACMAN: (GHOSTS_BEST_NOT_PLAYED, ILLEGAL_MOVE),
    **dict.fromkeys((K_IGNORED, COUNTS_TURNS, ROUND_SHORT), (SHALLOW_GHOSTS,)),
    **dict.fromkeys(OTHER_WAYS.values(), (BEST_NOT_PLAYED, GHOSTS_BEST_NOT_PLAYED)),
}
