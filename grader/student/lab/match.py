"""Matches: a lab's referee owns each game and its score, and the student's code is asked for moves."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from random import Random
from statistics import fmean
from typing import Any, TypeVar

from grader.student.core.finding import Checked, Finding, Part, method, words
from grader.student.core.link import Allowance
from grader.student.lab.comparing import shown
from grader.student.lab.link import Illegal, LabLink, Stop, not_written
from grader.student.lab.plan import MatchPlan
from grader.student.runner.lab_calls import resolve
from grader.student.text import printable

_FIX_THE_ERROR = "First fix the error that stops your code. Each game that it stops counts as lost."
_STUDY_A_GAME = "Look at your worst practice game, and find the first bad choice. The handout has ideas."
_ODDS_WHEN_BRIEF = 50  # so the line's poor player stops early, and passes, at most 1 time in 50
T = TypeVar("T")
Recording = dict[str, Any]
Streams = Callable[..., Random]  # labels -> a generator; equal labels give equal draws


def public_stream(*labels: object) -> Random:
    return Random("/".join(map(str, labels)))


class Player:
    """The object that the lab's glue made on the student's side: `player.choose(legal, "move", state)`."""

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
    """What a referee is handed for one game: `player = game.seat(); start = game.rng.choice(STARTS)`."""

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
    check: MatchPlan
    number: int  # from 1
    score: float
    stop: Stop | None  # why it was forfeit
    recording: Callable[[], Recording | None]

    def describe(self) -> Finding:
        line, stop = self.check.line, self.stop
        ending = "counts as lost, because your code failed" if stop else line.result(self.score)
        seen = f"{self.check.title}: {line.trial} {self.number} {ending}."
        return Finding("practice-game", seen, details=stop.finding.parts if stop else ())


@dataclass(frozen=True)
class MatchSeries:
    """A match's games: the practice ones, or those that come from a course's secret."""

    check: MatchPlan
    referee: Callable[[Game], float]
    setup: Any
    streams: Streams
    hidden: bool
    is_brief: bool = False  # for `pack`: stop as soon as the player is well ahead of the line
    known: dict[tuple[str, int], Any] = field(default_factory=dict)

    @classmethod
    def for_practice(cls, problem: str, check: MatchPlan, is_brief: bool = False) -> MatchSeries:
        streams = partial(public_stream, problem, check.name)
        setup = resolve(check.practice_setup)(streams("setup")) if check.practice_setup else None
        return cls(check, resolve(check.practice), setup, streams, False, is_brief)

    def play(self, link: LabLink, number: int) -> Played:
        game = Game(self, link, number - 1)
        try:
            score, stop = float(self.referee(game)), None
        except Stop as error:
            score, stop = self.check.forfeit, error
        if not math.isfinite(score):
            raise ValueError(f"the referee of '{self.check.name}' gave a score of {score}")
        return Played(self.check, number, score, stop, game.replay or (lambda: None))

    def play_alone(self, link: LabLink, number: int) -> Played:
        """Play one game as it went in the match. A player that is kept first plays the earlier ones."""
        for earlier in range(1, number if self.check.keep_seat else 0):
            self.play(link, earlier)
        return self.play(link, number)

    def until_decided(self, link: LabLink) -> Iterator[Played]:
        """Play games until the pass line is decided, or the code keeps running out of time."""
        scores: list[float] = []
        allowance = Allowance(link.child)
        while not (self._is_decided(scores) or allowance.spent):
            played = self.play(link, len(scores) + 1)
            scores.append(played.score)
            allowance.count(bool(played.stop and played.stop.timed_out))
            yield played

    def _is_decided(self, scores: Sequence[float]) -> bool:
        line = self.check.line
        is_ahead = self.is_brief and bool(scores) and fmean(scores) >= line.line
        return line.is_decided(scores) or (is_ahead and line.log_odds(scores) >= math.log(_ODDS_WHEN_BRIEF))

    def checked(self, games: Sequence[Played]) -> Checked:
        """Turn the games into findings, of which the first carries the cost. The caller adds an example."""
        check, line, scores = self.check, self.check.line, [game.score for game in games]
        if blank := not_written([game.stop for game in games]):
            return Checked([blank], "", 0, 0, check.share)
        while not self._is_decided(scores):
            scores.append(check.forfeit)
        mean, (low, high) = fmean(scores), line.interval(scores)
        details, cost = [method(f"95% interval {line.show(low)} to {line.show(high)}.")], 1 - line.share(mean)
        if cost:
            details.append(Part("remedy", _FIX_THE_ERROR if worst_of(games).stop else _STUDY_A_GAME))
        tally = Finding(
            line.code, f"{check.title}: {line.summary(scores)}.\n{line.terms()}", cost, (*details,)
        )
        findings = [tally, *self._forfeits(games)]
        if untried := len(scores) - len(games):
            seen = f"Your code was often too slow. So we did not play {untried} more, and they count as lost."
            findings.append(Finding("decided-by-limit", seen))
        if len(scores) < line.games:  # the match stopped early, since its result was clear
            low = high = mean
        summary = f"{check.name}: {line.summary(scores)} (full marks at {line.show(line.line)})"
        return Checked(findings, summary, line.share(low), line.share(high), check.share)

    def _forfeits(self, games: Sequence[Played]) -> Iterator[Finding]:
        stops = [game.stop for game in games if game.stop]
        for code, count in Counter(stop.code for stop in stops).items():
            stop = next(stop for stop in stops if stop.code == code)
            finding = Finding(code, f"{self.check.title}: your code failed in {count} of {len(games)}.")
            if self.hidden and isinstance(stop, Illegal):  # a referee's words could describe the game
                yield finding.adding(words("Your code gave an answer that is not allowed."))
            elif not self.hidden and stop is stops[0]:  # at home, the example tells of this game
                yield finding
            else:
                yield finding.adding(*stop.finding.parts)


def practise(link: LabLink, problem: str, check: MatchPlan, is_brief: bool = False) -> Checked:
    """Play a match at home. Unless all went well, its worst game is shown."""
    series = MatchSeries.for_practice(problem, check, is_brief)
    checked = series.checked(games := list(series.until_decided(link)))
    is_flawless = len(checked.findings) == 1 and not checked.findings[0].cost
    if not (is_flawless or not_written([game.stop for game in games])):
        checked.findings.append(report_example(problem, worst_of(games)))
    return checked


def worst_of(games: Iterable[Played]) -> Played:
    return min(games, key=lambda game: (not game.stop, game.score))


def report_example(problem: str, game: Played) -> Finding:
    """Describe one practice game, with its replay and the command that runs it again."""
    recording = game.recording()
    command = f"python {problem}.py {game.check.name} {game.number}{' --watch' if recording else ''}"
    finding = game.describe().adding(Part("command", command))
    return replace(finding.under("Your worst practice game:"), replay=recording)
