"""Run a student's search on small boards, read its trees, and collect the faults that they show."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Optional

from grader.student.pacman.audit import faults
from grader.student.pacman.audit.calls import Recording, read_recording
from grader.student.pacman.audit.depth import depth_faults, ghost_depth_faults, uneven_lines
from grader.student.pacman.audit.faults import Fault, Kind, Proof
from grader.student.pacman.audit.lines import Source
from grader.student.pacman.audit.notation import SURVEY_DEPTH, Notation, learn, survey_boards
from grader.student.pacman.audit.steps import step_faults
from grader.student.pacman.audit.tree import PACMAN, Tree, read_trees
from grader.student.pacman.audit.values import Values
from grader.student.pacman.layout import Layout, layout_of
from grader.student.pacman.outcome import Outcome
from grader.student.pacman.variant import Variant

USUAL_K = 2
_LARGER_KS = (3, 4, 6)  # for a search that is too shallow to show its other faults at the usual k
_DEEP_K = 5

# On the quiet boards no game can end within the rounds that are searched.
_BOARDS = {
    "quiet": "%%%%%%%%%%%%%%%%%/%.  P  .     W  %/%%%%%%%%%%%%%%%%%",
    "two-ghosts": "%%%%%%%%%%%%%%%%%%/% X     P.    .  %/%%%%%%%% %%%%%%W%%/%%%%%%%%%%%%%%% %%/%%%%%%%%%%%%%%%%%%",
    "four-ghosts": "%%%%%%%%%%%%%%%/%Z     P.    W%/%%% %%%%%%% %%%/%%% %%%%%%%.%%%/%%%X%%%%%%%Y%%%/%%%%%%%%%%%%%%%",
    "deep": "%%%%%%%%%%%%%/% P.     .%W%/%%%%%%%%%%% %/%%%%%%%%%%%%%",
    "stuck": "%%%%%%%%%%%%%%%/%%%%%%%%% %%%%%/%X W     P.  .%/%%%%%%%%%%%%%%%",
    "stuck-between": "%%%%%%%%%%%%%%%%/%XY     P.    Z%/%%%% %%%%%%%.%%%/%%%% %%%%%%%%%%%/%%%%W%%%%%%%%%%%/%%%%%%%%%%%%%%%%",
    "win": "%%%%%%%%%%%%/%   P.    W%/%%%% %%%%% %/%%%%%%%%%%%%",
    "later-win": "%%%%%%%%%%%%/%. P     W %/%%% %%%%%%%%/%%%%%%%%%%%%",
    "capture": "%%%%%%%%%%/%. .PW  .%/%%%%% %%%%/%%%%%%%%%%",
    "room": "%%%%%%%/%.   .%/% P.W %/%.    %/%%%%%%%",
    "second-catches": "%%%%%%%%%%%%%/%W  %%%%% %%%/%%   . P.X .%/%%%%%%%%%%%%%",
}
BOARDS = {name: layout_of(rows.split("/")) for name, rows in _BOARDS.items()}
_QUIET = {1: "quiet", 2: "two-ghosts", 4: "four-ghosts"}  # by the number of ghosts
_WITH_GHOSTS = ("quiet", "two-ghosts", "stuck")  # on which the searches of minimax ghosts are read too

# Has the student's code play a board with this k for some turns, under a recorder with this plan.
# It gives no game once the time for the audit is spent.
Play = Callable[[Layout, int, int, Mapping[str, Any]], Optional[Outcome]]


@dataclass
class Auditor:
    """Reads one student's search. Each board is played once, however often its trees are asked for."""

    play: Play
    files: Mapping[str, bytes]
    variant: Variant
    ghosts_way: str  # how a ghost's values are combined: "min" or "mean"
    most_ghosts: int
    notations: dict[int, Notation | None] = field(default_factory=dict)  # by the number of ghosts

    def __post_init__(self) -> None:
        self.source = Source(self.files)
        self._trees: dict[tuple[str, int, bool], dict[int, Tree]] = {}

    def notation(self, ghosts: int) -> Notation | None:
        """Each number of ghosts has its own. A search that is too shallow needs a larger k to move them all."""
        if ghosts not in self.notations:
            is_shallow = ghosts > 1 and all(
                tree.root.height <= SURVEY_DEPTH + 1 for tree in self._depth_trees
            )
            boards = [board.under(self.variant) for board in survey_boards(ghosts)]
            surveys = [
                self._record(board, SURVEY_DEPTH + 2 * ghosts * is_shallow, {}, True)[1] for board in boards
            ]
            self.notations[ghosts] = learn(boards, surveys)
        return self.notations[ghosts]

    def trees(self, layout: Layout, k: int, name: str = "", with_ghosts: bool = False) -> dict[int, Tree]:
        """The search for Pac-Man's first move, and then those of minimax ghosts, as far as they can be read."""
        key = layout.text, k, with_ghosts and self.ghosts_way == "min"
        if key not in self._trees and (notation := self.notation(len(layout.ghosts))):
            game, recording = self._record(layout, k, notation.plan, with_ghosts)
            moves = game.moves[: len(layout.actors)] if game and not game.is_spoiled else ()
            crashed = not (game and game.answer and game.answer.returned)
            found = read_trees(layout, k, name, notation, recording, moves, crashed)
            self._trees[key] = {actor: tree for actor, tree in found.items() if actor == PACMAN or key[-1]}
        return self._trees.get(key, {})

    def on_board(self, name: str, k: int) -> dict[int, Tree]:
        board = BOARDS[name].under(self.variant)
        return (
            self.trees(board, k, name, name in _WITH_GHOSTS) if len(board.ghosts) <= self.most_ghosts else {}
        )

    @cached_property
    def is_read(self) -> bool:
        """Whether the calls show a tree in which both sides move. Without recursion it cannot grow with k."""
        trees = self._depth_trees
        if len(trees) < SURVEY_DEPTH or not any(
            node.value is not None for tree in trees for node in tree.nodes
        ):
            return False
        return trees[-1].has_both_sides and (trees[-1].notation.is_recursive or self.ignores_k)

    @cached_property
    def ignores_k(self) -> bool:
        """Whether the code does just the same work with two values of k."""
        board = BOARDS["quiet"].under(self.variant)
        (first, low), (second, high) = (
            self._record(board, k, {"count_lines": True}) for k in (USUAL_K, 2 * USUAL_K)
        )
        return bool(first and second and first.moves and (first.moves, low.work) == (second.moves, high.work))

    @property
    def is_clean(self) -> bool:
        """Whether all of the search was seen, and nothing in it is even suspect."""
        return not self.suspects and (self.ghosts_way == "mean" or self.ghosts_search)

    @property
    def ghosts_search(self) -> bool:
        """Whether the first ghost and a later one are both seen to search for their own moves."""
        return {1, 2} <= {tree.root.position.mover for tree in self._all_trees}

    @cached_property
    def values(self) -> Values:
        return Values(self._all_trees, self.ghosts_way, self.source)

    @cached_property
    def suspects(self) -> list[Fault]:
        """Every fault that the boards show, proved or not, as often as it shows."""
        if not self.is_read:
            return []
        found = [fault for tree in self._all_trees for fault in step_faults(tree, self.source)]
        found += self._depth()
        found += (fault for tree in self._all_trees for fault in self._uneven_lines(tree))
        return [*found, *self.values.faults()]

    def shows(self, fault: Fault) -> bool:
        """Whether a fault is still there in the one tree that showed it. This is a quick test of an edit."""
        old, mover = fault.tree, fault.tree.root.position.mover
        tree = self.trees(old.layout, old.k, old.name, mover != PACMAN).get(mover)
        if (
            not tree
            or not tree.is_whole
            or tree.root.height < old.root.height * (fault.kind != faults.TOO_DEEP)
        ):
            return True
        if fault.kind in faults.DEPTH_KINDS:
            return not tree.turns_due - mover <= tree.root.height <= tree.turns_due
        values = Values([tree], self.ghosts_way, self.source)
        found = (
            step_faults(tree, self.source),
            values.faults(),
            values.wrong_choice(tree),
            self._uneven_lines(tree),
        )
        return any(each.kind == fault.kind for some in found for each in some)

    def faults_behind(self, tree: Tree, move: str) -> list[Fault]:
        """What else shows in a tree whose move is known to be wrong."""
        is_same_move = tree.played and tree.layout.exits[tree.played.start].get(move) == tree.played.end
        choice = self.values.wrong_choice(tree) if is_same_move else ()
        return [*choice, *step_faults(tree, self.source), *self.values.faults_in(tree)]

    @cached_property
    def _depth_trees(self) -> list[Tree]:
        return self._pacmans(("quiet", k) for k in range(1, SURVEY_DEPTH + 1))

    @cached_property
    def _all_trees(self) -> list[Tree]:
        """The trees of every board, at a k that makes them two rounds deep."""
        trees = [*self._depth_trees]
        ks = {ghosts: self._k_for_two_rounds(_QUIET[min(ghosts, 2)]) for ghosts in _QUIET}
        for name, board in BOARDS.items():
            trees += self.on_board(name, ks[len(board.ghosts)]).values() if name != "deep" else ()
        return list(dict.fromkeys(trees))

    def _uneven_lines(self, tree: Tree) -> Iterator[Fault]:
        if tree.root.position.mover == PACMAN and tree.name in BOARDS:
            quiet = self.on_board(_QUIET[len(tree.layout.ghosts)], tree.k).get(PACMAN)
            yield from uneven_lines(tree, quiet) if quiet and quiet.is_whole else ()

    def _k_for_two_rounds(self, name: str) -> int:
        height = 0
        for k in (USUAL_K, *_LARGER_KS):
            tree = self.on_board(name, k).get(PACMAN)
            if not tree or not tree.is_whole or tree.root.height >= 2 * len(tree.layout.actors) - 1:
                return k
            if tree.root.height == height and k > _LARGER_KS[0]:
                break
            height = tree.root.height
        return USUAL_K if height <= len(BOARDS[name].actors) else k

    def _pacmans(self, runs: Iterable[tuple[str, int]]) -> list[Tree]:
        return [tree for name, k in runs if (tree := self.on_board(name, k).get(PACMAN))]

    def _depth(self) -> Iterator[Fault]:
        others = self._pacmans([("two-ghosts", USUAL_K), ("four-ghosts", USUAL_K), ("deep", _DEEP_K)])
        for fault in depth_faults(self._depth_trees, others, self.source):
            yield fault
            return
        for name in ("quiet", "two-ghosts"):
            for actor, tree in self.on_board(name, USUAL_K).items():
                yield from ghost_depth_faults(tree, self.source) if actor != PACMAN else ()

    def _record(
        self, layout: Layout, k: int, plan: Mapping[str, Any], with_ghosts: bool = False
    ) -> tuple[Outcome | None, Recording]:
        turns = len(layout.actors) if with_ghosts and self.ghosts_way == "min" else 1
        game = self.play(layout, k, turns, plan)
        return game, read_recording(game and game.answer and game.answer.recording, self.variant)


