"""P5, and most of P6: is it really minimax, or expectimax, to depth k?

The search is read from inside where it can be, and the mark then follows from its faults. Probes are the
second opinion. Where the search cannot be read, they decide.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from grader.student.core.finding import Checked, Finding, stopped_by
from grader.student.core.link import Allowance
from grader.student.pacman.audit import faults
from grader.student.pacman.audit.auditor import Auditor, proved
from grader.student.pacman.audit.faults import Fault, Kind
from grader.student.pacman.checks import search_findings as say
from grader.student.pacman.checks.probes import Family, Prober, Result, Search, SolvedProbe, Trial, share_of
from grader.student.pacman.checks.referee import PROBE, Referee
from grader.student.pacman.layout import Layout
from grader.student.pacman.outcome import Outcome
from grader.student.pacman.variant import CLASSIC

SECONDS_FOR_PROBES = 60
SECONDS_FOR_AUDIT = 60
ROUNDS_PLAYED_ON = 8
SHARE_WITHOUT_GAME = 1 / 3  # of what the search would earn, if no game with its moves comes back

_SECONDS_FOR_A_TREE = 3
_TO_SEE_A_GAME = 10  # probes. If none of them gives a move, no more are played
_HIDDEN_IF_READ = 6  # probes from the secret
_TREES_OF_PROBES = 6  # of those with a wrong move
_UNPLAYABLE = 0.9  # of the probes, spoiled
_IDLE = 0.2  # of the captures one move away, missed. Random ghosts miss about half
_MOST_NOT_CHECKED = 1 / 3
_NO_SKILL, _FULL_SKILL = 0.5, 0.9  # between which the points of a search that cannot be read rise
_LUCK = 0.25  # by how much the skill on hidden probes may fall short of that on public ones


@dataclass(frozen=True)
class Reading:
    """All that was seen of one search."""

    auditor: Auditor
    is_read: bool
    faults: Sequence[Fault]  # that are certain
    public: Sequence[Trial]
    hidden: Sequence[Trial]
    spoiled: Sequence[Outcome]  # the games that crashed or broke a rule
    games: int

    @property
    def trials(self) -> list[Trial]:
        return [*self.public, *self.hidden]

    @property
    def plays_no_game(self) -> bool:
        return share_of(Result.SPOILED, self.trials) >= _UNPLAYABLE


@dataclass(frozen=True)
class SearchCheck:
    share: float
    wins_share: float  # of the problem. A fault of the search is charged on these points too
    search: Search
    probes: Sequence[SolvedProbe]  # in the order of the ladder
    hidden: Sequence[SolvedProbe] = field(default=(), repr=False)

    judges_moves: ClassVar[bool] = True

    def run(self, referee: Referee) -> Checked:
        reading = referee.link.reading = self.read(referee)
        if reading.spoiled and not reading.is_read and (blank := say.blank(reading.spoiled, reading.games)):
            referee.search_loss = self.wins_share
            return self._with_wins(stopped_by(blank))
        losses, is_whole = _losses(reading, referee.link.module)
        losses += _not_checked(reading, bool(referee.log), left=1 - sum(loss.cost for loss in losses))
        left = 1 - sum(loss.cost for loss in losses)
        tally, summary = say.tally(self.search, reading.is_read, len(reading.faults), reading.trials)
        checked = Checked([tally, *losses], summary, left, left, self.share, self.next_step(reading, losses))
        if not is_whole:
            return checked
        referee.search_loss = (1 - left) * (self.share + self.wins_share)
        return self._with_wins(checked)

    def next_step(self, reading: Reading, losses: Sequence[Finding]) -> Finding | None:
        """What to mend first. Only the kit has the ladder to tell."""
        return None

    def read(self, referee: Referee, auditor: Auditor | None = None) -> Reading:
        """Audit the search, and play as many probes as it then takes to be sure."""
        auditor = auditor or self.auditor(referee)
        prober = Prober(referee, Allowance(referee.link, SECONDS_FOR_PROBES))
        is_read = auditor.is_read and self._is_read_on_hidden_boards(auditor)
        opening = prober.first_moves(self.probes[:_TO_SEE_A_GAME])
        if all(trial.game and trial.game.lists_no_moves for trial in opening):
            certain = proved(auditor.suspects, plays_wrong_moves=True) if is_read else []
            return Reading(
                auditor, is_read, certain, opening, [], [t.game for t in opening if t.game], len(opening)
            )
        public = prober.first_moves(
            self.probes if not is_read else self.essential if auditor.is_clean else self.paired
        )
        hidden = prober.first_moves(self.hidden[:_HIDDEN_IF_READ] if is_read else self.hidden)
        later = [prober.run(probe, rounds=ROUNDS_PLAYED_ON).game for probe in self.played_on]
        certain = _certain_faults(auditor, [*public, *hidden]) if is_read else []
        if is_read and not (certain and auditor.values.flow_up) and _wrong([*public, *hidden]):
            public, hidden = prober.first_moves(self.probes), prober.first_moves(self.hidden)
            certain = _certain_faults(auditor, [*public, *hidden])
        games = [*(trial.game for trial in (*public, *hidden)), *later]
        spoiled = [game for game in games if game and game.is_spoiled]
        return Reading(auditor, is_read, certain, public, hidden, spoiled, len(games))

    def auditor(self, referee: Referee, like: Auditor | None = None) -> Auditor:
        """For a small edit of code that was read before, `like` has the notation, and the log is known."""
        if not like:
            referee.find_log(self.most_ghosts)
        allowance = Allowance(referee.link, SECONDS_FOR_AUDIT)

        def play(layout: Layout, k: int, turns: int, plan: Mapping[str, Any]) -> Outcome | None:
            if allowance.spent:
                return None
            return referee.play(allowance, layout, k, PROBE, _SECONDS_FOR_A_TREE, turns, record=plan)

        ghosts_way = "min" if self.search == Search.MINIMAX else "mean"
        return Auditor(
            play,
            referee.link.files,
            referee.variant,
            ghosts_way,
            self.most_ghosts,
            dict(like.notations if like else {}),
        )

    @property
    def most_ghosts(self) -> int:
        return len(CLASSIC.ghosts) if any(probe.layout.ghosts[1:] for probe in self.probes) else 1

    @property
    def paired(self) -> list[SolvedProbe]:
        """All but the lures and controls: each board, and then its half-turn."""
        return [probe for probe in self.probes if probe.family not in (Family.LURE, Family.CONTROL)]

    @property
    def essential(self) -> list[SolvedProbe]:
        """The first board of each kind, both ways round: enough for a search in which nothing is amiss."""
        return _first_two(self.paired)

    @property
    def played_on(self) -> list[SolvedProbe]:
        """Small boards, to see that minimax keeps the rules later too. Expectimax shows that by its wins."""
        ending = [probe for probe in self.probes if not probe.family.may_cycle and probe.k <= 2]
        return (
            _first_two(sorted(ending, key=lambda probe: probe.states))
            if self.search == Search.MINIMAX
            else []
        )

    def _is_read_on_hidden_boards(self, auditor: Auditor) -> bool:
        """A tree is evidence only if it is also there on a board that the student cannot have seen."""
        trees = (
            tree
            for probe in self.hidden[:_HIDDEN_IF_READ]
            for tree in auditor.trees(probe.layout, 3).values()
        )
        return not self.hidden or any(tree.has_both_sides for tree in trees)

    def _with_wins(self, checked: Checked) -> Checked:
        """Turn shares of the search and the wins together into shares of the search."""
        scale = 1 + self.wins_share / self.share
        findings = [replace(finding, cost=finding.cost * scale) for finding in checked.findings]
        left = 1 - (1 - checked.least) * scale
        return replace(checked, findings=findings, least=left, most=left, share=self.share)


def _first_two(probes: Sequence[SolvedProbe]) -> list[SolvedProbe]:
    by_kind: dict[object, list[SolvedProbe]] = {}
    for probe in probes:
        by_kind.setdefault(probe.kind, []).append(probe)
    return [probe for some in by_kind.values() for probe in some[:2]]


def _wrong(trials: Sequence[Trial]) -> list[Trial]:
    """Those with a wrong move: the public ones first, and of them the simplest."""
    wrong = (trial for trial in trials if trial.wrong_move)
    return sorted(wrong, key=lambda trial: (not trial.probe.name, trial.probe.k, trial.probe.states))


def _certain_faults(auditor: Auditor, trials: Sequence[Trial]) -> list[Fault]:
    """The audit's faults that are proved, and those that show in the trees of the wrong moves."""
    suspects = list(auditor.suspects)
    for ghosts in (False, True):
        some = [trial for trial in _wrong(trials) if trial.probe.family.judges_ghosts == ghosts]
        for trial in some[:_TREES_OF_PROBES]:
            assert trial.wrong_move
            probe, actor = trial.probe, len(trial.wrong_move.moves) - 1
            tree = auditor.trees(probe.layout, probe.k, probe.name, ghosts).get(actor)
            suspects += auditor.faults_behind(tree, trial.wrong_move.moves[-1]) if tree else ()
    is_unseen = share_of(Result.SPOILED, trials) > 1 / 2
    return proved(suspects, plays_wrong_moves=is_unseen or bool(_wrong(trials)))


