"""Play a probe, a tiny position whose wrong moves are known, and judge the first round."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import NamedTuple

from grader.student.core.answer import Answer
from grader.student.core.finding import Place
from grader.student.core.link import Allowance
from grader.student.pacman.checks.referee import PROBE, Referee
from grader.student.pacman.layout import Layout
from grader.student.pacman.outcome import Outcome

_MOST_TIMEOUTS = 3
_SECONDS_PER_PROBE, _SECONDS_PER_STATE = 0.5, 0.002


class _Named(str, Enum):
    def __str__(self) -> str:
        return str(self.value)


class Search(_Named):
    MINIMAX = "minimax"
    EXPECTIMAX = "expectimax"


class Family(_Named):
    QUICK_WIN = "quick-win"  # the last k foods can be eaten in k moves, and the chance does not come again
    TRAP = "trap"  # the danger shows in round k, and no sooner
    FAR_PRIZE = "far-prize"  # a win many rounds away, with the ghost walled off
    LATER_GHOST = "later-ghost"  # the danger comes from X, Y or Z
    LAST_TURN = "last-turn"  # the danger shows only with the last ghost's move in round k
    STUCK_GHOST = "stuck-ghost"  # a ghost is stuck somewhere in the search
    GAMBLE = "gamble"  # minimax: a move that usually wins against random ghosts loses by force
    DARE = "dare"  # expectimax: every move is risky, and one has far better odds
    STALL = "stall"  # expectimax: every move is risky, and the one that puts death off has far worse odds
    SURE_THING = "sure-thing"  # expectimax: a certain win against a quicker, risky one
    POUNCE = "pounce"  # minimax: a ghost can capture at once, and has no second chance
    HUNT = "hunt"  # minimax: the ghosts can force a capture in round k
    LURE = "lure"  # a player who heads for food makes a wrong move
    AMBUSH = "ambush"  # so does one who keeps room to run
    CONTROL = "control"  # it looks like those two, but such players make a right move

    @property
    def is_puzzle(self) -> bool:
        """These tell a search from a rule of thumb. The secret draws more of them."""
        return self in (Family.LURE, Family.AMBUSH, Family.CONTROL)

    @property
    def judges_ghosts(self) -> bool:
        return self in (Family.POUNCE, Family.HUNT)

    @property
    def may_cycle(self) -> bool:
        """A correct player who sees a sure result may put it off for ever, so these need not finish."""
        return self in (Family.FAR_PRIZE, Family.HUNT) or self.is_puzzle


class Prospect(NamedTuple):
    """What one legal move leads to."""

    move: str
    outcome: str  # in words
    line: Sequence[str]  # the moves, from this one on, that end the game; empty if it goes on
    is_wrong: bool  # whether no correct search can play it


class DecisionPoint(NamedTuple):
    """A turn at which a probe's move is judged."""

    moves: tuple[str, ...]  # of the game before it
    prospects: Sequence[Prospect]  # the best first


@dataclass(frozen=True)
class SolvedProbe:
    """A probe with its answers, which were worked out beforehand so that the kit needs no search."""

    search: Search
    family: Family
    k: int
    states: int  # that a plain search visits in a whole game
    layout: Layout
    decisions: Sequence[DecisionPoint]
    name: str = ""  # its step of the ladder and its own number, such as 2.1. One from the secret has none

    @property
    def kind(self) -> tuple[Family, int]:
        return self.family, self.k

    @property
    def cpu_seconds(self) -> float:
        return _SECONDS_PER_PROBE + _SECONDS_PER_STATE * self.states


class Result(Enum):
    RIGHT = auto()
    WRONG = auto()
    SPOILED = auto()  # the code crashed or broke a rule
    NOT_CHECKED = auto()  # the move never came


@dataclass(frozen=True)
class Trial:
    probe: SolvedProbe
    result: Result
    game: Outcome | None = None  # None if there was no time left to start it
    decision: DecisionPoint | None = None  # the turn that is judged, if the game came to one
    wrong_move: Prospect | None = None

    @property
    def answer(self) -> Answer | None:
        return self.game.answer if self.game else None

    @property
    def crash(self) -> Place | None:
        return self.game.trouble.place if self.game and self.game.trouble else None


def share_of(result: Result, trials: Sequence[Trial]) -> float:
    """The share of the trials with this result, among those that were checked."""
    results: list[Result] = [trial.result for trial in trials if trial.result != Result.NOT_CHECKED]
    return results.count(result) / max(1, len(results))


@dataclass
class Prober:
    """Runs probes within one allowance of time."""

    referee: Referee
    allowance: Allowance
    played: dict[Layout, Trial] = field(default_factory=dict)  # so that no first move is asked for twice
    timeouts: Counter[object] = field(default_factory=Counter)  # for each size, less the games that finished

    def run(self, probe: SolvedProbe, rounds: int | None = None) -> Trial:
        """Play a probe up to the move that is judged, or for some `rounds`, of which 0 means all."""
        if self.allowance.spent:
            return Trial(probe, Result.NOT_CHECKED)
        judged = 1 + max(len(decision.moves) for decision in probe.decisions)
        turns = judged if rounds is None else rounds * len(probe.layout.actors)
        layout, seconds = probe.layout, probe.cpu_seconds
        return _judge(
            probe, self.referee.play(self.allowance, layout, probe.k, PROBE, seconds, turns, probe.name)
        )

    def first_moves(self, probes: Sequence[SolvedProbe]) -> list[Trial]:
        """Play each probe up to the move that is judged. Where the log misleads, whole games are played."""
        trials = self._first_moves(probes)
        faults = [
            t for t in trials if t.result in (Result.WRONG, Result.SPOILED) and t.answer and t.answer.stopped
        ]
        smallest = min(faults, key=lambda trial: trial.probe.states, default=None)
        if smallest and self.run(smallest.probe, rounds=0).result == Result.RIGHT:
            self.referee.log = None
            self.played.clear()
            return self._first_moves(probes)
        return trials

    def _first_moves(self, probes: Sequence[SolvedProbe]) -> list[Trial]:
        for probe in (probe for probe in probes if probe.layout not in self.played):
            size = probe.k, probe.family.may_cycle
            if self.timeouts[size] >= _MOST_TIMEOUTS:
                self.played[probe.layout] = Trial(probe, Result.NOT_CHECKED)
            else:
                trial = self.played[probe.layout] = self.run(probe)
                self.timeouts[size] += 1 if trial.answer and trial.answer.timed_out else -1
        return [self.played[probe.layout] for probe in probes]


def _judge(probe: SolvedProbe, game: Outcome) -> Trial:
    """A game may come to a judged turn for each ghost. The first wrong move is what counts."""
    reached = [each for each in probe.decisions if game.moves[: len(each.moves)] == each.moves]
    made = [each for each in reached if len(game.moves) > len(each.moves)]
    for decision in made:
        for prospect in decision.prospects:
            if prospect.is_wrong and prospect.move == game.moves[len(decision.moves)]:
                return Trial(probe, Result.WRONG, game, decision, prospect)
    result = Result.RIGHT if made else Result.SPOILED if game.is_spoiled else Result.NOT_CHECKED
    return Trial(probe, result, game, next(iter(reached), None))
