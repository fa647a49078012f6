"""A course's own pass line: win often enough on one case, or finish its games in time. All or nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import ClassVar

from grader.student.core.finding import Checked, Finding, Part
from grader.student.core.link import Allowance
from grader.student.pacman.checks.referee import BREAK_CIRCLES, Referee, report_troubles
from grader.student.pacman.diagnosis.weak_play import with_reasons
from grader.student.pacman.layout import Layout
from grader.student.pacman.outcome import Ending, Outcome
from grader.student.pacman.variant import MAX_ROUNDS

_LONGEST_TRANSCRIPT_KEPT = 200  # turns


@dataclass(frozen=True)
class LineCheck:
    share: float
    case: int
    layout: Layout
    k: int | None
    win_rate: float | None  # None if a game only has to finish
    seconds: float  # for one game
    games: int
    needed: int  # of the games
    may_repeat: bool  # whether a game may end at a repeated position

    judges_moves: ClassVar[bool] = True

    @property
    def where(self) -> str:
        return f"case {self.case}" + (f" with k = {self.k}" if self.k else "")

    @property
    def name(self) -> str:
        """What `show` calls its games."""
        return f"case{self.case}" + (f"k{self.k}" if self.k else "")

    def run(self, referee: Referee) -> Checked:
        return self.judge(referee, self.play(referee))

    def play(self, referee: Referee) -> Iterator[Outcome]:
        return (self.play_game(referee, number) for number in range(self.games))

    def play_game(self, referee: Referee, number: int) -> Outcome:
        allowance, name = Allowance(referee.link), f"{self.name}.{number + 1}"
        return referee.play(allowance, self.layout, self.k or 1, f"line {number}", self.seconds, name=name)

    def judge(self, referee: Referee, games: Iterator[Outcome]) -> Checked:
        """Take games until the rest could not change the result. Long transcripts are not kept."""
        tally: Counter[str] = Counter()
        failed: list[Outcome] = []
        good = "won" if self.win_rate else "finished"
        for game in games:
            tally[self._result(game)] += 1
            if game.is_spoiled or game.ending == Ending.LOST:
                transcript = game.transcript if len(game.moves) <= _LONGEST_TRANSCRIPT_KEPT else ""
                failed.append(replace(game, answer=None, transcript=transcript))
            played = sum(tally.values())
            if tally[good] >= self.needed or played - tally[good] > self.games - self.needed:
                break
        summary = f"{self.where}: {good} {tally[good]} of {played} (takes {self.needed} of {self.games})"
        seen = (
            f"On {self.where}, {self.needed} of {self.games} games must be {good}. "
            f"Each game may take {self.seconds * referee.link.cpu_factor:g} CPU seconds. We played "
            f"{played}: {', '.join(f'{count} {result}' for result, count in tally.most_common())}."
        )
        if tally[good] >= self.needed:
            return Checked([Finding("line-met", seen, title="Pass line met")], summary, 1, 1, self.share)
        spoiled = [game for game in failed if game.is_spoiled]
        faulty = len(spoiled) / (played - tally[good])
        depth, trials = f" {self.k}" if self.k else "", 10 if self.win_rate else 1
        command = Part("command", f"python {referee.link.module}.py {self.case}{depth} {trials} 0")
        missed = Finding("line-missed", seen, 1 - faulty, title="Pass line missed")
        if self.win_rate and (lost := [game for game in failed if not game.is_spoiled]):
            missed = with_reasons(missed, lost, referee.signature.k)
        else:
            missed = missed.adding(command) if tally["out of time"] else missed.adding(command, BREAK_CIRCLES)
        troubles = report_troubles(spoiled, played, f"on {self.where}", faulty)
        is_close = 2 * tally[good] >= played * self.needed / self.games  # other games might meet the line
        return Checked([missed, *troubles], summary, 0, float(is_close), self.share)

    def _result(self, game: Outcome) -> str:
        if game.ending == Ending.CUT_SHORT:
            is_over = len(game.moves) >= (MAX_ROUNDS - 1) * len(self.layout.actors)
            is_draw = is_over or (self.may_repeat and _repeats(game))
            return "stopped early" if not is_draw else "drawn" if self.win_rate else "finished"
        if game.trouble:
            return "out of time" if game.ending == Ending.TIMED_OUT else "with an error or a broken rule"
        return "finished" if not self.win_rate else "won" if game.ending == Ending.WON else "lost"


def _repeats(game: Outcome) -> bool:
    """Whether a position came again, or could with one more move, which some code does not write down."""
    layout = game.layout
    cells, food, seen = [layout.pacman, *layout.ghosts], set(layout.food), set()
    for turn, move in enumerate(game.moves):
        mover = turn % len(cells)
        seen.add((*cells, len(food), mover))
        cells[mover] = layout.exits[cells[mover]].get(move, cells[mover])
        food.discard(cells[0])
    mover = len(game.moves) % len(cells)
    onward = (
        (*cells[:mover], cell, *cells[mover + 1 :], len(food), (mover + 1) % len(cells))
        for cell in (cells[mover], *layout.exits[cells[mover]].values())
    )
    return len(seen) < len(game.moves) or not seen.isdisjoint([(*cells, len(food), mover), *onward])
