"""P5, and most of P6: is it really minimax, or expectimax, to depth k?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from grader.student.core.finding import Checked, Finding, Part, picture, words
from grader.student.core.link import Allowance
from grader.student.pacman.checks.probes import Family, Prober, Result, Search, SolvedProbe, Trial
from grader.student.pacman.checks.referee import Referee, report_troubles, with_layout
from grader.student.pacman.diagnosis.search import (
    UNEXPLAINED,
    SearchMistake,
    diagnose_ghosts,
    diagnose_pacman,
)
from grader.student.pacman.outcome import Ending

GHOSTS_SHARE = 0.4  # of P5; the rest is for Pac-Man's search
SECONDS_FOR_PROBES = 60
_SECONDS_FOR_DIAGNOSIS = 30
_MOST_NOT_CHECKED = 1 / 3
_LUCK_OF_THE_DRAW = 0.3  # how far other probes may move the mark of a faulty search


@dataclass(frozen=True)
class SearchCheck:
    share: float
    search: Search
    probes: Sequence[SolvedProbe]  # in pairs: a board, then its half-turn
    spares: Sequence[SolvedProbe]  # the boards that may cycle, turned other ways

    judges_moves: ClassVar[bool] = True

    def run(self, referee: Referee) -> Checked:
        prober = Prober(referee, Allowance(referee.link, SECONDS_FOR_PROBES))
        trials = [prober.run(probe) for probe in self.probes]
        wrong_moves = self._explain(Prober(referee, Allowance(referee.link, _SECONDS_FOR_DIAGNOSIS)), trials)
        is_known_wrong = any(finding.cost for finding in wrong_moves)
        if not is_known_wrong:
            trials += self._second_chances(prober, trials)
        if not wrong_moves and (later := self.later_wrong_move(trials)):
            wrong_moves = [_finding(referee, UNEXPLAINED, later, stake=0)]

        counts = Counter(trial.result for trial in trials)
        tally = (
            f"Your {self.search} was given {len(trials)} small positions that wins and losses decide: "
            f"{counts[Result.RIGHT]} right, {counts[Result.WRONG]} wrong, "
            f"{counts[Result.SPOILED]} spoiled by an error or a broken rule, "
            f"{counts[Result.NOT_CHECKED]} not checked because the game did not finish."
        )
        findings = [Finding("search-probes", tally, title="Search positions")]
        left = 1.0
        for losses in (_spoiled(trials), _not_checked(trials, is_known_wrong), wrong_moves):
            findings += [replace(finding, cost=finding.cost * left) for finding in losses]
            left = 1 - sum(finding.cost for finding in findings)
        luck = _LUCK_OF_THE_DRAW if findings[1:] else 0
        summary = f"{counts[Result.RIGHT]} of {len(trials)} positions right"
        return Checked(findings, summary, max(0, left - luck), min(1, left + luck), self.share)

    def later_wrong_move(self, trials: list[Trial]) -> Trial | None:
        """Look for a wrong move after the first round. That takes a search, so only the marker does."""
        return None

    def _explain(self, prober: Prober, trials: list[Trial]) -> list[Finding]:
        """A finding for Pac-Man's wrong moves, and one for the ghosts'."""
        ghosts = [trial for trial in trials if trial.probe.family.judges_ghosts]
        pacman = [trial for trial in trials if not trial.probe.family.judges_ghosts]
        findings = []
        if any(trial.wrong_move for trial in pacman):
            infinite = self.search == Search.EXPECTIMAX and _uses_infinity(prober, trials)
            mistake, example = diagnose_pacman(prober, list(zip(pacman[::2], pacman[1::2])), infinite)
            findings.append(_finding(prober.referee, mistake, example, 1 - GHOSTS_SHARE if ghosts else 1))
        if wrong := [trial for trial in ghosts if trial.wrong_move]:
            example = min(wrong, key=lambda trial: (trial.probe.k, trial.probe.states))
            findings.append(_finding(prober.referee, diagnose_ghosts(ghosts), example, GHOSTS_SHARE))
        return findings

    def _second_chances(self, prober: Prober, trials: list[Trial]) -> list[Trial]:
        """Try the spares of a family in which nothing finished: dawdling depends on how ties are broken."""
        seen = {trial.probe.family for trial in trials if trial.result != Result.NOT_CHECKED}
        extra = []
        for probe in self.spares:
            if probe.family not in seen:
                extra.append(prober.run(probe))
                seen |= set() if extra[-1].result == Result.NOT_CHECKED else {probe.family}
        return extra


def _finding(referee: Referee, mistake: SearchMistake, example: Trial, stake: float) -> Finding:
    assert example.wrong_move
    wrong, layout, problem = example.wrong_move, example.probe.layout, referee.link.module
    actor = layout.actors[(len(wrong.moves) - 1) % len(layout.actors)]
    details = (
        *(
            picture(wrong.board),
            words(wrong.why),
            Part("cause", mistake.cause),
            Part("remedy", mistake.remedy),
        ),
        *(words(f"To see the game, save this as test_cases/{problem}/99.prob:"), picture(layout.text)),
        Part("command", f"python {problem}.py 99 {example.probe.k} 1 1"),
    )
    seen = f"With k = {example.probe.k}, on this board, {actor} moved {wrong.moves[-1]}:"
    question = None if mistake.cost else "Does the evaluation function explain these moves?"
    return Finding(mistake.code, seen, stake * mistake.cost, details, question=question, title=mistake.title)


def _uses_infinity(prober: Prober, trials: list[Trial]) -> bool:
    wrong = [trial.probe for trial in trials if trial.wrong_move and trial.probe.family != Family.FAR_PRIZE]
    watched = (prober.run(probe, watch=True).game for probe in wrong[:3])
    return any(game.answer.infinite for game in watched if game and game.answer)


def _spoiled(trials: list[Trial]) -> list[Finding]:
    """Charge for the games that crashed or broke a rule. In P5 that counts after a wrong move too."""
    games = [trial.game for trial in trials if trial.game and trial.game.ending != Ending.TIMED_OUT]
    spoiled = [
        trial.game
        for trial in trials
        if trial.game
        and (
            trial.result == Result.SPOILED
            or (trial.probe.search == Search.MINIMAX and trial.game.ending == Ending.BROKE_RULE)
        )
    ]
    counts = Counter(game.trouble.code for game in spoiled if game.trouble)
    findings = report_troubles(spoiled, len(games), "which earn nothing")
    return [replace(finding, cost=counts[finding.code] / len(games)) for finding in findings]


def _not_checked(trials: list[Trial], is_known_wrong: bool) -> list[Finding]:
    """Report games that did not finish. Points are held back only when most of the search went unseen."""
    required = [trial for trial in trials if not trial.probe.family.may_cycle]
    share = sum(trial.result == Result.NOT_CHECKED for trial in required) / len(required)
    kinds = {(trial.probe.family, trial.probe.k) for trial in trials}
    unseen = kinds - {(t.probe.family, t.probe.k) for t in trials if t.result != Result.NOT_CHECKED}
    if share <= _MOST_NOT_CHECKED and (is_known_wrong or not unseen):
        return []
    held_back = share if share > 1 / 2 else 0
    seen = "Too many games did not finish within the limit, so your search could not be fully checked. "
    seen += "Their points are held back until a person has looked." if held_back else "No points were taken."
    remedy = Part("remedy", "If the game goes round in circles, end it as a draw.")
    finding = Finding("search-not-checked", seen, held_back, (remedy,), question="Is the search right?")
    for game in (trial.game for trial in trials if trial.result == Result.NOT_CHECKED):
        if game and game.trouble:
            return [with_layout(finding.adding(*game.trouble.parts), game.layout)]
    return [finding]
