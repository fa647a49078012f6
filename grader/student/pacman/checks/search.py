"""P5, and most of P6: is it really minimax, or expectimax, to depth k?

The search is read from inside where it can be, and the mark then follows from its faults. Probes are the
second opinion. Where the search cannot be read, they decide.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import attrgetter
from statistics import fmean
from typing import Any, ClassVar

from grader.student.core.finding import Checked, Finding
from grader.student.core.link import Allowance
from grader.student.pacman.audit import faults
from grader.student.pacman.audit.auditor import Auditor
from grader.student.pacman.audit.faults import Fault, Kind, proved
from grader.student.pacman.audit.notation import SURVEY_DEPTH
from grader.student.pacman.checks import alpha_beta
from grader.student.pacman.checks import search_findings as say
from grader.student.pacman.checks.probes import Family, Prober, Result, Search, SolvedProbe, Trial, share_of
from grader.student.pacman.checks.referee import PROBE, Referee
from grader.student.pacman.layout import Layout
from grader.student.pacman.outcome import Outcome
from grader.student.pacman.variant import CLASSIC

SECONDS_FOR_PROBES = 60
SECONDS_FOR_AUDIT = 60
ROUNDS_PLAYED_ON = 8
HIDDEN_PUZZLES = 24
SHARE_WITHOUT_GAME = 1 / 3  # of what the search would earn, if no game with its moves comes back
_SHARE_WITHOUT_VALUES = 1 / 2  # the same, if a fault of its steps hides how its values are combined
_HIDE_THE_VALUES = (faults.LEAK, faults.STALE_CACHE, faults.TURN_ORDER)
_SECONDS_FOR_A_TREE = 3
_TO_SEE_A_GAME = 10  # probes. If none of them gives a move, no more are played
_HIDDEN_IF_READ = 6
_TREES_OF_PROBES = 6  # of those with a wrong move
_UNPLAYABLE = 0.9  # of the probes, spoiled
_IDLE = 0.2  # of the captures one move away, missed. Random ghosts miss about half
_WEIGHT_OF_AN_IDEA = 13  # against 1 for a fault, so that each takes what it adds to the loss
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
    later: Sequence[Outcome] = ()  # games that were played on, past the move that is judged

    @property
    def games(self) -> list[Outcome]:
        return [*(trial.game for trial in self.trials if trial.game), *self.later]

    @property
    def trials(self) -> list[Trial]:
        return [*self.public, *self.hidden]

    @property
    def plays_no_game(self) -> bool:
        return share_of(Result.SPOILED, self.trials) >= _UNPLAYABLE

    @property
    def is_explained(self) -> bool:
        """Whether a tree vouches for the search, and shows why it plays wrong moves."""
        return bool(self.faults) and self.auditor.values.flow_up


@dataclass(frozen=True)
class SearchCheck:
    share: float
    wins_share: float  # of the problem. A fault of the search is charged on these points too
    search: Search
    probes: Sequence[SolvedProbe]  # in the order of the ladder
    hidden: Callable[[int], Sequence[SolvedProbe]] = field(default=lambda count: ())  # so many, by the secret
    pruning_share: float = 0  # of this check's points, for alpha-beta pruning

    judges_moves: ClassVar[bool] = True

    def run(self, referee: Referee) -> Checked:
        reading = referee.link.reading = self.read(referee, self.auditor(referee))
        losses, covers_wins = _losses(reading, referee.link.module, self.search)
        losses += _not_checked(reading, bool(referee.log), left=1 - sum(loss.cost for loss in losses))
        if covers_wins:  # so turn shares of the search and the wins together into shares of the search
            losses = [replace(each, cost=each.cost * (1 + self.wins_share / self.share)) for each in losses]
            referee.search_loss = self.share * sum(loss.cost for loss in losses)
        tally, summary = say.tally(self.search, reading.is_read, len(reading.faults), reading.trials)
        next_step = self.next_step(reading, losses)
        if self.pruning_share:
            auditor = reading.auditor if reading.is_read else None
            verdict = alpha_beta.judge_pruning(auditor, reading.faults, referee.link.module)
            losses = alpha_beta.with_pruning(losses, verdict, self.pruning_share)
            summary += f"; {alpha_beta.summary(verdict)}"
        elif reading.is_read and not losses:
            referee.link.advice |= alpha_beta.advice(reading.auditor, referee.link.module)
        left = 1 - sum(loss.cost for loss in losses)
        most = left + sum(loss.cost for loss in losses if loss.held_back and loss.code in alpha_beta.REFUSALS)
        return Checked([tally, *losses], summary, left, most, self.share, next_step)

    def next_step(self, reading: Reading, losses: Sequence[Finding]) -> Finding | None:
        """What to mend first. Only the kit has the ladder to tell."""
        return None

    def read(self, referee: Referee, auditor: Auditor) -> Reading:
        """Audit the search, and play as many probes as it then takes to be sure."""
        prober = Prober(referee, Allowance(referee.link, SECONDS_FOR_PROBES))
        is_read = auditor.is_read and self._is_read_on_hidden_boards(auditor)

        def after(public: Sequence[SolvedProbe], hidden: Sequence[SolvedProbe]) -> Reading:
            some, others = prober.first_moves(public), prober.first_moves(hidden)
            certain = _certain_faults(auditor, [*some, *others]) if is_read else []
            return Reading(auditor, is_read, certain, some, others)

        opening = [trial.game for trial in prober.first_moves(self.probes[:_TO_SEE_A_GAME]) if trial.game]
        if any(game.lists_no_moves for game in opening) and not any(game.moves for game in opening):
            return after(self.probes[:_TO_SEE_A_GAME], ())
        is_clean = (
            is_read and not auditor.suspects and (self.search == Search.EXPECTIMAX or auditor.ghosts_search)
        )
        reading = after(_first_two(self.paired) if is_clean else self.paired, self.hidden(_HIDDEN_IF_READ))
        if not is_read or (_wrong(reading.trials) and not reading.is_explained):
            reading = after(self.probes, self.hidden(HIDDEN_PUZZLES))
        later = (prober.run(probe, rounds=ROUNDS_PLAYED_ON).game for probe in self.played_on)
        return replace(reading, later=list(filter(None, later)))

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
        notations = dict(like.notations if like else {})
        return Auditor(play, referee.link.files, referee.variant, ghosts_way, self.most_ghosts, notations)

    @property
    def most_ghosts(self) -> int:
        return len(CLASSIC.ghosts) if any(len(probe.layout.ghosts) > 1 for probe in self.probes) else 1

    @property
    def paired(self) -> list[SolvedProbe]:
        """All but the puzzles: each board, and then its half-turn."""
        return [probe for probe in self.probes if not probe.family.is_puzzle]

    @property
    def played_on(self) -> list[SolvedProbe]:
        """Small boards, to see that minimax keeps the rules later too. Expectimax shows that by its wins."""
        ending = [probe for probe in self.probes if not probe.family.may_cycle and probe.k <= 2]
        return _first_two(sorted(ending, key=attrgetter("states")) if self.search == Search.MINIMAX else [])

    def _is_read_on_hidden_boards(self, auditor: Auditor) -> bool:
        """A tree is evidence only if it is also there on a board that the student cannot have seen."""
        hidden = self.hidden(_HIDDEN_IF_READ)
        trees = (auditor.trees(probe.layout, SURVEY_DEPTH).get(0) for probe in hidden)
        return not hidden or any(tree and tree.has_both_sides for tree in trees)


def _first_two(probes: Sequence[SolvedProbe]) -> list[SolvedProbe]:
    """The first board of each kind, both ways round."""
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
            assert trial.decision and trial.wrong_move
            probe, actor = trial.probe, len(trial.decision.moves)
            tree = auditor.trees(probe.layout, probe.k, probe.name, ghosts).get(actor)
            suspects += auditor.faults_behind(tree, trial.wrong_move.move) if tree else ()
    is_unseen = share_of(Result.SPOILED, trials) > 1 / 2
    certain = proved(suspects, plays_wrong_moves=is_unseen or bool(_wrong(trials)))
    if certain or not auditor.prunes:
        return certain
    return (auditor.pruning.unjustified if _wrong(trials) else auditor.pruning.unsound)[:1]


def _losses(reading: Reading, module: str, search: Search) -> tuple[list[Finding], bool]:
    """The findings that cost points, and whether their costs are shares of the wins' points too."""
    found = [(fault.kind, say.located(fault, reading.auditor.files, module)) for fault in reading.faults]
    found += _told_by_moves(reading)
    found = [(kind, say.in_doubt(each) if _may_be_a_fake(kind, reading) else each) for kind, each in found]
    troubles = say.troubles(reading.games)
    if reading.plays_no_game:
        return _losses_without_game(reading, found, troubles, search), True
    found[:0] = [(_as_a_fault(each, reading, len(troubles)), each) for each in troubles]
    kept = faults.share_kept([kind for kind, _ in found])
    has_failed = _wrong(reading.trials) or (troubles and not reading.is_read)
    if (
        has_failed
        and not reading.is_explained
        and (by_moves := _loss_by_moves(reading, troubles)).cost > 1 - kept
    ):
        if any(fault.kind in _HIDE_THE_VALUES for fault in reading.faults):
            first, *rest = _sharing(found, min(by_moves.cost, 1 - kept * _SHARE_WITHOUT_VALUES))
            return [say.in_doubt(first), *rest], True
        others = [each for kind, each in found if kind not in (faults.UNEXPLAINED, faults.K_IGNORED)]
        others = [each for each in (others if by_moves.review else troubles) if each.seen != by_moves.seen]
        return [by_moves, *others], False
    return _sharing(found, 1 - kept), bool(found)


