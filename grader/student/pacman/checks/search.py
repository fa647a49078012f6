"""P5, and most of P6: is it really minimax, or expectimax, to depth k?"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

from grader.student.core.finding import Checked, Finding, Part, picture, words
from grader.student.core.link import Allowance
from grader.student.pacman.checks.probes import Family, Prober, Result, Search, SolvedProbe, Trial, share_of
from grader.student.pacman.checks.referee import BREAK_CIRCLES, Referee, report_troubles, with_layout
from grader.student.pacman.checks.search_mistakes import (
    NO_SEARCH,
    OTHER_ALGORITHMS,
    SHALLOW_GHOSTS,
    Diagnosis,
    diagnose_ghosts,
    diagnose_pacman,
)
from grader.student.pacman.outcome import Outcome

GHOSTS_SHARE = 0.4  # of P5; the rest is for Pac-Man's search
OTHER_ALGORITHM = 0.4  # the most that is kept by min for mean, and the like
SECONDS_FOR_PROBES = 60
ROUNDS_PLAYED_ON = 8

# Each is a line through points: (a share of the positions, the share of the points that is kept).
FAULTY_SEARCH = ((0, 1), (0.08, 0.6), (0.4, 0.3))  # by positions wrong or spoiled
_MOSTLY_UNSEEN = ((0.5, 1), (1, 0))  # by positions spoiled, and again by those not checked
_IDLE_GHOSTS = ((0.2, 1), (0.4, 0))  # by captures missed; random ghosts miss about half
_SPOILED_LATER = ((0, 1), (1, 0.6))  # by games that go wrong after the move that is judged

_IF_UNFINISHED = {
    Search.MINIMAX: Part(
        "remedy", "If the game goes round in circles, end it as a draw when a position repeats."
    ),
    Search.EXPECTIMAX: BREAK_CIRCLES,  # whose games the rules do not let end at a repeat
}
_SECONDS_FOR_DIAGNOSIS = 30
_MOST_NOT_CHECKED = 1 / 3
_MOST_TIMEOUTS = 4  # at one depth, beyond the number that finished
_LUCK_OF_THE_DRAW = 0.2  # how far other probes may move the mark of a faulty search


@dataclass(frozen=True)
class SearchCheck:
    share: float
    search: Search
    probes: Sequence[SolvedProbe]  # in pairs: a board, then its half-turn

    judges_moves: ClassVar[bool] = True

    def run(self, referee: Referee) -> Checked:
        self.find_log(referee)
        trials = self.first_moves(referee)
        prober = Prober(referee, Allowance(referee.link, _SECONDS_FOR_DIAGNOSIS))
        later = [prober.run(probe, rounds=ROUNDS_PLAYED_ON).game for probe in self.played_on]
        losses = _losses(prober, trials, list(filter(None, later)))
        losses += _not_checked(trials, bool(referee.log), left=1 - sum(loss.cost for loss in losses))

        counts = Counter(trial.result for trial in trials)
        tally = (
            f"Your {self.search} was given {len(trials)} small positions that wins and losses decide: "
            f"{counts[Result.RIGHT]} right, {counts[Result.WRONG]} wrong, "
            f"{counts[Result.SPOILED]} spoiled by an error or a broken rule, "
            f"{counts[Result.NOT_CHECKED]} not checked because the move did not come."
        )
        findings = [Finding("search-probes", tally, title="Search positions"), *losses]
        left, luck = 1 - sum(loss.cost for loss in losses), _LUCK_OF_THE_DRAW if losses else 0
        summary = f"{counts[Result.RIGHT]} of {len(trials)} positions right"
        next_step = self.next_step(referee, trials) if losses else None
        return Checked(findings, summary, max(0, left - luck), min(1, left + luck), self.share, next_step)

    def next_step(self, referee: Referee, trials: list[Trial]) -> Finding | None:
        """What to mend first. Only the kit has the ladder to tell."""
        return None

    def first_moves(self, referee: Referee) -> list[Trial]:
        """Play each probe up to the move that is judged."""
        prober = Prober(referee, Allowance(referee.link, SECONDS_FOR_PROBES))
        trials = self._first_moves(prober)
        if referee.log and not _is_log_truthful(prober, trials):
            referee.log = None
            trials = self._first_moves(prober)
        return trials

    def find_log(self, referee: Referee) -> None:
        referee.find_log(max(len(probe.layout.ghosts) for probe in self.probes))

    @property
    def played_on(self) -> list[SolvedProbe]:
        """The smallest board of each kind, both ways round, to see that minimax keeps the rules later too.

        Expectimax has its wins counted, which shows that.
        """
        by_kind: dict[object, list[SolvedProbe]] = {}
        for probe in sorted(self.probes, key=lambda probe: probe.states):
            if self.search == Search.MINIMAX and not probe.family.may_cycle:
                by_kind.setdefault(probe.kind, []).append(probe)
        return [probe for some in by_kind.values() for probe in some[:2]]

    def _first_moves(self, prober: Prober) -> list[Trial]:
        trials = []
        timeouts: Counter[object] = Counter()
        for probe in self.probes:
            size = probe.k, probe.family.may_cycle
            if timeouts[size] >= _MOST_TIMEOUTS:
                trials.append(Trial(probe, Result.NOT_CHECKED))
            else:
                trials.append(trial := prober.run(probe))
                timeouts[size] += 1 if trial.timed_out else -1
        return trials


def kept(line: Sequence[tuple[float, float]], share: float) -> float:
    """The height of a line through points. It is level before the first and after the last."""
    for (left, low), (right, high) in zip(line, line[1:]):
        if share < right:
            return low + (high - low) * max(0, share - left) / (right - left)
    return line[-1][1]


def _is_log_truthful(prober: Prober, trials: list[Trial]) -> bool:
    """Whether a fault that was read from the log is there too when the game is played to its end."""
    faults = [t for t in trials if t.result in (Result.WRONG, Result.SPOILED) and t.was_stopped]
    if not faults:
        return True
    smallest = min(faults, key=lambda trial: trial.probe.states)
    return prober.run(smallest.probe, rounds=0).result != Result.RIGHT


def _losses(prober: Prober, trials: list[Trial], later: list[Outcome]) -> list[Finding]:
    """Charge by how many positions went wrong. A diagnosis counts only for no search, or another one."""
    ghosts = [trial for trial in trials if trial.probe.family.judges_ghosts]
    pacman = [trial for trial in trials if not trial.probe.family.judges_ghosts]
    of_pacman, of_ghosts = diagnose_pacman(prober, pacman), diagnose_ghosts(ghosts)
    if of_pacman and of_pacman.mistake == NO_SEARCH:
        return [_finding(prober.referee, of_pacman, 1)]
    if of_pacman and of_ghosts and of_ghosts.mistake == SHALLOW_GHOSTS:
        of_ghosts = of_pacman  # they share one search

    costs: dict[Diagnosis | None, float] = {None: 0}  # None is for what was spoiled
    ghosts_share = GHOSTS_SHARE if ghosts else 0
    for some, diagnosis, stake in ((pacman, of_pacman, 1 - ghosts_share), (ghosts, of_ghosts, ghosts_share)):
        wrong, spoiled = share_of(Result.WRONG, some), share_of(Result.SPOILED, some)
        missed = share_of(Result.WRONG, [trial for trial in some if trial.probe.family == Family.POUNCE])
        left = (
            kept(FAULTY_SEARCH, wrong + spoiled) * kept(_MOSTLY_UNSEEN, spoiled) * kept(_IDLE_GHOSTS, missed)
        )
        left = min(left, OTHER_ALGORITHM) if diagnosis and diagnosis.mistake in OTHER_ALGORITHMS else left
        for cause, part in ((diagnosis, wrong), (None, spoiled)):
            if part:
                costs[cause] = costs.get(cause, 0) + stake * (1 - left) * part / (wrong + spoiled)
    spoiled_later = [game for game in later if game.is_spoiled]
    costs[None] += (1 - sum(costs.values())) * (
        1 - kept(_SPOILED_LATER, len(spoiled_later) / (len(later) or 1))
    )

    games = [trial.game for trial in trials if trial.game and trial.result == Result.SPOILED] + spoiled_later
    troubles = report_troubles(games, len(trials) + len(later), "played to test your search", costs.pop(None))
    return troubles + [_finding(prober.referee, cause, cost) for cause, cost in costs.items() if cause]


def _finding(referee: Referee, diagnosis: Diagnosis, cost: float) -> Finding:
    mistake, example = diagnosis.mistake, diagnosis.example
    assert example.wrong_move and example.game
    wrong, layout, problem = example.wrong_move, example.probe.layout, referee.link.module
    actor = layout.actors[(len(wrong.moves) - 1) % len(layout.actors)]
    by_hand = (
        *(words(f"To see the game, save this as test_cases/{problem}/99.prob:"), picture(layout.text)),
        Part("command", f"python {problem}.py 99 {example.probe.k} 1 1"),
    )
    details = (
        *(picture(wrong.board), words(wrong.why)),
        Part("cause", mistake.cause),
        *([diagnosis.place.part] if diagnosis.place else []),
        Part("remedy", mistake.remedy),
        *(example.game.again or by_hand),
    )
    seen = f"With k = {example.probe.k}, on this board, {actor} moved {wrong.moves[-1]}:"
    return Finding(mistake.code, seen, cost, details, diagnosis.place, title=mistake.title)


def _not_checked(trials: list[Trial], were_stopped: bool, left: float) -> list[Finding]:
    """Report moves that did not come. Points are held back only when most of the search went unseen."""
    required = [trial for trial in trials if were_stopped or not trial.probe.family.may_cycle]
    share = sum(trial.result == Result.NOT_CHECKED for trial in required) / len(required)
    unseen = {t.probe.kind for t in trials} - {t.probe.kind for t in trials if t.result != Result.NOT_CHECKED}
    if share <= _MOST_NOT_CHECKED and (left < 1 or not unseen):
        return []
    held_back = left * (1 - kept(_MOSTLY_UNSEEN, share))
    seen = "Too many games did not finish within the limit, so your search could not be fully checked."
    seen += "" if held_back else " No points were taken."
    finding = Finding(
        "search-not-checked", seen, held_back, question="Is the search right?", held_back=held_back > 0
    )
    for game in (trial.game for trial in trials if trial.result == Result.NOT_CHECKED):
        if game and game.trouble:
            remedy = () if were_stopped else (_IF_UNFINISHED[trials[0].probe.search],)
            finding = with_layout(finding.adding(*game.trouble.parts), game.layout)
            return [finding.adding(*remedy, *game.again)]
    return [finding]