def _losses(reading: Reading, module: str) -> tuple[list[Finding], bool]:
    """The findings that cost points, and whether those are shares of the wins' points too."""
    files = reading.auditor.files
    found = [(fault.kind, say.located(fault, files, module)) for fault in reading.faults]
    found += _told_by_moves(reading)
    troubles = say.troubles(reading.spoiled, reading.games)
    if reading.plays_no_game:
        kept = faults.share_kept([kind for kind, _ in found])
        earned = kept * SHARE_WITHOUT_GAME * reading.is_read
        unplayable = say.without_game(troubles, kept - earned, reading.is_read)
        return [*unplayable, *_sharing(found, 1 - kept)], reading.is_read
    spoiled = share_of(Result.SPOILED, reading.trials)
    # A breakdown in many games may hide other faults, and so counts for more.
    found += [
        (replace(faults.BREAKDOWN, weight=1 + int(3 * spoiled) / len(troubles)), each) for each in troubles
    ]
    kept = faults.share_kept([kind for kind, _ in found])
    is_explained = reading.is_read and reading.faults and reading.auditor.values.flow_up
    if not is_explained and _wrong(reading.trials) and (by_moves := _loss_by_moves(reading)).cost > 1 - kept:
        others = [finding for kind, finding in found if kind not in (faults.UNEXPLAINED, faults.K_IGNORED)]
        return [by_moves, *(others if by_moves.review else troubles)], False
    return _sharing(found, 1 - kept), bool(found)