def _losses_without_game(
    reading: Reading, found: Sequence[tuple[Kind, Finding]], troubles: Sequence[Finding], search: Search
) -> list[Finding]:
    """If the moves are missing, a crash besides is one more fault, as it will be when they are there."""
    crashes = [each for each in troubles if each.code == "crashed" and reading.is_read]
    if others := [each for each in troubles if each not in crashes]:
        found, troubles = [*found, *((faults.BREAKDOWN, each) for each in crashes)], others
    kept = faults.share_kept([kind for kind, _ in found])
    cost = kept * (1 - SHARE_WITHOUT_GAME) if reading.is_read else kept
    return [*say.without_game(troubles, cost, reading.is_read, search), *_sharing(found, 1 - kept)]


def _may_be_a_fake(kind: Kind, reading: Reading) -> bool:
    """A tree may only be there to be seen, if it does not explain the moves or fears no capture."""
    is_of_captures = kind in (faults.LOSS_UNVALUED, faults.PAST_THE_CAPTURE)
    return kind in (faults.BEST_NOT_PLAYED, faults.UNEXPLAINED) or (
        is_of_captures and not reading.auditor.values.see_captures
    )


def _as_a_fault(trouble: Finding, reading: Reading, count: int) -> Kind:
    """A breakdown is one fault, and one more for each third of the probes in which it may hide others.

    Faults that were found are not hidden. It counts for nothing if it follows from one of them.
    """
    if trouble.code == "rule-broken" and any(map(faults.is_in_the_choice, reading.faults)):
        return replace(faults.BREAKDOWN, weight=0)
    crashed_on = next((trial.probe for trial in reading.trials if trial.crash == trouble.place), None)
    if trouble.place and crashed_on and reading.faults:
        tree = reading.auditor.trees(crashed_on.layout, crashed_on.k).get(0)
        if tree and not tree.is_whole and faults.leads_to(reading.faults, tree.nodes[-1]):
            return replace(faults.BREAKDOWN, weight=0)
    may_hide = trouble.place or not reading.is_read
    hidden = int(3 * share_of(Result.SPOILED, reading.trials)) if may_hide else 0
    found = sum(each.kind.weight for each in reading.faults)
    return replace(faults.BREAKDOWN, weight=1 + max(0, hidden - found) / count)