# Where the first kind is found, the others may only be its effects.
_EXPLAINS = {
    faults.LEAK: (
        faults.ILLEGAL_MOVE,
        faults.WAITS,
        faults.OVERLAP,
        faults.MISSING_MOVE,
        faults.STOPS_EARLY,
        faults.TOO_DEEP,
    ),
    faults.TURN_ORDER: (faults.GHOST_ORDER, faults.AFTER_STUCK_GHOST, faults.WAITS, faults.STOPS_EARLY),
    faults.GHOST_ORDER: (faults.AFTER_STUCK_GHOST,),
    faults.STUCK_GHOST: (faults.AFTER_STUCK_GHOST,),
    faults.ILLEGAL_MOVE: (faults.WAITS,),
    faults.GHOSTS_SEARCH_AS_PACMAN: (faults.GHOSTS_BEST_NOT_PLAYED,),
    faults.PAST_THE_WIN: (faults.WIN_UNVALUED,),
    faults.PAST_THE_CAPTURE: (faults.LOSS_UNVALUED,),
}


def first_of_each_kind(found: Iterable[Fault]) -> list[Fault]:
    by_kind: dict[Kind, Fault] = {}
    for fault in found:
        by_kind.setdefault(fault.kind, fault)
    effects = {effect for kind in by_kind for effect in _EXPLAINS.get(kind, ())}
    return [fault for kind, fault in by_kind.items() if kind not in effects]


def proved(suspects: Sequence[Fault], plays_wrong_moves: bool) -> list[Fault]:
    """The faults that are certain, given whether the search plays any move that a right one cannot."""
    suspects = first_of_each_kind(suspects)
    if not plays_wrong_moves:
        # With its turns out of order a search cannot be right every time. So then we have misread it.
        is_misread = any(fault.kind in (faults.TURN_ORDER, faults.LEAK) for fault in suspects)
        return [fault for fault in suspects if fault.kind.proof == Proof.TREE and not is_misread]
    return [fault for fault in suspects if fault.kind.proof != Proof.LAST_RESORT] or list(suspects)
