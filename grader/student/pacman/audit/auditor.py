"""Run a student's search on small boards, read its trees, and collect the faults that they show."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Optional

from grader.student.pacman.audit import depth, faults
from grader.student.pacman.audit.building import read_trees
from grader.student.pacman.audit.calls import Recording, read_recording
from grader.student.pacman.audit.faults import Fault
from grader.student.pacman.audit.lines import Source
from grader.student.pacman.audit.notation import SURVEY_DEPTH, Notation, learn, survey_boards
from grader.student.pacman.audit.pruning import Pruning
from grader.student.pacman.audit.steps import step_faults
from grader.student.pacman.audit.tree import PACMAN, Tree
from grader.student.pacman.audit.values import Values
from grader.student.pacman.layout import Layout, layout_of
from grader.student.pacman.outcome import Ending, Outcome
from grader.student.pacman.variant import Variant

USUAL_K = 2
_LARGER_KS = (3, 4, 6)  # for a search that is too shallow to show its other faults at the usual k
_DEEP_K = 5


def _walled(*rows: str) -> Layout:
    wall = "%" * (len(rows[0]) + 2)
    return layout_of([wall, *(f"%{row}%" for row in rows), wall])


_FOR_FAULTS = {
    # On the first five, no game can end within the rounds that are searched.
    "quiet": _walled(".  P  .     W  "),
    "two-ghosts": _walled(" X     P.    . %", "%%%%%%%%%%%%%%W%", "%%%%%%%%%%%%%% %"),
    "four-ghosts": _walled("Z     P.    W", "%% %%%%%%% %%", "%% %%%%%%%.%%", "%%X%%%%%%%Y%%"),
    "stuck": _walled("%%%%%%%% %%%%", "X W     P.  ."),
    "stuck-between": _walled("XY     P.    WZ", "%%%%%%% %%%.%%%"),
    "win": _walled("   P.    W", "%%% %%%%% "),
    "later-win": _walled(". P     W ", "%% %%%%%%%"),
    "capture": _walled(". .PW  .", "%%%% %%%"),
    "room": _walled(".%  .", " P.W ", "%%  %"),
    "second-catches": _walled("W  %%%%% %%", "%   . P.X ."),
}
# With many moves to skip. Each has the number of rounds to search, within which no game can end.
_FOR_PRUNING = {
    "open": (2, (".   %  ", " P.    ", "% .  W.")),
    "between": (2, ("%%%%%%.%%%%%%", " W    P.   X ", "%%%%%% .%%%%%")),
    "long": (3, (".  P.     W ", "%%% %.%%%%%%")),
}
_TURNED = {f"{name}-turned": [row[::-1] for row in rows[::-1]] for name, (_, rows) in _FOR_PRUNING.items()}
BOARDS = {
    **_FOR_FAULTS,
    "deep": _walled(" P.     .%W", "%%%%%%%%%% "),  # is searched only to _DEEP_K
    **{name: _walled(*rows) for name, (_, rows) in _FOR_PRUNING.items()},
    **{name: _walled(*rows) for name, rows in _TURNED.items()},
}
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
        self.breaks_rules = False  # whether the moves of any game did so
        self._trees: dict[object, dict[int, Tree]] = {}

    def trees(self, layout: Layout, k: int, name: str = "", with_ghosts: bool = False) -> dict[int, Tree]:
        """The search for Pac-Man's first move, then those of minimax ghosts, as far as they can be read."""
        turns = len(layout.actors) if with_ghosts and self.ghosts_way == "min" else 1
        key = layout.text, k, turns
        if key not in self._trees and (notation := self._notation(len(layout.ghosts))):
            game, recording = self._record(layout, k, notation.plan, turns)
            found = read_trees(game, k, name, notation, recording) if game else {}
            self._trees[key] = {actor: tree for actor, tree in found.items() if actor < turns}
        return self._trees.get(key, {})

    def on_board(self, name: str, k: int) -> dict[int, Tree]:
        board = BOARDS[name].under(self.variant)
        with_ghosts = name in _WITH_GHOSTS and (k == USUAL_K or name != "quiet")
        return self.trees(board, k, name, with_ghosts) if len(board.ghosts) <= self.most_ghosts else {}

    @cached_property
    def is_read(self) -> bool:
        """Whether the calls show a tree in which both sides move. Without recursion it cannot grow with k."""
        trees = self._one_ghost
        has_values = any(node.value is not None for tree in trees for node in tree.nodes)
        is_tree = len(trees) == SURVEY_DEPTH and has_values and trees[-1].has_both_sides
        return is_tree and (trees[-1].notation.is_recursive or self.ignores_k)

    @cached_property
    def ignores_k(self) -> bool:
        """Whether the code runs just as many lines, and plays the same move, with k = 2 and k = 4."""
        board = BOARDS["quiet"].under(self.variant)
        (first, low), (second, high) = (self._record(board, k, {"count_lines": True}, 1) for k in (2, 4))
        return bool(first and second and first.moves and (first.moves, low.work) == (second.moves, high.work))

    @property
    def ghosts_search(self) -> bool:
        """Whether the first ghost is seen to search, and so is the second unless a fault may hide that."""
        return ({1} if self.suspects else {1, 2}) <= {tree.root.position.mover for tree in self._all_trees}

    @cached_property
    def values(self) -> Values:
        return Values(self._all_trees, self.ghosts_way, self.source)

    @cached_property
    def suspects(self) -> list[Fault]:
        """Every fault that the boards show, proved or not, as often as it shows."""
        if not self.is_read:
            return []
        found = [fault for tree in self._all_trees for fault in step_faults(tree, self.source)]
        others = (
            self.on_board(*run).get(PACMAN)
            for run in (("two-ghosts", 2), ("four-ghosts", 2), ("deep", _DEEP_K))
        )
        found += filter(None, [depth.depth_fault(self._one_ghost, list(filter(None, others)), self.source)])
        found += (fault for tree in self._all_trees for fault in self._uneven_lines(tree))
        return [*found, *self.values.faults()]

    @cached_property
    def pruning(self) -> Pruning:
        return Pruning(list(filter(None, map(self._twins, _FOR_PRUNING))), self.values)

    @cached_property
    def prunes(self) -> bool:
        """Whether minimax skips any move. If not, there is no cut to look into."""
        trees = self._all_trees if self.is_read and self.ghosts_way == "min" else []
        return any(tree.untried(node) for tree in trees for node in tree.root.walk())

    def shows(self, fault: Fault) -> bool:
        """Whether a fault is still there in the one tree that showed it. This is a quick test of an edit."""
        old, mover = fault.tree, fault.tree.root.position.mover
        tree = self.trees(old.layout, old.k, old.name, mover != PACMAN).get(mover)
        if tree and tree.is_whole and fault.kind in faults.DEPTH_KINDS:
            return not tree.turns_due - mover <= tree.root.height <= tree.turns_due
        if not (tree and tree.is_whole) or tree.root.height < old.root.height:
            return True
        values = Values([tree], self.ghosts_way, self.source)
        found = (
            *step_faults(tree, self.source),
            *self._uneven_lines(tree),
            *values.faults(),
            *values.wrong_choice(tree),
        )
        return any(each.kind == fault.kind for each in found)

    def faults_behind(self, tree: Tree, move: str) -> list[Fault]:
        """What else shows in a tree whose move is known to be wrong."""
        is_same_move = tree.played and tree.layout.exits[tree.played.start].get(move) == tree.played.end
        choice = self.values.wrong_choice(tree, self.breaks_rules) if is_same_move else ()
        return [*choice, *step_faults(tree, self.source), *self.values.faults_in(tree)]

    def _notation(self, ghosts: int) -> Notation | None:
        """Each number of ghosts has its own. A shallow search needs a larger k to move them all."""
        if ghosts not in self.notations:
            is_shallow = ghosts > 1 and all(tree.root.height <= SURVEY_DEPTH + 1 for tree in self._one_ghost)
            k = SURVEY_DEPTH + 2 * ghosts if is_shallow else SURVEY_DEPTH
            turns = 1 + ghosts if self.ghosts_way == "min" else 1
            boards = [board.under(self.variant) for board in survey_boards(ghosts)]
            surveys = [self._record(board, k, {}, turns)[1] for board in boards]
            notation = learn(boards, surveys)
            # The ghosts may have their own search. But of two in Pac-Man's turn, either may be the real one.
            if notation and notation.has_two_searches(surveys[0]):
                _, pacmans_turn = self._record(boards[0], k, {}, 1)
                notation = None if notation.has_two_searches(pacmans_turn) else notation
            self.notations[ghosts] = notation
        return self.notations[ghosts]

    @cached_property
    def _one_ghost(self) -> list[Tree]:
        return [tree for k in range(1, SURVEY_DEPTH + 1) if (tree := self.on_board("quiet", k).get(PACMAN))]

    @cached_property
    def _all_trees(self) -> list[Tree]:
        """The trees of every board, at a k that makes them two rounds deep."""
        runs = [("quiet", USUAL_K), *((name, self._k_for_two_rounds(name)) for name in _FOR_FAULTS)]
        trees = (tree for run in runs for tree in self.on_board(*run).values())
        return list(dict.fromkeys([*self._one_ghost, *trees]))

    def _k_for_two_rounds(self, name: str) -> int:
        quiet = "two-ghosts" if len(BOARDS[name].ghosts) > 1 else "quiet"
        for k in (USUAL_K, *_LARGER_KS):
            tree = self.on_board(quiet, k).get(PACMAN)
            if not (tree and tree.is_whole) or tree.root.height >= 2 * len(tree.layout.actors) - 1:
                break
        return k

    def _twins(self, name: str) -> tuple[Tree, Tree] | None:
        """The trees of a board for pruning, and of its half-turn. Too deep a search gets a lower k."""
        usual = self._k_for_two_rounds(name) * _FOR_PRUNING[name][0] // 2
        for k in (usual, usual - 1):
            one, other = (self.on_board(each, k).get(PACMAN) for each in (name, f"{name}-turned"))
            if one and other and all(t.is_whole and t.is_in_order and t.is_quiet for t in (one, other)):
                return one, other
        return None

    def _uneven_lines(self, tree: Tree) -> Iterator[Fault]:
        if tree.name in _QUIET.values():
            yield from depth.ghost_depth_faults(tree, self.source)
        is_pacmans = tree.root.position.mover == PACMAN and tree.name in BOARDS
        quiet = self.on_board(_QUIET[len(tree.layout.ghosts)], tree.k).get(PACMAN) if is_pacmans else None
        if quiet and quiet.is_whole:
            yield from (*depth.stuck_faults(tree, quiet), *depth.early_stops(tree, quiet))

    def _record(
        self, layout: Layout, k: int, plan: Mapping[str, Any], turns: int
    ) -> tuple[Outcome | None, Recording]:
        game = self.play(layout, k, turns, plan)
        self.breaks_rules |= bool(game and game.ending == Ending.BROKE_RULE)
        return game, read_recording(game and game.answer and game.answer.recording, self.variant)