def _sharing(found: Sequence[tuple[Kind, Finding]], cost: float) -> list[Finding]:
    """Share out the cost by weight, the heaviest first. A wrong idea takes nearly all of it."""
    weights = [_WEIGHT_OF_AN_IDEA if kind.is_wrong_idea else kind.weight for kind, _ in found]
    findings = [replace(each, cost=cost * weight / sum(weights)) for (_, each), weight in zip(found, weights)]
    return sorted(findings, key=lambda finding: -finding.cost)


def _told_by_moves(reading: Reading) -> Iterator[tuple[Kind, Finding]]:
    """The faults that no tree shows."""
    wrong, auditor = _wrong(reading.trials), reading.auditor
    pounces = [trial for trial in reading.public if trial.probe.family == Family.POUNCE]
    of_ghosts = [trial for trial in wrong if trial.probe.family.judges_ghosts]
    is_poor = share_of(Result.WRONG, pounces) >= _IDLE or (
        reading.is_read and of_ghosts and not reading.faults
    )
    if is_poor and not (reading.is_read and (auditor.ghosts_search or auditor.breaks_rules)):
        yield faults.IDLE_GHOSTS, say.wrong_move(faults.IDLE_GHOSTS, of_ghosts[0])
        wrong = [trial for trial in wrong if trial not in of_ghosts]
    if not reading.is_read and auditor.ignores_k:
        yield faults.K_IGNORED, say.same_work()
    elif wrong and not reading.faults:
        yield faults.UNEXPLAINED, say.wrong_move(faults.UNEXPLAINED, wrong[0])