def _sharing(found: Sequence[tuple[Kind, Finding]], cost: float) -> list[Finding]:
    """Share out the cost by weight. A wrong idea takes all that it would cost alone."""
    weights = [kind.weight * (1 + 12 * kind.is_wrong_idea) for kind, _ in found]
    findings = [replace(each, cost=cost * weight / sum(weights)) for (_, each), weight in zip(found, weights)]
    return sorted(findings, key=lambda finding: -finding.cost)


def _told_by_moves(reading: Reading) -> Iterator[tuple[Kind, Finding]]:
    """The faults that no tree shows."""
    wrong, auditor = _wrong(reading.trials), reading.auditor
    pounces = [trial for trial in reading.public if trial.probe.family == Family.POUNCE]
    of_ghosts = [trial for trial in wrong if trial.probe.family.judges_ghosts]
    is_explained = bool(reading.faults)
    is_poor = share_of(Result.WRONG, pounces) >= _IDLE or (reading.is_read and of_ghosts and not is_explained)
    is_idle = is_poor and not (reading.is_read and auditor.ghosts_search)
    if is_idle and not any(fault.kind == faults.GHOSTS_SEARCH_AS_PACMAN for fault in reading.faults):
        yield faults.IDLE_GHOSTS, say.wrong_move(faults.IDLE_GHOSTS, of_ghosts[0])
        wrong = [trial for trial in wrong if not trial.probe.family.judges_ghosts]
    if not reading.is_read and auditor.ignores_k:
        yield faults.K_IGNORED, say.same_work()
    elif wrong and not is_explained:
        yield faults.UNEXPLAINED, say.wrong_move(faults.UNEXPLAINED, wrong[0])


def skill(trials: Sequence[Trial]) -> float:
    """1 for a right search, and about 0 for any rule of thumb: what it gains on lures, it loses on controls."""
    kinds = (
        [trial for trial in trials if trial.probe.family == each] for each in (Family.LURE, Family.CONTROL)
    )
    return sum(share_of(Result.RIGHT, some) for some in kinds) - 1


def _loss_by_moves(reading: Reading) -> Finding:
    """What faulty play earns when no tree vouches for it. The hidden probes only bound the public ones."""
    public = skill(reading.public)
    shown = min(public, skill(reading.hidden) + _LUCK) if reading.hidden else public
    kept = faults.SHARE_BY_FAULTS[1] * min(1, max(0, shown - _NO_SKILL) / (_FULL_SKILL - _NO_SKILL))
    wrong = _wrong(reading.trials)
    example = next((trial for trial in wrong if not trial.probe.family.judges_ghosts), wrong[0])
    if not kept and not reading.is_read and reading.auditor.ignores_k:
        return replace(say.wrong_move(faults.NO_SEARCH, example), cost=1)
    return replace(say.in_doubt(say.wrong_move(faults.UNEXPLAINED, example)), cost=1 - kept)


def _not_checked(reading: Reading, were_stopped: bool, left: float) -> list[Finding]:
    """Report moves that did not come. Points are held back only when most of the search went unseen."""
    needs_all = were_stopped or not reading.is_read
    required = [trial for trial in reading.trials if needs_all or not trial.probe.family.may_cycle]
    results = Counter(trial.result for trial in required)
    share = results[Result.NOT_CHECKED] / len(required)
    unseen = {t.probe.kind for t in required} - {
        t.probe.kind for t in required if t.result != Result.NOT_CHECKED
    }
    is_too_deep = any(fault.kind in (faults.TOO_DEEP, faults.K_IGNORED) for fault in reading.faults)
    if is_too_deep or (share <= _MOST_NOT_CHECKED and (left < 1 or not unseen)):
        return []
    return [say.not_checked(required, were_stopped, held_back=left * max(0, 2 * share - 1))]
