"""Matches: a lab's referee owns each game and its score, and the student's code is asked for moves."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from statistics import fmean
from typing import Any, TypeVar

from grader.student.core.finding import Finding, Part, method, words
from grader.student.lab.comparing import shown
from grader.student.lab.link import Illegal, LabLink, Stop
from grader.student.lab.plan import MatchPlan
from grader.student.runner.lab_calls import resolve
from grader.student.text import printable

_FIX_THE_ERROR = "First fix the error that stops your code. Each game that it stops counts as lost."
_STUDY_A_GAME = "Look at your worst practice game, and find the first bad choice. The handout has ideas."
T = TypeVar("T")
Recording = dict[str, Any]
Streams = Callable[..., Random]  # labels -> a generator; equal labels give equal draws


def public_stream(*labels: object) -> Random:
    return Random("/".join(map(str, labels)))


class Player:
    """The object that the lab's glue made on the student's side."""

    def __init__(self, link: LabLink) -> None:
        self._link = link

    def call(self, method: str, *arguments: object) -> Any:
        """Call one of its methods. The answer is plain data of any shape: check it, and raise Illegal."""
        return self._link.call(method, arguments)

    def choose(self, legal: Collection[T], method: str, *arguments: object) -> T:
        """Call one of its methods, and raise Illegal unless the answer is one of `legal`."""
        answer = self.call(method, *arguments)
        for option in legal:
            if option == answer:
                return option
        options = printable(", ".join(sorted(map(shown, legal))))
        raise Illegal(f"Your code chose {shown(answer, 60)}. The legal choices were {options}.")


class Game:
    """What a referee is handed for one game."""

    def __init__(self, series: MatchSeries, link: LabLink, number: int) -> None:
        self.number = number  # from 0
        self.options = series.check.options
        self.setup = series.setup
        self.rng = series.streams("game", number)
        self.replay: Callable[[], Recording | None] | None = None  # called only if the game is shown
        self._series = series
        self._link = link

    def shared_rng(self, *labels: object) -> Random:
        """A generator that is the same in every game that gives these labels."""
        return self._series.streams("shared", *labels)

    def once(self, label: str, compute: Callable[[], T]) -> T:
        """Work something out for this game's number, once for the whole class."""
        known = self._series.known
        if (label, self.number) not in known:
            known[label, self.number] = compute()
        value: T = known[label, self.number]
        return value

    def seat(self, *arguments: object) -> Player:
        """Have the lab's glue make the student's player, or take the one that is kept."""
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

    def play(self, link: LabLink, number: int) -> Played:
        game = Game(self, link, number - 1)
        try:
            score = float(self.referee(game))
        except Stop as stop:
            return Played(number, self.check.forfeit, stop, game.replay)
        if not math.isfinite(score):
            raise ValueError(f"the referee of '{self.check.name}' gave a score of {score}")
        return Played(number, score, None, game.replay)

    def play_alone(self, link: LabLink, number: int) -> Played:
        """Play one game as it went in the match. A player that is kept first plays the earlier ones."""
        for earlier in range(1, number if self.check.keep_seat else 0):
            self.play(link, earlier)
        return self.play(link, number)

    def until_decided(self, link: LabLink) -> Iterator[Played]:
        """Play games until the pass line is decided, or the code keeps running out of time."""
        scores: list[float] = []
        allowance = link.allowance()
        while not (self.check.line.is_decided(scores) or allowance.spent):
            played = self.play(link, len(scores) + 1)
            scores.append(played.score)
            allowance.count(bool(played.stop and played.stop.timed_out))
            yield played


def counted_scores(check: MatchPlan, games: Sequence[Played]) -> list[float]:
    """The scores, with a forfeit for each game that was given up for lack of time."""
    scores = [game.score for game in games]
    while not check.line.is_decided(scores):
        scores.append(check.forfeit)
    return scores


def report_match(check: MatchPlan, games: Sequence[Played], hidden: bool) -> list[Finding]:
    """Turn a match into findings. The first carries the cost; the caller adds an example."""
    line, scores = check.line, counted_scores(check, games)
    low, high = map(line.show, line.interval(scores))
    message, cost = f"{check.title}: {line.summary(scores)}.\n{line.terms()}", 1 - line.share(fmean(scores))
    stops = [game.stop for game in games if game.stop]
    remedy = [Part("remedy", _FIX_THE_ERROR if stops else _STUDY_A_GAME)] if cost else []
    findings = [Finding(line.code, message, cost, (method(f"95% interval {low} to {high}."), *remedy))]
    for code, count in Counter(stop.code for stop in stops).items():
        stop = next(stop for stop in stops if stop.code == code)
        finding = Finding(code, f"{check.title}: your code failed in {count} of {len(games)}.")
        if hidden and isinstance(stop, Illegal):  # a referee's words could describe the game
            finding = finding.adding(words("Your code gave an answer that is not allowed."))
        elif hidden or stop is not worst_of(games).stop:
            finding = finding.adding(*stop.finding.parts)
        findings.append(finding)
    if untried := len(scores) - len(games):
        seen = f"Your code was often too slow. So we did not play {untried} more, and they count as lost."
        findings.append(Finding("decided-by-limit", seen))
    return findings


def report_practice(problem: str, check: MatchPlan, games: Sequence[Played]) -> list[Finding]:
    findings = report_match(check, games, hidden=False)
    is_flawless = not findings[0].cost and not findings[1:]
    return findings if is_flawless else [*findings, report_example(problem, check, worst_of(games))]


def worst_of(games: Sequence[Played]) -> Played:
    return min(games, key=lambda game: (not game.stop, game.score))


def describe_game(check: MatchPlan, game: Played) -> Finding:
    ending = "counts as lost, because your code failed." if game.stop else f"{check.line.result(game.score)}."
    seen = f"{check.title}: {check.line.trial} {game.number} {ending}"
    return Finding("practice-game", seen, details=game.stop.finding.parts if game.stop else ())


def report_example(problem: str, check: MatchPlan, game: Played) -> Finding:
    """Describe one practice game, with its replay and the command that runs it again."""
    recording = game.recording()
    command = f"python {problem}.py {check.name} {game.number}{' --watch' if recording else ''}"
    finding = describe_game(check, game).adding(Part("command", command))
    return replace(finding.under("Your worst practice game:"), replay=recording)