def _skill(trials: Sequence[Trial]) -> float:
    """1 for a right search. About 0 for a rule of thumb, which fails one kind of puzzle."""
    lures, ambushes, controls = (
        share_of(Result.RIGHT, [trial for trial in trials if trial.probe.family == family])
        for family in (Family.LURE, Family.AMBUSH, Family.CONTROL)
    )
    return min(lures, ambushes) + controls - 1


def _loss_by_moves(reading: Reading, troubles: Sequence[Finding]) -> Finding:
    """Charge play for which no tree vouches. The public probes decide, unless the hidden ones belie them."""
    public, hidden = _skill(reading.public), _skill(reading.hidden or reading.public)
    shown = public if hidden >= public - _LUCK else hidden
    kept = faults.SHARE_BY_FAULTS[1] * min(1, max(0, shown - _NO_SKILL) / (_FULL_SKILL - _NO_SKILL))
    wrong = sorted(_wrong(reading.trials), key=lambda trial: trial.probe.family.judges_ghosts)
    if wrong and not kept and not reading.is_read and reading.auditor.ignores_k:
        return replace(say.wrong_move(faults.NO_SEARCH, wrong[0]), cost=1)
    example = say.wrong_move(faults.UNEXPLAINED, wrong[0]) if wrong else troubles[0]
    return replace(say.in_doubt(example), cost=1 - kept)


def _not_checked(reading: Reading, were_stopped: bool, left: float) -> list[Finding]:
    """Report moves that did not come. Points are held back only when most of the search went unseen."""
    needs_all = were_stopped or not reading.is_read
    required = [trial for trial in reading.trials if needs_all or not trial.probe.family.may_cycle]
    groups = [required] if reading.is_read or not reading.hidden else [required, list(reading.hidden)]
    share = max(fmean(trial.result == Result.NOT_CHECKED for trial in some) for some in groups)
    seen = {trial.probe.kind for trial in required if trial.result != Result.NOT_CHECKED}
    is_all_seen = all(trial.probe.kind in seen or trial.probe.family.is_puzzle for trial in required)
    is_too_deep = any(fault.kind in (faults.TOO_DEEP, faults.K_IGNORED) for fault in reading.faults)
    if is_too_deep or (share <= _MOST_NOT_CHECKED and (left < 1 or is_all_seen)):
        return []
    return [say.not_checked(required, were_stopped, held_back=left * max(0, 2 * share - 1))]
