"""Matches: a lab's referee owns each game and its score, and the student's code is asked for moves."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from random import Random
from statistics import fmean
from typing import Any, TypeVar

from grader.student.core.finding import Finding
from grader.student.lab.comparing import shown
from grader.student.lab.link import Illegal, Link, Stop, is_hopeless
from grader.student.lab.plan import MatchPlan
from grader.student.runner.lab_calls import resolve
from grader.student.text import printable

T = TypeVar("T")
Recording = dict[str, Any]
Streams = Callable[..., Random]  # labels -> a generator; equal labels give equal draws


def public_stream(*labels: object) -> Random:
    return Random("/".join(map(str, labels)))


class Player:
    """The object that the lab's glue made on the student's side."""

    def __init__(self, link: Link) -> None:
        self._link = link

    def call(self, method: str, *arguments: object) -> Any:
        """The answer is plain data, but of any shape: check it, and raise Illegal."""
        return self._link.call(method, arguments)

    def choose(self, legal: Collection[T], method: str, *arguments: object) -> T:
        answer = self.call(method, *arguments)
        for option in legal:
            if option == answer:
                return option
        options = printable(", ".join(sorted(map(shown, legal))))
        raise Illegal(f"Your code chose {shown(answer, 60)}. The legal choices were {options}.")


class Game:
    """What a referee is handed for one game."""

    def __init__(self, series: MatchSeries, link: Link, number: int) -> None:
        self.number = number  # from 0
        self.options = series.check.options
        self.setup = series.setup
        self.rng = series.streams("game", number)
        self.replay: Callable[[], Recording | None] | None = None  # called only if the game is shown
        self._series = series
        self._link = link

    def shared_rng(self, *labels: object) -> Random:
        """The same stream in every game that gives these labels."""
        return self._series.streams("shared", *labels)

    def once(self, label: str, compute: Callable[[], T]) -> T:
        """For this game's number, worked out once for the whole class."""
        known = self._series.known
        if (label, self.number) not in known:
            known[label, self.number] = compute()
        value: T = known[label, self.number]
        return value

    def seat(self, *arguments: object) -> Player:
        check, link, hidden = self._series.check, self._link, self._series.hidden
        if not (check.keep_seat and link.seated is self._series):
            link.begin(check.seat_seconds if check.keep_seat else check.seconds, hidden)
            link.seat(check.seat, self._series.streams("seat", self.number).getrandbits(128), arguments)
            link.seated = self._series
        if check.keep_seat:
            link.begin(check.seconds, hidden)
        return Player(link)


@dataclass(frozen=True)
class Played:
    number: int  # from 1
    score: float
    stop: Stop | None  # why it was forfeit
    replay: Callable[[], Recording | None] | None

    def recording(self) -> Recording | None:
        return self.replay() if self.replay else None


@dataclass(frozen=True)
class MatchSeries:
    """A match's games: the practice ones, or those that come from a course's secret."""

    check: MatchPlan
    referee: Callable[[Game], float]
    setup: Any
    streams: Streams
    hidden: bool
    known: dict[tuple[str, int], Any] = field(default_factory=dict)

    @classmethod
    def for_practice(cls, problem: str, check: MatchPlan) -> MatchSeries:
        streams = partial(public_stream, problem, check.name)
        setup = resolve(check.practice_setup)(streams("setup")) if check.practice_setup else None
        return cls(check, resolve(check.practice), setup, streams, hidden=False)

    def play(self, link: Link, number: int) -> Played:
        game = Game(self, link, number - 1)
        try:
            score = float(self.referee(game))
        except Stop as stop:
            return Played(number, self.check.forfeit, stop, game.replay)
        if not math.isfinite(score):
            raise ValueError(f"the referee of '{self.check.name}' gave a score of {score}")
        return Played(number, score, None, game.replay)

    def play_alone(self, link: Link, number: int) -> Played:
        """As it went in the match: a player that is kept from game to game first plays the earlier ones."""
        for earlier in range(1, number if self.check.keep_seat else 0):
            self.play(link, earlier)
        return self.play(link, number)

    def until_decided(self, link: Link) -> Iterator[Played]:
        """Sooner, if the code keeps running out of time."""
        scores: list[float] = []
        stops: list[Stop | None] = []
        while not (self.check.line.is_decided(scores) or is_hopeless(stops)):
            played = self.play(link, len(scores) + 1)
            scores.append(played.score)
            stops.append(played.stop)
            yield played


def counted_scores(check: MatchPlan, games: Sequence[Played]) -> list[float]:
    """Games that were given up for lack of time count as forfeits."""
    scores = [game.score for game in games]
    while not check.line.is_decided(scores):
        scores.append(check.forfeit)
    return scores


def report_match(check: MatchPlan, games: Sequence[Played], hidden: bool) -> list[Finding]:
    """The first finding carries the cost, as a share of the match. The caller adds an example."""
    line, scores = check.line, counted_scores(check, games)
    low, high = map(line.show, line.interval(scores))
    message = f"{check.title}: {line.summary(scores)} (95% interval {low} to {high}).\n{line.terms()}"
    findings = [Finding(line.code, message, cost=1 - line.share(fmean(scores)))]
    stops = [game.stop for game in games if game.stop]
    for code, count in Counter(stop.code for stop in stops).items():
        stop = next(stop for stop in stops if stop.code == code)
        if hidden and isinstance(stop, Illegal):  # a referee's words could describe the game
            why = " Your code gave an answer that is not allowed."
        else:
            why = f" {_why(stop)}" if hidden or stop is not worst_of(games).stop else ""
        findings.append(Finding(code, f"{check.title}: {count} of {len(games)} were forfeit.{why}"))
    if untried := len(scores) - len(games):
        message = f"Your code kept running out of time, so {untried} more were counted as forfeits."
        findings.append(Finding("decided-by-limit", message, review=len(stops) < len(games)))
    return findings


def report_practice(problem: str, check: MatchPlan, games: Sequence[Played]) -> list[Finding]:
    findings = report_match(check, games, hidden=False)
    is_flawless = not findings[0].cost and not findings[1:]
    return findings if is_flawless else [*findings, report_example(problem, check, worst_of(games))]


def worst_of(games: Sequence[Played]) -> Played:
    return min(games, key=lambda game: (not game.stop, game.score))


def describe_game(check: MatchPlan, game: Played) -> str:
    ending = f"was forfeit. {_why(game.stop)}" if game.stop else f"scored {round(game.score, 3):g}."
    return f"{check.title}: {check.line.trial} {game.number} {ending}"


def report_example(problem: str, check: MatchPlan, game: Played) -> Finding:
    """One practice game, which the student can run again."""
    recording = game.recording()
    command = f"python {problem}.py {check.name} {game.number}{' --watch' * bool(recording)}"
    message = f"From practice. {describe_game(check, game)}\nRun it again: {command}"
    return Finding("practice-game", message, replay=recording)


def _why(stop: Stop) -> str:
    return "\n".join(printable(line, 400) for line in stop.message.split("\n")[:40])
